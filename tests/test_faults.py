"""A command that is killed or runs out of space damages nothing, and the next one recovers."""

import os
import subprocess
import sys

import pytest

from conftest import session
from faults import FAULTS, assert_old_or_new, contents, interruptions, run
from import_logs import ClaudeLog, write_lines
from whywiki.files import write_atomically
from whywiki.ingest.data_folder import data_path


@pytest.mark.parametrize("fault", FAULTS)
def test_import(wiki, tmp_path, fault):
    grown = ClaudeLog(tmp_path / "logs").talk("Warp?", "Linen.")
    wiki.run("import", grown.save())
    grown.talk("Weft?", "Wool.").save()
    ClaudeLog(tmp_path / "logs", "dye-1").talk("Which dye?", "Madder.").save()
    folders = wiki.vault, data_path("logs")
    for old, new in interruptions(wiki, "import", tmp_path / "logs", fault=fault):
        assert_old_or_new(old, new, wiki.vault)
        wiki.run("import", tmp_path / "logs")
        assert contents(*folders) == within(new, *folders)


@pytest.mark.parametrize("fault", FAULTS)
def test_backfill(wiki, fault):
    wiki.add("a.md", session("Warp?", "Linen."))
    wiki.add("2026-04-09 b.md", "# Dyes\r\n\r\nMadder")
    for old, new in interruptions(wiki, "backfill", "--write", fault=fault, points=3):
        assert_old_or_new(old, new, wiki.vault)
        wiki.run("backfill", "--write")
        assert contents(wiki.vault) == within(new, wiki.vault) != within(old, wiki.vault)


@pytest.mark.parametrize("fault", FAULTS)
def test_build(wiki, fault):
    wiki.add("a.md", session("Warp?", "Linen."))
    gone = wiki.add("b.md", session("Weft?", "Wool."))
    wiki.run("build")
    gone.unlink()
    wiki.add("a.md", session("Warp?", "Cotton, after all."))
    for old, new in interruptions(wiki, "build", fault=fault, points=3):
        assert contents(wiki.vault) == within(old, wiki.vault)
        for file, data in contents(wiki.site).items():
            assert data in (old.get(file), new.get(file)), file
        wiki.run("build")
        assert contents(wiki.site) == within(new, wiki.site)


def within(files, *folders):
    return {file: data for file, data in files.items() if any(map(file.is_relative_to, folders))}


def test_an_import_removes_what_a_killed_one_left(wiki, tmp_path):
    log = ClaudeLog(tmp_path).talk("Warp?")
    wiki.run("import", log.save())
    folders = [wiki.vault, *data_path("logs").iterdir(), *data_path("vaults").iterdir()]
    stranded = [write_lines(folder / ".tmp-whywiki-old", "Warp?") for folder in folders]
    for file in stranded:
        os.utime(file, (0, 0))
    in_use = wiki.add(".tmp-whywiki-new", "Warp?")
    wiki.run("import", log.talk("Weft?").save())
    assert [file for file in (*stranded, in_use) if file.exists()] == [in_use]


def test_workers_end_with_a_killed_command():
    script = (
        "import os; from whywiki.workers import worker_pool\n"
        "with worker_pool(2) as pool: list(pool.map(abs, range(9))); os._exit(0)"
    )
    # A worker that lived on would hold the pipes open.
    subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=True)


def test_a_file_held_open_for_a_moment_is_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def as_on_windows(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr("whywiki.files._WAITS", (0, 0))
    monkeypatch.setattr(os, "replace", as_on_windows)
    write_atomically(tmp_path / "a", b"new")
    assert contents(tmp_path) == {tmp_path / "a": b"new"}


def test_backfill_fails_when_it_cannot_write(wiki):
    wiki.add("a.md", session("Warp?"))
    result = run(wiki, "backfill", "--write", fault="disk full", at=1)
    assert (result.returncode, "a.md: not written: No space" in result.stderr) == (1, True)
