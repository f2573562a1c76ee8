"""The makers' tables: cells between tabs, under a header."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from majr_catalog.errors import InputError


def text_of(stream: IO[bytes]) -> IO[str]:
    """Return the stream, which `_content` has turned into UTF-8, as a text file."""
    return io.TextIOWrapper(stream, encoding="utf-8")


def rows_of(
    stream: IO[bytes], required: Sequence[str], renamed: Mapping[str, str] | None = None, ragged: bool = False
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row with its line number, under its columns' lower-case names or what those are `renamed` to.

    The header is the first line with every `required` name. In a `ragged` table rows may differ in length.
    """
    lines = enumerate(text_of(stream), 1)
    for _, line in lines:
        header = _cells(line.rstrip())
        names = [" ".join(name.lstrip("#").lower().split()) for name in header]
        names = [(renamed or {}).get(name, name) for name in names]
        if set(required) <= set(names):
            break
    else:
        raise InputError(f"no line names the columns {', '.join(required)}, with tabs between them")
    for number, line in lines:
        cells = _cells(line)
        if not any(cells) or line.startswith("#") or cells[0].lstrip("\ufeff") == header[0]:
            continue
        missing = len(names) - len(cells)
        if (missing > 0 or any(cells[len(names) :])) and not (ragged and line.endswith("\n")):
            raise InputError(f"line {number} has {len(cells)} cells and the header {len(names)}. Download it again")
        yield number, dict(zip(names, cells + [""] * missing, strict=False))


def parts(cell: str, separator: str = "|") -> list[str]:
    """Return the values in a cell. NCBI writes a dash for none."""
    return [part for part in map(str.strip, cell.split(separator)) if part not in ("", "-")]


def _cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.replace("\xa0", " ").split("\t")]
    if '"' not in line:
        return cells
    # HGNC quotes a cell with several values. NCBI quotes nothing, and has lone quotation marks within cells.
    return [cell[1:-1].replace('""', '"').strip() if cell[:1] == cell[-1:] == '"' else cell for cell in cells]
