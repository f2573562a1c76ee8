"""Text files as people save them, and reading them back."""

import gzip
import io
import unicodedata
import zipfile

import pytest

from majr_ingest.readers.formats import read_file


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


# None of these may change what a file of any text format says.
WAYS = {
    "byte-order mark": lambda text: f"\ufeff{text}",
    "Windows": lambda text: text.replace("\n", "\r\n"),
    "Windows twice": lambda text: text.replace("\n", "\r\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "empty lines": lambda text: text.replace("\n", "\n\n"),
    "empty lines around": lambda text: f"\n\n{text}\n\n",
    "spaces at the ends": lambda text: text.replace("\n", "  \n"),
    "no last line end": lambda text: text.rstrip("\n"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def known_utf8(monkeypatch):
    """As in a long file, where a damaged character comes after the part that its encoding was chosen by."""
    monkeypatch.setattr("majr_catalog.decoding._encoding_of", lambda window: "utf_8")


@pytest.fixture
def read_saved(tmp_path):
    """Everything that a file with this content gives. Its name says nothing of its format."""

    def items(content):
        path = tmp_path / "export"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_file(path))

    return items
