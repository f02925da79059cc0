"""The endpoints."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

from aiohttp import web

from . import limits
from .batching import Result
from .engine import Engine
from .middleware import json_response, read_body
from .refusals import ConcurrencyLimit, Refusal
from .schema import Settings, parse_query, parse_request
from .sources import trace
from .uploads import MEDIA_TYPES, file_kinds, read_upload, write_download

DESK_SUGGESTIONS = 5


class Routes:
    def __init__(self, engine: Engine, model_name: str) -> None:
        self.engine, self.model_name = engine, model_name
        self.open_files = ConcurrencyLimit(limits.MAX_OPEN_FILES)
        self._file_thread = ThreadPoolExecutor(1, "files")

    async def health(self, _: web.Request) -> web.Response:
        waiting = self.engine.quick.requests.active + self.engine.slow.requests.active
        return json_response({"status": "ok", "model": self.model_name, "requests": waiting})

    async def summarize(self, request: web.Request) -> web.Response:
        """The shapes are those of the pipeline."""
        inputs, settings = await _inputs(request)
        if isinstance(inputs, str):
            return json_response(await self._headlines(inputs, settings))
        results = await self.engine.write(inputs, settings)
        is_nested = max(settings.get("num_suggestions", 1), settings.get("num_return_sequences", 1)) > 1
        return json_response(results if is_nested else [result[0] for result in results])

    async def desk(self, request: web.Request) -> web.Response:
        article, settings = await _inputs(request)
        if not isinstance(article, str):
            raise Refusal(422, "invalid", "inputs must be one article")
        headlines = await self._headlines(article, {"num_suggestions": DESK_SUGGESTIONS} | settings)
        return json_response(await asyncio.to_thread(trace, article, headlines, settings))

    async def file(self, request: web.Request) -> web.Response:
        query = dict(request.query)
        name, column = PureWindowsPath(query.pop("name", "")).name[-100:], query.pop("article_column", None)
        kind, output = file_kinds(name, query.pop("output", None))
        self.engine.check(settings := parse_query(query))
        with self.open_files.admit():
            content = await read_body(request, limits.MAX_FILE_BYTES, limits.FILE_SECONDS)
            rows = await self._on_file_thread(read_upload, content, name, kind, column)
            results = await self.engine.slow.write([row.article for row in rows], settings)
            best = [result[0]["summary_text"] for result in results]
            pairs = zip(rows, results if "num_suggestions" in settings else best, strict=True)
            body = await self._on_file_thread(write_download, pairs, output)
        download = quote(f"{PureWindowsPath(name).stem}-headlines.{output}", safe="", errors="replace")
        headers = {
            "Content-Type": MEDIA_TYPES[output],
            "Content-Disposition": f"attachment; filename*=UTF-8''{download}",
            "X-Rows": str(len(rows)),
            "X-Empty-Rows": str(best.count("")),
        }
        return web.Response(body=body, headers=headers)

    async def _headlines(self, article: str, settings: Settings) -> Result:
        [result] = await self.engine.write([article], settings) if article.strip() else [[]]
        if not (result and result[0]["summary_text"]):
            raise Refusal(422, "no_arabic", "inputs has no Arabic text to write a headline for")
        return result

    async def _on_file_thread(self, *call: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self._file_thread, *call)


async def _inputs(request: web.Request) -> tuple[str | list[str], Settings]:
    return parse_request(await read_body(request, limits.MAX_BODY_BYTES, limits.BODY_SECONDS))
