"""What a client gets, for the OpenAPI page."""

from pydantic import BaseModel, Field, RootModel


class Headline(BaseModel, extra="forbid"):
    summary_text: str
    doubtful: bool = Field(False, description="Only where the checker doubts the headline.")
    unmet: list[str] = Field([], description="Only where a control could not be met: its name.")
    alert: str | None = Field(None, description="With `headline_set`: short, for a phone's alert.")
    search: str | None = Field(None, description="With `headline_set`: at most 60 characters, for search.")
    score: float | None = Field(None, description="With `num_suggestions`: the model's, from 0 to 1.")
    check_score: float | None = Field(None, description="With `num_suggestions`: as from `/check`.")
    new_words: list[str] | None = Field(None, description="With `num_suggestions`: not in the article.")


class Headlines(RootModel[list[Headline] | list[list[Headline]]]):
    """Nested only where each of a list of articles has several headlines."""


class Problem(BaseModel):
    kind: str
    words: str = Field(description="The headline's words that are at fault.")
    message: str = Field(description="What the article has.")


class Check(BaseModel, extra="forbid"):
    """Advice for an editor, not a proof: a headline without problems can still be wrong."""

    problems: list[Problem]
    check_score: float = Field(description="From 0 to 1. Higher is sounder.")


class Health(BaseModel, extra="forbid"):
    """The server is up."""

    status: str
    model: str
    requests: int = Field(description="Waiting for the model, or being served by it.")


class Error(BaseModel):
    """A refusal. After a 503, try again in `Retry-After` seconds."""

    error: str = Field(description="The reason, in English.")
    code: str
