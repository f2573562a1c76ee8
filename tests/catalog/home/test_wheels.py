"""pip is pointed at a folder, so nothing is downloaded."""

import zipfile

import pytest

from majr_catalog.errors import SetupError
from majr_catalog.home.files import sha256
from majr_catalog.home.wheels import Wheel, fetch_wheel


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    path = tmp_path / "toy-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("toy-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n")
        wheel.writestr("toy-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    return path


def test_a_wheel_is_fetched_once(published, tmp_path):
    wheel, content = Wheel("toy", "1.0", sha256(published), "a toy"), published.read_bytes()
    fetch_wheel(wheel, tmp_path / "cache")
    published.unlink()
    assert fetch_wheel(wheel, tmp_path / "cache").read_bytes() == content


@pytest.mark.parametrize(("version", "cause"), [("1.0", "published checksum"), ("2.0", "Could not download a toy")])
def test_a_wrong_or_missing_wheel_is_not_kept(published, tmp_path, version, cause):
    with pytest.raises(SetupError, match=cause):
        fetch_wheel(Wheel("toy", version, "0" * 64, "a toy"), tmp_path / "cache")
    assert not list((tmp_path / "cache").rglob("*.whl"))
