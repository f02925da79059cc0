"""What every request passes: who may call, how much they may send, and how a fault is answered."""

import asyncio
import ipaddress
import json
import logging
import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from .limits import MAX_OPEN_REQUESTS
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


def create_middleware(allowed_hosts: Collection[str]) -> Middleware:
    names, open_requests = {"localhost", *map(_host_name, allowed_hosts)}, ConcurrencyLimit(MAX_OPEN_REQUESTS)

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check_caller(request, names)
            if request.method != "POST":
                return await handler(request)
            with open_requests.admit():
                return await handler(request)
        except Refusal as refusal:
            return _error(refusal.status, refusal.code, str(refusal))
        except web.HTTPClientError as error:
            response = _error(error.status, "no_route", f"{error.reason}; the API is described at /docs")
            response.headers.extend({"Allow": error.headers["Allow"]} if "Allow" in error.headers else {})
            return response
        except Exception:
            logger.exception("A request failed")
            return _error(500, "internal", "the server failed; its log has the reason")

    return middleware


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


def json_response(value: Any, status: int = 200) -> web.Response:
    body = json.dumps(value, ensure_ascii=False).encode(errors="replace")
    return web.Response(body=body, status=status, content_type="application/json", charset="utf-8")


def _error(status: int, code: str, reason: str) -> web.Response:
    response = json_response({"error": reason, "code": code}, status)
    if status == 503:
        response.headers["Retry-After"] = "1"
    return response


def _check_caller(request: web.Request, names: Collection[str]) -> None:
    """Any page that the editor opens can send requests here, and by DNS rebinding read the answers too.

    Rebinding needs a name that the other site owns, so an address passes. Browsers name a POST's origin.
    """
    host = request.host
    if (name := _host_name(host)) not in names and not _is_address(name):
        raise Refusal(403, "forbidden", "unknown host name; start the server with --allowed_host NAME")
    if (origin := request.headers.get("Origin")) is not None:
        sender = origin.partition("://")[2]
        # Behind a proxy, the page's own origin may differ from the host that is passed on.
        is_proxied = _host_name(sender) in names and _host_name(sender) != "localhost"
        if sender.lower() != host.lower() and not is_proxied:
            raise Refusal(403, "forbidden", "pages of other sites may not call this server")


def _host_name(host: str) -> str:
    return re.sub(r":\d+\Z", "", host).strip("[]").lower()


@lru_cache(16)
def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
