"""Archives, and the limits on them and on records."""

import gzip
import os
import resource
import struct
import subprocess
import sys
import threading
import zipfile

import pytest

from majr_catalog.record.article import Article
from majr_ingest.readers import archive_limits, unpacking
from majr_ingest.readers.formats import cut_members, read_file
from tests.support.saved import zipped

MB = 1 << 20


def ris(*titles):
    return "".join(f"TY  - JOUR\nTI  - {title}\nER  - \n" for title in titles).encode()


def told(items):
    return [item.title if isinstance(item, Article) else str(item).partition("export")[2] for item in items]


def test_members_are_read_by_name_at_any_depth(read_saved):
    inner = gzip.compress(zipped({"c": gzip.compress(ris("Third"))}))
    litter = dict.fromkeys(("__MACOSX/._a", "a/.DS_Store", "a/Thumbs.db", "a/x.md5", "a/"), b"")
    content = zipped({"b.txt": "title\nSecond\n", "z.zip.gz": inner, "a/b.csv": ris("First")} | litter)
    assert told(read_saved(content)) == ["First", "Second", "Third"]


def test_a_rejection_names_the_archive_and_the_member(read_saved):
    content = zipped({"in.zip": zipped({"refs\x1b.ris": ris("Gout", "", "Croup")}), "void": b""})
    assert told(read_saved(content)) == [
        "Gout",
        "/in.zip/refs?.ris, record 2 (line 4): it has no title, abstract, PMID or DOI.",
        "Croup",
        "/void: it is empty.",
    ]


def test_no_members_name_is_used_as_a_path(read_saved, tmp_path, monkeypatch):
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "deep"))
    names = ["../up.zip", "..\\up.zip", str(tmp_path / "absolute.zip")]
    assert told(read_saved(zipped(dict.fromkeys(names, zipped({"../a": ris("Gout")}))))) == ["Gout"] * 3
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["deep", "export"]


def test_an_archive_is_read_from_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[zipped({"a": ris("Gout")})])
    writer.start()
    assert told(read_file(tmp_path / "pipe")) == ["Gout"]
    writer.join()


def test_progress_adds_up_to_the_files_size(tmp_path):
    (tmp_path / "a").write_bytes(zipped({"a": ris("Gout"), "b": gzip.compress(ris("Croup"))}))
    sizes = []
    list(cut_members(tmp_path / "a", on_progress=sizes.append))
    assert sum(sizes) == (tmp_path / "a").stat().st_size


def locked(content):
    at = content.index(b"PK\x01\x02") + 8
    return content[:at] + b"\x01" + content[at + 1 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a": ris("Gout")})[:-30], "damaged or cut short"),
        (zipped({"a": ris("Gout")}, zipfile.ZIP_STORED).replace(b"Gout", b"Gnat"), "zip data is damaged"),
        (locked(zipped({"a": ris("Gout")})), "password"),
        (zipped({"a": ris("Gout")}, zipfile.ZIP_BZIP2), "other than Deflate"),
        (zipped({}), "no files"),
    ],
    ids=["cut", "changed", "locked", "bzip2", "empty"],
)
def test_an_archive_that_cannot_be_read_says_why(read_saved, content, cause):
    assert cause in read_saved(content)[-1].cause


def test_nesting_stops_at_its_limit(read_saved):
    content = ris("Gout")
    for layer in range(5):
        content = zipped({"in": content}) if layer % 2 else gzip.compress(content)
    assert told(read_saved(content)) == ["Gout"]
    deep, other = told(read_saved(zipped({"deep": content, "other": ris("Croup")})))
    assert (deep.startswith("/deep/in/in: it is packed more than the limit of 5"), other) == (True, "Croup")


def test_the_members_of_nested_archives_count_together(read_saved, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_MEMBERS", 5)
    inner = zipped({"a": ris("Gout"), "b": ris("Croup")})
    *titles, refusal = told(read_saved(zipped({"1": inner, "2": inner})))
    assert (titles, refusal.startswith("/2: it holds more than the limit")) == (["Gout", "Croup"], True)


def test_gzip_that_starts_well_is_still_held_to_the_limit(read_saved, monkeypatch):
    monkeypatch.setattr(archive_limits, "FREE_BYTES", 0)
    monkeypatch.setattr(unpacking, "_STEP", 100)
    first, refusal = read_saved(gzip.compress(ris("Gout") + b" " * MB))
    assert (first.title, "unpacks to more than the limit" in refusal.cause) == ("Gout", True)


def stating(content, size):
    """The archive, with its first member said to unpack to `size`."""
    at = content.index(b"PK\x01\x02") + 24
    return content[:at] + struct.pack("<I", size) + content[at + 4 :]


def many_members(count):
    """An archive whose directory names one member again and again."""
    one = zipped({"a": ris("Gout")})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    directory = one[start:end] * count
    return one[:start] + directory + b"PK\x05\x06" + struct.pack("<4HIIH", 0, 0, 1, 1, len(directory), start, 0)


def test_past_each_limit_comes_a_refusal_in_little_memory_and_time(tmp_path):
    lines = gzip.compress(b"\n" * (4 * MB))
    huge = gzip.compress(b"x" * MB) * 33
    strings = "".join(f"@string{{s{n + 1} = {' # '.join([f's{n}'] * 10)}}}\n" for n in range(12))
    expands, large = "unpacks to more than the limit", "larger than the limit of 32 MB"
    files = {
        "4 GB of gzip": (gzip.compress(ris("Lost")) + lines * 1000, expands),
        "gzip in gzip": (gzip.compress(gzip.compress(ris("Lost")) + lines * 1000), expands),
        "4 GB member": (stating(zipped({"a": ris("Lost"), "b": ris("Kept")}), 4000 * MB), expands),
        "many small bombs": (zipped({f"{n}": stating(zipped({"a": b"x"}), 60 * MB) for n in range(9)}), expands),
        "a million members": (many_members(1_000_000), "more than the limit of 100,000 files"),
        "RIS": (gzip.compress(b"TY  - JOUR\nAB  - ") + huge + gzip.compress(b"\nER  - \n" + ris("Kept")), large),
        "JSON Lines": (gzip.compress(b'{"title": "') + huge + gzip.compress(b'"}\n{"title": "Kept"}'), large),
        "BioC": (gzip.compress(b'{"passages": [{"offset": 0, "text": "') + huge, large),
        "BibTeX": (gzip.compress(b"@misc{k, title={") + huge + gzip.compress(b"}}\n@misc{k, title={Kept}}"), large),
        "BibTeX strings": (f"@string{{s0 = {{xxxx}}}}\n{strings}@misc{{k, title={{Kept}}}}".encode(), large),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (700 * MB, 700 * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = [sys.executable, "-m", "majr", "ingest", "--dry-run", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    for name, (_, cause) in files.items():
        assert any(line.startswith(str(tmp_path / name)) and cause in line for line in result.stderr.splitlines()), name
    assert (result.stdout.count("1. Kept"), "Lost" in result.stdout) == (5, False)
