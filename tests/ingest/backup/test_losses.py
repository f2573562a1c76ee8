"""A home that has lost work does not replace the backup that holds it."""

import json
import shutil
import zipfile

import pytest

from majr_catalog.library.collections import remove
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.state.accounts import add_account
from majr_catalog.state.job_tables import add_job
from majr_catalog.state.store import State
from majr_catalog.state.topics import change_topic, create_topic, list_topics
from majr_topics.labels.judging import give_labels
from majr_topics.labels.store import Label

MODEL = "eirn+-0123456789ab"


@pytest.fixture
def home(original):
    with State(original.home) as state:
        change_topic(state, list_topics(state)[0], model=MODEL)
    for name in (f"models/{MODEL}.npz", "models/learned.npz", "vocabularies/files/0b-terms.csv"):
        (original.home / name).parent.mkdir(parents=True, exist_ok=True)
        (original.home / name).write_text(name)
    shutil.copyfile(original.home / "library.sqlite", original.home.parent / "older.sqlite")
    with Library(original.home) as library:
        library.store([Article(pmid="3", title="Croup.")], "later", "")
    return original.home


@pytest.fixture
def back_up(majr, home, tmp_path):
    return lambda name="a.zip": majr("backup", tmp_path / name, "--home", home)


def start_again_with_more_labels(home):
    (home / "state.sqlite").unlink()
    with State(home) as state:
        give_labels(state, create_topic(state, "joints"), [Label(pmid, "relevant", "one") for pmid in "123"])


def delete_labels(home):
    with State(home) as state:
        state.sql.execute("DELETE FROM labels")


@pytest.mark.parametrize(
    ("lose", "words"),
    [
        (lambda home: (home / "state.sqlite").write_bytes(b""), "had then: 1 label, 1 topic."),
        (lambda home: (home / "state.sqlite").unlink(), "had then: 1 label, 1 topic."),
        (lambda home: (home / "state.sqlite").write_bytes(b"x" * 5000), "state.sqlite is damaged"),
        (start_again_with_more_labels, "had then: 1 label, 1 topic."),
        (delete_labels, "had then: 1 label."),
        (lambda home: (home / "library.sqlite").write_bytes(b""), "has lost the library.sqlite"),
        (lambda home: (home.parent / "older.sqlite").replace(home / "library.sqlite"), "had 3 articles"),
        (lambda home: (home / f"models/{MODEL}.npz").unlink(), f"models/{MODEL}.npz is gone"),
        (lambda home: (home / "models/learned.npz").unlink(), "models/learned.npz is gone"),
        (lambda home: shutil.rmtree(home / "vocabularies"), "0b-terms.csv is gone"),
    ],
)
def test_a_good_backup_is_not_replaced_after_a_loss(back_up, home, tmp_path, lose, words):
    assert back_up().exit_code == 0
    good = (tmp_path / "a.zip").read_bytes()
    lose(home)
    result = back_up()
    assert (result.exit_code, (tmp_path / "a.zip").read_bytes()) == (1, good)
    assert (words in result.stderr, "Remove it" in result.stderr) == (True, False), result.stderr


def test_accounts_alone_are_not_lost_unsaid(back_up, home, quick_hashes):
    (home / "state.sqlite").unlink()
    with State(home) as state:
        add_job(state, "majr", "ingest", "{}")
        add_account(state, "Ann", "a long pass phrase")
    assert back_up().exit_code == 0
    (home / "state.sqlite").unlink()
    assert "was not replaced" in back_up().stderr


def test_a_backup_of_the_first_release_is_kept_by_its_counts(back_up, home, tmp_path):
    back_up("new.zip")
    with zipfile.ZipFile(tmp_path / "new.zip") as new, zipfile.ZipFile(tmp_path / "a.zip", "w") as old:
        manifest = json.loads(new.read("majr-backup.json"))
        del manifest["change"], manifest["history"]
        for member in manifest["files"]:
            old.writestr(member["name"], new.read(member["name"]))
        old.writestr("majr-backup.json", json.dumps(manifest))
    shutil.copyfile(tmp_path / "a.zip", tmp_path / "b.zip")
    assert back_up("b.zip").exit_code == 0
    delete_labels(home)
    assert "had then: 1 label." in back_up().stderr


def test_under_a_new_name_the_backup_is_written_and_the_loss_is_told_once(back_up, home, tmp_path):
    back_up("monday.zip")
    delete_labels(home)
    result = back_up("tuesday.zip")
    assert (result.exit_code, "has lost work since its backup" in result.stderr) == (1, True)
    assert ((tmp_path / "tuesday.zip").exists(), back_up("wednesday.zip").exit_code) == (True, 0)


def test_what_users_take_away_on_purpose_is_no_loss(back_up, home):
    back_up()
    with State(home) as state, Library(home) as library:
        topic = change_topic(state, list_topics(state)[0], model="", archived=True)
        give_labels(state, topic, [Label("1", "irrelevant", "one")])
        remove(library, "first")
    (home / f"models/{MODEL}.npz").unlink()
    assert back_up().exit_code == 0
