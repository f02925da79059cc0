"""Web sites on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(path := unquote(self.path))
        reply = self.server.pages.get(path, (404, {}, ""))
        if isinstance(reply, list):  # one for each request, and the last from then on
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        with suppress(ConnectionError):
            if callable(reply):
                return reply(self.wfile)
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)
        return None

    def log_message(self, *arguments):
        pass


@pytest.fixture
def new_site(monkeypatch):
    """A site has `url`, the paths `asked` of it, and `pages`: a body or (status, headers, body) by path."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.url, server.pages, server.asked = f"http://127.0.0.1:{server.server_port}", {}, []
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def site(new_site):
    return new_site()
