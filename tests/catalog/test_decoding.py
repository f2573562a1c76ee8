"""Reading text in each of the encodings that users save it in."""

import io
import os
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.decoding import as_utf8, decode, open_text
from majr_catalog.errors import InputError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman"]
WORDS = ["Søby", "Müller", "café", "Renée", "Jäger", "François", "Ångström", "Crohn’s", "5 µg", "“so”", "JOSÉ Núñez ü"]
TABLE = "title;authors\nMénière’s disease – a review;Søby, A.\nSjögren’s syndrome in naïve patients;Müller, B.\n"
PLAIN = "A line of plain words about gout.\n"
DAMAGED_LATE = f"Søby{' and gout' * 20_000}\n".encode()


def read(content):
    """The text, and the warnings about it."""
    doubts = []
    return as_utf8(io.BytesIO(content), doubts.append).read().decode(), doubts


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_table_reads_the_same_in_each_encoding(encoding):
    assert decode(TABLE.encode(encoding), "file") == TABLE


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("word", WORDS)
def test_one_accent_is_enough(word, encoding):
    text = f"title,year\nA study of {word} and gout,2001\n"
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("word", ["García", "Straße", "naïve"])
def test_macroman_with_too_few_accents_to_tell_is_never_misread_unsaid(word):
    text, (doubt,) = read(f"A study of {word} and gout".encode("mac_roman"))
    assert text.split()[3] in doubt


@pytest.mark.parametrize("word", ["Humira®", "Evail™", "2.9 Å", "10–20", "37°C", "García", "Straße", "m²", "é", "…"])
def test_windows_is_not_taken_for_a_mac(word):
    assert decode(f"On {word} here".encode("cp1252"), "file") == f"On {word} here"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_read_as_anything_else(text):
    assert as_utf8(io.BytesIO(text.encode())).read() == text.encode()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_first_accent_may_come_late(encoding):
    text = f"{PLAIN * 50_000}Søby and Müller\n{PLAIN * 50_000}Ménière\n"
    assert open_text(io.BytesIO(text.encode(encoding))).read() == text


@pytest.mark.parametrize("before", range(65_533, 65_537))
def test_a_character_may_stand_across_two_blocks(before):
    content = f"{'a' * before}€{'a' * ((1 << 16) - 3)}€".encode()
    assert as_utf8(io.BytesIO(content)).read() == content


def test_memory_does_not_grow_with_the_file():
    decode("é".encode(), "loads the library")
    stream = io.BytesIO(f"Søby {PLAIN * 30}".encode("cp1252") * 30_000)
    tracemalloc.start()
    try:
        text = as_utf8(stream)
        size = sum(map(len, iter(lambda: text.read(1 << 16), b"")))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size > 30_000_000
    assert peak < 8_000_000


def test_a_pipe_is_read():
    reader, writer = os.pipe()
    os.write(writer, "Søby\n".encode("utf-16"))
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        assert open_text(pipe).read() == "Søby\n"


@pytest.mark.parametrize("damage", [b"\xff", b"\xc3", b"\x92"])
def test_utf8_that_is_taken_for_another_encoding_by_a_damaged_byte_shows_that_in_a_warning(damage):
    text, (doubt,) = read(b"M" + damage + "ller\nSøby\n".encode())
    assert all(word in doubt for word in text.split())


@pytest.mark.parametrize(
    ("content", "line"),
    [(DAMAGED_LATE + b"M\xc3ller\n", 2), (b"\x89PNG\0\0\0\rIHDR", 1)],
    ids=["damaged UTF-8", "picture"],
)
def test_what_is_not_text_is_refused_with_its_line(content, line):
    with pytest.raises(InputError, match=f"notes.txt, line {line}: it is damaged, or is not text"):
        decode(content, "notes.txt")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary())
def test_any_bytes_can_be_read_to_their_end(content):
    assert as_utf8(io.BytesIO(content)).read().count(b"\n") <= len(content)
