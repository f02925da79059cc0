"""What every request passes through: the access check, the limits, and the answer to a fault."""

import asyncio
import json
import logging
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from .access import Access
from .refusals import ConcurrencyLimit, Refusal

logger = logging.getLogger(__name__)
# aiohttp answers a request that is not HTTP with a 400, and would also log a traceback.
logger.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Server": "arheadline",
}
_HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def create_middleware(access: Access, open_requests: ConcurrencyLimit) -> Middleware:
    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            access.check(request)
            if request.method != "POST":
                return await handler(request)
            with open_requests.admit():
                return await handler(request)
        except Exception as error:
            refusal = as_refusal(error)
            response = json_response(refusal.body(), refusal.status)
            response.headers.update(_HEADERS_BY_STATUS.get(refusal.status, {}))
            if isinstance(error, web.HTTPMethodNotAllowed):
                response.headers["Allow"] = error.headers["Allow"]
            return response

    return middleware


def as_refusal(error: Exception) -> Refusal:
    """What the client is told. The reason for an unexpected error goes to the log alone."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, web.HTTPClientError):
        return Refusal(error.status, "no_route", f"{error.reason}; the API is described at /docs")
    logger.error("A request failed", exc_info=error)
    return Refusal(500, "internal", "the server failed; its log has the reason")


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


async def read_body(request: web.Request, most_bytes: int, seconds: float) -> bytes:
    if request.headers.get("Content-Encoding", "identity") != "identity":
        raise Refusal(415, "invalid", "send the body without a Content-Encoding")
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while max(len(body), request.content_length or 0) <= most_bytes:
                if not (chunk := await request.content.readany()):
                    return bytes(body)
                body += chunk
    except TimeoutError:
        raise Refusal(408, "too_slow", f"the body did not arrive within {seconds} seconds") from None
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise Refusal(400, "invalid", "the body is cut short or wrongly framed") from None
    raise Refusal(413, "too_large", f"the body is over the limit of {most_bytes:,} bytes")


def json_line(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"


def json_response(value: Any, status: int = 200) -> web.Response:
    return web.Response(
        body=json_line(value), status=status, content_type="application/json", charset="utf-8"
    )
