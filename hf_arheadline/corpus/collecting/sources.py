"""Sort what the user gave into addresses to visit and saved pages."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from yarl import URL

from ...errors import InputError
from ..decoding import detect_encoding, read_lines
from ..files import PAGE_SUFFIXES, SUFFIXES, OpenFile, open_files
from ..limits import MAX_SITEMAP_BYTES
from .addresses import address, site_of
from .fetching import Skipped
from .listings import is_xml_listing, listed

_BARE_ADDRESS = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:/\S*)?")  # as in sabq.org/sport


@dataclass
class Sources:
    typed: list[URL] = field(default_factory=list)
    from_lists: list[URL] = field(default_factory=list)
    saved: list[str] = field(default_factory=list)  # files, folders and archives of pages
    sites: set[str] = field(default_factory=set)


def read_sources(inputs: Sequence[str], other_sites: Iterable[str]) -> Sources:
    sources = Sources()
    for text in inputs:
        if text != "-" and ("://" in text or not text or not Path(text).exists()):
            if not (url := _typed_address(text)):
                raise InputError(f"{text}: neither a file nor an http(s) address")
            sources.typed.append(url)
            sources.sites.add(site_of(url))
        elif Path(text).is_dir() or text.lower().removesuffix(".gz").endswith((*PAGE_SUFFIXES, ".zip")):
            sources.saved.append(text)
        else:
            for file in open_files(text):
                _read_list(file, sources)
    for text in other_sites:
        if not (url := address(text if "://" in text else f"https://{text}")):
            raise InputError(f"--allow_site {text}: not the name of a site")
        sources.sites.add(site_of(url))
    return sources


def _typed_address(text: str) -> URL | None:
    first = text.split("/")[0]
    is_file_name = first.lower().endswith((*SUFFIXES, ".xml", ".rss", ".atom")) or Path(first).is_dir()
    return address(f"https://{text}" if _BARE_ADDRESS.fullmatch(text) and not is_file_name else text)


def _read_list(file: OpenFile, sources: Sources) -> None:
    content = file.stream.read(MAX_SITEMAP_BYTES + 1)
    if len(content) > MAX_SITEMAP_BYTES:
        raise InputError(
            f"{file.name}: over the limit of {MAX_SITEMAP_BYTES:,} bytes for a list of addresses"
        )
    if is_xml_listing(content):
        try:
            urls = [url for entry in listed(content) or () if (url := address(entry))]
        except Skipped as error:
            raise InputError(f"{file.name}: {error}") from error
        # Someone else wrote it, so it vouches only for the site that it is mostly about.
        sites = [site for site, _ in Counter(map(site_of, urls)).most_common(1)]
    else:
        urls = []
        for number, line in enumerate(read_lines(file, detect_encoding(file), MAX_SITEMAP_BYTES), 1):
            text = line.strip().strip('"')
            if not text or text.startswith("#") or (number == 1 and re.fullmatch(r"[\w ]+", text)):
                continue  # a comment, or a column's header
            if not (url := _typed_address(text)):
                raise InputError(f"{file.name}, line {number}: {text[:60]!r} is not an http(s) address")
            urls.append(url)
        sites = [site_of(url) for url in urls]
    if not urls:
        raise InputError(f"{file.name}: holds no address")
    sources.from_lists += urls
    sources.sites.update(sites)
