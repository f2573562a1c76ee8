"""The command `majr topic train`, and the choice of model that it shares with `evaluate` and `simulate`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from majr.cli.options import job_options, json_option, setting_options, stacked
from majr.cli.output import print_result

if TYPE_CHECKING:
    from majr_catalog.state.topics import Learning

learning_options = stacked(
    click.option("--model", type=click.Choice(["eirn+", "eirn"]), help="[default: eirn+]"),
    click.option(
        "--text", type=click.Choice(["abstract", "full"]), help="`full` reads bodies too. [default: abstract]"
    ),
    click.option("--terms", type=click.Choice(["entities", "words"]), help="For eirn. [default: entities]"),
    click.option("--alpha", type=click.FloatRange(0, 1, min_open=True), help="For eirn: the share of relevance kept."),
    click.option(
        "--fixed", type=click.IntRange(1, 1 << 30), help="For eirn: keep this many terms, in place of --alpha."
    ),
)


def chosen_learning(options: Mapping[str, Any]) -> Learning | None:
    """Return the model that the options choose, or None if none was given. An option of `eirn` chooses that model."""
    from majr_catalog.state.topics import Learning

    given = {name: value for name, value in options.items() if value is not None}
    if {"alpha", "fixed"} <= given.keys():
        raise click.UsageError("Give --alpha or --fixed, not both.")
    if given.keys() & {"terms", "alpha", "fixed"} and given.setdefault("model", "eirn") != "eirn":
        raise click.UsageError("--terms, --alpha and --fixed are options of --model eirn.")
    return Learning(**given) if given else None


@click.command()
@click.argument("name", metavar="TOPIC")
@learning_options
@click.option("--all", "everything", is_flag=True, help="Score every article, and not only the topic's pool.")
@json_option
@job_options
@setting_options
def train(name: str, everything: bool, as_json: bool, **options: Any) -> None:
    """Train the topic on its labels and score its pool. Articles ingested later are scored as they come.

    The topic keeps the model and the options that it was last given.
    """
    from majr.cli.progress import run_watched
    from majr_catalog.state.topics import topic_id
    from majr_catalog.wording import counted
    from majr_topics.screening.training import Train

    report = run_watched(Train(topic_id(name), chosen_learning(options), everything))
    if report.missing:
        click.echo(f"Labelled articles that are not in the index, and were left out: {report.missing:,}.", err=True)
    learned = f"{report.relevant:,} relevant and {counted(report.irrelevant, 'irrelevant article')}"
    waiting = f", and {report.waiting:,} waiting for a second reviewer" if report.waiting else ""
    print_result(report, as_json, f"Trained on {learned}{waiting}. Scored {counted(report.scored, 'article')}.")


def shown(value: float | None) -> str:
    if value is None:
        return "n/a"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
