"""Starts the embedded engine's process: its user, folders, settings and command line."""

import hashlib
import json
import os
import re
import shutil
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from majr_catalog.engine.guard import add_guard
from majr_catalog.engine.install import VERSION, StartError, install_engine
from majr_catalog.errors import InputError, explain, is_disk_full
from majr_catalog.home.cache import discard
from majr_catalog.home.settings import SYSTEM_CACHE, Settings, is_root
from majr_catalog.library.store import Library

# A file that is in the engine's folder from its launch until it first answers.
STARTING = "logs/starting"

_USER = "nobody"
_SYSTEM_ENGINES = Path("/var/lib/majr-engines")

_SETTINGS = {
    "cluster.name": "majr",
    "node.name": "majr",
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    # The system picks free ports, and the engine writes them into its log folder.
    "http.port": 0,
    "transport.port": 0,
    "node.portsfile": True,
    # A write to an index that is gone must fail, and not make one with guessed mappings.
    "action.auto_create_index": False,
    # A wildcard within a phrase can take a clause for each word that fits.
    "indices.query.bool.max_clause_count": 65536,
    # The default percentages would make a large disk read-only with many gigabytes still free.
    "cluster.routing.allocation.disk.watermark.low": "300mb",
    "cluster.routing.allocation.disk.watermark.high": "200mb",
    "cluster.routing.allocation.disk.watermark.flood_stage": "100mb",
}

# Java is run directly: the engine's own script splits paths at spaces, and starts three more JVMs first.
_JAVA_OPTIONS = [
    "-XX:+UseG1GC",
    "-XX:G1ReservePercent=25",
    "-XX:InitiatingHeapOccupancyPercent=30",
    # Short-lived objects would otherwise cycle through 60% of the heap, and keep it all resident.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:G1MaxNewSizePercent=25",
    # By default, the optimising compiler takes as much time as the work does in the engine's first minute.
    # With these it waits for hotter code, and inlines less.
    "-XX:Tier4InvocationThreshold=30000",
    "-XX:Tier4MinInvocationThreshold=4000",
    "-XX:Tier4CompileThreshold=60000",
    "-XX:Tier4BackEdgeThreshold=200000",
    "-XX:MaxInlineLevel=9",
    "-XX:FreqInlineSize=120",
    "-XX:InlineSmallCode=1000",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    # In a virtual machine, small pages make indexing take half as long again. Only Linux knows the option.
    *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
    "--add-modules=jdk.incubator.vector",
    "--enable-native-access=ALL-UNNAMED",
    "-javaagent:agent/opensearch-agent.jar",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
    "-Djava.locale.providers=SPI,CLDR",
    "-Djna.nosys=true",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dio.netty.recycler.maxCapacityPerThread=0",
    "-Dio.netty.allocator.numDirectArenas=0",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
    "-Dopensearch.distribution.type=tar",
    "-Dopensearch.bundled_jdk=false",
]


def engine_folder(settings: Settings) -> Path:
    """Return where a home's engine keeps its data and logs: in the home, unless the engine's user cannot get there."""
    if _is_reachable(settings.home):
        return settings.home / "engine"
    with Library(settings.home) as library:
        return _SYSTEM_ENGINES / hashlib.sha256(f"{settings.home} {library.id}".encode()).hexdigest()[:16]


def folder_mark(folder: Path) -> str:
    """Return the argument by which a process is known to be the engine of this folder."""
    return f"-Dopensearch.path.conf={folder / 'config'}"


def installed_engine(settings: Settings, version: str = VERSION) -> Path:
    settings.cache.mkdir(parents=True, exist_ok=True)
    if _is_reachable(settings.cache):
        return install_engine(settings.cache, version)
    _make_open(SYSTEM_CACHE)
    return install_engine(SYSTEM_CACHE, version)


def chosen_memory() -> str:
    heap = os.environ.get("MAJR_ENGINE_MEMORY") or "1g"
    if not re.fullmatch(r"\d+[mg]", heap, re.IGNORECASE):
        raise InputError(f"MAJR_ENGINE_MEMORY is {heap!r}. Give a size such as 512m or 4g.")
    return heap


def launch(settings: Settings, folder: Path, heap: str) -> subprocess.Popen[bytes]:
    """Start the engine's process. The log of its last run is kept, since that may say why it ended."""
    prefix = installed_engine(settings)
    with suppress(FileNotFoundError):
        (settings.home / "engine.log").replace(settings.home / "engine.previous.log")
    try:
        return _run(settings, prefix, folder, heap)
    except OSError as error:
        if is_disk_full(error):
            raise
        raise StartError(f"The engine could not be started. {explain(error)}") from error


def _run(settings: Settings, prefix: Path, folder: Path, heap: str) -> subprocess.Popen[bytes]:
    program = prefix / "libexec/opensearch"
    if folder.parent == _SYSTEM_ENGINES:
        _make_open(_SYSTEM_ENGINES)
    _write_config(program, folder)
    add_guard(prefix, folder, settings.home)
    command = [
        str(prefix / "lib/jvm/bin/java"),
        *_JAVA_OPTIONS,
        f"-Xms{heap}",
        f"-Xmx{heap}",
        f"-XX:ErrorFile={folder}/logs/crash.log",
        f"-Djava.io.tmpdir={folder / 'tmp'}",
        f"-Dopensearch.path.home={folder}",
        folder_mark(folder),
        *("-cp", "lib/*", "org.opensearch.bootstrap.OpenSearch"),
    ]
    account = unprivileged(folder)
    with (settings.home / "engine.log").open("wb") as output:
        return subprocess.Popen(
            command,
            cwd=program,
            env={"LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **account,
        )


def _write_config(program: Path, folder: Path) -> None:
    for scratch in ("config", "tmp", "logs", "plugins"):
        shutil.rmtree(folder / scratch, ignore_errors=True)
    for part in ("config", "tmp", "logs", "plugins", "data"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / STARTING).touch()
    # The engine looks for plugins beside these, and several homes share one install.
    for part in ("bin", "lib", "modules"):
        discard(folder / part)
        (folder / part).symlink_to(program / part)
    shutil.copyfile(program / "config/log4j2.properties", folder / "config/log4j2.properties")
    chosen = _SETTINGS | {"path.data": [str(folder / "data")], "path.logs": str(folder / "logs")}
    # JSON is YAML too.
    (folder / "config/opensearch.yml").write_text(json.dumps(chosen, indent=2), encoding="utf-8")


def unprivileged(folder: Path) -> dict[str, Any]:
    """Return Popen's arguments for the engine's user. It refuses root, so root gives the folder to another."""
    if not is_root():
        return {}
    import pwd

    user = pwd.getpwnam(_USER)
    for path in (folder, *folder.rglob("*")):
        os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def _is_reachable(folder: Path) -> bool:
    existing = (path for path in (folder, *folder.parents) if path.exists())
    return not is_root() or all(path.stat().st_mode & stat.S_IXOTH for path in existing)


def _make_open(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)
