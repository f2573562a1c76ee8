"""Makes a small home with a little of everything, and stores it and its backup for the tests of later migrations.

    python -m tests.support.stored ENGINE_URL

A stored home that a release could have written is never made again. A new format gets a folder of its own.
"""

import os
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from majr.cli import main
from majr_catalog.library.provenance import note_fetched
from majr_catalog.library.store import Library
from majr_catalog.state.accounts import add_account
from majr_catalog.state.job_tables import add_job
from majr_catalog.state.store import State
from majr_catalog.state.topics import list_topics
from majr_ingest.backup.archive import DATABASES
from majr_ingest.backup.backup import back_up
from majr_ingest.backup.contents import kept_files
from majr_topics.labels.judging import give_labels, undo_label
from majr_topics.labels.store import Label
from tests.support.engine import own_index
from tests.support.records import deletion, record, write_xml

STORED = Path(__file__).parents[1] / "stored/format-1"

PASSWORD = "only for the stored home"

RECORDS = (
    record(
        1,
        "Inhaled budesonide in children with asthma.",
        "Budesonide eased wheezing in children with asthma.",
        year=2018,
        headings=["*Asthma/drug therapy", "Child"],
        authors=["Alder AB", "Birch C"],
        doi="10.5555/one",
    ),
    record(2, "Asthma and wheezing after zorbex.", "Zorbex eased wheezing in asthma.", authors=["Cedar D"]),
    record(3, "Insulin pumps in diabetes.", "Insulin lowered glucose in adults with diabetes.", authors=["Elm F"]),
    record(4, "Glucose after a meal in diabetes.", "Metformin lowered glucose in adults.", authors=["Fir G"]),
    record(5, "A record that PubMed withdrew."),
    record(6, "Wheezing at night in children with asthma.", "Children with asthma wheeze.", authors=["Hazel I"]),
    record(7, "Insulin pumps: the first year.", "Insulin lowered glucose.", authors=["Elm F"]),
    record(8, "Metformin in adults with diabetes.", "Metformin lowered glucose.", authors=["Ivy J"]),
)
EXPORT = """TY  - JOUR
TI  - Inhaled budesonide in children with asthma
DO  - 10.5555/one
KW  - Größe
PY  - 2018
ER  -
"""
LABELS = (
    Label("1", "relevant", "first", "A trial, ≥ 12 weeks", "screening"),
    Label("1", "relevant", "second"),
    Label("2", "relevant", "first"),
    Label("2", "irrelevant", "second"),
    Label("2", "relevant", "first", source="settlement"),
    Label("7", "irrelevant", "first"),
    Label("4", "relevant", "second"),
    Label("4", "irrelevant", "second", "On a second look"),
    Label("6", "irrelevant", "second"),
)


def majr(*arguments):
    try:
        main(arguments)
    except SystemExit as end:
        if end.code:
            raise


def fill(home):
    """The method `frequency` keeps the starter model's megabytes out of the home."""
    Path("terms.csv").write_text("term,kind\nzorbex,compound\n", encoding="utf-8")
    Path("export.ris").write_text(EXPORT, encoding="utf-8")
    write_xml(Path("search.xml"), *RECORDS)
    write_xml(Path("update.xml"), deletion(5))
    majr("vocab", "add", "terms.csv")
    majr("ingest", "search.xml", "update.xml", "--collection", "pubmed", "--method", "frequency")
    majr("ingest", "export.ris", "--collection", "embase")
    majr("topic", "create", "Asthma drugs", "--question", "What eases asthma?", "--reviews", "2")
    with State(home) as state:
        (topic,) = list_topics(state)
        give_labels(state, topic, LABELS)
        undo_label(state, topic, len(LABELS), "second")
        add_account(state, "first", PASSWORD)
    majr("duplicates", "merge", "3", "7")
    majr("duplicates", "keep-apart", "4", "8")
    majr("topic", "train", "asthma-drugs")
    with Library(home) as library:
        note_fetched(library, "pubmed", {1: "PMC11"})
    with State(home) as state:
        number = add_job(state, os.environ["MAJR_INDEX"], "update-index", "{}")
        state.sql.execute("UPDATE jobs SET status = 'running' WHERE id = ?", (number,))


def rewrite(database, replacements):
    """In every text of every table. The file is then written anew, with no trace of the old ones."""
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    for table, column in database.sql.execute(query).fetchall():
        for pair in replacements.items():
            holds = f"typeof([{column}]) = 'text' AND instr([{column}], ?1)"
            database.sql.execute(f"UPDATE [{table}] SET [{column}] = replace([{column}], ?1, ?2) WHERE {holds}", pair)
    database.sql.execute("VACUUM")


def ownerless(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def store(url):
    with tempfile.TemporaryDirectory() as folder, chdir(folder), own_index(Path("home"), url) as settings:
        home = settings.home
        os.environ.update(MAJR_HOME=str(home), MAJR_URL=url, MAJR_INDEX=settings.index)
        fill(home)
        with State(home) as state, Library(home) as library:
            for database in (state, library):
                rewrite(database, {f"{home.parent}/": "", settings.index: "majr"})
        with tarfile.open(STORED / "home.tar.gz", "w:gz") as archive:
            for file in (*(home / name for name in DATABASES), *kept_files(home)):
                assert bytes(home.parent) not in file.read_bytes()
                archive.add(file, file.relative_to(home), filter=ownerless)
        (STORED / "backup.zip").unlink(missing_ok=True)
        assert not back_up(settings, STORED / "backup.zip").problems


if __name__ == "__main__":
    store(*sys.argv[1:])
