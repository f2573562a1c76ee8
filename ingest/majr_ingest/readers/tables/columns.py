"""Which of a table's columns fills which field: by its name, or by the user's choice."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from majr_catalog.errors import InputError
from majr_catalog.tables.table import HeaderLine
from majr_catalog.wording import advice
from majr_ingest.readers.citations import plain
from majr_ingest.readers.records import Rejection
from majr_ingest.readers.tables.names import NAMES, RARER_NAMES, VENDORS, Vendor

Columns = Mapping[str, Sequence[int]]

# A record needs one of these.
ESSENTIAL = frozenset({"title", "abstract", "pmid", "doi"})
MAX_NAME = 200


@dataclass(frozen=True)
class Layout:
    """How a table was understood. `fields` has the names of each field's columns, best first."""

    header_line: int
    fields: dict[str, list[str]]
    unused: list[str]
    separator: str = ""
    sheet: str = ""


@dataclass(frozen=True)
class TableChoice:
    """The field that the user chose for each column of any table whose header has these `keys`.

    An empty field leaves its column unread. With `is_record`, the table has no header, and that line is a record.
    """

    keys: tuple[str, ...]
    fields: tuple[str, ...]
    is_record: bool = False


@dataclass(frozen=True)
class ColumnChoice:
    """What the user said of columns.

    `names` has the column that fills a field in every table, and an empty name leaves the field unfilled. `on_layout`
    hears the outcome. With `may_guess`, a table is found even if none of its names is known.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    on_layout: Callable[[Layout], None] = lambda layout: None
    tables: Sequence[TableChoice] = ()
    may_guess: bool = False

    def __post_init__(self) -> None:
        if unknown := self.names.keys() - NAMES.keys():
            name = min(unknown)
            raise InputError(f"There is no field {name[:40]!r} for a column to fill. Choose from {', '.join(NAMES)}.")


BY_NAME = ColumnChoice()


@dataclass(frozen=True, eq=False)
class Header(HeaderLine):
    """A header with the fields that its columns fill. `chosen` is there if the user chose this table's columns."""

    columns: Columns
    chosen: TableChoice | None = None

    def layout(self) -> Layout:
        names = [plain(name)[:MAX_NAME] for name in self.names]
        fields = {field: [names[place] for place in places] for field, places in self.columns.items()}
        unused = [names[place] for place in self.unused() if names[place]]
        return Layout(self.line, fields, unused, self.separator, self.sheet)

    def unused(self) -> list[int]:
        """Return the places of the columns that fill no field."""
        used = {place for places in self.columns.values() for place in places}
        return [place for place in range(len(self.names)) if place not in used]

    def lack(self, choice: ColumnChoice) -> Rejection | None:
        """Return a rejection if the table lacks a column that the user named."""
        for wanted, name in choice.names.items():
            if name and wanted not in self.columns:
                names = plain(", ".join(self.names))[:1000]
                return Rejection(f"it has no column {name!r} for {wanted}. Its columns are {names}", line=self.line)
        return None


def no_header() -> str:
    """Return why a table without a known header cannot be read."""
    remedy = advice(terminal="name a column with --column", site="choose its columns when you add the file")
    return f"it has no header that names a title, abstract, PMID or DOI. Add one, or {remedy}"


def column_key(name: str) -> str:
    """Return a name's letters and digits, in lower case and without accents."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name[:MAX_NAME]).lower())


def header_keys(names: Sequence[str]) -> tuple[str, ...]:
    """Return what tells this header from others, however it was saved."""
    keys = list(map(column_key, names))
    while keys and not keys[-1]:
        keys.pop()
    return tuple(keys)


def read_header(found: HeaderLine, choice: ColumnChoice) -> Header:
    """Return the line with the fields that its columns fill."""
    columns = find_columns(found.names, choice)
    chosen = next((one for one in choice.tables if one.keys == header_keys(found.names)), None)
    return Header(
        found.line,
        found.names,
        _as_chosen(chosen.fields[: len(found.names)], columns) if chosen else columns,
        chosen,
        separator=found.separator,
        sheet=found.sheet,
        above=found.above,
        is_row=bool(chosen and chosen.is_record),
    )


def find_columns(names: Sequence[str], choice: ColumnChoice = BY_NAME) -> Columns:
    """Return, for each field that has any, the places of its columns, best first."""
    return _columns(tuple(name[:MAX_NAME] for name in names), tuple(choice.names.items()))


def vendors_of(keys: Collection[str]) -> list[Vendor]:
    """Return the vendors whose signs are all among these keys."""
    return [vendor for vendor in VENDORS if all(sign in keys for sign in _keys(vendor.signs))]


def _as_chosen(fields: Sequence[str], found: Columns) -> Columns:
    """Return the chosen columns. One that the user gave to a field comes before those that were known for it."""
    columns = {}
    for name in dict.fromkeys(filter(None, fields)):
        places, known = [at for at, one in enumerate(fields) if one == name], found.get(name, ())
        columns[name] = [at for at in places if at not in known] + [at for at in known if at in places]
    return columns


@cache
def _keys(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column_key(name) for name in names.split(", ") if name))


# JSON Lines names its columns again on every line.
@lru_cache(maxsize=16)
def _columns(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Columns:
    free: dict[str, list[int]] = {}
    for at, key in enumerate(map(column_key, names)):
        if key:
            free.setdefault(key, []).append(at)
    vendors = vendors_of(free)
    named = {field: free.get(column_key(name), []) for field, name in chosen}
    for _, name in chosen:
        free.pop(column_key(name), None)

    def take(known: str) -> list[int]:
        return [at for key in _keys(known) for at in free.pop(key, ())]

    # A vendor's meaning of a name overrules the usual one.
    own = {field: [at for vendor in vendors for at in take(vendor.names.get(field, ""))] for field in NAMES}
    found = {field: take(known) + own[field] or take(RARER_NAMES.get(field, "")) for field, known in NAMES.items()}
    return {field: places for field, places in (found | named).items() if places}
