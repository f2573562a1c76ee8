"""A page of the table of findings, and a page of one finding's sentences."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from majr_catalog.errors import NotFoundError
from majr_catalog.index.relations import indexed_finding
from majr_catalog.record.finding import Finding
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.findings.counts import MOST_COUNTS, count_commonest, count_named
from majr_catalog.search.findings.evidence import CitedSentence, Sources, find_sources
from majr_catalog.search.findings.request import FindingsRequest
from majr_catalog.search.findings.selection import Counted, FindingsFilter, articles_of, disputed
from majr_catalog.search.findings.statements import NamedEntity, Statement, named_entity, statement_of
from majr_catalog.search.request import SearchRequest
from majr_catalog.vocabulary.compiled import Vocabulary

# The sentences that a row brings.
SENTENCES = 5
# So many of the commonest findings are looked through, and then so many if those do not fill the page.
DEPTHS = (5_000, MOST_COUNTS)


@dataclass(frozen=True)
class Disagreement:
    """A finding that disagrees with another, with the number of its articles."""

    id: str
    text: str
    relation: str
    articles: int


@dataclass(frozen=True)
class CountedFinding(Statement):
    """A finding with the exact number of its articles. `partner` is its subject or its object."""

    partner: NamedEntity
    articles: int
    disagreements: list[Disagreement]


@dataclass(frozen=True)
class FindingRow(CountedFinding):
    """A finding with its likeliest sentences, one for each article. `retracted` counts its retracted articles."""

    retracted: int
    sentences: list[CitedSentence]


@dataclass(frozen=True)
class FindingsTable:
    """A page of the findings in a search's `articles`, the most reported first.

    They are those `about` these entities, or about anything if there are none. `narrower` says that their narrower
    terms count, and `narrower_terms` has the first few that occur. `total` is the number of findings on all pages, or
    None if there are too many to count. `more` says that there is a next page. If the table ends before the rarest
    findings, those have at most `rest` articles.
    """

    articles: int
    about: list[NamedEntity]
    narrower: bool
    narrower_terms: list[NamedEntity]
    total: int | None
    page: int
    size: int
    more: bool
    rest: int
    findings: list[FindingRow]
    warnings: tuple[str, ...]


def findings_table(request: FindingsRequest, corpus: Corpus) -> FindingsTable:
    """Return a page of the findings that a search's articles state."""
    selection, end = FindingsFilter(request, corpus), request.page * request.size
    kept, rest = _commonest(selection, end + 1, corpus)
    shown = kept[end - request.size : end]
    findings = [one.finding for one in shown]
    rivals = count_named(selection.query, _rival_ids(findings), corpus.index)
    sources = find_sources(findings, selection.searched, corpus.index, SENTENCES)
    return FindingsTable(
        articles=corpus.index.count(selection.searched),
        about=selection.focus,
        narrower=bool(selection.groups),
        narrower_terms=selection.narrower_terms(kept),
        total=None if rest else len(kept),
        page=request.page,
        size=request.size,
        more=len(kept) > end,
        rest=0 if len(kept) > end else rest,
        findings=[_row(one, its, rivals, corpus.vocabulary) for one, its in zip(shown, sources, strict=True)],
        warnings=selection.warnings,
    )


def finding_sentences(finding_id: str, search: SearchRequest, corpus: Corpus) -> FindingRow:
    """Return one finding among a search's articles. Its sentences are those of the search's page."""
    query, finding = articles_of(search, corpus), indexed_finding(finding_id, corpus.vocabulary)
    if finding is None:
        raise NotFoundError(f"{finding_id[:80]!r} is no finding's id. One looks like D000077271|causes|D011565.")
    (sources,) = find_sources([finding], query, corpus.index, search.size, (search.page - 1) * search.size)
    unknown = [one for one in (finding.subject, finding.object) if not corpus.vocabulary.concepts.get(one)]
    if unknown and not sources.articles:
        raise NotFoundError(f"The vocabulary has no entity with the id {unknown[0][:80]!r}.")
    rivals = count_named(query, _rival_ids([finding]), corpus.index)
    return _row(Counted(finding, finding.subject, sources.articles), sources, rivals, corpus.vocabulary)


def counted_finding(one: Counted, counts: Mapping[str, int], vocabulary: Vocabulary) -> CountedFinding:
    """Return a finding in words. `counts` must hold those of its rivals that have any article."""
    disagreements = [
        Disagreement(rival.id, rival.statement(vocabulary.name), rival.relation, counts[rival.id])
        for rival in one.finding.rivals()
        if rival.id in counts
    ]
    return CountedFinding(
        **vars(statement_of(one.finding, vocabulary)),
        partner=named_entity(one.partner, vocabulary),
        articles=one.articles,
        disagreements=disagreements,
    )


def _commonest(selection: FindingsFilter, wanted: int, corpus: Corpus) -> tuple[list[Counted], int]:
    """Return the first findings, at least `wanted` if it can, and the most articles that a later one may have."""
    request = selection.request
    for depth in DEPTHS:
        tally = count_commonest(selection.query, depth, request.relation, corpus.index)
        rest = tally.rest if tally.rest >= request.min_articles else 0
        # A finding that was left out could stand before those with `rest` articles, and would shift the pages.
        floor = 0 if depth == DEPTHS[-1] else rest
        kept = selection.kept({one: count for one, count in tally.counts.items() if count > floor})
        if request.disputed == "yes" and not (tally.rest or request.relation):
            kept = disputed(kept, tally.counts)
        elif request.disputed == "yes":
            kept = disputed(kept, count_named(selection.query, _rival_ids(one.finding for one in kept), corpus.index))
        if not rest or len(kept) >= wanted:
            break
    return kept, rest


def _rival_ids(findings: Iterable[Finding]) -> list[str]:
    return [rival.id for one in findings for rival in one.rivals()]


def _row(one: Counted, sources: Sources, rivals: Mapping[str, int], vocabulary: Vocabulary) -> FindingRow:
    counted = counted_finding(one, rivals, vocabulary)
    return FindingRow(**vars(counted), retracted=sources.retracted, sentences=sources.sentences)
