"""One session is one record, whichever tool wrote first."""

import pytest

from conftest import session
from import_logs import (
    ClaudeLog,
    chatgpt_conversation,
    imported,
    records,
    snapshot,
    spoken,
    write_lines,
)

TALK = ("Woad?", "Blue.", "Madder?", "Red.")


def export(tmp_path, *messages, identity="c1"):
    return write_lines(tmp_path / f"{identity}.json", chatgpt_conversation(identity, *messages))


def claude_note(*messages):
    return session(*messages, source="Claude Code", session_id="loom-1", date="2026-03-01")


def test_a_note_that_holds_it_all_gets_no_second_one(wiki, tmp_path):
    note = wiki.add("old.md", session(*TALK, date="2026-03-02"))
    assert "1 already in other notes" in wiki.run("import", export(tmp_path, *TALK)).stderr
    assert list(wiki.vault.rglob("*.md")) == [note]
    note.unlink()
    assert "1 deleted" in wiki.run("import", export(tmp_path, *TALK, "Weld?")).stderr


def test_a_longer_export_adds_to_a_note_with_no_id(wiki, tmp_path):
    text = session(*TALK[:2], date="2026-03-01")
    note = wiki.add("old.md", text)
    record = imported(wiki, export(tmp_path, *TALK))
    assert (record.shown_path, record.session_id, spoken(record)) == ("old.md", "c1", list(TALK))
    assert note.read_bytes() == text.encode()
    assert [(row["path"], row["session_id"]) for row in wiki.rows("list")] == [("old.md", "c1")]


def test_a_note_written_or_moved_later_is_joined_by_the_next_import(wiki, tmp_path):
    file = export(tmp_path, *TALK)
    wiki.run("import", file)
    note = wiki.add("later.md", session(*TALK, date="2026-03-01"))
    assert imported(wiki, file).shown_path == "later.md"
    note.rename(wiki.vault / "archived.md")
    assert imported(wiki, file).shown_path == "archived.md"
    before = snapshot(wiki.vault)
    wiki.run("import", "--restore", file)
    assert snapshot(wiki.vault) == before


@pytest.mark.parametrize(
    "note",
    [
        session(*TALK, date="2026-04-01"),
        session(*TALK, date="2026-03-01", source="Claude.ai"),
        session("Woad?", "A plant.", date="2026-03-01"),
        session("Woad?", "Blue.", "Indigo?", "Bluer.", date="2026-03-01"),
    ],
)
def test_another_conversation_stays_apart(wiki, tmp_path, note):
    wiki.add("other.md", note)
    wiki.run("import", export(tmp_path, *TALK))
    assert set(records(wiki)) == {"other.md", "c1"}


def test_the_log_fills_in_a_dialogue_and_the_notes_anchors_stay(wiki, tmp_path):
    wiki.add("old.md", claude_note("Status?", "Idle."))
    log = ClaudeLog(tmp_path).line(
        "user", '<channel source="telegram">Dye it</channel>', isMeta=True
    )
    log.call("mcp__telegram__reply", text="Dyeing.").result("sent").talk("Status?", "Idle.")
    record = imported(wiki, log.save())
    assert (record.shown_path, record.kind) == ("old.md", "mixed")
    assert [(turn.anchor, turn.text) for turn in record.turns] == [
        ("q1-2", "Dye it"),
        ("a1-2", "Dyeing."),
        ("q1", "Status?"),
        ("a1", "Idle."),
    ]


def test_noise_in_the_old_note_takes_its_role_from_the_log(wiki, tmp_path):
    skill = "Follow these steps. " * 200
    wiki.add("old.md", claude_note(skill, "Done.", "Only in the note"))
    log = ClaudeLog(tmp_path).line("user", skill, isMeta=True).line("assistant", "Done.")
    assert spoken(imported(wiki, log.save())) == ["Done.", "Only in the note"]


def test_backfill_joins_notes_to_raw_logs(wiki, tmp_path, scratch_home, monkeypatch):
    monkeypatch.setenv("RECORD_KIND", "dialogue")
    notes = {
        name: wiki.add(f"{name}.md", claude_note("A").replace("loom-1", name)) for name in "abc"
    }
    usual = (
        ClaudeLog(scratch_home / ".claude/projects/p", "a", entrypoint="sdk-cli").talk("A").save()
    )
    wiki.run("backfill", "--write", "--logs", ClaudeLog(tmp_path, "b").talk("A").save())
    usual.unlink()
    wiki.run("backfill", "--write")
    assert "record_kind_auto: agent_work/entry_point:sdk\n" in notes["a"].read_text()
    assert [record.kind for record in records(wiki).values()] == [
        "agent_work",
        "interactive",
        "unknown",
    ]
