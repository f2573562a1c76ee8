"""`majr findings`."""

import json

import pytest

from majr.cli import findings as command
from majr_catalog.exports.findings import MEDIA_TYPES
from majr_catalog.record.annotation import Kind, Predicate
from majr_webui.app import create_app


@pytest.fixture
def findings(majr, reports):
    own = reports.settings
    return lambda *arguments: majr("findings", *arguments, "--home", own.home, "--url", own.url, "--index", own.index)


def test_it_prints_a_table_and_says_what_that_is(findings):
    result = findings("psoriasis", "--relation", "causes", "--disputed", "--no-narrower")
    assert result.stdout.splitlines()[1].split("\t") == [
        *("Imiquimod", "causes", "Psoriasis", "2"),
        *("Imiquimod treats Psoriasis (1 article)", "Imiquimod causes Psoriasis. [PMID 9]"),
    ]
    assert result.stderr == "1 finding about Psoriasis, predicted from 13 articles.\n"


def test_it_gives_what_the_site_does(findings, reports, tmp_path):
    client = create_app(reports.settings).test_client()
    assert json.loads(findings("--about", "TNF", "--json").stdout) == client.get("/api/findings?about=TNF").json
    assert findings("--min-articles", 2, "-o", tmp_path / "a.csv").stderr == "Exported 3 findings.\n"
    assert (tmp_path / "a.csv").read_bytes() == client.get("/api/findings/export?min_articles=2").data


def test_wrong_usage_and_a_bad_query_are_messages(findings, tmp_path):
    wrong = (["-o", tmp_path / "a.txt"], ["--format", "csv", "--json"], ["(psoriasis"], ["--about", "zzz"])
    assert [findings(*arguments).exit_code for arguments in wrong] == [2, 2, 1, 1]


def test_its_choices_are_the_catalogs():
    assert (tuple(MEDIA_TYPES), tuple(Predicate), tuple(Kind)) == (
        command.FORMAT_NAMES,
        command.PREDICATES,
        command.KINDS,
    )
