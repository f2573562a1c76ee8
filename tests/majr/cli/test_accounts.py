"""`majr user` and `majr token`."""

import hashlib
import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from majr.cli import main
from majr_catalog.state.accounts import matching_hash
from majr_catalog.state.credentials import token_holder
from majr_catalog.state.store import State
from tests.support.site import PASSWORD


def piped(command, name, text=PASSWORD):
    return CliRunner().invoke(main, ["user", command, name, "--password-stdin"], text, catch_exceptions=False)


@pytest.fixture
def state(settings):
    with State(settings.home) as state:
        yield state


def test_a_password_is_stored_as_scrypt_in_files_that_only_their_owner_reads(state):
    assert piped("add", "Ann", f"{PASSWORD}\n").exit_code == 0
    method, salt, hashed = state.sql.execute("SELECT password FROM accounts").fetchone()[0].split("$")
    expected = hashlib.scrypt(PASSWORD.encode(), salt=salt.encode(), n=1 << 15, r=8, p=3, maxmem=1 << 26)
    assert (method, hashed) == ("scrypt:32768:8:3", expected.hex())
    modes = [(state.home / f"state.sqlite{ending}").stat().st_mode & 0o777 for ending in ("", "-wal", "-shm")]
    assert modes == [0o600] * 3


def test_accounts_and_tokens_from_first_to_last(majr, state, quick_hashes):
    piped("add", "Zoe\u0308  Lee", " cafe\u0301 au lait \r\n")
    assert matching_hash(state, "ZOË LEE", " café au lait ")
    assert "already" in piped("add", "zoë lee").stderr
    assert [one["name"] for one in json.loads(majr("user", "list", "--json").stdout)] == ["Zoë Lee"]
    first, second = (majr("token", "create", "Zoë Lee", name).stdout.strip() for name in ("R", "cron"))
    assert "already" in majr("token", "create", "Zoë Lee", "R").stderr
    assert [line.split("\t")[1] for line in majr("token", "list").stdout.splitlines()] == ["name", "R", "cron"]
    assert [majr("token", "revoke", "Zoë Lee", "R").exit_code for _ in range(2)] == [0, 1]
    piped("password", "Zoë Lee")
    assert [bool(matching_hash(state, "Zoë Lee", one)) for one in (" café au lait ", PASSWORD)] == [False, True]
    assert [token_holder(state, one) for one in (first, second)] == [None, "Zoë Lee"]
    assert "last account" in majr("user", "remove", "Zoë Lee").stderr
    assert (token_holder(state, second), majr("user", "remove", "Zoë Lee").exit_code) == (None, 1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("Ann", "", "10 to 1,000"),
        ("Ann", "x" * 1001, "10 to 1,000"),
        ("Ann", "the first line\nthe second", "one line"),
        ("Ann", "café au lait".encode("latin-1"), "UTF-8"),
        (" ", PASSWORD, "1 to 100"),
        ("A" * 101, PASSWORD, "1 to 100"),
        ("A\x1b[2J", PASSWORD, "one line"),
        ("A\udce9", PASSWORD, "one line"),
    ],
    ids=range(8),
)
def test_a_bad_name_or_password_adds_nobody(majr, name, text, cause):
    result = piped("add", name, text)
    assert (result.exit_code, cause in result.stderr, majr("user", "list").stdout) == (1, True, "name\tadded\n")


def test_a_terminal_is_asked_twice_with_no_echo_and_a_script_is_told_the_flag(majr, state):
    assert "--password-stdin" in majr("user", "add", "Ann").stderr
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", "from majr.cli import main; main()", "user", "add", "Ann"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True) as process:
        os.close(theirs)
        shown = b""
        for prompt in (b"Password:", b"confirmation:", b"Added Ann"):
            while prompt not in shown:
                shown += os.read(ours, 1000)
            if prompt.endswith(b":"):
                os.write(ours, f"{PASSWORD}\n".encode())
    os.close(ours)
    assert (process.returncode, PASSWORD.encode() in shown) == (0, False)
    assert matching_hash(state, "Ann", PASSWORD)
