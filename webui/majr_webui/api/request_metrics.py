"""Counts and times the site's requests, for `/metrics`."""

import time

from flask import Flask, Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

_BUCKET_SECONDS = (0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


def measure_requests(app: Flask) -> None:
    """Count and time each request under its route's pattern, so that no visitor can add a label.

    Call this before the guards are added, so that the requests which they refuse are timed too.
    """
    registry = app.extensions["request_metrics"] = CollectorRegistry()
    ProcessCollector(registry=registry)
    requests = Counter("majr_http_requests", "Requests answered.", ["route", "method", "status"], registry=registry)
    durations = Histogram(
        "majr_http_request_duration_seconds",
        "Time until a reply begins.",
        ["route"],
        buckets=_BUCKET_SECONDS,
        registry=registry,
    )

    @app.before_request
    def start() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        route, method = (request.url_rule.rule, request.method) if request.url_rule else ("unknown", "unknown")
        requests.labels(route, method, response.status_code).inc()
        durations.labels(route).observe(time.perf_counter() - g.started)
        return response
