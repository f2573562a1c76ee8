"""The proper names of studies, scales, journals and bodies, whose words do not mean what they do elsewhere."""

import re
from collections.abc import Iterator

_STUDIES = (
    "[Ss]tudy|[Tt]rial|[Rr]egistry|[Dd]atabase|[Ss]oftware|[Pp]ackage|[Aa]lgorithm|[Qq]uestionnaire|[Ss]cale|[Cc]riteria"
    "|[Gg]uidelines?|[Cc]hecklist|[Ss]tatement|[Pp]roject|[Pp]rogram(?:me)?|[Cc]onsortium|[Tt]ool|[Ss]core"
)
_NAMED_STUDY = re.compile(rf"([A-Z](?<![\w-].)[A-Z]{{2,}}+)\)? (?:{_STUDIES})\b")
# A pattern that begins with a capital is searched many times faster than one that begins with a boundary.
_LAST_WORD = re.compile(
    r"(?:Scale|Inventory|Questionnaire|Index|Schedule|Survey|Checklist|Institutes?|Society|Association|College|Center"
    r"|Centre|Hospital|Foundation|Organi[sz]ation|Network|Group|Consortium|Atlas|Database|Registry|Journal|Committee)\b"
)
_CAPITALISED = re.compile(r"(?:\b[A-Z][\w'’-]* (?:(?:and|of|for|on) )?)*[A-Z][\w'’-]* $")
_NEXT_CAPITAL = re.compile(r"[\w'’-]* (?:(?:and|of|for|on) )?[A-Z]")
_REACH = 80


def is_study(text: str, start: int, end: int) -> bool:
    """Say whether a span is an acronym that the text calls a study, a scale or a program."""
    return (study := _NAMED_STUDY.match(text, start)) is not None and study.end(1) == end


def goes_on(text: str, end: int) -> bool:
    """Say whether a word that ends here may stand inside a name, since another capital follows."""
    return _NEXT_CAPITAL.match(text, end) is not None


def name_spans(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield the spans of names such as "Beck Depression Inventory". Begin after the title, which may be in capitals."""
    for last in _LAST_WORD.finditer(text, start):
        if name := _CAPITALISED.search(text, max(last.start() - _REACH, start), last.start()):
            yield name.start(), last.end()
