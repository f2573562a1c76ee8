"""The engine as a job sees it: one that is busy is waited for, and an embedded one that dies is started again."""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from majr_catalog.engine.client import BACK_OFF, Engine, Json, RefusedError, UnreachableError, engine_at
from majr_catalog.engine.embedded import StoppedError, connect, revive_engine, should_run
from majr_catalog.engine.install import StartError
from majr_catalog.errors import EngineError
from majr_catalog.home.settings import Settings

log = logging.getLogger("majr")

_CHECK_EVERY = 0.1


class PatientEngine(Engine):
    """`check` is called during each wait, and ends it by raising. An engine that never answered is not waited for."""

    def __init__(self, settings: Settings, check: Callable[[], None]) -> None:
        self._engine = connect(settings)
        super().__init__(self._engine.url, settings)
        self._check = check
        self._has_answered = not settings.url

    def request(
        self, method: str, path: str, body: Json | bytes | None = None, params: Mapping[str, object] | None = None
    ) -> Json:
        waits = list(BACK_OFF)
        while True:
            try:
                reply = self._engine.request(method, path, body, params)
            except RefusedError as error:
                self._has_answered = True
                if not error.is_passing:
                    raise
                self._wait(waits, error)
            except UnreachableError as error:
                if not self._has_answered:
                    raise
                self._wait(waits, error)
            else:
                self._has_answered, self.server = True, self._engine.server
                return reply

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._check()
            time.sleep(_CHECK_EVERY)

    def _wait(self, waits: list[float], error: EngineError) -> None:
        if not waits:
            raise EngineError(f"The job gave up after waiting {sum(BACK_OFF) / 60:.0f} minutes. {error}") from error
        if len(waits) == len(BACK_OFF) and isinstance(error, UnreachableError) and not should_run(self._settings):
            log.info("The engine does not answer. Waiting for it to come back.")
        self.pause(waits.pop(0))
        if should_run(self._settings):
            # It comes back on another port. A failed start is tried again, until `revive_engine` gives up.
            with suppress(StartError, StoppedError):
                self._engine = engine_at(revive_engine(self._settings, self._check), self._settings)
                self.url = self._engine.url
