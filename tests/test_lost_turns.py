"""An import loses nothing when a note is edited, put back, or rebuilt from its kept log."""

import json
import re
import shutil
from pathlib import Path

import pytest

from import_logs import (
    ClaudeLog,
    chatgpt_conversation,
    imported,
    labelled,
    records,
    spoken,
    write_lines,
)
from whywiki.ingest.data_folder import data_path
from whywiki.model import record_id

STORED = Path(__file__).parent / "stored/0.2.0/import"


@pytest.fixture
def log(tmp_path):
    return ClaudeLog(tmp_path).talk("Which warp?", "Linen.")


def note_of(wiki, name=""):
    [note] = wiki.vault.rglob(f"*{name}.md")
    return note


def edit(note, change):
    note.write_bytes(change(note.read_bytes().decode()).encode())


def anchored(record):
    return [(turn.anchor, turn.text) for turn in record.turns]


def test_turns_lost_to_an_older_copy_are_reported_until_restored(wiki, log):
    wiki.run("import", log.save())
    older = note_of(wiki).read_bytes()
    wiki.run("import", log.talk("Which weft?", "Silk.").save())
    note_of(wiki).write_bytes(older)
    assert "2 of its turns are missing" in wiki.run("import", "--quiet", log.file).stderr
    log.talk("How wide?").save()
    for _ in range(2):
        assert "--restore" in wiki.run("import", log.file).stderr
    edit(note_of(wiki), lambda text: text.replace("Linen.", "Flax."))
    assert anchored(imported(wiki, "--restore", log.file)) == [
        *(("q1", "Which warp?"), ("a1", "Flax."), ("q2", "Which weft?")),
        *(("a2", "Silk."), ("q3", "How wide?")),
    ]
    assert "missing" not in wiki.run("import", log.file).stderr


def test_turns_that_the_user_removed_are_no_gap(wiki, log):
    wiki.run("import", log.talk("Which weft?", "Silk.").save())
    edit(note_of(wiki), lambda text: text.partition("### User 2")[0])
    assert "missing" not in wiki.run("import", "--restore", log.save()).stderr
    assert spoken(imported(wiki, log.file)) == ["Which warp?", "Linen."]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: f"Check this.\n{text}",
        lambda text: f"# 織り\n\n確認する\n\n{text}".replace("\n", "\r\n"),
        lambda text: f"---\nsynced: yes\n---\n{text}",
        lambda text: re.sub(r"(?m)^whywiki_.*\n", "", text),
        lambda text: re.sub(r"(?m)^whywiki_format.*\n", "", text),
        lambda text: re.sub(r"(?m)^session_id.*\n", "", text),
        lambda text: text.rpartition("---\n")[2],
    ],
)
def test_a_note_with_edited_frontmatter_still_grows(wiki, log, change):
    wiki.run("import", log.save())
    edit(note_of(wiki), change)
    first_line = note_of(wiki).read_bytes().splitlines()[0]
    assert "1 updated" in wiki.run("import", log.talk("Which weft?", "Silk.").save()).stderr
    assert first_line in note_of(wiki).read_bytes().splitlines()
    assert spoken(records(wiki)["loom-1"]) == ["Which warp?", "Linen.", "Which weft?", "Silk."]
    note_of(wiki).unlink()
    assert spoken(imported(wiki, "--restore", data_path("logs")))[-1] == "Silk."


@pytest.mark.parametrize("ends_with_call", [False, True])
def test_text_appended_to_a_note_is_the_users_own(wiki, log, ends_with_call):
    if ends_with_call:
        log.call("Bash", command="ls").result("linen")
    wiki.run("import", log.save())
    edit(note_of(wiki), lambda text: text + "あとで確認する。\n")
    remark = ("user", "Note", "あとで確認する。")
    assert labelled(records(wiki)["loom-1"])[-1] == remark
    record = imported(wiki, log.talk("Which weft?", "Silk.").save())
    assert labelled(record)[-1] == remark
    assert {("a1", "Linen."), ("q2", "Which weft?"), ("a2", "Silk.")} <= set(anchored(record))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text + "#private\n",
        lambda text: "private: true\n" + text,
        lambda text: "A line.\n" * 9 + text.replace("source:", "private: true\nsource:"),
    ],
)
def test_a_private_mark_counts_wherever_the_user_typed(wiki, log, change):
    wiki.run("import", log.save())
    assert wiki.found("warp")
    edit(note_of(wiki), change)
    assert not wiki.found("warp")


def test_a_comment_below_a_turn_stays_hidden(wiki, log):
    wiki.run("import", log.save())
    edit(note_of(wiki), lambda text: text + "%% dearer than flax %%\n")
    assert spoken(records(wiki)["loom-1"]) == ["Which warp?", "Linen."]


def test_a_call_that_ends_in_silence_gains_its_status(wiki, log):
    wiki.run("import", log.call("Bash", command="true").save())
    wiki.run("import", log.result("").save())
    assert note_of(wiki).read_text(encoding="utf-8").count("command: true\n\n→✓") == 1


@pytest.mark.parametrize("bad", ['{"a": ' + "[" * 9000 + "]" * 9000 + "}", '{"a": "\\"}", oops}'])
def test_an_export_is_read_past_a_conversation_that_cannot_be(wiki, tmp_path, bad):
    first, last = (json.dumps(chatgpt_conversation(name, "Indigo?")) for name in "ab")
    export = write_lines(tmp_path / "conversations.json", f"[{first}, {bad}, {last}]")
    assert "passed over 1 ×" in wiki.run("import", export).stderr
    assert set(records(wiki)) == {"a", "b"}


def restore_without_notes(wiki, *session_ids):
    for session_id in session_ids:
        note_of(wiki, record_id(session_id)).unlink()
    wiki.run("import", "--restore", data_path("logs"))
    return records(wiki)


CHILDREN = {"gemini-child": "gemini-parent", "lead:agent-a1": "lead", "claw-child": "claw-parent"}


def test_kept_logs_remember_what_stood_beside_them(wiki, tmp_path):
    logs = shutil.copytree(STORED / "sources", tmp_path / "sources")
    wiki.run("import", logs)
    before = records(wiki)
    shutil.rmtree(logs)
    shutil.rmtree(wiki.vault / ".recorded")
    assert restore_without_notes(wiki, *before) == before
    assert before["gemini-child"].value("cwd") == "/srv/dyehouse"
    assert before["claw-child"].title == "Hive count"
    for child, parent in CHILDREN.items():
        assert before[child].parent_id == record_id(parent)


@pytest.fixture
def old_wiki(wiki):
    """What release 0.2.0 made of the stored sources."""
    shutil.copytree(STORED / "vault", wiki.vault, dirs_exist_ok=True)
    shutil.copytree(STORED / "kept", data_path("logs"))
    return wiki


def test_logs_kept_by_0_2_0_restore_with_their_parents(old_wiki):
    before = records(old_wiki)
    after = restore_without_notes(old_wiki, *CHILDREN)
    assert after.keys() == before.keys()
    for child, parent in CHILDREN.items():
        assert (after[child].parent_id, after[child].kind) == (record_id(parent), "agent_work")
    assert after["gemini-child"].value("cwd") == "/srv/dyehouse"
    assert after["claw-parent"].title == "Apiary"


def test_a_note_of_0_2_0_gains_what_it_lacked_and_keeps_its_anchors(old_wiki):
    before = records(old_wiki)["lead"]
    old_wiki.run("import", data_path("logs"))
    after = records(old_wiki)["lead"]
    anchors = [turn.anchor for turn in before.turns]
    assert [turn.anchor for turn in after.turns] == [*anchors[:2], "q4", *anchors[2:]]
    assert after.turns[2].text == "Sign it too."
    assert "The last line." in after.turns[1].text
    assert "The last line." not in before.turns[1].text
    assert ("system", "Rewound user turn", "Use wool.") in labelled(after)
    assert "updated" not in old_wiki.run("import", "--restore", data_path("logs")).stderr


def test_edits_to_a_note_of_0_2_0_stay(old_wiki):
    def change(text):
        text = re.sub(r"### Assistant 1 .*\n\nSigned.\n\n", "", text)
        return text.replace("Wind the warp", "Wind", 1) + "Ask Ren.\n"

    edit(note_of(old_wiki, record_id("lead")), change)
    old_wiki.run("import", "--restore", data_path("logs"))
    record = records(old_wiki)["lead"]
    assert '-m "Wind the warp' not in record.turns[1].text
    assert "Signed." not in spoken(record)
    assert labelled(record)[-1] == ("user", "Note", "Ask Ren.")
