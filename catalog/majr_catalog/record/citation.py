"""An article's source and authors as PubMed cites them."""

import calendar

from majr_catalog.record.article import Article

_NAMED_AUTHORS = 6


def cited_date(date: str) -> str:
    """Return `2021-06-03` as `2021 Jun 3`."""
    year, month, day = [*date.split("-"), "", ""][:3]
    return " ".join(filter(None, (year, month and calendar.month_abbr[int(month)], day.lstrip("0"))))


def cited_source(article: Article) -> str:
    """Return the journal, date and place, as in `Lancet. 2021 Jun 3;397(10):12-9.`"""
    place = article.volume + (f"({article.issue})" if article.issue else "")
    when = ";".join(filter(None, (cited_date(article.date or article.electronic_date), place)))
    parts = (article.journal_abbreviation or article.journal, ":".join(filter(None, (when, article.pages))))
    return " ".join(f"{part.removesuffix('.')}." for part in parts if part)


def cited_authors(article: Article) -> str:
    names = [author.cited for author in article.authors]
    return ", ".join(names if len(names) <= _NAMED_AUTHORS else [*names[:_NAMED_AUTHORS], "et al."])
