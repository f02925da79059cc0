"""The API's description, from the classes that check its requests."""

from importlib.metadata import version
from typing import Any

from pydantic.json_schema import models_json_schema

from .schema import Error, Headline, Parameters, SummarizeRequest
from .uploads import KINDS, MEDIA_TYPES

_REFERENCE = "#/components/schemas/{model}"
_EXAMPLE = {  # model-written, about nothing real
    "inputs": "افتتحت وزارة الثقافة متحفا جديدا للعلوم يضم 150 تجربة تفاعلية موجهة إلى طلاب المدارس.",
    "parameters": {"num_suggestions": 3},
}
_REFUSALS = {
    "400": "The body is not JSON, or is cut short.",
    "403": "The host name is unknown, or a page of another site sent the request.",
    "408": "The body came too slowly.",
    "413": "The request is too large.",
    "415": "The kind of file, or the encoding of the body, is not read.",
    "422": "A field or a file is wrong, or the article has no Arabic text.",
    "503": "The queue is full. Try again after `Retry-After` seconds.",
}


def describe() -> dict[str, Any]:
    models: Any = [(model, "validation") for model in (SummarizeRequest, Headline, Error)]
    schemas = models_json_schema(models, ref_template=_REFERENCE)[1]["$defs"]
    refusals = {status: _json(_named("Error")) | {"description": why} for status, why in _REFUSALS.items()}
    headlines = {"type": "array", "items": _named("Headline")}
    summarize = {
        "summary": "Write headlines",
        "description": "Hugging Face's summarization request. In a list, an article without Arabic text "
        "gets an empty headline.",
        "requestBody": _json(_named("SummarizeRequest"), example=_EXAMPLE) | {"required": True},
        "responses": {
            "200": _json({"anyOf": [headlines, {"type": "array", "items": headlines}]})
            | {"description": "Nested only where each of a list of articles has several headlines."},
            **refusals,
        },
    }
    file = {
        "summary": "Add headlines to a file of articles",
        "parameters": [
            _query("name", f"The file's name, which ends in one of {', '.join(KINDS)}.") | {"required": True},
            _query("output", "The kind of file to return. By default, like the input.", enum=[*MEDIA_TYPES]),
            _query("article_column", "Where the column has none of the usual names."),
            {"name": "parameters", "in": "query", "schema": _named(Parameters.__name__), "example": {}},
        ],
        "requestBody": {
            "required": True,
            "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
        },
        "responses": {"200": {"description": "The rows, with `generated_headline` added."}, **refusals},
    }
    health = {
        "summary": "Check the server",
        "responses": {
            "200": {"description": "`status`, the `model`, and the `requests` that it has in hand."}
        },
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "arheadline", "version": version("hf-arheadline")},
        "paths": {"/summarize": {"post": summarize}, "/file": {"post": file}, "/health": {"get": health}},
        "components": {"schemas": schemas},
    }


def _named(model: str) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=model)}


def _json(schema: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema, **more}}}


def _query(name: str, description: str, **schema: Any) -> dict[str, Any]:
    return {"name": name, "in": "query", "description": description, "schema": {"type": "string", **schema}}
