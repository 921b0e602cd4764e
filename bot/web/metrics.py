"""Prometheus metrics. Labels are routes and statuses, never what anybody typed."""

from collections.abc import Callable

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from bot.web.wsgi import Response


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._answers = Counter("munshi_answers", "Answers", ["route", "status"], registry=registry)
        self._seconds = Histogram(
            "munshi_answer_seconds", "From a request to its answer", ["route"], registry=registry
        )
        self._pending = Gauge("munshi_pending", "Slack requests in hand", registry=registry)

    def observe(self, route: str, status: str, seconds: float) -> None:
        self._answers.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def watch_pending(self, count: Callable[[], int]) -> None:
        self._pending.set_function(count)

    def response(self) -> Response:
        return Response(200, generate_latest(self._registry), CONTENT_TYPE_LATEST)
