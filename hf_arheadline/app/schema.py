"""What a client may send. A parameter that is not listed here never reaches the model."""

import codecs
from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..writing.controls import (
    FEWEST_CHARACTERS,
    FEWEST_WORDS,
    MOST_GIVEN_CHARACTERS,
    MOST_SUGGESTIONS,
    STYLES,
    Controls,
)
from ..writing.facts import LANGUAGES
from .limits import (
    MAX_ARTICLES,
    MAX_BEAMS,
    MAX_CHARACTERS,
    MAX_HEADLINE_CHARACTERS,
    MAX_REVIEWED_HEADLINES,
    MAX_TOKENS,
)
from .refusals import Refusal

Settings = dict[str, Any]  # keywords of the pipeline
CONTROLS = tuple(field.name for field in fields(Controls))
_IGNORED = "Accepted for Hugging Face's clients, and without effect."
_EXAMPLE = "افتتحت وزارة الثقافة متحفا جديدا للعلوم يضم 150 تجربة تفاعلية لطلاب المدارس."  # model-written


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
    headline_set: bool | None = Field(None, description="Also write `alert` and `search`.")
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
        settings = nested | self.model_dump(include=set(Parameters.model_fields), exclude_none=True)
        if not self.headline_set:
            settings.pop("headline_set", None)
        try:
            Controls(**{name: settings.get(name) for name in CONTROLS})
        except ValueError as error:
            raise Refusal(422, "controls_conflict", str(error)) from error
        for least, most in (("min_length", "max_length"), ("min_new_tokens", "max_new_tokens")):
            if settings.get(least, 0) > settings.get(most, MAX_TOKENS):
                raise Refusal(422, "invalid", f"{least} is above {most}")
        return settings


class FileQuery(Parameters):
    name: str = Field("", description="The file's name, whose ending gives its format.")
    output: str | None = Field(
        None, description="The format to return, such as jsonl. Default: the file's own."
    )
    article_column: str | None = Field(None, description="Where the column has none of the usual names.")
    table: str | None = Field(None, description="Where a database has several tables.")
    encoding: str | None = Field(None, description="Of a text file, where it is not found by itself.")


Article = Annotated[str, Field(max_length=MAX_CHARACTERS)]
HeadlineText = Annotated[str, Field(max_length=MAX_HEADLINE_CHARACTERS, pattern=r"\S")]


class SummarizeRequest(_Strict):
    """Hugging Face's summarization request. In a list, an article without Arabic gets an empty headline."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"inputs": _EXAMPLE, "parameters": {"num_suggestions": 3}}]}
    )
    inputs: Article | Annotated[list[Article], Field(min_length=1, max_length=MAX_ARTICLES, fail_fast=True)]
    parameters: Parameters | None = None
    options: dict[str, bool] | None = Field(None, description=_IGNORED)


class _ArticleToCheck(_Strict):
    article: Article = Field(pattern=r"\S", examples=[_EXAMPLE])
    language: Literal[LANGUAGES] = Field("en", description="Of the messages.")  # type: ignore[valid-type]


class CheckRequest(_ArticleToCheck):
    """Anyone's headline, and the whole article that it is for."""

    headline: HeadlineText = Field(examples=["افتتاح متحف للعلوم يضم 250 تجربة"])


class ReviewRequest(_ArticleToCheck):
    headlines: list[HeadlineText] = Field(max_length=MAX_REVIEWED_HEADLINES, fail_fast=True)


Request = TypeVar("Request", bound=_Strict)


def parse_body(schema: type[Request], body: bytes) -> Request:
    try:
        return schema.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise _refusal(error) from None


def parse_query(query: Mapping[str, str]) -> FileQuery:
    try:
        return FileQuery.model_validate(dict(query), strict=False)
    except ValidationError as error:
        raise _refusal(error) from None


def _refusal(error: ValidationError) -> Refusal:
    """One fault, in words that quote no more of the request than a name."""
    faults = error.errors(include_url=False, include_context=False, include_input=False)
    kinds, fault = {fault["type"] for fault in faults}, faults[0]
    place = ".".join(str(part)[:40] for part in fault["loc"]) or "the body"
    if "json_invalid" in kinds:
        return Refusal(400, "not_json", f"the body is not JSON in UTF-8 ({fault['msg']})")
    if fault["loc"][:1] == ("inputs",):
        if kinds & {"too_long", "string_too_long"}:
            limit = f"{MAX_ARTICLES} articles of {MAX_CHARACTERS:,} characters each"
            return Refusal(413, "too_large", f"inputs is over the limit of {limit}")
        return Refusal(422, "invalid", "inputs must be an article, or a list of one or more, as text")
    if (place, fault["type"]) == ("article", "string_too_long"):
        return Refusal(413, "too_large", f"article is over the limit of {MAX_CHARACTERS:,} characters")
    reasons = {"extra_forbidden": "not a field that the server takes", "string_pattern_mismatch": "is empty"}
    return Refusal(422, "invalid", f"{place}: {reasons.get(fault['type'], fault['msg'])}")
