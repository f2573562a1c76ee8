"""Words that fit their reader: counts with their nouns, and advice for a terminal or for the site."""

from contextvars import ContextVar

# True while the site answers a request, and in the jobs that the site starts.
on_site: ContextVar[bool] = ContextVar("on_site", default=False)

ASK_OPERATOR = "Tell whoever runs this site."


def advice(*, terminal: str, site: str) -> str:
    """Return the next step in the words that fit where the user is. A page's reader has no terminal."""
    return site if on_site.get() else terminal


def for_operator(step: str) -> str:
    """Return a next step that takes a terminal, or on the site, whom to turn to."""
    return advice(terminal=step, site=ASK_OPERATOR)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return the number with its noun, as in `1 article` and `1,200 articles`."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
