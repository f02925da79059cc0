"""Figures for Prometheus. Labels come from the server's own routes, never from a client's text."""

import time

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler

from .refusals import ConcurrencyLimit

CLIENT_LEFT = 499  # as nginx logs it


def add_metrics(app: web.Application, queues: dict[str, ConcurrencyLimit]) -> None:
    ProcessCollector(registry=(registry := CollectorRegistry()))
    answered = Counter("arheadline_requests", "Requests ended", ["route", "status"], registry=registry)
    seconds = Histogram("arheadline_request_seconds", "Time to answer", ["route"], registry=registry)
    active = Gauge("arheadline_requests_in_progress", "Waiting or being served", ["queue"], registry=registry)
    for name, limit in queues.items():
        active.labels(name).set_function(lambda limit=limit: limit.active)  # type: ignore[misc]

    @web.middleware
    async def measure(request: web.Request, handler: Handler) -> web.StreamResponse:
        resource, status, began = request.match_info.route.resource, CLIENT_LEFT, time.perf_counter()
        route = resource.canonical if resource else "unknown"
        try:
            response = await handler(request)
            status = response.status
            return response
        finally:
            answered.labels(route, status).inc()
            seconds.labels(route).observe(time.perf_counter() - began)

    app.middlewares.insert(0, measure)  # outermost, to see refusals too
    app.router.add_get("/metrics", make_aiohttp_handler(registry))
