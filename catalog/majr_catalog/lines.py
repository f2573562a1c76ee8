"""Reads a text line by line within the limit of a record's size, and names what can be wrong with a record's text."""

import io
import re
from collections.abc import Iterator
from typing import IO

# PubMed's largest records, with thousands of authors and their affiliations, are a few megabytes.
MAX_RECORD_BYTES = 32 << 20
TOO_LARGE = f"it is larger than the limit of {MAX_RECORD_BYTES >> 20} MB for one record"
NOT_UTF8 = "it holds a damaged character, or one in another encoding than the rest of the file. Type that one again"

# What `text_lines` makes of a byte that is not UTF-8.
UNDECODED = re.compile("[\udc80-\udcff]")


class CutShort(str):
    """A cause which says that the file ends too early. A reader and its archive may both notice, and one is told."""


CUT_SHORT = CutShort("the file ends inside it, so download or export the file again")


def text_lines(stream: IO[bytes]) -> Iterator[str]:
    """Yield each line of a stream in UTF-8, with its line end.

    Of a line that is longer than a record may be, only enough is kept to tell so.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="surrogateescape")
    while line := text.readline(MAX_RECORD_BYTES + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(1 << 20)
        # Files that were joined keep a byte-order mark at each seam.
        yield line.removeprefix("\ufeff")
