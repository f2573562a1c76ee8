"""Rewrites a stream of JATS so that it parses with no DTD, which is never fetched."""

import re
from collections.abc import Iterator
from typing import IO

from majr_catalog.decoding import stream_of
from majr_catalog.record.markup import named_character

# What only the DTD declares: the names of characters, and the prefixes of elements and attributes.
_FROM_DTD = re.compile(rb"&([A-Za-z][\w.]{1,31});|(</?)[a-z]{1,16}:|(\s(?:xlink|xsi|ali)):(?=[\w-]{1,32}=)")
_LAST_WORD = re.compile(rb"[\s<&][^\s<&]{0,64}\Z")


def without_dtd(stream: IO[bytes]) -> IO[bytes]:
    """Return the stream with numbers for named characters, and with no prefixes. Lines keep their numbers."""
    return stream_of(_rewritten(stream))


def _rewritten(stream: IO[bytes]) -> Iterator[bytes]:
    held = b""
    while block := stream.read(1 << 16):
        text = held + block
        # The last word may go on in the next block.
        last = _LAST_WORD.search(text, max(len(text) - 65, 0))
        cut = last.start() if last else len(text)
        held = text[cut:]
        yield _FROM_DTD.sub(_declared, text[:cut])
    yield _FROM_DTD.sub(_declared, held)


def _declared(found: re.Match[bytes]) -> bytes:
    if not found[1]:
        return found[2] or found[3] + b"-"
    return b"".join(b"&#%d;" % ord(letter) for letter in named_character(found[1].decode())) or found[0]
