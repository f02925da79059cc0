"""Put the page and the API together, and run them."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp_cors
import swagger_ui
from aiohttp import web
from aiohttp.typedefs import Handler

from . import limits
from .access import Access
from .engine import Engine
from .file_routes import FileRoutes
from .metrics import add_metrics
from .middleware import add_headers, create_middleware, json_response, logger
from .openapi import describe
from .refusals import ConcurrencyLimit
from .routes import Routes

STATIC = Path(__file__).parent / "static"
OPEN_REQUESTS = web.AppKey("open_requests", ConcurrencyLimit)


def create_app(engine: Engine, model: str, access: Access, device: str | None = None) -> web.Application:
    """`model` and `device` are those that the engine's pipeline was loaded with."""

    async def lifetime(_: web.Application) -> AsyncIterator[None]:
        async with engine.running():
            yield

    async def openapi(_: web.Request) -> web.Response:
        return json_response(description)

    routes, files, description = Routes(engine, model, device), FileRoutes(engine), describe()
    open_requests = ConcurrencyLimit(limits.MAX_OPEN_REQUESTS)
    app = web.Application(middlewares=[create_middleware(access, open_requests)])
    app[OPEN_REQUESTS] = open_requests
    app.cleanup_ctx.append(lifetime)
    app.on_response_prepare.append(add_headers)
    api = app.add_routes(
        [
            web.post("/summarize", routes.summarize),
            web.post("/", routes.summarize),  # where a client of Inference Endpoints sends
            web.post("/check", routes.check),
            web.post("/file", files.file),
            web.get("/health", routes.health),
        ]
    )
    app.add_routes(
        [
            web.post("/desk/review", routes.review),
            web.post("/desk/file", files.file_with_progress),
            web.get("/", _file(STATIC / "desk.html")),
            web.get("/docs", _file(STATIC / "api.html")),
            web.get("/openapi.json", openapi),
        ]
    )
    swagger = Path(swagger_ui.__file__).parent / "static"
    for path in (*STATIC.iterdir(), swagger / "swagger-ui-bundle.js", swagger / "swagger-ui.css"):
        app.router.add_get(f"/static/{path.name}", _file(path))
    queues = {"quick": engine.quick.requests, "slow": engine.slow.requests}
    add_metrics(app, queues | {"check": routes.open_checks, "file": files.open_files})
    if access.origins:
        options = aiohttp_cors.ResourceOptions(allow_headers="*", expose_headers="*", max_age=600)
        cors = aiohttp_cors.setup(app, defaults=dict.fromkeys(access.origins, options))
        for route in api:
            cors.add(route)
    return app


@asynccontextmanager
async def serving(app: web.Application, listener: socket.socket) -> AsyncIterator[None]:
    """Serve during the block. Where it ends without an error, the requests in progress finish first."""
    runner = web.AppRunner(
        app,
        handler_cancellation=True,  # a client that leaves takes its work with it
        keepalive_timeout=limits.IDLE_SECONDS,
        shutdown_timeout=1,
        auto_decompress=False,
        access_log=None,  # nothing that a client sends is logged
        logger=logger,
    )
    await runner.setup()
    try:
        await (site := web.SockSite(runner, listener)).start()
        yield
        await site.stop()
        await _drain(app[OPEN_REQUESTS])
    finally:
        await runner.cleanup()


async def _drain(open_requests: ConcurrencyLimit) -> None:
    """aiohttp's own shutdown stops reading at once, which would lose a body that is still arriving."""
    open_requests.maximum = 0  # for new requests on connections that are already open
    with suppress(TimeoutError):
        async with asyncio.timeout(limits.DRAIN_SECONDS):
            while open_requests.active:
                await asyncio.sleep(0.05)


def _file(path: Path) -> Handler:
    async def handler(_: web.Request) -> web.FileResponse:
        return web.FileResponse(path)

    return handler
