"""The authors of a JATS article, with their affiliations."""

import re

from majr_catalog.record.article import Author
from majr_ingest.readers.jats.text import line_of
from majr_ingest.readers.xml_records import Element


def read_contributors(meta: Element) -> tuple[Author, ...]:
    """Return the authors. Editors, reviewers and the members of a group are none."""
    places = {place.get("id", ""): _place(place) for place in meta.iter("aff", "aff-alternatives")}
    # An article with one address often does not link its authors to it.
    shared = tuple(places.values()) if len(list(meta.iter("aff"))) == 1 else ()
    authors = (
        _author(contributor, _places_of(contributor, places) or shared)
        for group in meta.iterfind("contrib-group")
        if not re.search("editor|review|collab|investigator", group.get("content-type", ""))
        for contributor in group.iterfind("contrib")
        if contributor.get("contrib-type", "author").lower() == "author"
    )
    return tuple(author for author in authors if author.name)


def _places_of(contributor: Element, places: dict[str, str]) -> tuple[str, ...]:
    links = (contributor, *contributor.iterfind("xref"))
    linked = [places.get(name, "") for link in links for name in link.get("rid", "").split()]
    return tuple(dict.fromkeys(filter(None, (*linked, *map(_place, contributor.iterfind("aff"))))))


def _place(place: Element) -> str:
    return line_of(next(place.iter("aff"), None), without=("label", "sup", "xref")).strip(" ,;")


def _author(contributor: Element, places: tuple[str, ...]) -> Author:
    group = next(contributor.iter("collab"), None)
    if group is not None:
        return Author(line_of(group, without=("contrib-group", "xref")), is_group=True)
    names = list(contributor.iter("name", "string-name"))
    if not names:
        return Author("")
    name = next((one for one in names if one.get("name-style", "western") == "western"), names[0])
    family, given, suffix = (line_of(name.find(part)) for part in ("surname", "given-names", "suffix"))
    if not family:
        return Author(line_of(name), affiliations=places)
    words = re.findall(r"[^\W\d_]+", given)
    initials = "".join(word if word.isupper() and len(word) <= 3 else word[0].upper() for word in words)
    return Author(family, given, initials, suffix.rstrip("."), affiliations=places)
