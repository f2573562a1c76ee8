"""Writes topic scores into articles that are in an index already.

Which articles have a topic's score depends on the topic alone: those of its pool, and those that came after it. The
second kind is scored on its way into the index. Only the index can tell the first kind, so it is scored here.
"""

import logging
from dataclasses import replace

import msgspec

from majr_annotate.relevance.models import load_model, score_topics
from majr_catalog.batches import batches
from majr_catalog.engine.client import Json
from majr_catalog.errors import EngineError, QueryError
from majr_catalog.index.document import from_document
from majr_catalog.index.store import Index, patch
from majr_catalog.pool.members import pool_query
from majr_catalog.query.topic_names import scoring_topics
from majr_catalog.search.corpus import Corpus
from majr_catalog.state.topics import Topic, list_topics
from majr_catalog.vocabulary.store import load_vocabulary
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")


def scored_articles(topic: Topic, corpus: Corpus) -> Json:
    """Return the query for the articles that are to have the topic's score."""
    if not topic.scored_after:
        return {"match_all": {}}
    return {"bool": {"should": [{"range": {"arrival": {"gt": topic.scored_after}}}, pool_query(topic, corpus)]}}


def catch_up_topics(job: Job, index: Index) -> int:
    """Give each topic's articles the score of its present model, and take it from all others. Count the changes."""
    scoring, changes = tuple(scoring_topics(job.state)), 0
    # A pool can name only an older topic, whose scores must be there first.
    ages = dict(job.state.sql.execute("SELECT id, rowid FROM topics"))
    trained = (topic for topic in list_topics(job.state, archived=True) if topic.model)
    for topic in sorted(trained, key=lambda one: ages[one.id]):
        corpus = Corpus(index, load_vocabulary(job.settings, index.stamp.recipe.vocabulary), scoring, job.settings)
        try:
            changes += _rescore(job, topic, corpus)
        except QueryError as error:
            log.warning("The pool of the topic %r was not scored, since its search fails. %s", topic.name, error)
    return changes


def _rescore(job: Job, topic: Topic, corpus: Corpus) -> int:
    """Bring one topic's scores up to date. An archived one keeps those of its last model, and gets no more."""
    is_current, has_score = _scores(_by_model(topic)), _scores({"term": {"topics.id": topic.id}})
    is_scoring = any(one.id == topic.id for one in corpus.topics)
    wanted = scored_articles(topic, corpus) if is_scoring else is_current
    removed = _write(job, topic, corpus, {"bool": {"filter": has_score, "must_not": wanted}}, removes=True)
    return removed + _write(job, topic, corpus, {"bool": {"filter": wanted, "must_not": is_current}})


def _write(job: Job, topic: Topic, corpus: Corpus, to_do: Json, *, removes: bool = False) -> int:
    index, done = corpus.index, 0
    if not (total := index.count(to_do)):
        return 0
    models = [] if removes else [(topic, load_model(topic, corpus.settings.home))]
    for documents in batches(index.scan(to_do)):
        job.report(f"Scoring for {topic.name}", min(done / total, 1), done)
        found = map(from_document, documents)
        batch = [replace(one, topics=tuple(score for score in one.topics if score.id != topic.id)) for one in found]
        scored = score_topics(batch, models, corpus.vocabulary)
        if failures := index.write(
            [patch(one.article.id, {"topics": msgspec.to_builtins(one.topics)}) for one in scored]
        ):
            raise EngineError(f"The engine refused the score of article {failures[0].id}: {failures[0].cause}")
        done += len(scored)
    index.refresh()
    job.report(f"Scoring for {topic.name}", 1, done)
    return done


def _scores(query: Json) -> Json:
    return {"nested": {"path": "topics", "query": query}}


def _by_model(topic: Topic) -> Json:
    return {"bool": {"filter": [{"term": {"topics.id": topic.id}}, {"term": {"topics.model": topic.model}}]}}
