"""Walk from the given addresses to articles: sites side by side, and each site one page at a time."""

import asyncio
import logging
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import aiohttp
from lxml.html import HtmlElement
from tqdm import tqdm
from yarl import URL

from ...errors import InputError
from ..files import PAGE_SUFFIXES, open_files
from ..pages.article import UnreadablePage, find_article, is_news, parse_page, read_page
from .addresses import address, is_front_page, page_key, site_of
from .fetching import OFF_SITE, Fetcher, Skipped
from .listings import feeds_of, forbids_following, links_of, listed, unpacked
from .sources import Sources, read_sources
from .store import Store, open_store

logger = logging.getLogger(__name__)

KNOWN, NO_ARTICLE = "collected before", "no article"
MAX_NESTING = 5  # sitemaps inside sitemaps
SITES_AT_ONCE = 8


@dataclass(frozen=True)
class CollectOptions:
    delay: float = 1.0
    timeout: float = 30.0
    retries: int = 2
    max_articles: int | None = None
    max_pages: int = 100_000
    max_depth: int = 5
    allow_site: Sequence[str] = ()
    encoding: str | None = None


@dataclass
class Report:
    new: int = 0
    total: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        lines = [f"Collected {self.new:,} new article(s); the file holds {self.total:,}"]
        skipped = [f"{count:>10,}  {reason}" for reason, count in self.skipped.most_common()]
        return "\n".join(lines + (["", "Skipped", *skipped] if skipped else []))


@dataclass(frozen=True)
class _Visit:
    url: URL
    section: str | None = None  # links are followed from pages under this path
    depth: int = 0  # in links
    nesting: int = 0  # in sitemaps and feeds
    guessed: bool = False


def collect(inputs: Sequence[str], output: Path, options: CollectOptions) -> Report:
    """Add to `output` the articles that it does not hold yet."""
    sources = read_sources(inputs, options.allow_site)
    with (
        open_store(output) as store,
        tqdm(desc="Collecting", unit=" articles", leave=False, disable=None) as bar,
    ):
        crawl = _Crawl(sources, store, options, bar)
        crawl.read_saved()
        asyncio.run(crawl.run())
        report = replace(crawl.report, total=store.rows)
    # With nothing new, a run has still done its job if it met what it collected before.
    if not (report.new or report.skipped[KNOWN]):
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in report.skipped.most_common())
        raise InputError(f"no article was collected (pages: {reasons or 'none listed'})")
    return report


class _Crawl:
    def __init__(self, sources: Sources, store: Store, options: CollectOptions, bar: tqdm) -> None:
        self.sources, self.store, self.options, self.bar = sources, store, options, bar
        self.report = Report()
        self.queued: set[str] = set()
        self.pages = 0

    def read_saved(self) -> None:
        for file in (file for source in self.sources.saved for file in open_files(source, PAGE_SUFFIXES)):
            if self._has_enough():
                return
            try:
                self._keep(read_page(file, self.options.encoding))
            except (Skipped, UnreadablePage) as error:
                self._skip(file.name, error, is_given=True)

    async def run(self) -> None:
        queues: dict[str, deque[_Visit]] = defaultdict(deque)
        typed = [_Visit(url, url.path.rstrip("/")) for url in self.sources.typed]
        for visit in typed + [_Visit(url) for url in self.sources.from_lists]:
            if is_front_page(visit.url):
                visit = replace(visit, section="")
            queues[site_of(visit.url)] += self._unseen([visit])
        timeout = aiohttp.ClientTimeout(total=self.options.timeout)
        async with aiohttp.ClientSession(timeout=timeout, trust_env=True) as session:
            self.fetcher = Fetcher(session, self.sources.sites, self.options.delay, self.options.retries)
            slots = asyncio.Semaphore(SITES_AT_ONCE)
            await asyncio.gather(*(self._walk(site, queue, slots) for site, queue in queues.items() if queue))

    async def _walk(self, site: str, queue: deque[_Visit], slots: asyncio.Semaphore) -> None:
        async with slots:
            while queue and not self._has_enough():
                if self.pages >= self.options.max_pages:
                    logger.warning("%s: stopping at --max_pages, with %d address(es) left", site, len(queue))
                    return
                visit = queue.popleft()
                try:
                    await self._visit(visit, queue)
                except (Skipped, UnreadablePage) as error:
                    if not visit.guessed:
                        self._skip(visit.url.human_repr(), error, is_given=not (visit.depth or visit.nesting))
                if reason := self.fetcher.left_because(site):
                    logger.warning("Leaving %s, because %s; the same command carries on later", site, reason)
                    return

    async def _visit(self, visit: _Visit, queue: deque[_Visit]) -> None:
        is_start = visit.section == "" and not visit.depth
        if is_start:
            rules = await self.fetcher.robots(visit.url)
            named = self._visits(rules.sitemaps, visit.url, nesting=1)
            queue += named or self._unseen(
                [_Visit(visit.url.origin() / "sitemap.xml", nesting=1, guessed=True)]
            )
        reply = await self.fetcher.get(visit.url, partial(self._check, visit))
        self.queued.add(page_key(reply.url))
        content = unpacked(reply.content)
        if (entries := listed(content, str(reply.url))) is not None:
            if visit.nesting >= MAX_NESTING:
                raise Skipped("sitemaps nested too deeply")
            # To the front, so that one sitemap's articles are safe before the next is read.
            queue.extendleft(reversed(self._visits(entries, reply.url, nesting=visit.nesting + 1)))
            return
        page = parse_page(content, self.options.encoding, reply.charset)
        try:
            if is_start or is_front_page(reply.url):
                raise Skipped(NO_ARTICLE)
            self._keep(page, str(reply.url))
        except Skipped as error:
            in_section = visit.section is not None and f"{reply.url.path}/".startswith(f"{visit.section}/")
            if error.reason == KNOWN or not in_section or visit.depth >= self.options.max_depth:
                raise
            if forbids_following(reply.robots_tag):
                raise
            base = address(next(iter(page.xpath("//base/@href")), ""), reply.url) or reply.url
            queue += self._visits(feeds_of(page) if is_start else [], base, nesting=1)
            links = [link for link in links_of(page) if self._is_on_site(address(link, base))]
            queue += self._visits(links, base, section=visit.section, depth=visit.depth + 1)

    def _check(self, visit: _Visit, url: URL) -> None:
        if self.store.has(url):
            raise Skipped(KNOWN)
        self.pages += url == visit.url

    def _keep(self, page: HtmlElement, url: str = "") -> None:
        article = find_article(page, url)
        if not is_news(article, page):
            raise Skipped(NO_ARTICLE)
        if self._has_enough():  # another site got there while this page was on its way
            return
        if not self.store.add(article):
            raise Skipped(KNOWN)
        self.report.new += 1
        self.bar.update()

    def _visits(self, texts: Iterable[str], base: URL, **place: str | int | None) -> list[_Visit]:
        urls = filter(None, (address(text, base) for text in texts))
        return self._unseen(_Visit(url, **place) for url in urls)  # type: ignore[arg-type]

    def _unseen(self, visits: Iterable[_Visit]) -> list[_Visit]:
        unseen = []
        for visit in visits:
            if (key := page_key(visit.url)) not in self.queued:
                self.queued.add(key)
                if self._is_on_site(visit.url):
                    unseen.append(visit)
                else:
                    self.report.skipped[f"{OFF_SITE}: {site_of(visit.url)}"] += 1
        return unseen

    def _is_on_site(self, url: URL | None) -> bool:
        return url is not None and site_of(url) in self.sources.sites

    def _has_enough(self) -> bool:
        return self.options.max_articles is not None and self.report.new >= self.options.max_articles

    def _skip(self, name: str, error: Exception, is_given: bool) -> None:
        reason = getattr(error, "reason", "unreadable page")
        self.report.skipped[reason] += 1
        if reason != KNOWN and (is_given or reason != NO_ARTICLE) and self.report.skipped[reason] <= 10:
            logger.warning("%s: %s", name, error)
