"""Requests that stay on the given sites, obey robots.txt, wait their turn, and end."""

import asyncio
import ipaddress
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry
from yarl import URL

from ..limits import MAX_PAGE_BYTES, MAX_SITEMAP_BYTES
from .addresses import address, site_of

logger = logging.getLogger(__name__)

AGENT = "arheadline"
OFF_SITE = "off the given sites"
MAX_REDIRECTS = 5
MAX_WAIT = 600  # seconds; a site that asks for more is left for another run
MAX_FAILURES = 5  # pages in a row, after which a site is left too
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (408, 429, 500, 502, 503, 504)
_MEDIA = ("image/", "video/", "audio/", "font/", "application/pdf")


class Skipped(Exception):
    """A page that gives no article. `reason` is what the report counts it under."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason = reason


@dataclass
class Reply:
    url: URL
    status: int
    content: bytes
    charset: str | None
    location: str
    retry_after: str
    robots_tag: str


@dataclass
class _Site:
    delay: float
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    answered: float = -MAX_WAIT
    pause: float = 0  # once, before the next request
    failures: int = 0
    left_because: str = ""


class Fetcher:
    def __init__(self, session: aiohttp.ClientSession, sites: set[str], delay: float, retries: int) -> None:
        self._session, self._retries = session, retries
        self._given = sites
        self._sites: dict[str, _Site] = defaultdict(lambda: _Site(delay))
        self._robots: dict[URL, Protego | Skipped] = {}
        self._reading_robots: dict[URL, asyncio.Lock] = defaultdict(asyncio.Lock)

    def left_because(self, site: str) -> str:
        return self._sites[site].left_because

    async def get(self, url: URL, check: Callable[[URL], None]) -> Reply:
        """`check` sees the address and each that it redirects to, and may raise `Skipped`."""
        reply = await self._follow(url, check)
        if reply.status != 200:
            raise Skipped(f"HTTP {reply.status}")
        return reply

    async def robots(self, url: URL) -> Protego:
        """As in RFC 9309: a missing file allows everything, and one that cannot be reached nothing."""
        origin = url.origin()
        async with self._reading_robots[origin]:
            if origin not in self._robots:
                try:
                    reply = await self._follow(origin / "robots.txt", None)
                    if reply.status >= 500:
                        raise Skipped(f"HTTP {reply.status}")
                    text = reply.content.decode("utf-8-sig", "replace") if reply.status == 200 else ""
                    self._robots[origin] = self._adopt_crawl_delay(Protego.parse(text), url)
                except Skipped as error:
                    self._robots[origin] = Skipped("robots.txt cannot be read", str(error))
        if isinstance(rules := self._robots[origin], Skipped):
            raise rules.with_traceback(None)
        return rules

    def _adopt_crawl_delay(self, rules: Protego, url: URL) -> Protego:
        site, rate = self._sites[site_of(url)], rules.request_rate(AGENT)
        asked = max(rules.crawl_delay(AGENT) or 0, rate.seconds / max(rate.requests, 1) if rate else 0)
        if asked > site.delay:
            logger.info("%s asks for %g seconds between requests", site_of(url), asked)
            site.delay = asked
        return rules

    async def _follow(self, url: URL, check: Callable[[URL], None] | None) -> Reply:
        """Without `check`, this is the request for robots.txt, which may move to another host (RFC 9309)."""
        start = url
        for _ in range(MAX_REDIRECTS + 1):
            if site_of(url) not in self._given and (check or not await _may_lead_to(start, url)):
                raise Skipped(OFF_SITE, f"--allow_site {site_of(url)} would follow it")
            if check:
                check(url)
                if not (await self.robots(url)).can_fetch(str(url), AGENT):
                    raise Skipped("forbidden by robots.txt")
            reply = await self._polite_request(url)
            if reply.status not in _REDIRECTS:
                return reply
            if not (target := address(reply.location, url)):
                raise Skipped(OFF_SITE, f"redirects to {reply.location[:80]!r}")
            url = target
        raise Skipped("too many redirects")

    async def _polite_request(self, url: URL) -> Reply:
        site = self._sites[site_of(url)]
        async with site.turn:
            for attempt in range(self._retries + 1):
                if (wait := max(site.delay, site.pause)) > MAX_WAIT:
                    site.left_because = f"it asks for a wait of {wait:,.0f} seconds"
                if site.left_because:
                    raise Skipped("site left for another run", site.left_because)
                await asyncio.sleep(max(0, site.answered + wait - time.monotonic()))
                site.pause = 0
                try:
                    reply = await self._request(url)
                    if reply.status not in _PASSING:
                        site.failures = 0
                        return reply
                    fault = Skipped(f"HTTP {reply.status}")
                    with suppress(InvalidHeader, ValueError, OverflowError):
                        site.pause = Retry().parse_retry_after(reply.retry_after)
                except TimeoutError:
                    fault = Skipped("timed out")
                except (aiohttp.ClientError, ValueError) as error:
                    fault = Skipped("connection failed", " ".join(str(error).split())[:200])
                finally:
                    site.answered = time.monotonic()
                site.pause = max(site.pause, min(site.delay * 2 ** (attempt + 1), 60))
            site.failures += 1
            if site.failures >= MAX_FAILURES:
                site.left_because = f"{MAX_FAILURES} pages in a row failed"
            raise fault

    async def _request(self, url: URL) -> Reply:
        async with self._session.get(url, allow_redirects=False, headers={"User-Agent": AGENT}) as response:
            content = bytearray()
            if response.status == 200:
                if response.content_type.startswith(_MEDIA):
                    raise Skipped("not a page")
                limit = MAX_PAGE_BYTES if "html" in response.content_type else MAX_SITEMAP_BYTES
                async for chunk in response.content.iter_chunked(1 << 16):  # counted after decompression
                    content += chunk
                    if len(content) > limit:
                        raise Skipped("too large", f"over {limit:,} bytes")
            headers = (response.headers.get(name, "") for name in ("Location", "Retry-After", "X-Robots-Tag"))
            return Reply(url, response.status, bytes(content), response.charset, *headers)


async def _may_lead_to(start: URL, target: URL) -> bool:
    """A public site may not send a request into the user's own network."""
    return await _private_networks(target) <= await _private_networks(start)


async def _private_networks(url: URL) -> set[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port)
    except (OSError, UnicodeError):  # only a proxy knows the name, or nobody does
        return set()
    hosts = [ipaddress.ip_address(entry[4][0]) for entry in found]
    return {
        "loopback" if host.is_loopback else "link-local" if host.is_link_local else "private"
        for host in hosts
        if not host.is_global
    }
