"""Pass over what a WordPress site or a news wire keeps beside its published stories."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from ..file_errors import FileError
from .records import Cells, Record

logger = logging.getLogger(__name__)


def published(records: Iterable[Record], name: str, post_type: str | None) -> Iterator[Record]:
    skipped: Counter[str] = Counter()
    is_empty = True
    for record in records:
        if kind := _unpublished_kind(record.fields, post_type or "post"):
            skipped[kind] += 1
        else:
            is_empty = False
            yield record
    counts = ", ".join(f"{kind}: {count:,}" for kind, count in skipped.most_common(10))
    if skipped and is_empty:
        advice = "" if "uri" in record.fields else "; --table names another type of post"
        raise FileError(f"{name}: holds no published story ({counts}){advice}", "no_article")
    if skipped:
        logger.warning("%s: passing over what is not a published story (%s)", name, counts)


def _unpublished_kind(fields: Cells, post_type: str) -> str | None:
    content = fields.get("content")
    if "post_type" in fields and "post_status" in fields:  # WordPress's export or database
        kind, status, is_locked = fields["post_type"], fields["post_status"], fields.get("post_password")
    elif isinstance(content, dict) and "rendered" in content:  # its REST API
        kind, status = fields.get("type", post_type), fields.get("status", "publish")
        is_locked = content.get("protected")
    elif "uri" in fields:  # ninjs and NewsML-G2
        if fields.get("type") in ("picture", "graphic", "audio", "video"):
            return fields["type"]
        status = fields.get("pubstatus") or fields.get("pubStatus")
        return status if status in ("canceled", "withheld") else None
    else:
        return None
    if kind != post_type:
        return str(kind)
    return str(status) if status != "publish" else "password" if is_locked else None
