"""`majr collection`."""

import click

from majr.cli.opening import opened_library, opened_state
from majr.cli.options import job_options, json_option, setting_options
from majr.cli.output import as_tsv, print_result


@click.group()
def collection() -> None:
    """List, rename and remove what imports brought."""


@collection.command("list")
@json_option
@setting_options
def list_(as_json: bool) -> None:
    """List the collections, the latest first."""
    from majr_catalog.library.collections import collection_names
    from majr_catalog.pool.collections import describe

    library = opened_library()
    found = describe(library, opened_state(), collection_names(library))
    rows = ((one.name, one.created[:10], one.records, one.articles, one.only_here) for one in found)
    print_result(found, as_json, as_tsv(("name", "added", "records", "articles", "only here"), rows))


@collection.command()
@click.argument("old")
@click.argument("new")
@json_option
@job_options
@setting_options
def rename(old: str, new: str, as_json: bool) -> None:
    """Rename a collection, in the topics that name it too."""
    from majr.cli.progress import run_watched
    from majr_ingest.indexing.upkeep import RenameCollection

    report = run_watched(RenameCollection(old, new))
    print_result(report, as_json, f"Renamed {old!r} to {new!r}.")


@collection.command()
@click.argument("name")
@json_option
@job_options
@setting_options
def remove(name: str, as_json: bool) -> None:
    """Take out the articles that only this collection brought. Every label stays."""
    from majr.cli.progress import run_watched
    from majr_catalog.query.topic_names import draws_on
    from majr_catalog.state.topics import list_topics
    from majr_ingest.indexing.upkeep import RemoveCollection

    for topic in list_topics(opened_state(), archived=True):
        if draws_on(topic, name):
            click.echo(f"Warning: the topic {topic.id!r} names this collection, so its pool changes.", err=True)
    report = run_watched(RemoveCollection(name))
    text = f"Removed {name!r}. Articles that left with it: {report.removed:,}. Every label stays."
    print_result(report, as_json, text)
