"""The endpoints that write and check headlines for articles sent as JSON."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from aiohttp import web

from ..bundled import bundled_name
from ..corpus.unusable import REASONS, why_unusable
from ..inference.checking import Checked, check_all
from ..writing.arabic import has_arabic
from . import limits
from .batching import Result
from .engine import Engine
from .middleware import json_response, read_body
from .refusals import ConcurrencyLimit, Refusal
from .schema import CheckRequest, Request, ReviewRequest, Settings, SummarizeRequest, parse_body
from .sources import trace


class Routes:
    def __init__(self, engine: Engine, model: str, device: str | None) -> None:
        self.engine, self.model, self.device = engine, model, device
        is_folder = Path(model).exists()  # whose path is not the clients' business
        self.model_name = (bundled_name(model) or Path(model).resolve().name) if is_folder else model
        self.open_checks = ConcurrencyLimit(limits.MAX_OPEN_CHECKS)
        self._check_thread = ThreadPoolExecutor(1, "checks")

    async def health(self, _: web.Request) -> web.Response:
        waiting = self.engine.quick.requests.active + self.engine.slow.requests.active
        return json_response({"status": "ok", "model": self.model_name, "requests": waiting})

    async def summarize(self, request: web.Request) -> web.Response:
        """The shapes are those of the pipeline."""
        body = await _read(request, SummarizeRequest)
        settings = body.parameters.settings() if body.parameters else {}
        if isinstance(body.inputs, str):
            return json_response(await self._headlines(body.inputs, settings))
        results = await self.engine.write(["" if why_unusable(one) else one for one in body.inputs], settings)
        is_nested = max(settings.get("num_suggestions", 1), settings.get("num_return_sequences", 1)) > 1
        return json_response(results if is_nested else [result[0] for result in results])

    async def check(self, request: web.Request) -> web.Response:
        body = await _read(request, CheckRequest)
        return await self._on_check_thread(
            lambda: self._check(body.article, [body.headline], body.language)[0]
        )

    async def review(self, request: web.Request) -> web.Response:
        """For the page: each headline's problems, and where in the article its words stand."""
        body = await _read(request, ReviewRequest)

        def review() -> dict[str, Any]:
            traced = trace(body.article, body.headlines)
            checks = self._check(body.article, body.headlines, body.language)
            for headline, checked in zip(traced["headlines"], checks, strict=True):
                headline |= checked
            return traced

        return await self._on_check_thread(review)

    async def _headlines(self, article: str, settings: Settings) -> Result:
        if (cause := why_unusable(article)) and (cause == "garbled_text" or has_arabic(article)):
            raise Refusal(422, cause, f"inputs {REASONS[cause]}")
        [result] = await self.engine.write([article], settings) if article.strip() else [[]]
        if not (result and result[0]["summary_text"]):
            raise Refusal(422, "no_arabic", "inputs has no Arabic text to write a headline for")
        return result

    def _check(self, article: str, headlines: list[str], language: str) -> list[Checked]:
        return list(check_all([(article, text) for text in headlines], self.model, language, self.device))

    async def _on_check_thread(self, work: Callable[[], Any]) -> web.Response:
        with self.open_checks.admit():
            return json_response(await asyncio.get_running_loop().run_in_executor(self._check_thread, work))


async def _read(request: web.Request, schema: type[Request]) -> Request:
    return parse_body(schema, await read_body(request, limits.MAX_BODY_BYTES, limits.BODY_SECONDS))
