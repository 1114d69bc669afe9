"""The hook and the scan, against how Codex and Gemini CLI behave."""

import json

import pytest

from import_logs import records, write_lines
from test_hook import WHYWIKI, run_hook, wait_for
from whywiki.ingest import hook_settings
from whywiki.ingest.data_folder import data_path

PARENT, CHILD, GRANDCHILD, STRANGER = (f"0000000{n}-0000-7000-8000-{n:012}" for n in range(4))


def rollout(folder, thread, day, parent=None):
    time = f"2026-03-0{day}T10:00:00.000Z"
    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}} if parent else "cli"
    meta = {"id": thread, "timestamp": time, "cwd": "/srv/loom", "source": source}
    reply = {"type": "message", "role": "assistant"}
    reply["content"] = [{"type": "output_text", "text": f"Woven on day {day}."}]
    return write_lines(
        folder / f"2026/03/0{day}/rollout-2026-03-0{day}T10-00-00-{thread}.jsonl",
        {"timestamp": time, "type": "session_meta", "payload": meta},
        {"timestamp": time, "type": "response_item", "payload": reply},
    )


def recorded_after(wiki, **payload):
    run_hook([*WHYWIKI, "hook"], json.dumps(payload, default=str).encode(), wiki.root)
    wait_for(lambda: list(data_path("vaults").glob("*/seen.json")))
    return set(records(wiki))


def test_subagent_stop_records_the_log_that_it_names(wiki, tmp_path):
    parent, child = rollout(tmp_path, PARENT, 1), rollout(tmp_path, CHILD, 2, PARENT)
    paths = {"transcript_path": parent, "agent_transcript_path": child}
    assert recorded_after(wiki, hook_event_name="SubagentStop", **paths) == {PARENT, CHILD}


def test_stop_alone_finds_the_sub_agents_of_a_codex_session(wiki, scratch_home):
    sessions = scratch_home / ".codex/sessions"
    parent = rollout(sessions, PARENT, 1)
    rollout(sessions, CHILD, 2, PARENT)
    rollout(sessions, GRANDCHILD, 3, CHILD)
    rollout(sessions, STRANGER, 4)
    found = recorded_after(wiki, hook_event_name="Stop", transcript_path=parent)
    assert found == {PARENT, CHILD, GRANDCHILD}


@pytest.mark.parametrize(
    ("python", "for_codex", "for_claude"),
    [
        ("C:/py/python.exe", "C:/py/python.exe -P", "C:/py/python.exe -P"),
        ("C:/My $py/python.exe", '& "C:/My `$py/python.exe" -P', '"C:/My $py/python.exe" -P'),
    ],
)
def test_codex_gets_a_powershell_command_on_windows(
    wiki, scratch_home, monkeypatch, python, for_codex, for_claude
):
    monkeypatch.setattr(hook_settings, "IS_WINDOWS", True)
    monkeypatch.setattr(hook_settings, "PYTHON", (python, "-P"))
    wiki.run("hook", "install")
    for name, start in ((".codex/hooks.json", for_codex), (".claude/settings.json", for_claude)):
        [group] = json.loads((scratch_home / name).read_bytes())["hooks"]["SessionStart"]
        assert group["hooks"][0]["command"].startswith(f"{start} -m whywiki hook -f ")
    wiki.run("hook", "uninstall")
    assert (scratch_home / ".codex/hooks.json").read_bytes() == b"{}\n"


def test_a_scan_finds_what_gemini_wrote_in_the_macos_sandbox(wiki, scratch_home):
    write_lines(
        scratch_home / ".cache/.gemini/tmp/loom/chats/session-1.jsonl",
        {"sessionId": "boxed", "projectHash": "ab", "startTime": "2026-03-01T10:00:00Z"},
        {"id": "1", "type": "user", "content": "Warp?", "timestamp": "2026-03-01T10:00:00Z"},
    )
    wiki.run("import")
    assert list(records(wiki)) == ["boxed"]
