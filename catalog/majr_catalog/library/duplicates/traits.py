"""What is compared of a record, and the blocks that it is listed in, so that only likely pairs are compared."""

import hashlib
import re
import zlib
from typing import NamedTuple

import msgspec

from majr_catalog.library.duplicates.titles import letters, plain, plain_title
from majr_catalog.record.article import Article, Origin
from majr_catalog.record.identity import exported_id, hash_id, is_revision
from majr_catalog.record.markup import without_markup

_FIRST_PAGE = re.compile(r"(?:pp?\.? ?(?=\d))?([a-z]*)0*(\d+)|([ivxl]+)\b")
_NUMBER = re.compile(r"[1-9]\d*")
_TITLE_START = 10


class Block(NamedTuple):
    """A set of records that may be one article. Where too many share its `name`, they must share the `part` too."""

    name: str
    part: int = 0


class Traits(msgspec.Struct, frozen=True, gc=False):
    """What the rules compare of a record.

    PubMed's revisions of one record have one `source`, their PMID, and are never parted. Any other record is its own
    source. `titles` has the title and the original title. `content` is a hash of what a record with no PMID says.
    `untitled` is what `content` would be if the title were lost, for a record with an abstract and no identifier.
    """

    source: str
    revision: tuple[int, str]
    pmid: str
    pmcid: str = ""
    doi: str = ""
    exported: str = ""
    content: str = ""
    untitled: str = ""
    titles: tuple[str, ...] = ()
    year: str = ""
    author: str = ""
    initial: str = ""
    volume: str = ""
    page: str = ""
    is_pdf: bool = False

    def identifier_block(self, identifier: str) -> Block:
        """Return the block of a DOI or a PMCID, which a whole supplement can share."""
        return Block(identifier, zlib.crc32(letters(self.titles[0]).encode()) if self.titles else 0)

    def title_block(self, title: str) -> Block:
        return Block(f"t{_hash(letters(title))}", zlib.crc32(f"{self.year} {self.author}".encode()))

    def export_blocks(self) -> list[Block]:
        return [Block(name) for name in {self.exported, "" if self.pmid else self.source} if name]

    def citation_blocks(self) -> list[Block]:
        identifiers = (self.identifier_block(one) for one in (self.doi, self.pmcid) if one)
        return [*identifiers, *map(self.title_block, self.titles)]

    def author_blocks(self) -> list[Block]:
        """Return the block of the first author and year. It merges nothing, and only finds near misses."""
        if not (self.author and self.year and self.titles):
            return []
        # The year is first, so that a file of one year writes to one end of the table.
        return [Block(f"y{self.year}{self.author}", zlib.crc32(letters(self.titles[0])[:_TITLE_START].encode()))]

    def blocks(self) -> list[Block]:
        content = [Block(name) for name in dict.fromkeys((self.content, self.untitled)) if name]
        return [*content, *self.export_blocks(), *self.citation_blocks(), *self.author_blocks()]


def traits_of(record: Article, digest: bytes) -> Traits:
    titles = {
        letters(one): one for title in (record.title, record.original_title) if title and (one := plain_title(title))
    }
    first = record.authors[0] if record.authors else None
    author = letters(plain(first.name)) if first else ""
    page, volume = _FIRST_PAGE.match(record.pages.lower()), _NUMBER.search(record.volume)
    doi = record.doi.lower().rstrip(".,;")
    # A record that was stored with tags or a copyright notice says the same as one that was read without them.
    said = record if record.pmid else without_markup(record)
    has_only_text = record.abstract and not (record.pmid or doi or record.pmcid)
    return Traits(
        source=record.pmid if is_revision(record) else hash_id(digest),
        revision=(record.version, record.revised),
        pmid=record.pmid,
        pmcid=record.pmcid.upper(),
        doi=doi,
        exported=exported_id(record),
        content="" if record.pmid else _content(said, said.title, doi),
        untitled=_content(said, "", doi) if has_only_text else "",
        titles=tuple(titles.values()),
        year=(record.date or record.electronic_date)[:4],
        author="" if author in ("anonymous", "anon") else author,
        initial=plain((first.initials or first.fore_name)[:1]) if first else "",
        volume=volume[0] if volume else "",
        page="".join(page.groups("")) if page else "",
        is_pdf=record.origin == Origin.PDF,
    )


def _content(record: Article, title: str, doi: str) -> str:
    """Return a hash of what the record says, which is the same in any format and under any `source_id`."""
    texts = (
        title,
        " ".join(f"{section.label} {section.text}" for section in (*record.abstract, *record.body)),
        " ".join(f"{author.name} {author.initials}" for author in record.authors),
        record.journal or record.journal_abbreviation,
        *(record.volume, record.issue, record.pages),
    )
    # Punctuation stays, since a title may have nothing else.
    words = ("".join(text.casefold().split()).rstrip(".") for text in texts)
    return f"h{_hash(chr(10).join((doi, record.pmcid, str(record.year), *words)))}"


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
