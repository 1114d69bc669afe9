import json
import os
import random
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from import_logs import ClaudeLog, records, spoken
from whywiki.ingest.data_folder import data_path

WHYWIKI = [sys.executable, "-m", "whywiki"]


def run_hook(command, stdin, folder, **environment):
    done = subprocess.run(
        command, input=stdin, cwd=folder, env=os.environ | environment, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def payload(event, log):
    fields = {"hook_event_name": event, "session_id": log.stem, "transcript_path": str(log)}
    return json.dumps(fields).encode()


def wait_for(condition):
    """The hook records in a process of its own."""
    for _ in range(4000):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("the hook's process never finished")


def test_the_installed_hook_records_from_any_folder(wiki, tmp_path, scratch_home):
    wiki.run("hook", "install")
    hooks = json.loads((scratch_home / ".claude/settings.json").read_text())["hooks"]
    command = shlex.split(hooks["SessionEnd"][0]["hooks"][0]["command"])
    (tmp_path / "json.py").write_text("raise SystemExit(2)")
    log = ClaudeLog(tmp_path).talk("Warp?", "Linen.").save()
    folder = tmp_path / "loom-1/subagents"
    ClaudeLog(folder, "agent-a", sessionId="loom-1").talk("Count").save()

    run_hook(command, payload("SessionStart", log), tmp_path, RECORD_KIND="dialogue")
    run_hook(command, payload("SessionEnd", log), tmp_path)
    wait_for(lambda: list(data_path("vaults").glob("*/seen.json")))
    kinds = {name: record.kind for name, record in records(wiki).items()}
    assert kinds == {"loom-1": "dialogue", "loom-1:agent-a": "agent_work"}


def test_a_scan_uses_the_kind_of_a_session_that_was_killed(wiki, scratch_home):
    log = ClaudeLog(scratch_home / ".claude/projects/p").talk("Warp?").save()
    run_hook([*WHYWIKI, "hook"], payload("SessionStart", log), wiki.root, RECORD_KIND="agent_work")
    wiki.run("import")
    assert records(wiki)["loom-1"].kind == "agent_work"


@pytest.mark.parametrize("stdin", [b"", b"\xff{", b"[]", b'{"hook_event_name": "Stop"}'])
def test_any_input_exits_0_in_silence(wiki, stdin):
    run_hook([*WHYWIKI, "hook", "--nonsense", "-f"], stdin, wiki.root)
    assert "The hook failed" in wiki.run("backfill").stderr


def test_failures_are_shown_once_and_not_to_a_scheduled_run(wiki, tmp_path):
    log = ClaudeLog(tmp_path).talk("Warp?").save()
    command = [*WHYWIKI, "-f", wiki.config, "hook"]
    run_hook(command, payload("SessionEnd", log), tmp_path, RECORD_KIND="dialog")
    failures = data_path("hook-failures.new")
    wait_for(lambda: failures.exists() and failures.read_bytes())
    assert records(wiki)["loom-1"].kind == "interactive"
    assert wiki.run("import", "--quiet").stderr == ""
    assert "RECORD_KIND=dialog is not one of" in wiki.run("backfill").stderr
    assert "RECORD_KIND" not in wiki.run("backfill").stderr


def test_twenty_hooks_an_import_and_a_build_at_once(wiki, tmp_path):
    """Five sessions, each seen by four hooks at four stages of its growth."""
    talks = {f"s{n}": [f"{side}{n}-{t}" for t in range(4) for side in "QA"] for n in range(5)}
    files = [
        ClaudeLog(tmp_path / f"logs/{end}", name).talk(*talk[:end]).save()
        for name, talk in talks.items()
        for end in (2, 4, 6, 8)
    ]
    random.Random(0).shuffle(files)
    commands = [("build",), ("import", "-q", tmp_path / "logs/4")]
    others = [subprocess.Popen([*WHYWIKI, *command], cwd=wiki.root) for command in commands]
    with ThreadPoolExecutor(len(files)) as pool:
        hook = [*WHYWIKI, "hook"]
        list(pool.map(lambda file: run_hook(hook, payload("Stop", file), wiki.root), files))
    assert [run.wait() for run in others] == [0, 0]

    def logs_seen():
        return sum(len(json.loads(f.read_bytes())) for f in data_path().glob("*/*/seen.json"))

    wait_for(lambda: logs_seen() == len(files))
    assert {name: spoken(record) for name, record in records(wiki).items()} == talks
    assert len(wiki.rows("list")) == len(list(wiki.vault.rglob("*.md"))) == len(talks)
    assert not data_path("hook-failures.new").exists()


def test_install_and_uninstall_keep_everything_else(wiki, scratch_home):
    theirs = {"matcher": "clear", "hooks": [{"type": "command", "command": "whywiki brief"}]}
    settings = {"hooks": {"SessionStart": [theirs], "Stop": []}, "language": "日本語"}
    text = json.dumps(settings, indent=4, ensure_ascii=False) + "\n"
    file, codex = scratch_home / ".claude/settings.json", scratch_home / ".codex/hooks.json"
    file.parent.mkdir()
    file.write_bytes(text.encode())

    wiki.run("hook", "install")
    assert wiki.run("hook", "install").stderr.count("Already in") == 2
    first, ours = json.loads(file.read_bytes())["hooks"]["SessionStart"]
    assert first == theirs
    assert shlex.split(ours["hooks"][0]["command"])[-3:] == ["hook", "-f", wiki.config.as_posix()]
    assert list(json.loads(codex.read_bytes())["hooks"]) == ["SessionStart", "Stop", "SubagentStop"]

    wiki.run("hook", "uninstall")
    assert (file.read_bytes(), codex.read_bytes()) == (text.encode(), b"{}\n")


def test_settings_that_do_not_parse_are_left_alone(wiki, scratch_home):
    file = scratch_home / ".codex/hooks.json"
    file.parent.mkdir()
    file.write_text("{,")
    assert f"{file} is left alone" in wiki.run("hook", "install", "--agent", "codex", code=1).stderr
    assert file.read_text() == "{,"
