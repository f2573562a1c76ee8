"""The engine as a job sees it: one that is busy is waited for, and an embedded one that dies is started again."""

import json
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count

from majr_catalog.engine.client import BACK_OFF, Engine, Json, Loads, RefusedError, UnreachableError, engine_at
from majr_catalog.engine.embedded import StoppedError, revive_engine, should_run, start_engine
from majr_catalog.engine.install import StartError
from majr_catalog.errors import EngineError
from majr_catalog.home.settings import Settings

log = logging.getLogger("majr")

_CHECK_EVERY = 0.1


class PatientEngine(Engine):
    """An engine whose requests are tried again for five minutes, or with `waits_for_ever`, until they are answered.

    `check` is called during each wait, and ends it by raising. An engine that never answered is not waited for.
    """

    def __init__(self, settings: Settings, check: Callable[[], None], loads: Loads = json.loads) -> None:
        self._engine = engine_at(settings.url or start_engine(settings), settings, loads)
        super().__init__(self._engine.url, settings, loads)
        self.waits_for_ever = False
        self._check = check
        self._has_answered = not settings.url

    def request(
        self, method: str, path: str, body: Json | bytes | None = None, params: Mapping[str, object] | None = None
    ) -> Json:
        tries = count()
        while True:
            try:
                return self.request_once(method, path, body, params)
            except RefusedError as error:
                self._has_answered = True
                if not error.is_passing:
                    raise
                self._wait(next(tries), error)
            except UnreachableError as error:
                if not self._has_answered:
                    raise
                self._wait(next(tries), error)

    def request_once(
        self, method: str, path: str, body: Json | bytes | None = None, params: Mapping[str, object] | None = None
    ) -> Json:
        reply = self._engine.request(method, path, body, params)
        self._has_answered, self.server = True, self._engine.server
        return reply

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._check()
            time.sleep(min(left, _CHECK_EVERY))

    def _wait(self, earlier_waits: int, error: EngineError) -> None:
        if earlier_waits == len(BACK_OFF):
            if not self.waits_for_ever:
                minutes = sum(BACK_OFF) / 60
                raise EngineError(f"The job gave up after waiting {minutes:.0f} minutes. {error}") from error
            log.warning("The job is still waiting. %s", error)
        if not earlier_waits and isinstance(error, UnreachableError) and not should_run(self._settings):
            log.info("The engine does not answer. Waiting for it to come back.")
        self.pause(BACK_OFF[min(earlier_waits, len(BACK_OFF) - 1)])
        if should_run(self._settings):
            # It comes back on another port. A failed start is tried again, until `revive_engine` gives up.
            with suppress(StartError, StoppedError):
                self._engine = engine_at(revive_engine(self._settings, self._check), self._settings, self._loads)
                self.url = self._engine.url
