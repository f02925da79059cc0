"""Who may call the server: the API key, the host names, and the other sites whose pages may call."""

import hmac
import ipaddress
import re
from collections.abc import Collection

from aiohttp import web

from .refusals import Refusal

# Every POST asks for the key, and so do these. The page, its help and /health hold nothing private.
_PRIVATE_GETS = {"/metrics"}


class Access:
    def __init__(
        self, api_key: str | None = None, hosts: Collection[str] = (), origins: Collection[str] = ()
    ) -> None:
        self.api_key, self.origins = api_key, origins
        self.hosts = set(map(_host_name, hosts)) - {"localhost"}

    def check(self, request: web.Request) -> None:
        if self.api_key is None:
            self._check_host(_host_name(request.host))
        if (origin := request.headers.get("Origin")) is not None and origin not in self.origins:
            self._check_own_origin(origin, request.host)
        if self.api_key is not None and (request.method == "POST" or request.path in _PRIVATE_GETS):
            scheme, _, key = request.headers.get("Authorization", "").partition(" ")
            if not (scheme.lower() == "bearer" and key.isascii() and hmac.compare_digest(key, self.api_key)):
                raise Refusal(401, "unauthorized", "send the API key, as Authorization: Bearer KEY")

    def _check_host(self, name: str) -> None:
        """Stop DNS rebinding. It needs a name that the other site owns, so an IP address passes."""
        if name != "localhost" and name not in self.hosts and not _is_address(name):
            raise Refusal(403, "forbidden", "unknown host name; start the server with --allowed_host NAME")

    def _check_own_origin(self, origin: str, host: str) -> None:
        """Any page that the editor opens can send requests here, but the browser names its origin."""
        sender = origin.partition("://")[2]
        # Behind a proxy, the page's own origin may differ from the host that is passed on.
        if sender.lower() != host.lower() and _host_name(sender) not in self.hosts:
            raise Refusal(403, "forbidden", "a page of another site needs --allowed_origin ORIGIN")


def _host_name(host: str) -> str:
    return re.sub(r":\d+\Z", "", host).strip("[]").lower()


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
