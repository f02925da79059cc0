"""Tell which site an address is on, and when two addresses are the same page."""

import re
from urllib.parse import urljoin

from yarl import URL

_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|at_medium|at_campaign")
_LONGEST = 4000


def address(text: str, base: URL | None = None) -> URL | None:
    """An http(s) address without its fragment and tracking parameters, or None if `text` is not one."""
    try:
        url = URL(urljoin(str(base or ""), text.strip())).with_fragment(None)
        if url.scheme not in ("http", "https") or not url.host or not url.port or len(text) > _LONGEST:
            return None
    except ValueError:
        return None
    tracking = [name for name in url.query if _TRACKING.fullmatch(name)]
    return url.without_query_params(*tracking).with_user(None)


def site_of(url: URL) -> str:
    """`www.`, http and https are one site. Another subdomain or port is another site."""
    port = "" if url.port in (80, 443) else f":{url.port}"
    return (url.raw_host or "").removeprefix("www.") + port


def page_key(url: URL) -> str:
    return f"{site_of(url)}{url.raw_path.rstrip('/')}?{url.raw_query_string}"


def is_front_page(url: URL) -> bool:
    return not url.query_string and bool(re.fullmatch(r"/((index|default)\.\w+)?", url.path, re.IGNORECASE))
