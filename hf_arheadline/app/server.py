"""Put the page and the API together, and run them."""

from collections.abc import AsyncIterator, Collection
from pathlib import Path
from typing import Any

import swagger_ui
from aiohttp import web
from aiohttp.typedefs import Handler

from .engine import Engine
from .limits import IDLE_SECONDS
from .middleware import add_headers, create_middleware, json_response, logger
from .openapi import describe
from .routes import Routes

STATIC = Path(__file__).parent / "static"
# For `web.run_app` or `web.AppRunner`. Nothing that a client sends is logged.
SERVER_OPTIONS: dict[str, Any] = {
    "handler_cancellation": True,  # a client that leaves takes its work with it
    "keepalive_timeout": IDLE_SECONDS,
    "shutdown_timeout": 3,
    "access_log": None,
}


def create_app(engine: Engine, model_name: str, allowed_hosts: Collection[str] = ()) -> web.Application:
    async def lifetime(_: web.Application) -> AsyncIterator[None]:
        async with engine.running():
            yield

    async def openapi(_: web.Request) -> web.Response:
        return json_response(description)

    routes, description = Routes(engine, model_name), describe()
    handling = {"auto_decompress": False, "logger": logger}
    app = web.Application(middlewares=[create_middleware(allowed_hosts)], handler_args=handling)
    app.cleanup_ctx.append(lifetime)
    app.on_response_prepare.append(add_headers)
    app.add_routes(
        [
            web.post("/summarize", routes.summarize),
            web.post("/", routes.summarize),  # where a client of Inference Endpoints sends
            web.post("/desk", routes.desk),
            web.post("/file", routes.file),
            web.get("/health", routes.health),
            web.get("/openapi.json", openapi),
            web.get("/", _file(STATIC / "desk.html")),
            web.get("/docs", _file(STATIC / "api.html")),
        ]
    )
    swagger = Path(swagger_ui.__file__).parent / "static"
    for path in (*STATIC.iterdir(), swagger / "swagger-ui-bundle.js", swagger / "swagger-ui.css"):
        app.router.add_get(f"/static/{path.name}", _file(path))
    return app


def _file(path: Path) -> Handler:
    async def handler(_: web.Request) -> web.FileResponse:
        return web.FileResponse(path)

    return handler
