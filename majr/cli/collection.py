"""`majr collection`."""

import click

from majr.cli.options import job_options, json_option, print_json, setting_options, settings


@click.group()
def collection() -> None:
    """List, rename and remove what imports brought."""


@collection.command("list")
@json_option
@setting_options
def list_(as_json: bool) -> None:
    """List the collections, the latest first."""
    from majr_catalog.library.collections import collection_names
    from majr_catalog.library.store import Library
    from majr_catalog.pool.collections import describe
    from majr_catalog.state.store import State

    with Library(settings().home) as library, State(settings().home) as state:
        found = describe(library, state, collection_names(library))
    if as_json:
        print_json(found)
        return
    click.echo("name\tadded\trecords\tarticles\tonly here")
    for one in found:
        counts = ("" if count is None else str(count) for count in (one.records, one.articles, one.only_here))
        click.echo("\t".join((one.name, one.created[:10], *counts)))


@collection.command()
@click.argument("old")
@click.argument("new")
@json_option
@job_options
@setting_options
def rename(old: str, new: str, as_json: bool) -> None:
    """Rename a collection, in the topics that name it too."""
    from majr.cli.progress import progress_bar
    from majr_ingest.indexing.upkeep import RenameCollection
    from majr_ingest.jobs.runner import run_task

    with progress_bar() as watcher:
        report = run_task(settings(), RenameCollection(old, new), watcher)
    if as_json:
        print_json(report)
    else:
        click.echo(f"Renamed {old!r} to {new!r}.")


@collection.command()
@click.argument("name")
@json_option
@job_options
@setting_options
def remove(name: str, as_json: bool) -> None:
    """Take out the articles that only this collection brought. Every label stays."""
    from majr.cli.progress import progress_bar
    from majr_catalog.query.topic_names import draws_on
    from majr_catalog.state.store import State
    from majr_catalog.state.topics import list_topics
    from majr_ingest.indexing.upkeep import RemoveCollection
    from majr_ingest.jobs.runner import run_task

    with State(settings().home) as state:
        for topic in list_topics(state, archived=True):
            if draws_on(topic, name):
                click.echo(f"Warning: the topic {topic.id!r} names this collection, so its pool changes.", err=True)
    with progress_bar() as watcher:
        report = run_task(settings(), RemoveCollection(name), watcher)
    if as_json:
        print_json(report)
    else:
        click.echo(f"Removed {name!r}. Articles that left with it: {report.removed:,}. Every label stays.")
