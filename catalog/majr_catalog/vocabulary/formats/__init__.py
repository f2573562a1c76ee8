"""The formats that `majr vocab add` reads. Each is known by how a file starts, never by its name."""

import gzip
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from majr_catalog.decoding import NOT_TEXT, as_utf8
from majr_catalog.errors import InputError
from majr_catalog.vocabulary.formats import genes, mesh, obo, own, taxonomy, uniprot
from majr_catalog.vocabulary.lexicon import Lexicon

_HEAD_BYTES = 1 << 14
_TAR = rb"(?s)\A.{257}ustar[\0 ]"


@dataclass(frozen=True)
class Format:
    """A format of vocabulary files. `mark` is found in the first bytes of such a file."""

    name: str
    mark: bytes
    read: Callable[[IO[bytes]], Lexicon]


def _header(*columns: bytes) -> bytes:
    """Return the mark of a line that has a cell for each of these patterns."""
    edge = rb"[ \"#\xef\xbb\xbf\xc2\xa0]*"
    cells = (rb"(?=(.*[\t,;|])?%s(%s)%s([\t,;|\r]|$))" % (edge, column, edge) for column in columns)
    return rb"(?im)^" + b"".join(cells)


# A file has the first format whose mark it holds. Files are also compiled in this order, so a gene list finds its
# species known, and where two files define one concept the later format wins.
FORMATS = (
    Format("MeSH descriptors", rb"<DescriptorRecordSet\b", mesh.read_descriptors),
    Format("MeSH supplementary concepts", rb"<SupplementalRecordSet\b", mesh.read_supplements),
    Format("MeSH qualifiers", rb"<QualifierRecordSet\b", mesh.read_qualifiers),
    Format("NCBI Taxonomy", _TAR, taxonomy.read_taxdump),
    Format("NCBI Taxonomy nodes", rb"\A\W*\d+\t\|\t\d+\t\|\t[a-z]", taxonomy.read_nodes),
    Format("NCBI Taxonomy names", rb"\A\W*\d+(\t\|\t[^\t]*){2}\t\|\t[a-z]", taxonomy.read_names),
    Format("NCBI Gene", rb"(?i)\btax_id\b.*\bGeneID\b|\bGeneID\b.*\btax_id\b", genes.read_gene_info),
    Format("HGNC", rb"(?im)^(?=.*\bhgnc[_ ]id\b).*\bsymbol\b", genes.read_hgnc),
    Format("UniProt", rb"(?im)^(?=.*\bEntry\b).*\b(Protein|Gene) names\b", uniprot.read_uniprot),
    Format("OBO", rb"(?m)^\W*format-version:|^\s*\[Term\]\s*$", obo.read_obo),
    Format(
        "table of terms",
        _header(rb"terms?|name|synonym", rb"(concept.|mesh.)?id|identifier|kind|type|class"),
        own.read_terms,
    ),
    Format("stop list", _header(rb"stop.?(words?|list)?"), own.read_stop_list),
)
OWN_FORMATS = ("table of terms", "stop list")


def is_web_page(head: bytes) -> bool:
    return bool(re.match(rb"(?is)\W*(xml[^>]*>\s*)?(<!--.*?-->\s*)*<?!?(?<=[<!])(doctype\s+)?html\b", head))


def format_of(path: Path, shown: str) -> Format:
    """Return a file's format, or refuse the file. `shown` is what messages call it."""
    if not path.is_file():
        raise InputError(f"{shown} is not a regular file. majr keeps a copy, so save it first.")
    with _content(path, shown) as stream:
        head = stream.read(_HEAD_BYTES)
        if is_web_page(head):
            raise InputError("it is a web page, and not the file that was meant. Download it again")
        for one in FORMATS:
            if re.search(one.mark, head):
                return one
        raise InputError(
            "its format is unknown. majr reads MeSH XML, NCBI Gene, HGNC, NCBI Taxonomy, UniProt and OBO files, "
            "plain or gzipped. A table of your own needs a header with `term` and `id` or `kind`, and a "
            "stop list needs `stop` as its first line"
        )


def read_lexicon(path: Path, shown: str) -> Lexicon:
    """Read the whole file or refuse it, since a vocabulary with a part missing would go unnoticed."""
    read = format_of(path, shown).read
    with _content(path, shown) as stream:
        lexicon = read(stream)
        if not lexicon.records:
            raise InputError("it has no records that majr can use")
        return lexicon


@contextmanager
def _content(path: Path, shown: str) -> Iterator[IO[bytes]]:
    """Yield a file's content, unpacked, and in UTF-8 if it is text. An error while it is read gets the file's name."""
    with path.open("rb") as file:
        try:
            content = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            is_archive = re.match(_TAR, content.read(_HEAD_BYTES))
            content.seek(0)
            stream = cast(IO[bytes], content)
            yield stream if is_archive else as_utf8(stream)
        except InputError as error:
            raise InputError(f"{shown}: {str(error).removesuffix('.')}.") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{shown}: {NOT_TEXT}. Save or download it again.") from error
        except (EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError) as error:
            raise InputError(f"{shown}: it is damaged or cut short ({error}). Download it again.") from error
