"""Requests to NCBI: at its pace, and again when they fail."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import TypeVar
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock

from majr_catalog.errors import InputError, MajrError
from majr_catalog.home.running_job import cancellable
from majr_catalog.wording import ASK_OPERATOR, advice

log = logging.getLogger("majr")

_WAITS = (1, 2, 4, 8, 16, 32)
_LONGEST_WAIT = 300
_TIMEOUT_SECONDS = 120
_BLOCK = 1 << 16

Result = TypeVar("Result")


class ServiceError(MajrError):
    """NCBI cannot be reached, or does not give what was asked for."""


class ReplyError(Exception):
    """One request failed. `body` is the start of what came with a bad `status`."""

    def __init__(self, cause: str, status: int = 0, body: bytes = b"", retry_after: int = 0) -> None:
        super().__init__(cause)
        self.status = status
        self.body = body
        self.retry_after = retry_after

    @property
    def may_pass(self) -> bool:
        # Under load the E-utilities answer 400 to requests that they take a moment later.
        return self.status in (0, 400, 408, 429) or self.status >= 500


def service_address(address: str, variable: str) -> str:
    if not address.startswith(("http://", "https://")) or "@" in address:
        raise InputError(
            advice(
                terminal=f"{variable} must be an address that starts with https:// or http://, with no account in it.",
                site=f"The address that this site has for PubMed is not a valid one. {ASK_OPERATOR}",
            )
        )
    return address.rstrip("/")


def patiently(attempt: Callable[[], Result], address: str, variable: str) -> Result:
    """Call `attempt` until it raises no `ReplyError`, for about a minute. `variable` is the address's setting."""
    waits = iter(_WAITS)
    while True:
        try:
            return attempt()
        except ReplyError as error:
            wait = next(waits, 0)
            if not (wait and error.may_pass):
                onward = advice(
                    terminal=f"Check {variable}, or run the command again later; it goes on from where it stopped.",
                    site="Resume the job later. If it keeps failing, tell whoever runs this site.",
                )
                raise ServiceError(f"{address} failed: {error}. {onward}") from None
            wait = max(wait, min(error.retry_after, _LONGEST_WAIT))
            log.info("%s failed: %s. Trying again in %d s.", address, error, wait)
            cancellable(partial(time.sleep, wait))


def blocks(address: str, limit: int, form: bytes | None = None) -> Iterator[bytes]:
    """Yield the reply, of at most `limit` bytes. With a `form` it is a POST. A cancelled job does not wait for it."""
    reply = _blocks(address, limit, form)
    while block := cancellable(lambda: next(reply, b"")):
        yield block


def _blocks(address: str, limit: int, form: bytes | None) -> Iterator[bytes]:
    size = 0
    with _as_reply_errors(), urlopen(Request(address, form, {"User-Agent": "majr"}), timeout=_TIMEOUT_SECONDS) as reply:
        while block := reply.read(_BLOCK):
            size += len(block)
            if size > limit:
                raise ServiceError(f"The reply from {address} is larger than the limit of {limit >> 20:,} MB.")
            yield block
        if size < (expected := int(reply.headers.get("Content-Length", 0))):
            raise ReplyError(f"the reply broke off after {size:,} of {expected:,} bytes")


def wait_turn(home: Path, gap: float) -> None:
    """Return no sooner than `gap` seconds after this last returned in any process of the home."""
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "ncbi.lock"):
        last = home / "ncbi.time"
        since = time.time() - int(last.read_text() or 0) / 1e6 if last.exists() else gap
        # A clock that was set back must not make the wait longer.
        time.sleep(min(max(gap - since, 0), gap))
        last.write_text(str(round(time.time() * 1e6)))


@contextmanager
def _as_reply_errors() -> Iterator[None]:
    try:
        yield
    except HTTPError as error:
        with error, _as_reply_errors():
            body = error.read(_BLOCK)
        after = error.headers.get("Retry-After", "")
        raise ReplyError(
            f"it answered {error.code}", error.code, body, int(after) if after.isdecimal() else 0
        ) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = "the connection broke" if isinstance(error, HTTPException) else getattr(error, "reason", error)
        raise ReplyError(str(cause)) from None
