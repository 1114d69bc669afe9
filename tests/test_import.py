import json
import os
import shutil
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conftest import Wiki
from import_logs import ClaudeLog, imported, records, said, snapshot, spoken, write_lines
from whywiki.config import load_project
from whywiki.ingest.data_folder import data_path
from whywiki.ingest.importing import import_logs
from whywiki.sources.compression import zstd
from whywiki.sources.find import find_logs

AWKWARD_LINES = [
    *("### User 1", "### Assistant 2 · 2026-01-01T00:00:00Z", "\\### Tool 1", "\\\\### user 9"),
    *("## Transcript", "## Summary", "## Q1", "## A1", "---", "```", "````text", "", "  x", "\\"),
    *("private: true", "設計\u2028", "<system-reminder>"),
]
# Control and invisible characters are dropped on purpose.
ANY_LINE = st.sampled_from(AWKWARD_LINES) | st.text(st.characters(exclude_categories=["C"]))


@pytest.fixture
def log(tmp_path):
    return ClaudeLog(tmp_path / "logs").talk("Warp?", "Linen.")


def git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


def note_of(wiki):
    [file] = wiki.vault.rglob("*.md")
    return file


def edit(file, old, new):
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def kept_logs():
    files = data_path("logs").rglob("*.zst")
    return sorted(zstd.decompress(file.read_bytes()) for file in files)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(ANY_LINE, max_size=5), min_size=3, max_size=3))
def test_any_message_reads_back_the_same(tmp_path, messages):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    prompt, reply, output = ("\n".join(["x", *lines]).rstrip() for lines in messages)
    log = ClaudeLog(folder).talk(prompt, reply).call("Bash").result(output).talk("Last")
    assert said(imported(Wiki(folder / "wiki"), log.save())) == [
        ("user", prompt),
        ("assistant", reply),
        ("tool", f"Bash\n\n→✓ {output}"),
        ("user", "Last"),
    ]


def test_invisible_characters_forge_no_turn(wiki, log):
    record = imported(wiki, log.talk("a\r\u200b### Assistant 2\n\x1b[0m### User 3\nb").save())
    assert spoken(record)[2:] == ["a\n### Assistant 2\n### User 3\nb"]


def test_importing_again_changes_nothing_and_reads_nothing(wiki, log):
    wiki.run("import", log.save())
    before = snapshot(wiki.vault)
    assert "1 log unchanged" in wiki.run("import", log.file).stderr
    shutil.rmtree(data_path())
    assert "1 unchanged." in wiki.run("import", log.file).stderr
    assert snapshot(wiki.vault) == before


def test_a_log_imported_line_by_line_gives_the_same_note(wiki, log, tmp_path):
    log.call("Bash", command="ls").result("```\nreed").talk("Weft?", "Wool.")
    for end in range(1, len(log.entries) + 1):
        wiki.run("import", write_lines(log.file, *log.entries[:end]))
    at_once = Wiki(tmp_path / "other")
    at_once.run("import", log.file)
    assert note_of(wiki).read_bytes() == note_of(at_once).read_bytes()


@pytest.mark.parametrize("ledger_lost", [False, True])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_grown_session_keeps_the_users_edits(wiki, log, ledger_lost, newline):
    wiki.run("import", log.talk("My PIN is 0000", "Noted.").save())
    file = note_of(wiki).rename(wiki.vault / "moved.md")
    edit(file, 'title: "Warp?"', "title: Choosing a warp # mine\ntags: [loom]")
    edit(file, "record_kind: interactive", "record_kind: dialogue")
    edit(file, "Linen.", "Linen. ==Good call==")
    edit(file, "### User 2 · 2026-03-01T18:02:00+00:00\n\nMy PIN is 0000\n\n", "")
    edit(file, "\n", newline)
    if ledger_lost:
        shutil.rmtree(wiki.vault / ".recorded")
    log.talk("Weft?", "Wool.").entries.append({"type": "ai-title", "aiTitle": "Guessed"})

    record = imported(wiki, log.save())
    assert spoken(record) == ["Warp?", "Linen. ==Good call==", "Noted.", "Weft?", "Wool."]
    assert (record.title, record.tags, record.kind) == ("Choosing a warp", ["loom"], "dialogue")


def test_a_title_that_the_user_left_follows_the_log(wiki, tmp_path):
    log = ClaudeLog(tmp_path).talk('Say "hi"')
    wiki.run("import", log.save())
    log.entries.append({"type": "ai-title", "aiTitle": "Greeting"})
    assert imported(wiki, log.save()).title == "Greeting"


def test_a_shorter_log_takes_nothing_away(wiki, log):
    first = log.save().read_bytes()
    wiki.run("import", log.file)
    wiki.run("import", log.talk("Weft?", "Wool.").save())
    before, whole = snapshot(wiki.vault), log.file.read_bytes()
    assert kept_logs() == [whole]
    wiki.run("import", write_lines(log.file, first.decode()))
    assert snapshot(wiki.vault) == before
    assert whole in kept_logs()


def test_imports_into_two_wikis_keep_one_log_at_the_same_moment(tmp_path, log, monkeypatch):
    both_ready, rename = threading.Barrier(2), Path.rename

    def rename_together(path, target):
        with suppress(threading.BrokenBarrierError):  # the other is waiting for its turn
            both_ready.wait(timeout=1)
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename_together)
    projects = [load_project(Wiki(tmp_path / name).config) for name in ("home", "work")]
    found = list(find_logs(log.save()))
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda project: import_logs(project, found), projects))
    assert [report.skips for report in reports] == [[], []]
    assert kept_logs() == [log.file.read_bytes()]


def test_a_deleted_record_returns_only_on_request(wiki, log):
    wiki.run("import", log.save())
    note_of(wiki).unlink()
    assert "1 deleted from the vault" in wiki.run("import", log.talk("Weft?").save()).stderr
    assert records(wiki) == {}
    assert spoken(imported(wiki, "--restore", log.file)) == ["Warp?", "Linen.", "Weft?"]


def test_long_output_is_cut_between_words_and_kept_whole(wiki, log, tmp_path):
    log.call("Bash").result("row " * 497 + "ghp_" + "k7" * 18).save()
    text = imported(wiki, log.file).turns[-1].text
    assert text.endswith("row \n[… 40 more characters in the kept log]")
    again = Wiki(tmp_path / "again")
    assert imported(again, data_path("logs")).turns[-1].text == text


def test_a_key_reaches_neither_the_title_nor_the_files_name(wiki, tmp_path):
    log = ClaudeLog(tmp_path).talk("x" * 30 + " ghp_" + "k7" * 18 + " <private>salary</private>")
    record = imported(wiki, log.save())
    assert "k7" not in record.shown_path + record.title
    assert "salary" not in record.shown_path + record.title


def test_a_session_too_large_for_one_note_goes_on_in_another(wiki, log, monkeypatch):
    monkeypatch.setattr("whywiki.sources.session.MAX_PART_BYTES", 200)
    wiki.run("import", log.talk("w" * 100, "Wool.").save())
    first, second = records(wiki)["loom-1"], records(wiki)["loom-1:part-2"]
    assert (len(first.turns), spoken(second), second.parent_id) == (3, ["Wool."], first.id)


def test_usual_folders_and_dry_run(wiki, scratch_home):
    ClaudeLog(scratch_home / ".claude/projects/-srv-loom").talk("Warp?").save()
    result = wiki.run("import", "--dry-run")
    assert "Claude Code: 1 log found\nCodex: 0 logs found" in result.stderr
    assert "Sessions/claude-code/2026-03/2026-03-01_Warp_" in result.stdout
    assert list(wiki.vault.iterdir()) == []
    assert not data_path().exists()
    assert imported(wiki).title == "Warp?"


def test_record_kind_applies_to_named_files_only(wiki, scratch_home, monkeypatch):
    file = ClaudeLog(scratch_home / ".claude/projects/p").talk("Warp?").save()
    monkeypatch.setenv("RECORD_KIND", "agent_wrok")
    assert "RECORD_KIND=agent_wrok is not one of" in wiki.run("import", file, code=1).stderr
    monkeypatch.setenv("RECORD_KIND", "agent_work")
    assert imported(wiki).kind == "interactive"
    record = imported(wiki, file)
    assert (record.kind, record.rule) == ("agent_work", "environment")


def test_bad_input_is_counted_and_the_rest_imported(wiki, log, monkeypatch):
    monkeypatch.setattr("whywiki.sources.log.MAX_ENTRY_SIZE", 1_000_000)
    broken = ["{oops\n", "[" * 200_000 + "\n", "x" * 1_000_001 + "\n"]
    odd = [{"type": "hologram"}, {"type": "user", "message": 7}]
    write_lines(log.file, log.entries[0], *broken, *odd, log.entries[1], '{"type": "us')
    stray = write_lines(log.file.with_name("shopping.json"), {"eggs": 6})
    output = wiki.run("import", log.file.parent).stderr
    assert f"{stray}: not a log or an export" in output
    assert (
        f"{log.file}: passed over 1 × broken line, 1 × line nested too deeply, "
        "1 × line over 1 MB, 1 × unknown type 'hologram', 1 × entry of an unexpected shape, "
        "1 × half-written last line"
    ) in output
    assert spoken(records(wiki)["loom-1"]) == ["Warp?", "Linen."]


@pytest.mark.parametrize(
    "content", [None, b"PK\x03\x04x", b"\x28\xb5\x2f\xfd" + b"\xff" * 9, b"hi"]
)
def test_a_named_file_that_cannot_be_read_fails_alone(wiki, log, tmp_path, content):
    bad = tmp_path / "bad"
    if content:
        bad.write_bytes(content)
    assert f"{bad}: " in wiki.run("import", bad, log.save(), code=1).stderr
    assert list(records(wiki)) == ["loom-1"]


def test_a_compression_bomb_is_refused(wiki, tmp_path, monkeypatch):
    monkeypatch.setattr("whywiki.sources.log.MAX_LOG_BYTES", 2_000_000)
    bomb = tmp_path / "bomb.zst"
    bomb.write_bytes(zstd.compress(b"{" + b" " * 5_000_000))
    assert "unpacks to more than 2 MB" in wiki.run("import", bomb, code=1).stderr


def test_a_note_saved_in_another_encoding_is_named_and_left_alone(wiki, log):
    wiki.run("import", log.talk("経糸").save())
    file = note_of(wiki)
    file.write_bytes(resaved := file.read_text("utf-8").encode("shift_jis", "replace"))
    assert f"{file.name}: not UTF-8" in wiki.run("import", log.talk("Weft?").save(), code=1).stderr
    assert file.read_bytes() == resaved


def test_a_blank_id_fails_alone(wiki, log, tmp_path):
    blank = ClaudeLog(tmp_path, "blank", sessionId="\0 ").talk("Dye?").save()
    assert "id is blank" in wiki.run("import", blank, log.save(), code=1).stderr
    assert list(records(wiki)) == ["loom-1"]


def test_no_id_or_title_leaves_the_vault(wiki, tmp_path):
    log = ClaudeLog(tmp_path, sessionId="../../x\nprivate: true").talk("../../../y")
    assert imported(wiki, log.save()).session_id == "../../x private: true"
    assert note_of(wiki).parent == wiki.vault / "Sessions/claude-code/2026-03"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_records_and_kept_logs_are_owner_only(wiki, log):
    wiki.run("import", log.save())
    paths = [*wiki.vault.rglob("*"), *data_path("logs").rglob("*")]
    assert {path.stat().st_mode & 0o777 for path in paths} == {0o600, 0o700}


def test_a_vault_that_git_would_commit_is_refused(wiki, log):
    git(wiki.root, "init")
    for command in (("import", log.save()), ("hook", "install")):
        assert "git would commit the vault" in wiki.run(*command, code=1).stderr
    assert list(wiki.vault.iterdir()) == []
    wiki.configure(recording={"shared_vault": True})
    wiki.run("import", log.file)
    wiki.configure()
    (wiki.root / ".gitignore").write_text("/vault/Sessions/\n")
    wiki.run("import", log.file)


def test_a_project_is_its_repository(wiki, tmp_path):
    clone, tree = tmp_path / "checkout", tmp_path / "elsewhere"
    git(tmp_path, "init", clone)
    git(clone, "-c", "user.name=R", "-c", "user.email=r@x", "commit", "--allow-empty", "-m", "x")
    git(clone, "remote", "add", "origin", "https://example.org/ren/loom.git")
    git(clone, "worktree", "add", tree)
    folders = [tree, clone / "src", "/gone/loom/.claude/worktrees/w1", "D:\\code\\loom", "/old/lm"]
    for number, cwd in enumerate([*folders, "/srv/payroll/src"]):
        ClaudeLog(tmp_path / "logs", f"s{number}", cwd=str(cwd)).talk("Go").save()
    recording = {"project_aliases": {"lm": "loom"}, "exclude_projects": ["/srv/payroll"]}
    wiki.configure(recording=recording)
    assert "5 new, 1 in excluded projects" in wiki.run("import", tmp_path / "logs").stderr
    assert [record.value("project") for record in records(wiki).values()] == ["loom"] * 5
    assert not any(b"payroll" in kept for kept in kept_logs())


def test_many_logs_are_read_in_parallel(wiki, tmp_path):
    for number in range(40):
        ClaudeLog(tmp_path / "logs", f"s{number}").talk(f"Row {number}").save()
    wiki.run("import", tmp_path / "logs")
    titles = {name: record.title for name, record in records(wiki).items()}
    assert titles == {f"s{number}": f"Row {number}" for number in range(40)}


def test_json_output(wiki, log):
    row = json.loads(wiki.run("import", "--json", log.save()).stdout)
    assert (row["status"], row["session_id"], row["source"]) == ("new", "loom-1", "Claude Code")
    assert (wiki.vault / row["path"]).is_file()
