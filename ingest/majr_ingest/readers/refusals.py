"""Why a file has no reader, and what to export in its place."""

import re
from collections.abc import Iterable

from majr_catalog.wording import advice

_ANOTHER = "Export the records as RIS instead"

# By how the file starts. No reader is asked about these.
_NOT_TEXT = {
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "it is UTF-32 text, so save it as UTF-8",
    rb"\xd0\xcf\x11\xe0": "it is an old Office file (.xls or .doc), or locked with a password. Save it as XLSX or CSV",
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": "only gzip and zip are unpacked, "
    "and not tar, 7z, RAR, bzip2, xz or Zstandard. Unpack it yourself and add the folder, or make a zip of it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "it is a picture, which holds no record",
    rb"SQLite format 3\0": f"it is a database, such as a reference manager's library. {_ANOTHER}",
    rb"\{\\rtf": f"it is a word processor's document (RTF). {_ANOTHER}",
}

# By their lines. A line of one of these may pass for a table's header, or for a PMID.
_OTHER_TEXT = {
    r"^RT \w.*\n[A-Z][A-Z0-9] ": f"it is RefWorks' tagged format. {_ANOTHER}",
    r"^<\d+>\n": f"it is Ovid's text format. {_ANOTHER}",
    r"^RECORD \d+\n": f"it is Embase's plain text. {_ANOTHER}",
    r"^Record #\d+ of \d+\n[A-Z]{2}: ": f"it is the Cochrane Library's plain text. {_ANOTHER}",
    r"\AScopus\nEXPORT DATE": f"it is Scopus's plain text. {_ANOTHER}",
    r"\A1[.:] [\s\S]*(?:\d{4}[\w ]{0,8};\d|\bdoi: )": "it is a list of citations, such as PubMed's summary or abstract "
    "text. Save the records in the format named PubMed, or as RIS",
    r"(?i)\A(?:<\?xml.*\n?)?<(?:!doctype html|html)\b": "it is a web page, such as a publisher sends in place of a "
    "download. Download the file again",
}


def not_text(head: bytes) -> str:
    """Return why a file is refused if it is of a known kind that is no text, or else nothing."""
    return next((cause for start, cause in _NOT_TEXT.items() if re.match(start, head, re.DOTALL)), "")


def other_text(head: bytes) -> str:
    """Return why a text is refused if its format is known and not read, or else nothing.

    Only the first lines count, since a table's cell may quote anything.
    """
    lines = [line.strip() for line in head.decode(errors="replace").splitlines() if line.strip()]
    opening = "".join(f"{line[:200]}\n" for line in lines[:5])
    if re.match(r'\[\s*\{\s*"', opening):
        convert = advice(terminal=", or convert it with jq -c '.[]'", site="")
        return f"it is a JSON array, and JSON must be BioC or have one object a line. {_ANOTHER}{convert}"
    return next((cause for start, cause in _OTHER_TEXT.items() if re.search(start, opening, re.MULTILINE)), "")


def unknown(head: bytes, format_names: Iterable[str]) -> str:
    """Return what to tell of a text that no reader recognises."""
    text = head.decode(errors="replace")
    if not text.strip():
        return "it is empty"
    if re.match(r'[\s\[]*\{\s*"', text):
        return f"its format is unknown. JSON must be BioC, or have one object a line. {_ANOTHER}"
    columns = advice(terminal="or else --column", site="or else choose its columns when you add it")
    return (
        f"its format is unknown. majr reads {', '.join(sorted(set(format_names)))}. "
        f"A table needs a header that names a title, abstract, PMID or DOI, {columns}"
    )
