"""The Highwire Press `citation_*` tags, which Zotero and Google Scholar read from a page's head."""

from majr_catalog.exports.fields import full_name, labelled_abstract, page_range, publication_date, subject_terms
from majr_catalog.record.article import Article


def highwire_tags(article: Article) -> list[tuple[str, str]]:
    """Return each tag's name and content."""
    tags = [
        ("title", article.title),
        *(("author", full_name(author)) for author in article.authors),
        ("publication_date", publication_date(article).replace("-", "/")),
        ("online_date", article.electronic_date.replace("-", "/")),
        ("journal_title", article.journal or article.journal_abbreviation),
        ("journal_abbrev", article.journal_abbreviation),
        *(("issn", issn) for issn in article.issns),
        ("volume", article.volume),
        ("issue", article.issue),
        *zip(("firstpage", "lastpage"), page_range(article.pages), strict=True),
        ("doi", article.doi),
        ("pmid", article.pmid),
        *(("language", language) for language in article.languages[:1]),
        ("abstract", labelled_abstract(article)),
        ("keywords", "; ".join(subject_terms(article))),
    ]
    return [(f"citation_{name}", content) for name, content in tags if content]
