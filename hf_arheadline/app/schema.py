"""What a client may send and what it gets. A parameter that is not listed here never reaches the model."""

import codecs
from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..writing.controls import (
    FEWEST_CHARACTERS,
    FEWEST_WORDS,
    MOST_GIVEN_CHARACTERS,
    MOST_SUGGESTIONS,
    STYLES,
    Controls,
)
from .limits import MAX_ARTICLES, MAX_BEAMS, MAX_CHARACTERS, MAX_TOKENS
from .refusals import Refusal

Settings = dict[str, Any]  # keywords of the pipeline
CONTROLS = tuple(field.name for field in fields(Controls))
_IGNORED = "Accepted for Hugging Face's clients, and without effect."


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Generation(_Strict):
    """As in `generate()`. Lengths count tokens."""

    num_beams: int | None = Field(None, ge=1, le=MAX_BEAMS)
    num_return_sequences: int | None = Field(None, ge=1, le=MAX_BEAMS)
    length_penalty: float | None = Field(None, ge=-10, le=10)
    max_length: int | None = Field(None, ge=3, le=MAX_TOKENS)
    min_length: int | None = Field(None, ge=0, le=MAX_TOKENS // 4)
    max_new_tokens: int | None = Field(None, ge=2, le=MAX_TOKENS)
    min_new_tokens: int | None = Field(None, ge=0, le=MAX_TOKENS // 4)
    no_repeat_ngram_size: int | None = Field(None, ge=0, le=10)
    early_stopping: bool | None = None
    do_sample: Literal[False] | None = Field(None, description="The server does not sample.", exclude=True)


class Parameters(Generation):
    num_suggestions: int | None = Field(
        None, ge=1, le=MOST_SUGGESTIONS, description="Different headlines, with `score` and `new_words`."
    )
    max_words: int | None = Field(None, ge=FEWEST_WORDS, le=100)
    max_characters: int | None = Field(None, ge=FEWEST_CHARACTERS, le=1000)
    style: Literal[STYLES] | None = None  # type: ignore[valid-type]
    opening: str | None = Field(None, max_length=MOST_GIVEN_CHARACTERS, description="Words to start with.")
    required_word: str | None = Field(None, max_length=MOST_GIVEN_CHARACTERS)
    guards: bool | None = Field(None, description="False lifts the checks on numbers, words and endings.")
    generate_parameters: Generation | None = Field(None, exclude=True)
    truncation: bool | str | None = Field(None, description=_IGNORED, exclude=True)
    clean_up_tokenization_spaces: bool | None = Field(None, description=_IGNORED, exclude=True)

    def settings(self) -> Settings:
        nested = self.generate_parameters.model_dump(exclude_none=True) if self.generate_parameters else {}
        settings = nested | self.model_dump(exclude_none=True)
        try:
            Controls(**{name: settings.get(name) for name in CONTROLS})
        except ValueError as error:
            raise Refusal(422, "controls_conflict", str(error)) from error
        for least, most in (("min_length", "max_length"), ("min_new_tokens", "max_new_tokens")):
            if settings.get(least, 0) > settings.get(most, MAX_TOKENS):
                raise Refusal(422, "invalid", f"{least} is above {most}")
        return settings


Article = Annotated[str, Field(max_length=MAX_CHARACTERS)]


class SummarizeRequest(_Strict):
    inputs: Article | Annotated[list[Article], Field(min_length=1, max_length=MAX_ARTICLES, fail_fast=True)]
    parameters: Parameters | None = None
    options: dict[str, bool] | None = Field(None, description=_IGNORED)


class Headline(BaseModel):
    summary_text: str
    score: float | None = Field(None, description="With `num_suggestions`: from 0 to 1.")
    new_words: list[str] | None = Field(None, description="With `num_suggestions`: not in the article.")


class Error(BaseModel):
    error: str
    code: str


def parse_request(body: bytes) -> tuple[str | list[str], Settings]:
    try:
        request = SummarizeRequest.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise _refusal(error) from None
    return request.inputs, request.parameters.settings() if request.parameters else {}


def parse_query(query: Mapping[str, str]) -> Settings:
    try:
        return Parameters.model_validate(query, strict=False).settings()
    except ValidationError as error:
        raise _refusal(error) from None


def _refusal(error: ValidationError) -> Refusal:
    """One fault, in words that quote no more of the request than a name."""
    faults = error.errors(include_url=False, include_context=False, include_input=False)
    kinds, fault = {fault["type"] for fault in faults}, faults[0]
    if "json_invalid" in kinds:
        return Refusal(400, "not_json", f"the body is not JSON in UTF-8 ({fault['msg']})")
    if fault["loc"][:1] == ("inputs",):
        if kinds & {"too_long", "string_too_long"}:
            limit = f"{MAX_ARTICLES} articles of {MAX_CHARACTERS:,} characters each"
            return Refusal(413, "too_large", f"inputs is over the limit of {limit}")
        return Refusal(422, "invalid", "inputs must be an article, or a list of one or more, as text")
    place = ".".join(str(part)[:40] for part in fault["loc"]) or "the body"
    reason = "not a field that the server takes" if fault["type"] == "extra_forbidden" else fault["msg"]
    return Refusal(422, "invalid", f"{place}: {reason}")
