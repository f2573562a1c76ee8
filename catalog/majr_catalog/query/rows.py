"""The rows of a pasted strategy: which start with a number, and which go on from the row before."""

import re
from dataclasses import dataclass
from itertools import pairwise

OPERATOR = r"(?i:and|or|not)(?![\w/-])"
# `#1`, `1.`, `1)`, `(1)`, `1:` or `1`.
_NUMBER = re.compile(
    r"\s*(?P<before>[#(]?) ?(?P<number>[0-9]{1,3})(?P<after>[.):](?![0-9])|(?=\s|$))\s*+(?:Search:\s*+)?"
)
UNFINISHED = re.compile(r"(?:(?<![\w/-])(?i:and|or|not)|[(&|])\s*$")
_GOES_ON = re.compile(rf"\s*(?:{OPERATOR}|[)\[&|]|:\s*\"?[0-9])")
END_OF_TERM = r'(?:[\])"]|#[0-9]+|[0-9] (?i:and|or|not) [0-9]{1,3})'
CLOSED = re.compile(f"{END_OF_TERM}$")
# The words with which reviews head the parts of a strategy.
LABEL_WORD = (
    r"(?=[A-Z])(?i:population|participants?|patients?|interventions?|exposures?|compar(?:ators?|isons?)|outcomes?"
    r"|setting|(?:target )?conditions?|index tests?|reference standard|study (?:designs?|types?)|(?:ex|in)clusions?"
    r"|concept|block|combin(?:ed|ation)|search combination|[PICOS](?=:))\b(?![-'’])"
)
# How much of a row's end is looked at.
TAIL = 40


@dataclass(frozen=True)
class Row:
    """A row of text. `is_joined` says that an operator, a parenthesis or a quote ties it to the row before."""

    start: int
    text: str
    numbering: re.Match[str] | None
    is_joined: bool

    @property
    def stop(self) -> int:
        return self.start + len(self.text)

    @property
    def number(self) -> int:
        return int(self.numbering["number"]) if self.numbering else 0

    @property
    def style(self) -> str:
        """Return the marks around the row's number, such as `#` or `.`."""
        return self.numbering["before"] + self.numbering["after"] if self.numbering else ""

    def without(self, lead: re.Match[str]) -> "Row":
        return Row(self.start + lead.end(), self.text[lead.end() :], None, self.is_joined)


def read_rows(text: str) -> list[Row]:
    """Return the rows that are not blank."""
    filled = [(found.start(), found[0].rstrip()) for found in re.finditer(r"[^\n]+", text) if found[0].strip()]
    rows: list[Row] = []
    depth = quotes = 0
    for (start, row), (_, following) in pairwise([*filled, (0, "")]):
        is_open = depth > 0 or quotes % 2 == 1
        is_joined = bool(rows and (is_open or UNFINISHED.search(rows[-1].text[-TAIL:]) or _GOES_ON.match(row)))
        numbering = _numbering(row, "" if is_joined else following)
        search = row[numbering.end() if numbering else 0 :]
        if not is_joined or (numbering and numbering["after"]):
            depth = quotes = 0
        bare = re.sub('"[^"]*"', "", search)
        depth, quotes = depth + bare.count("(") - bare.count(")"), quotes + search.count('"')
        rows.append(Row(start, row, numbering, is_joined))
    return rows


def _numbering(row: str, following: str) -> re.Match[str] | None:
    """Return the number that starts a row, if a search comes after it. A pasted table has that on the next row."""
    found = _NUMBER.match(row)
    if not found or (found["before"] == "(" and found["after"] != ")"):
        return None
    if rest := row[found.end() :]:
        return found if found["after"] == "." or not _GOES_ON.match(rest) else None
    return found if following and not _GOES_ON.match(following) and not is_number(following) else None


def is_number(row: str) -> bool:
    return row.strip().strip("()").replace(",", "").isdigit()
