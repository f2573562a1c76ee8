"""No image is built here. These hold the files to majr's own commands and settings, and run the scripts in them."""

import base64
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import click
import pytest
import yaml

from majr.cli import main
from majr_catalog.home.settings import Settings
from tests.support.proxy import Proxy

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text(encoding="utf-8")
COMPOSE = (ROOT / "docker/compose.yaml").read_text(encoding="utf-8")
SERVICES = yaml.safe_load(COMPOSE)["services"]


def instruction(name):
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)[-1]


def test_the_commands_flags_and_variables_are_majrs():
    assert json.loads(instruction("ENTRYPOINT")) == ["majr"]
    first_use = shlex.split(re.search(r"&& majr ([^&]+)", instruction("RUN"))[1])
    for name, *arguments in (json.loads(instruction("CMD")), SERVICES["majr"]["command"], first_use):
        command = main.commands[name]
        command.make_parser(click.Context(command)).parse_args(arguments)
    known = {f"MAJR_{field.name.upper()}" for field in fields(Settings)}
    known |= {option.envvar for option in main.commands["serve"].params}
    assert set(re.findall(r"MAJR_\w+", DOCKERFILE + COMPOSE)) - known == set()


def test_the_build_is_sent_all_that_the_wheel_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {Path(one).parts[0] for one in (*wheel["packages"], *wheel["force-include"], project["project"]["readme"])}
    sent = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(sent) == {*needed, "pyproject.toml", "docker/engine_account.py"}


def test_majr_is_unprivileged_and_keeps_its_folders_in_volumes():
    assert all(int(number) > 0 for number in instruction("USER").split(":"))
    folders = re.findall(r"MAJR_(?:HOME|CACHE)=(\S+)", DOCKERFILE)
    mounted = [volume.split(":")[1] for volume in SERVICES["majr"]["volumes"]]
    assert json.loads(instruction("VOLUME")) == folders == mounted


def test_the_engine_is_closed_and_no_password_has_a_default():
    engine = SERVICES["elasticsearch"]
    assert (engine["environment"]["xpack.security.enabled"], "ports" in engine) == ("true", False)
    given = {name: value for one in SERVICES.values() for name, value in one["environment"].items()}
    assert all(given[name].startswith(f"${{{name}:?") for name in ("ELASTIC_PASSWORD", "MAJR_PASSWORD"))
    assert "ELASTIC_PASSWORD" not in SERVICES["majr"]["environment"]


@pytest.mark.parametrize(("status", "code"), [(200, 0), (503, 1)])
def test_the_health_check_tells_what_the_health_route_does(status, code):
    _, *arguments = json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2])
    with Proxy("http://127.0.0.1", interfere=lambda *request: (status, b"{}")) as site:
        environment = os.environ | {"MAJR_PORT": site.url.rpartition(":")[2]}
        assert subprocess.run([sys.executable, *arguments], env=environment).returncode == code
    assert [path for _, path, _ in site.seen] == ["/health"]


def test_the_engines_account_gets_majrs_indexes_only(monkeypatch):
    stored, starting = {}, [(503, b'{"error": "starting"}')]

    def answer(method, path, body):
        if path == "/":
            return 200, b'{"version": {"number": "9.1.5"}}'
        stored[path] = json.loads(body)
        return starting.pop() if starting else (200, b"{}")

    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with Proxy("http://127.0.0.1", as_elastic=True, interfere=answer) as engine:
        given = {"MAJR_URL": engine.url, "MAJR_USER": "majr", "MAJR_PASSWORD": 'a"b\\c$d', "ELASTIC_PASSWORD": "super"}
        for name, value in given.items():
            monkeypatch.setenv(name, value)
        runpy.run_path(str(ROOT / "docker/engine_account.py"), run_name="__main__")
    indexes = {"names": ["majr*"], "privileges": ["read", "write", "manage"]}
    assert stored == {
        "/_security/role/majr": {"cluster": ["monitor"], "indices": [indexes]},
        "/_security/user/majr": {"password": 'a"b\\c$d', "roles": ["majr"]},
    }
    assert {base64.b64decode(headers["authorization"][6:]) for _, _, headers in engine.seen} == {b"elastic:super"}
