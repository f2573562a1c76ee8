"""Who gives a label. A browser that has no name is asked for one, and its form is then sent again."""

from flask import request, session

from majr_catalog.errors import InputError
from majr_topics.labels import reviewer_name
from majr_webui.context import has_reviewer, remember_reviewer, visitor


class NoNameError(InputError):
    def __init__(self) -> None:
        super().__init__("Give your name first. Each label is kept with its reviewer's name.")


def acting_reviewer() -> str:
    """Return the reviewer of the form that was sent, or raise `NoNameError`.

    With no account the form's own name comes first, since another tab may have changed the browser's.
    """
    if account := visitor().account:
        return account
    named = request.form.get("reviewer", "").strip() or session.get("reviewer")
    if not named:
        raise NoNameError
    if not has_reviewer():
        remember_reviewer(named)
    return reviewer_name(named)
