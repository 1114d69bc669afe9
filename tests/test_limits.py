"""Input past a stated limit is refused by name, by a command that has little memory and time."""

import io
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from conftest import session
from whywiki.sources.compression import zstd
from whywiki.vault.scan import MAX_NOTE_BYTES

CAPPED = """
import contextlib
with contextlib.suppress(ImportError, ValueError):  # where the system has such caps
    import resource
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
from whywiki.cli import main
main()
"""
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)
)
BAD_YAML = {
    "aliases": (LAUGHS.encode(), "values, counting aliases"),
    "merges": (MERGES.encode(), "values, counting aliases"),
    "circle": (b"a: &a [*a]", "values, counting aliases"),
    "nesting": (b"a: " + b"[" * 500_000, "nested more than 50 deep"),
    "size": (b"# padding\n" * 300_000, "larger than 2 MB"),
    "encoding": ("a: 設計".encode("shift_jis"), "not UTF-8"),
}


def capped(wiki, *args, code):
    command = [sys.executable, "-c", CAPPED, "-f", wiki.config, *args]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (result.returncode, "Traceback" in result.stderr) == (code, False), result.stderr[-999:]
    return result.stdout + result.stderr


@pytest.mark.parametrize("fault", BAD_YAML)
@pytest.mark.parametrize("name", ["mkdocs.yml", "decisions.yml"])
def test_yaml_files(wiki, name, fault):
    data, reason = BAD_YAML[fault]
    with (wiki.root / name).open("ab") as file:
        file.write(data)
    message = capped(wiki, "decisions", code=1)
    assert f"{name}: " in message and reason in message


def test_notes(wiki):
    wiki.add("aliases.md", f"---\n{LAUGHS}---\nWarp")
    wiki.add("nesting.md", f"---\na: {'[' * 60_000}\n---\nWeft")
    wiki.add("quotes.md", session("> " * 20_000, "\\( a\n" * 100_000))
    wiki.add("chat.md", session("<channel source=x>" + " " * 300_000 + "<channel source=" * 9_000))
    wiki.add("head.md", "---\n" + "a: b\n" * 20_000 + "---\n")
    os.truncate(wiki.add("size.md", ""), MAX_NOTE_BYTES + 1)
    report = capped(wiki, "build", code=0)
    assert "4 records" in report
    assert "head.md: skipped: frontmatter longer" in report
    assert "size.md: skipped: larger than 64 MB" in report


def test_logs(wiki, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    (logs / "bomb.zst").write_bytes(zstd.compress(b"x" * (1 << 24)) * 100)
    (logs / "deep.json").write_text('[{"mapping":' + "[" * 3_000_000)
    with zipfile.ZipFile(logs / "many.zip", "w") as archive:
        for number in range(3):
            archive.writestr(f"{number}.json", "[]")
            archive.filelist[-1].file_size = 90_000_000
    with zipfile.ZipFile(logs / "bzip.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("conversations.json", "[]")
    with closing(sqlite3.connect(logs / "bomb.sqlite")) as database, database:
        database.execute("CREATE TABLE transcript_events (session_id, seq, event_zstd)")
        rows = [(n, packed) for packed in [zstd.compress(bytes(1 << 25))] for n in range(100)]
        database.executemany("INSERT INTO transcript_events VALUES ('s', ?, ?)", rows)
    report = capped(wiki, "import", logs, code=1)
    assert "bomb.zst: unpacks to more than 200 MB" in report
    assert "many.zip: unpacks to more than 200 MB" in report
    assert "bomb.sqlite:s.jsonl: unpacks to more than" in report
    assert "bzip.zip: a zip that is not packed with Deflate" in report
    assert "deep.json: not a log" in report


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_what_is_no_plain_file_is_named_and_never_waited_for(wiki):
    wiki.add("a.md", session("Warp?"))
    os.mkfifo(wiki.vault / "pipe.md")
    (wiki.vault / "self.md").symlink_to("self.md")
    (wiki.vault / "loop").symlink_to(wiki.vault)
    for report in (wiki.run("skipped").stdout, wiki.run("import", wiki.vault, code=1).stderr):
        assert all(name in report for name in ("pipe.md", "self.md", "loop"))


def test_an_unreadable_note_stops_nothing(wiki, monkeypatch):
    wiki.add("a.md", session("Warp?"))
    locked, plain_open = wiki.add("locked.md", session("Weft?")), io.open

    def refusing_open(file, *args, **options):  # no mode keeps out root, or Windows
        if str(file) == str(locked):
            raise PermissionError(13, "Permission denied")
        return plain_open(file, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr("io.open", refusing_open)
        patch.setattr("builtins.open", refusing_open)
        assert wiki.rows("skipped")[0]["reason"] == "unreadable: Permission denied"
        assert "locked.md: unreadable" in wiki.run("backfill", "--write").stderr
    assert len(wiki.rows("list")) == 2


def test_long_runs_of_one_thing_take_no_time_and_break_nothing(wiki):
    digits = "1" * 5_000
    runs = [f"a{piece * 40_000}x" for piece in (" ", "→", "“", ".", "](")]
    runs += [f">{' ' * 40_000}x", f"&#{digits};", f"ADR-{digits}", ""]
    body = "".join(f"- {run}\n\n{run}\n\n" for run in runs)
    wiki.add("skills/weaver-perspective/SKILL.md", f"# Weaver\n\n## Mental models\n\n{body}")
    wiki.add("MEMORY.md", f"# Memory\n\n## Lessons\n\n{body}")
    wiki.add("adr/0001-wool.md", f"# Wool\n\n## Status\n\nSupersedes {body}## Decision\n\n{body}")
    capped(wiki, "build", code=0)
