"""One small class in front of the Elasticsearch and OpenSearch clients."""

import json
import logging
import re
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, Protocol
from urllib.parse import unquote, urlencode, urlsplit

import msgspec

from majr_catalog.engine.refusals import RefusedError as RefusedError
from majr_catalog.engine.trust import trust_options
from majr_catalog.errors import EngineError
from majr_catalog.home.settings import Settings
from majr_catalog.wording import advice

Json = dict[str, Any]
Loads = Callable[[str | bytes], Any]

_TIMEOUT = 120
_GREETING_TIMEOUT = 10

# The waits between tries, in seconds: five minutes in all.
BACK_OFF: tuple[float, ...] = (0.5, 0.5, 1, 2, 4, 4, *[8] * 36)

# Both clients log each failed request with a traceback, and majr reports it in a sentence.
for _name in ("opensearch", "elastic_transport"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class UnreachableError(EngineError):
    """No answer came from the engine."""


class _NoAnswerError(Exception):
    """A client got no usable answer. Its message is the bare cause."""


class _OtherProductError(_NoAnswerError):
    """The official Elasticsearch client has refused the server."""


class _Client(Protocol):
    def send(self, method: str, target: str, body: bytes | None, content_type: str) -> Any: ...


class Engine:
    """Elasticsearch or OpenSearch, whichever answers at `url`. Send only what both of them document.

    `loads` decodes the replies.
    """

    def __init__(self, url: str, settings: Settings, loads: Loads = json.loads) -> None:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        try:
            port = parts.port or (443 if parts.scheme == "https" else 80 if "://" in url else 9200)
        except ValueError:
            port = 0
        if parts.scheme not in ("http", "https") or not parts.hostname or not port:
            raise EngineError("MAJR_URL is not an engine's address. It should look like https://host:9200.")
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        # With no password in it, so that it can be shown.
        self.url = f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}"
        user = unquote(parts.username or "") or settings.user
        self._account = (user, unquote(parts.password or "") or settings.password) if user else None
        trust_options(self.url, settings)  # A wrong setting is told before any request.
        self._settings = settings
        self._loads = loads
        self._client: _Client | None = None
        self._choosing = threading.Lock()
        self.server = ""

    def request(
        self, method: str, path: str, body: Json | bytes | None = None, params: Mapping[str, object] | None = None
    ) -> Json:
        """Send a request and return the reply. `body` is a JSON object, or the lines of a bulk request."""
        return self.request_once(method, path, body, params)

    def request_once(
        self, method: str, path: str, body: Json | bytes | None = None, params: Mapping[str, object] | None = None
    ) -> Json:
        """Send a request with no second try, even if the engine is a patient one."""
        target = f"{path}?{urlencode(params)}" if params else path
        content_type = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        content = msgspec.json.encode(body) if isinstance(body, dict) else body
        try:
            reply: Json = self._chosen_client().send(method, target, content, content_type)
        except _NoAnswerError as error:
            next_step = advice(
                terminal="Check that it is running, and MAJR_URL (for https, MAJR_CA_FILE or MAJR_CA_FINGERPRINT too)."
                if self._settings.url
                else "Start it with `majr engine start`.",
                site="Try again in a moment. If it stays so, tell whoever runs this site.",
            )
            raise UnreachableError(f"The engine at {self.url} cannot be reached: {error}. {next_step}") from error
        return reply

    def is_older_opensearch(self, version: tuple[int, int]) -> bool:
        """Say whether the server, which must have answered a request, is an OpenSearch from before this version."""
        found = re.match(r"OpenSearch (\d+)\.(\d+)", self.server)
        return found is not None and (int(found[1]), int(found[2])) < version

    def pause(self, seconds: float) -> None:
        """Wait before another try."""
        time.sleep(seconds)

    def _chosen_client(self) -> _Client:
        with self._choosing:
            if self._client is None:
                self._client, self.server = self._greet()
            return self._client

    def _greet(self) -> tuple[_Client, str]:
        """Return the client that fits the server, and the server's name and version."""
        access = (self.url, self._account, self._settings, self._loads)
        if self._settings.ca_fingerprint:
            # Elasticsearch prints its CA's fingerprint, and opensearch-py compares only the server's own.
            elastic = _Elasticsearch(*access)
            with suppress(_OtherProductError):
                return elastic, f"Elasticsearch {_version(elastic.send('GET', '/', None, ''))}"
        # The official client refuses OpenSearch, so the other one asks the server what it is.
        asking = _OpenSearch(*access)
        is_elastic, version = asking.greet()
        if is_elastic:
            return _Elasticsearch(*access), f"Elasticsearch {version}"
        return asking, f"OpenSearch {version}"


@lru_cache(maxsize=16)
def engine_at(url: str, settings: Settings, loads: Loads = json.loads) -> Engine:
    """Return the same `Engine` for each address, so that its connections are used again."""
    return Engine(url, settings, loads)


class _OpenSearch:
    def __init__(self, url: str, account: tuple[str, str] | None, settings: Settings, loads: Loads) -> None:
        import opensearchpy

        class Serializer(opensearchpy.JSONSerializer):
            def loads(self, s: str) -> Any:
                try:
                    return loads(s)
                except ValueError as error:
                    raise opensearchpy.SerializationError(s, error) from error

        self._transport = opensearchpy.OpenSearch(
            url,
            http_auth=account,
            headers={"authorization": f"ApiKey {settings.api_key}"} if settings.api_key else None,
            pool_maxsize=32,
            timeout=_TIMEOUT,
            max_retries=0,
            serializer=Serializer(),
            **trust_options(url, settings),
        ).transport

    def greet(self) -> tuple[bool, str]:
        """Return whether the server says that it is Elasticsearch, and its version."""
        with self._translated_errors():
            _, headers, body = self._transport.get_connection().perform_request("GET", "/", timeout=_GREETING_TIMEOUT)
        with suppress(msgspec.DecodeError):
            body = msgspec.json.decode(body)
        return headers.get("x-elastic-product") == "Elasticsearch", _version(body)

    def send(self, method: str, target: str, body: bytes | None, content_type: str) -> Any:
        with self._translated_errors():
            return self._transport.perform_request(method, target, body=body, headers={"content-type": content_type})

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        import opensearchpy

        try:
            yield
        except opensearchpy.ConnectionError as error:
            raise _NoAnswerError(_innermost_cause(error.info)) from error
        except opensearchpy.TransportError as error:
            raise RefusedError(int(error.status_code), error.info or error.error) from error
        except opensearchpy.SerializationError as error:
            raise _NoAnswerError("its answer is not JSON") from error


class _Elasticsearch:
    def __init__(self, url: str, account: tuple[str, str] | None, settings: Settings, loads: Loads) -> None:
        import elasticsearch

        class Serializer(elasticsearch.JsonSerializer):
            def json_loads(self, data: bytes) -> Any:
                return loads(data)

        warnings.filterwarnings("ignore", category=elasticsearch.ElasticsearchWarning)
        self._client = elasticsearch.Elasticsearch(
            url,
            api_key=settings.api_key or None,
            basic_auth=None if settings.api_key else account,
            connections_per_node=32,
            max_retries=0,
            request_timeout=_TIMEOUT,
            serializer=Serializer(),
            **trust_options(url, settings),
        )

    def send(self, method: str, target: str, body: bytes | None, content_type: str) -> Any:
        import elasticsearch

        headers = {"accept": "application/json"} | ({"content-type": content_type} if body else {})
        try:
            return self._client.perform_request(method, target, headers=headers, body=body).body
        except elasticsearch.UnsupportedProductError as error:
            raise _OtherProductError("what answers there is not Elasticsearch") from error
        except elasticsearch.ApiError as error:
            raise RefusedError(error.meta.status, error.body) from error
        except elasticsearch.TransportError as error:
            raise _NoAnswerError(_innermost_cause(error.errors[0] if error.errors else error)) from error


def _version(greeting: Any) -> str:
    try:
        return str(greeting["version"]["number"])
    except (KeyError, TypeError) as error:
        raise _NoAnswerError("what answers there is neither Elasticsearch nor OpenSearch") from error


def _innermost_cause(error: object) -> str:
    """Return the innermost cause, which says `Connection refused` where the outer ones name Python objects."""
    while isinstance(error, BaseException) and (error.__cause__ or error.__context__):
        error = error.__cause__ or error.__context__
    return str(getattr(error, "strerror", None) or error).rstrip(".")
