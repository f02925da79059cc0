"""The endpoints that take a file of articles and return it with headlines."""

import asyncio
import base64
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

from aiohttp import web

from ..corpus.reading import ReadOptions
from . import limits
from .batching import Result
from .engine import Engine
from .middleware import as_refusal, json_line, read_body
from .refusals import ConcurrencyLimit
from .schema import Settings, parse_query
from .uploads import MEDIA_TYPES, Upload, check_kinds

PROGRESS_SECONDS = 0.5
STEP_ROWS = 16  # written at a time, so that an editor's request waits behind a file for a moment only


@dataclass
class _Job:
    upload: Upload
    settings: Settings
    results: list[Result] = field(default_factory=list)  # of the rows that are done

    def flagged_rows(self) -> dict[str, list[str]]:
        """The rows that an editor should look at, by the reason."""
        flagged = defaultdict(list)
        for place, (best, *_) in zip(self.upload.places, self.results, strict=True):
            if not best["summary_text"]:
                flagged["empty_row"].append(place)
            if best.get("doubtful"):
                flagged["doubtful"].append(place)
            for control in best.get("unmet", ()):
                flagged[f"unmet_{control}"].append(place)
        return flagged


class FileRoutes:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.open_files = ConcurrencyLimit(limits.MAX_OPEN_FILES)
        self._thread = ThreadPoolExecutor(1, "files")

    async def file(self, request: web.Request) -> web.Response:
        async with self._job(request) as job:
            body, upload, flagged = await self._run(job), job.upload, job.flagged_rows()
        headers = {
            "Content-Type": MEDIA_TYPES[upload.output],
            "Content-Disposition": f"attachment; filename*=UTF-8''{_quoted(upload.download_name)}",
            "X-Rows": str(len(upload.rows)),
            "X-Empty-Rows": str(len(flagged.pop("empty_row", ()))),
            "X-Doubtful-Rows": str(len(flagged.pop("doubtful", ()))),
            "X-Unmet-Rows": str(len({place for places in flagged.values() for place in places})),
            "X-Article-Column": _quoted((upload.article_column or "")[:100]),
            "X-Notices": ", ".join(notice["code"] for notice in upload.notices),
        }
        return web.Response(body=body, headers=headers)

    async def file_with_progress(self, request: web.Request) -> web.StreamResponse:
        """For the page, as lines of JSON: what was read, the progress, and last the file or a refusal."""
        response = web.StreamResponse(
            headers={"Content-Type": "application/jsonl", "X-Accel-Buffering": "no"}
        )
        async with self._job(request) as job:
            await response.prepare(request)
            upload, running = job.upload, asyncio.create_task(self._run(job))
            try:
                read = {"column": upload.article_column, "columns": upload.columns, "notices": upload.notices}
                await response.write(json_line(read))
                while not running.done():
                    await response.write(json_line({"done": len(job.results), "rows": len(upload.rows)}))
                    await asyncio.wait([running], timeout=PROGRESS_SECONDS)
                content = base64.b64encode(running.result()).decode()
                last = {"name": upload.download_name, "flagged": job.flagged_rows(), "content": content}
                await response.write(json_line(last))
            except ConnectionError:
                pass  # the page has left
            except Exception as error:  # too late for a status
                await response.write(json_line(as_refusal(error).body()))
            finally:
                running.cancel()
        return response

    @asynccontextmanager
    async def _job(self, request: web.Request) -> AsyncIterator[_Job]:
        query = parse_query(request.query)
        name = PureWindowsPath(query.name).name[-100:]
        check_kinds(name, query.output)
        self.engine.check(settings := query.settings())
        options = ReadOptions(article_column=query.article_column, table=query.table, encoding=query.encoding)
        with self.open_files.admit():
            content = await read_body(request, limits.MAX_FILE_BYTES, limits.FILE_SECONDS)
            yield _Job(await self._on_thread(Upload.read, content, name, query.output, options), settings)

    async def _run(self, job: _Job) -> bytes:
        articles = [row.article for row in job.upload.rows]
        for start in range(0, len(articles), STEP_ROWS):
            job.results += await self.engine.slow.write(articles[start : start + STEP_ROWS], job.settings)
        results = job.results if "num_suggestions" in job.settings else [result[0] for result in job.results]
        return await self._on_thread(job.upload.with_headlines, results)

    async def _on_thread(self, work: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="replace")
