"""Turns that a rewind took back stay in the record, marked, and decide nothing."""

import pytest

from import_logs import ClaudeLog, imported, labelled, spoken

WOOL = "We decided to use wool for the warp, because it stretches."
LINEN = "We decided to use linen for the warp, because it is strong."


class LinkedLog(ClaudeLog):
    """Each line follows the one before, until `go_to` chooses another."""

    tip = None

    def line(self, kind, content=None, **fields):
        super().line(kind, content, **{"parentUuid": self.tip, **fields})
        self.tip = self.entries[-1]["uuid"]
        return self

    def go_to(self, number):
        self.tip = None if number is None else self.entries[number]["uuid"]
        return self

    def queue(self, operation, text=None):
        time = f"2026-03-01T18:{next(self._minutes):02}:00.000Z"
        entry = {"type": "queue-operation", "operation": operation, "timestamp": time}
        self.entries.append(entry | {"sessionId": "loom-1"} | ({"content": text} if text else {}))
        return self


@pytest.fixture
def log(tmp_path):
    return LinkedLog(tmp_path).talk("Which warp?", "Wool or linen.", WOOL, "Winding wool.")


def anchors(record):
    return {turn.text: turn.anchor for turn in record.turns}


@pytest.mark.parametrize("imported_before", [False, True])
def test_a_rewound_turn_is_marked_and_keeps_its_anchor(wiki, log, imported_before):
    if imported_before:
        wiki.run("import", log.save())
    record = imported(wiki, log.go_to(1).talk(LINEN, "Winding linen.").save())
    assert labelled(record) == [
        ("system", "Rewound user turn", WOOL),
        ("system", "Rewound assistant turn", "Winding wool."),
    ]
    assert list(anchors(record).values()) == ["q1", "a1", "q2", "a2", "q3", "a3"]
    [decision] = wiki.rows("decisions")
    assert "linen" in str(decision)
    assert "wool for" not in str(decision)


def test_an_edited_turn_is_marked_and_stays_edited(wiki, log):
    wiki.run("import", log.save())
    [note] = wiki.vault.rglob("*.md")
    note.write_bytes(note.read_bytes().replace(b"use wool", b"use merino"))
    record = imported(wiki, log.go_to(1).talk(LINEN).save())
    assert labelled(record)[0] == ("system", "Rewound user turn", WOOL.replace("wool", "merino"))


def test_a_mark_that_the_user_removed_does_not_return(wiki, log):
    wiki.run("import", log.go_to(1).talk(LINEN, "Winding linen.").save())
    [note] = wiki.vault.rglob("*.md")
    note.write_bytes(note.read_bytes().replace(" · Rewound user turn".encode(), b""))
    assert WOOL in spoken(imported(wiki, log.talk("Thanks.").save()))


def test_an_older_copy_of_the_log_removes_no_mark(wiki, log, tmp_path):
    older = log.save().rename(tmp_path / "older.jsonl")
    wiki.run("import", log.go_to(1).talk(LINEN).save())
    assert WOOL not in spoken(imported(wiki, older))


def test_a_long_rewound_turn_is_whole(wiki, log):
    speech = "warp and weft " * 900 + "\n```text\nreed 12\n```\nselvedge"
    record = imported(wiki, log.talk(speech, "Yes.").go_to(1).talk(LINEN).save())
    assert ("system", "Rewound user turn", speech) in labelled(record)


def test_the_first_prompt_can_be_taken_back(wiki, log):
    record = imported(wiki, log.go_to(None).talk("Which weft?", "Silk.").save())
    assert spoken(record) == ["Which weft?", "Silk."]
    assert record.title == "Which weft?"


def test_a_rewind_is_found_behind_a_reminder(wiki, log):
    log.go_to(1).line("user", "Mind the loom.", isMeta=True).talk(LINEN)
    assert spoken(imported(wiki, log.save())) == ["Which warp?", "Wool or linen.", LINEN]


def test_two_terminals_on_one_session_take_nothing_back(wiki, log):
    log.go_to(1).talk("And the weft?", "Silk.").go_to(3).talk("How many ends?", "400.")
    assert labelled(imported(wiki, log.save())) == []


def test_compaction_takes_nothing_back(wiki, log):
    log.go_to(None).line("system", subtype="compact_boundary")
    log.line("user", "So far: wool.", isCompactSummary=True).talk("And the weft?")
    assert WOOL in spoken(imported(wiki, log.save()))


def test_a_prompt_that_only_the_queue_holds_is_a_user_turn(wiki, log):
    log.call("Bash", command="wind").queue("enqueue", "細い糸にして").result("ok").queue("remove")
    wiki.run("import", log.save())
    record = imported(wiki, log.line("assistant", "Finer, then.").save())
    assert spoken(record)[4:] == ["細い糸にして", "Finer, then."]


@pytest.mark.parametrize("before_removal", [False, True])
def test_a_queued_prompt_that_a_line_repeats_is_said_once(wiki, log, before_removal):
    log.queue("enqueue", "Go slowly.")
    if not before_removal:
        wiki.run("import", log.queue("remove").save())
    log.line("attachment", attachment={"type": "queued_command", "prompt": "Go slowly."})
    log.queue("remove").line("assistant", "Slowly.")
    assert spoken(imported(wiki, log.save()))[4:] == ["Go slowly.", "Slowly."]


def test_a_prompt_pulled_back_from_the_queue_was_never_said(wiki, log):
    log.queue("enqueue", "Cut it.").queue("popAll", "Cut it.")
    log.queue("enqueue", '{"task_id":"b1"}').queue("remove").line("assistant", "Done.")
    assert spoken(imported(wiki, log.save()))[4:] == ["Done."]
