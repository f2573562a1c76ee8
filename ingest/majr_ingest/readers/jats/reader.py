"""JATS, the XML of PubMed Central and of publishers: one article, or many as efetch and OAI-PMH give them."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import IO

from lxml import etree

from majr_catalog.record.article import Article, Origin, Section
from majr_ingest.readers.dates import iso_date
from majr_ingest.readers.jats.authors import read_contributors
from majr_ingest.readers.jats.dtd import without_dtd
from majr_ingest.readers.jats.text import line_of, paragraphs, title_of
from majr_ingest.readers.records import Item, RecordError, Unparsed, clean_doi, clean_pmid
from majr_ingest.readers.sections import MAX_BODY, TOO_LONG
from majr_ingest.readers.xml_records import Element, XmlRecord, unparsed_records

_FLOATS_LABEL = "Figures and tables"
_SHORT_ABSTRACTS = re.compile("graphic|teaser|toc|precis|short|highlight|summary|synopsis|key|plain|video", re.I)
_TYPES = {
    "research-article": ("Journal Article",),
    "brief-report": ("Journal Article",),
    "review-article": ("Journal Article", "Review"),
    "systematic-review": ("Journal Article", "Systematic Review"),
    "case-report": ("Journal Article", "Case Reports"),
    "editorial": ("Editorial",),
    "letter": ("Letter",),
    "correction": ("Published Erratum",),
    "retraction": ("Retraction of Publication",),
}
_LANGUAGES = {
    pair[:2]: pair[3:]
    for pair in "en:eng de:ger es:spa fr:fre it:ita ja:jpn ko:kor pt:por ru:rus zh:chi".split()  # noqa: SIM905
}


def recognises(head: bytes) -> bool:
    if not head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return False
    is_article = re.search(rb"<article[\s>]", head) and re.search(rb"<front[\s>]", head)
    return bool(is_article or re.search(rb"<pmc-articleset[\s/>]", head))


def read(stream: IO[bytes]) -> Iterator[Unparsed]:
    return unparsed_records(without_dtd(stream), "pmc-articleset", ("article", "error"), _items)


def _items(record: XmlRecord) -> list[Item]:
    return [_article(record.element)]


def _article(root: Element) -> Article:
    if root.tag == "error":
        raise RecordError(f"PubMed Central sent an error in its place ({line_of(root)[:200]})")
    if root.tag != "article":
        for element in root.iter("{*}*"):
            element.tag = etree.QName(element).localname
    meta = root.find("front/article-meta")
    if meta is None:
        raise RecordError("it has no article-meta")
    ids = {one.get("pub-id-type"): line_of(one) for one in reversed(meta.findall("article-id")) if _is_main(one)}
    pmcid = re.search(r"\d+", ids.get("pmcid") or ids.get("pmc") or "")
    dates = {_date_kind(one): _date(one) for one in reversed(meta.findall("pub-date"))}
    language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "")[:2].lower()
    article = Article(
        # PubMed Central writes 0 for an article that PubMed does not have.
        pmid=clean_pmid(ids["pmid"]) if ids.get("pmid", "").strip("0") else "",
        doi=clean_doi(ids.get("doi", "")),
        pmcid=f"PMC{pmcid[0]}" if pmcid else "",
        title=_title(meta),
        abstract=_abstract(meta),
        body=tuple(_body(root)),
        keywords=_lines(meta, "kwd-group//kwd"),
        authors=read_contributors(meta),
        journal=line_of(root.find("front/journal-meta//journal-title")),
        journal_abbreviation=line_of(root.find("front/journal-meta/journal-id[@journal-id-type='nlm-ta']"))
        or line_of(root.find("front/journal-meta/journal-id[@journal-id-type='iso-abbrev']")),
        issns=_lines(root, "front/journal-meta/issn"),
        volume=line_of(meta.find("volume")),
        issue=line_of(meta.find("issue")),
        pages="-".join(dict.fromkeys(_lines(meta, "fpage") + _lines(meta, "lpage"))) or _location(meta),
        types=_TYPES.get(root.get("article-type", ""), ()),
        languages=(_LANGUAGES[language],) if language in _LANGUAGES else (),
        date=dates.get("print") or dates.get("collection") or dates.get("electronic", ""),
        electronic_date=dates.get("electronic", ""),
        origin=Origin.JATS,
    )
    if not (article.title or article.abstract or article.pmid or article.doi or article.pmcid):
        raise RecordError("it has no title, abstract or identifier")
    if len(article.full_text) > MAX_BODY:
        raise RecordError(TOO_LONG)
    return article


def _is_main(identifier: Element) -> bool:
    """Tell whether an identifier is the article's. Some journals give each version of it a DOI too."""
    return identifier.get("specific-use") != "version"


def _lines(parent: Element, path: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(line_of, parent.iterfind(path)))))


def _title(meta: Element) -> str:
    title, subtitle = (title_of(meta.find(f"title-group/{name}")) for name in ("article-title", "subtitle"))
    if not (title and subtitle):
        return title or subtitle
    return f"{title} {subtitle}" if title[-1] in ".:?!" else f"{title}: {subtitle}"


def _location(meta: Element) -> str:
    location = line_of(meta.find("elocation-id"))
    return "" if clean_doi(location) else location


def _date_kind(date: Element) -> str:
    """Return what kind of date this is. JATS 1.0 has one attribute for that, and later versions have two."""
    kind = date.get("pub-type") or date.get("date-type") or "pub"
    if kind in ("pub", "publication", "original-publication"):
        return "electronic" if date.get("publication-format") == "electronic" else "print"
    return {"ppub": "print", "epub-ppub": "print", "epub": "electronic", "epreprint": "electronic"}.get(kind, kind)


def _date(date: Element) -> str:
    year, month, season, day = (line_of(date.find(name)) for name in ("year", "month", "season", "day"))
    spelled = f"{year} {month or season} {day if month else ''}" if year else line_of(date.find("string-date"))
    return iso_date(spelled or date.get("iso-8601-date", ""))


def _abstract(meta: Element) -> tuple[Section, ...]:
    """Return the main abstract, where an article also has a teaser or a summary for lay readers."""
    abstracts = sorted(
        meta.iterfind("abstract"),
        key=lambda one: (bool(_SHORT_ABSTRACTS.search(one.get("abstract-type", ""))), "abstract-type" in one.attrib),
    )
    main = next(filter(None, (list(paragraphs(one)) for one in abstracts)), [])
    return tuple(
        Section(" ".join(paragraph.text for paragraph in group), "" if label.lower() == "abstract" else label)
        for label, group in groupby(main, key=lambda paragraph: paragraph.label)
    )


def _body(root: Element) -> Iterator[Section]:
    """Yield the body with its appendices, but without acknowledgements, notes, references and peer reviews."""
    for part in root.iterfind("body"):
        yield from paragraphs(part)
    for back in root.iterfind("back"):
        for part in back.iterchildren("sec", "app-group", "glossary"):
            yield from paragraphs(part)
    for part in root.iterchildren("floats-group", "floats-wrap"):
        yield from paragraphs(part, (_FLOATS_LABEL,))
