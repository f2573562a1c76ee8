"""Keeps the machine's other users out of the embedded engine.

conda-forge's OpenSearch has no security plugin. So `Guard.java` is compiled with the engine's own JDK, as a plugin
that needs no password: programs of the users whom it admits reach the engine as they would without it.
"""

import os
import shutil
import socket
import stat
import subprocess
from functools import partial
from pathlib import Path

from majr_catalog.engine.install import VERSION, StartError
from majr_catalog.home.cache import cached
from majr_catalog.home.files import sha256

_SOURCE = Path(__file__).with_name("Guard.java")
_DESCRIPTOR = f"""\
name=majr-guard
description=Answers only the users who can write to the home
version=1
classname=majr.Guard
java.version=21
dependencies={{ opensearch: "~{VERSION}.0" }}
"""
_POLICY = """\
grant {
  permission java.io.FilePermission "/proc/net/tcp", "read";
  permission java.io.FilePermission "/proc/net/tcp6", "read";
};
"""


def add_guard(prefix: Path, folder: Path, home: Path) -> None:
    """Put the plugin and its list of users into the engine's folder, where the system lets it work."""
    if not can_tell_users() or home.stat().st_mode & stat.S_IWOTH:
        return
    kept_in = prefix if os.access(prefix, os.W_OK) else folder
    plugin = cached(kept_in / f"guard-{sha256(_SOURCE)[:16]}", partial(_compile, prefix))
    shutil.copytree(plugin, folder / "plugins/majr-guard")
    (folder / "config/users").write_text("".join(f"{user}\n" for user in sorted(_writers(home))))


def can_tell_users() -> bool:
    """Say whether the system lists its sockets with their users, as Linux does."""
    table = Path("/proc/net/tcp")
    if not table.exists():
        return False
    with socket.create_server(("127.0.0.1", 0)) as own:
        return str(os.fstat(own.fileno()).st_ino) in table.read_text().split()


def _writers(home: Path) -> set[int]:
    """Return root, this user, the home's owner, and the members of its group if that may write."""
    import pwd

    found = home.stat()
    users = {0, os.geteuid(), found.st_uid}
    if found.st_mode & stat.S_IWGRP:
        users |= {one.pw_uid for one in pwd.getpwall() if found.st_gid in os.getgrouplist(one.pw_name, one.pw_gid)}
    return users


def _compile(prefix: Path, plugin: Path) -> None:
    tools, classes = prefix / "lib/jvm/bin", plugin.with_name("classes")
    plugin.mkdir()
    (plugin / "plugin-descriptor.properties").write_text(_DESCRIPTOR)
    (plugin / "plugin-security.policy").write_text(_POLICY)
    commands = (
        [tools / "javac", "-proc:none", "-cp", prefix / "libexec/opensearch/lib/*", "-d", classes, _SOURCE],
        [tools / "jar", "--create", "--file", plugin / "guard.jar", "-C", classes, "."],
    )
    for command in commands:
        run = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise StartError(f"The engine's guard could not be compiled: {(run.stderr or run.stdout)[:300]}")
