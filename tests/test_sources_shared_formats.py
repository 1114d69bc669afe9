"""Agents that write another agent's format: pi, Claude Cowork, and those that we do not read."""

import pytest

from agent_logs import assert_lasts, iso, taken_back
from import_logs import ClaudeLog, imported, labelled, spoken, write_lines

TIME_ORDERED = "019e0000-0000-7000-8000-000000000001"


def pi_log(file, *messages, cwd="/srv/loom"):
    """Each message is its parent's number and its text."""
    entries = [{"type": "session", "id": TIME_ORDERED, "timestamp": iso(0), "cwd": cwd}]
    for number, (parent, text) in enumerate(messages, 1):
        head = {"type": "message", "id": str(number), "parentId": parent and str(parent)}
        entries += [head | {"timestamp": iso(number), "message": {"role": "user", "content": text}}]
    return write_lines(file, *entries)


def test_pi_leaves_a_branch_and_returns_to_it(wiki, scratch_home):
    file = scratch_home / ".pi/agent/sessions/--srv-loom--/a.jsonl"
    messages = (None, "Warp?"), (1, "Use silk."), (1, "Use wool.")
    pi_log(file, *messages)
    record = imported(wiki)
    assert (record.source, record.kind, taken_back(record)) == ("pi", "interactive", ["Use silk."])
    pi_log(file, *messages, (2, "Thanks."))
    assert taken_back(imported(wiki)) == ["Use wool."]
    assert_lasts(wiki)


@pytest.mark.parametrize(
    ("path", "cwd", "source"),
    [
        ("a.jsonl", "/srv/loom", "pi"),
        ("a.jsonl", "/home/ren/.openclaw/workspace", "OpenClaw"),
        ("agents/main/sessions/a.jsonl", "/srv/loom", "OpenClaw"),
    ],
)
def test_pi_is_told_from_openclaw(wiki, tmp_path, path, cwd, source):
    assert imported(wiki, pi_log(tmp_path / path, (None, "Warp?"), cwd=cwd)).source == source


def test_a_pi_session_recorded_as_openclaws_keeps_its_note(wiki, tmp_path, monkeypatch):
    log = pi_log(tmp_path / "a.jsonl", (None, "Warp?"))
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("whywiki.sources.pi.Pi.claims", lambda *_: False)
        before = imported(wiki, log)
    record = imported(wiki, pi_log(log, (None, "Warp?"), (1, "Weft?")))
    assert (before.source, record.source, record.kind) == ("OpenClaw", "pi", "interactive")
    assert (record.id, spoken(record)) == (before.id, ["Warp?", "Weft?"])
    assert len(list(wiki.vault.rglob("*.md"))) == 1


def test_a_cowork_task(wiki, scratch_home):
    account = scratch_home / "Library/Application Support/Claude/local-agent-mode-sessions/o/a"
    write_lines(account / "local_1.json", {"title": "Orders", "userSelectedFolders": ["/srv/shop"]})
    log = ClaudeLog(account / "local_1/.claude/projects/p", cwd="/sessions/quiet-river")
    upload = (
        "<uploaded_files>\n<file><file_path>/x/orders.csv</file_path></file>\n</uploaded_files>"
    )
    log.talk(f"{upload}\n\nSum these.", "Ninety.").save()
    record = imported(wiki)
    assert (record.source, record.title, record.kind) == ("Claude Cowork", "Orders", "interactive")
    assert (record.value("project"), spoken(record)[0]) == ("shop", "Sum these.")
    assert labelled(record) == [("user", "Attachment", "`orders.csv`")]
    assert_lasts(wiki)


@pytest.mark.parametrize(
    "first",
    [
        {"uuid": "u", "sessionId": "s", "type": "user", "message": {"parts": [{"text": "Hi"}]}},
        {"uuid": "u", "sessionId": "s", "type": "system", "systemPayload": {}},
        {"type": "session_start", "id": "s"},
    ],
)
def test_another_tools_log_is_named(wiki, tmp_path, first):
    later = {"type": "message", "parentId": "u", "message": {"role": "user", "content": "Hi"}}
    log = write_lines(tmp_path / "other.jsonl", first, later)
    assert f"{log}: not a log or an export" in wiki.run("import", log, code=1).stderr
