"""Runs `majr enrich --follow` in step with a test."""

from majr_ingest.enrich.follow import Follow
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import run_task


def follow(settings, script, name, method="frequency", **options):
    """Follow an index, and return the report.

    `script` is a generator, and each `yield` in it lets one round pass. Its end is the user's Ctrl-C.
    """

    def watch(progress):
        if progress.step.startswith("Following") and next(script, "ended") == "ended":
            raise KeyboardInterrupt

    next(script)
    return run_task(settings, Follow(name, ("title",), choice=Choice(method), interval=0.01, **options), watch)
