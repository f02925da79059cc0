"""`arheadline serve`: the editor's page and the HTTP API."""

import argparse
import asyncio
import gc
import ipaddress
import logging
import os
import re
import signal
import socket
from contextlib import AbstractAsyncContextManager, suppress
from importlib.util import find_spec
from pathlib import Path

from yarl import URL

from ..errors import InputError
from .options import add_device_option, between

logger = logging.getLogger(__name__)
EXTRA = ("pydantic", "swagger_ui", "aiohttp_cors", "prometheus_client")
KEY_VARIABLE = "ARHEADLINE_API_KEY"
# ONNX Runtime and the Hub's client both report by default, and read these when they are imported.
NO_TELEMETRY = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise InputError(f'{missing[0]} is missing; in the project\'s folder, run: pip install ".[serve]"')
    for name in NO_TELEMETRY:
        os.environ.setdefault(name, "1")
    api_key = _api_key(args.api_key_file)
    with _listen(args.host, args.port, is_guarded=bool(api_key or args.behind_proxy)) as listener:
        # These can take seconds to import: the faults above show without that wait.
        from ..app.access import Access
        from ..app.engine import Engine
        from ..app.server import create_app, serving
        from ..inference.converted import load_headliner

        access = Access(api_key, [args.host, *args.allowed_host], args.allowed_origin)
        app = create_app(Engine(load_headliner(args.model, args.device)), args.model, access, args.device)
        # The readers log what they find in a file, and a client's file is not for the log.
        logging.getLogger("hf_arheadline.corpus").setLevel(logging.CRITICAL)
        gc.freeze()  # or a full collection would walk all that was loaded in the middle of a request
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve_until_terminated(serving(app, listener), _address(listener)))


async def _serve_until_terminated(server: AbstractAsyncContextManager[None], address: str) -> None:
    terminated, loop = asyncio.Event(), asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(terminated.set))
    async with server:
        logger.info("The desk is at %s and the API is described at %sdocs. Ctrl+C stops.", address, address)
        await terminated.wait()


def _api_key(path: Path | None) -> str | None:
    """Never a flag, which other users of the machine could read in the list of processes."""
    key = path.read_text("utf-8-sig", errors="replace") if path else os.environ.get(KEY_VARIABLE)
    if key is not None and not re.fullmatch("[!-~]+", key := key.strip()):
        source = f"{path} (saved as UTF-8)" if path else KEY_VARIABLE
        raise InputError(
            f"{source} must hold just the API key: ASCII letters, digits or signs, without spaces"
        )
    return key


def _listen(host: str, port: int, is_guarded: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host or "0.0.0.0", port, family)[0][4]
        if not (is_guarded or ipaddress.ip_address(address[0]).is_loopback):
            raise InputError(
                f"other machines could use a server on {address[0]}; set {KEY_VARIABLE} or pass "
                "--api_key_file, or pass --behind_proxy if a proxy checks who calls"
            )
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:  # the second for a name that cannot be encoded
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such host"
        raise InputError(f"cannot listen on {host}:{port} ({reason}); change --host or --port") from error


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if ipaddress.ip_address(host).is_unspecified else host
    return str(URL.build(scheme="http", host=host, port=port, path="/"))


def _origin(text: str) -> str:
    """As a browser writes it: in lower case, without a path or a default port."""
    if not re.match(r"https?://[^/*]+(/|$)", text, re.IGNORECASE):
        raise argparse.ArgumentTypeError("must be one site's address, such as https://cms.example.com")
    return str(URL(text).origin())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline serve", description="Start the editor's page and the HTTP API."
    )
    add = parser.add_argument
    add("--model", default="starter", help="starter (the default), starter-tiny, a folder or a Hub id")
    add_device_option(parser)
    add("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    add("--port", type=between(int, 0, 65535), default=8000, help="default: 8000; 0 takes any free one")
    add = parser.add_argument_group(
        "access", "any host but loopback needs a key or --behind_proxy"
    ).add_argument
    add("--api_key_file", type=Path, metavar="FILE", help=f"holds the API key (default: ${KEY_VARIABLE})")
    add("--behind_proxy", action="store_true", help="a proxy checks who calls, so no key is needed")
    add(
        "--allowed_host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name that clients reach the server by, other than localhost; may be repeated",
    )
    add(
        "--allowed_origin",
        type=_origin,
        action="append",
        default=[],
        metavar="URL",
        help="a site whose pages may call the API, such as https://cms.example.com; may be repeated",
    )
    return parser
