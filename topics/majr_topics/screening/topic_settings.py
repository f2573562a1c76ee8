"""Changes a topic's settings, and sees to the scores that the change makes stale."""

from dataclasses import replace
from typing import Any

from majr_catalog.errors import InputError
from majr_catalog.home.settings import Settings
from majr_catalog.state.store import State
from majr_catalog.state.topics import Learning, Topic, change_topic
from majr_ingest.indexing.upkeep import queue_update

_PRESETS = {"eirn+": Learning(), "eirn": Learning("eirn"), "eirn-words": Learning("eirn", terms="words")}


def preset_of(learning: Learning) -> str:
    """Return the name of the preset that is nearest to a topic's choice of model."""
    return "eirn-words" if (learning.model, learning.terms) == ("eirn", "words") else learning.model


def change_settings(
    settings: Settings, state: State, topic: Topic, preset: str, *, full_text: bool, **fields: Any
) -> Topic:
    """Store the settings and return the topic. `fields` are those of `Topic`.

    Another model makes training due again. A topic that leaves the archive scores the articles that it missed.
    """
    if preset not in _PRESETS:
        raise InputError(f"The model must be one of {', '.join(_PRESETS)}.")
    # A preset says nothing of eirn's other options, so they stay unless the preset changes.
    learning = topic.learning if preset == preset_of(topic.learning) else _PRESETS[preset]
    learning = replace(learning, text="full" if full_text else "abstract")
    trained_to = topic.trained_to if learning == topic.learning else 0
    changed = change_topic(state, topic, learning=learning, trained_to=trained_to, **fields)
    if topic.archived and topic.model and not changed.archived:
        queue_update(settings)
    return changed
