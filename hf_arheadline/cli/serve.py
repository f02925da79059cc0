"""`arheadline serve`: the editor's page and the HTTP API."""

import argparse
import gc
import ipaddress
import logging
import os
import socket
from importlib.util import find_spec
from pathlib import Path

from .. import STARTER
from ..errors import InputError
from .options import between

logger = logging.getLogger(__name__)
EXTRA = ("pydantic", "swagger_ui")
# ONNX Runtime and the Hub's client both report by default, and read these when they are imported.
NO_TELEMETRY = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise InputError(f'{missing[0]} is missing; in the project\'s folder, run: pip install ".[serve]"')
    for name in NO_TELEMETRY:
        os.environ.setdefault(name, "1")
    with _listen(args.host, args.port) as listener:
        # These bring in torch, which takes seconds: the faults above show without that wait.
        from aiohttp import web

        from ..app.engine import Engine
        from ..app.server import SERVER_OPTIONS, create_app
        from ..inference.converted import load_headliner

        name = Path(args.model).resolve().name if Path(args.model).exists() else args.model
        app = create_app(Engine(load_headliner(args.model)), name, [args.host, *args.allowed_host])
        address = _address(listener)
        gc.freeze()  # or a full collection would walk all of torch in the middle of a request

        def announce(_: str) -> None:
            logger.info(
                "The desk is at %s and the API is described at %sdocs. Ctrl+C stops.", address, address
            )

        web.run_app(app, sock=listener, print=announce, **SERVER_OPTIONS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # the second for a name that cannot be encoded
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such host"
        raise InputError(f"cannot listen on {host}:{port} ({reason}); change --host or --port") from error


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if not address.is_loopback:
        logger.warning("Other machines can reach this server, which has no password and no encryption.")
    host = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    return f"http://{host}:{port}/"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline serve", description="Start the editor's page and the HTTP API."
    )
    add = parser.add_argument
    add("--model", default=STARTER, help="a folder, an adapter or a Hub id (default: the starter model)")
    add("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    add("--port", type=between(int, 0, 65535), default=8000, help="default: 8000; 0 takes any free one")
    add(
        "--allowed_host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name that clients reach the server by, other than localhost; may be repeated",
    )
    return parser
