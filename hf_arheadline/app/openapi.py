"""The API's description. Its schemas come from the classes that check the requests."""

from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from .responses import Check, Error, Headlines, Health
from .schema import CheckRequest, FileQuery, SummarizeRequest

_REFERENCE = "#/components/schemas/{model}"
_MODELS = (SummarizeRequest, Headlines, CheckRequest, Check, FileQuery, Health, Error)


def describe() -> dict[str, Any]:
    schemas = models_json_schema([(model, "validation") for model in _MODELS], ref_template=_REFERENCE)[1]
    file = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
    query = {"name": "query", "in": "query", "schema": _schema(FileQuery), "example": {"name": "today.csv"}}
    download = file | {"description": "The same file, with the column `generated_headline` added."}
    paths = {
        "/summarize": _post("Write headlines", _json(SummarizeRequest), _json(Headlines)),
        "/check": _post("Check a headline against its article", _json(CheckRequest), _json(Check)),
        "/file": _post("Add headlines to a file of articles", file, download, parameters=[query]),
        "/health": {"get": {"summary": "Check the server", "responses": {"200": _json(Health)}}},
    }
    key = {"type": "http", "scheme": "bearer", "description": "Needed where the server has an API key."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "arheadline", "version": version("hf-arheadline")},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"apiKey": key}},
    }


def _post(summary: str, body: dict[str, Any], answer: dict[str, Any], **more: Any) -> dict[str, Any]:
    operation = {
        "summary": summary,
        "security": [{"apiKey": []}, {}],
        "requestBody": body | {"required": True},
        "responses": {"200": answer, "default": _json(Error)},
    }
    return {"post": operation | more}


def _json(model: type[BaseModel]) -> dict[str, Any]:
    return {"description": model.__doc__, "content": {"application/json": {"schema": _schema(model)}}}


def _schema(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=model.__name__)}
