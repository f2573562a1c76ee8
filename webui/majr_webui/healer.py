"""Keeps the site's engine running and its index whole, in threads of its own, so that no request waits for that."""

import logging
import threading
from contextlib import suppress

from flask import Flask

from majr_catalog.engine.embedded import DiedError, StoppedError, connect_if_running, revive_engine, should_run
from majr_catalog.errors import EXPECTED, explain
from majr_catalog.home.settings import Settings
from majr_catalog.state.store import State
from majr_catalog.wording import on_site
from majr_ingest.indexing.healing import catch_up_in_background, heal_in_background

log = logging.getLogger("majr")

_LOOK_EVERY = 10


class Healer:
    """Restarts the engine and refills the index. `failure` is why the last restart failed, until one works."""

    def __init__(self, settings: Settings) -> None:
        self.failure: Exception | None = None
        self._settings = settings
        self._reviving = threading.Lock()

    def revive_soon(self) -> None:
        """Restart the embedded engine in the background, if it has died."""
        if should_run(self._settings) and not self._reviving.locked():
            threading.Thread(target=self._revive, daemon=True).start()

    def watch(self, ended: threading.Event) -> None:
        """Look at the engine and the index now and then, so that a site with no visitors heals too."""
        on_site.set(True)
        while not ended.wait(_LOOK_EVERY):
            if should_run(self._settings):
                self._revive()
            # A visitor is told of what is wrong, and so is `majr status`.
            with suppress(*EXPECTED), State(self._settings.home) as state:
                engine = connect_if_running(self._settings)
                heal_in_background(self._settings, state, engine)
                catch_up_in_background(self._settings, state, engine)

    def cause(self, error: Exception) -> Exception:
        """Return what to tell a visitor who met this error: a restart is promised only while it can be expected."""
        return self.failure if isinstance(error, DiedError) and self.failure else error

    def _revive(self) -> None:
        on_site.set(True)
        with self._reviving:
            try:
                revive_engine(self._settings)
                self.failure = None
            except StoppedError:
                self.failure = None
            except EXPECTED as error:
                if str(error) != str(self.failure):
                    log.error("%s See `majr status`.", explain(error))
                self.failure = error


def healer_of(app: Flask) -> Healer:
    found: Healer = app.extensions.setdefault("healer", Healer(app.config["MAJR"]))
    return found
