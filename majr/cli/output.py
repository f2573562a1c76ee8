"""The shapes in which commands print their results."""

from collections.abc import Iterable, Sequence

import click

from majr.cli.options import print_json


def print_result(result: object, as_json: bool, text: str) -> None:
    """Print the result as JSON, or else the text that tells it to a person."""
    if as_json:
        print_json(result)
    else:
        click.echo(text)


def as_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a table with tabs between its cells. None is an empty cell."""
    return "\n".join("\t".join("" if cell is None else str(cell) for cell in row) for row in (header, *rows))


def as_columns(rows: Sequence[Sequence[str]]) -> str:
    """Return a table whose columns are lined up with spaces."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def as_facts(facts: Iterable[tuple[str, object]]) -> str:
    """Return a line for each name and its value, without those whose value is empty."""
    return "\n".join(f"{name + ':':12}{value}" for name, value in facts if value)
