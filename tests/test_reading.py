"""Notes as converters write them and as people save them."""

import os
import unicodedata

import pytest

from conftest import session

NEW_LAYOUT = """\
---
date: 2026-07-01
title: "通知の方針"
source: "Claude Code"
session_id: "s-1"
record_kind: "automation"
transcript_hash: "abc"
---

# 通知の方針

## Summary
メールにする。

## Transcript

### User 1
どれにする？
\\### Assistant 1
これは引用。

### Assistant 1
メールです。
"""


def said(record):
    return [(turn["role"], turn["text"]) for turn in record["turns"]]


def test_old_layout(wiki):
    head = '---\ndate: 2026-04-08\ntitle: "設計"\nsource: Codex\nsession_id: 01234567\n---\n\n'
    wiki.add("a.md", head + "# 設計\n\n## Q1\none\n\n## Q2\ntwo\n\n## A1\n\n\n## A2\nthree\n")
    record = wiki.record("a.md")
    assert said(record) == [("user", "one"), ("user", "two"), ("assistant", "three")]
    assert [turn["anchor"] for turn in record["turns"]] == ["q1", "q2", "a2"]
    assert record["url"] == f"records/{record['id']}/"
    fields = [record[key] for key in ("title", "date", "source", "session_id", "record_kind")]
    assert fields == ["設計", "2026-04-08", "Codex", "01234567", "codex_review"]


def test_new_layout(wiki):
    wiki.add("AI-Logs/raw/claude/2026-07/s-1.md", NEW_LAYOUT)
    record = wiki.record("AI-Logs/raw/claude/2026-07/s-1.md")
    assert said(record) == [
        ("user", "どれにする？\n### Assistant 1\nこれは引用。"),
        ("assistant", "メールです。"),
    ]
    assert record["preface"] == "## Summary\nメールにする。"
    assert (record["record_kind"], record["rule"]) == ("automation", "frontmatter")


@pytest.mark.parametrize(
    "answer",
    [
        "```python\nnever closed",
        "a quiz:\n\n## Q1\nwhat?\n\n---\n\n## A1\nthat",
        "a quiz:\n\n## Q1\nwhat?\n\n## Q2\nand?",
        "the format:\n```\n## Q2\ntext\n```",
        "later:\n\n## Q7\nfar ahead",
        "### User 1\nhello\n\n### Assistant 1\nhi",
    ],
)
def test_a_message_keeps_its_look_alikes_and_the_next_turn_is_its_own(wiki, answer):
    wiki.add("a.md", session("first", answer, "second", "last"))
    assert [text for _, text in said(wiki.record("a.md"))] == ["first", answer, "second", "last"]


def test_turns_after_a_deleted_exchange_keep_their_anchors(wiki):
    wiki.add("a.md", session("a", "b") + "## Q3\nc\n\n## A3\nd\n")
    assert [turn["anchor"] for turn in wiki.record("a.md")["turns"]] == ["q1", "a1", "q3", "a3"]


@pytest.mark.parametrize(
    "text",
    [
        "Plans\n\n## Q1\nhire\n\n## Q2\nship",
        "---\n\nSome prose, between rules.\n\n---\n\nMore.",
        "---\nNote: this is prose\nand so is this\n\nreally\n\n---\nMore.",
    ],
)
def test_a_plain_note_is_one_whole_turn(wiki, text):
    wiki.add("note.md", text)
    assert said(wiki.record("note.md")) == [("user", text)]


def test_injected_text_is_no_prompt_and_no_title(wiki):
    command = "<command-name>/fix</command-name>\n<command-args>the login</command-args>"
    notice = "<task-notification>done</task-notification>"
    wiki.add("a.md", session(notice, "ok", command, "ok", source="Claude Code", title=notice[:30]))
    record = wiki.record("a.md")
    assert said(record)[::2] == [("system", notice), ("user", "/fix the login")]
    assert record["title"] == "/fix the login"


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("title: fix: bug", "title", "fix: bug"),
        ("title: no", "title", "no"),
        ("title: [WIP] plan", "title", "[WIP] plan"),
        ("Title: Capital", "title", "Capital"),
        (r'title: "\ud83d\ude80 \u8a2d\u8a08"', "title", "🚀 設計"),
        (r'title: "a\udcb2"', "title", "a\ufffd"),
        ("date: 2026/4/8", "date", "2026-04-08"),
        ("date: 2026年4月8日", "date", "2026-04-08"),
        ("date: ２０２６年４月８日", "date", "2026-04-08"),
        ("date: April 8, 2026", "date", "2026-04-08"),
        ("date: 8 Apr 2026", "date", "2026-04-08"),
        ("date: 28/04/2026", "date", "2026-04-28"),
        ("date: 2026-04-07T18:53:00Z", "date", "2026-04-08"),
        ("date: 0001-01-01T00:00:00Z", "date", "2025-01-02"),
        ("date: unknown", "date", "2025-01-02"),
        ("date: 2026-02-30", "date", "2025-01-02"),
        ("source: chatgpt", "source", "ChatGPT"),
        ("source: https://example.com/article", "source", None),
        ("tags: a, b", "tags", ["a", "b"]),
        ("tags:\n\t- a\n\t- b", "tags", ["a", "b"]),
        ("tag: '#a'", "tags", ["a"]),
    ],
)
def test_frontmatter(wiki, line, key, value):
    wiki.configure(timezone="Asia/Tokyo")
    wiki.add("2025-01-02_x.md", f"---\nsession_id: s\n{line}\nauthor: me\n---\nbody")
    record = wiki.record("2025-01-02_x.md")
    assert (record[key], record["session_id"], record["properties"]["author"]) == (
        value,
        "s",
        ["me"],
    )


def test_an_ambiguous_date_is_named_and_never_guessed(wiki):
    wiki.add("x.md", session("a", date="01/02/2026"))
    assert wiki.record("x.md")["date"] is None
    assert "x.md: date '01/02/2026' is not one clear day" in wiki.run("list").stderr


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.rstrip(),
        lambda text: text.replace("---\n", "--- \n# a comment\n\n", 1),
    ],
)
def test_other_ways_of_saving_read_alike(wiki, resave):
    wiki.add("a.md", NEW_LAYOUT)
    clean = wiki.record("a.md")
    wiki.add("a.md", resave(NEW_LAYOUT))
    assert wiki.record("a.md") == clean


def test_every_file_is_a_record_or_has_a_reason(wiki):
    for number in range(12):
        wiki.add(f"{number}.md", session("same", title="untitled"))
    reasons = {
        "_generated/wiki/topics/a.md": "generated file",
        "AI-Logs/readable/a.md": "derived copy of another record",
        ".trash/a.md": "hidden file",
        "README.md": "describes the vault",
        "workspace/USER.md": "an agent's instructions",
        "picture.png": "not a Markdown file",
        ".note.md.icloud": "not downloaded from iCloud",
    }
    for path in reasons:
        wiki.add(path, "text")
    wiki.add("copy.md", "---\nraw_session_id: s\n---\ntext")
    wiki.add("empty.md", "\n")
    wiki.add("sjis.md", "設計".encode("shift_jis"))
    wiki.add("huge.md", "---\n" + "a: b\n" * 20_000 + "---\n")
    reasons |= {
        "copy.md": "derived copy of another record",
        "empty.md": "empty file",
        "sjis.md": "not UTF-8 (at byte 0); save it as UTF-8",
        "huge.md": "frontmatter longer than 65536 characters",
    }
    assert len({row["url"] for row in wiki.rows("list")}) == 12
    assert {row["path"]: row["reason"] for row in wiki.rows("skipped")} == reasons
    assert "sjis.md: skipped: not UTF-8" in wiki.run("build", "--strict").stderr


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_links_out_of_the_vault_are_reported_and_not_followed(wiki, tmp_path):
    (tmp_path / "outside.md").write_text("not for the wiki")
    (wiki.vault / "out.md").symlink_to(tmp_path / "outside.md")
    (wiki.vault / "loop").symlink_to(wiki.vault)
    assert wiki.rows("list") == []
    assert [row["path"] for row in wiki.rows("skipped")] == ["loop", "out.md"]


def test_ids_outlast_other_notes_moves_and_macos_names(wiki):
    wiki.add("ガイド.md", "a note")
    wiki.add("session.md", session("a", session_id="s-1"))
    before = {row["id"] for row in wiki.rows("list")}
    wiki.add("0 first.md", "another")
    (wiki.vault / "ガイド.md").rename(wiki.vault / unicodedata.normalize("NFD", "ガイド.md"))
    (wiki.vault / "AI-Logs/raw-archive").mkdir(parents=True)
    (wiki.vault / "session.md").rename(wiki.vault / "AI-Logs/raw-archive/session.md")
    assert before < {row["id"] for row in wiki.rows("list")}


def test_two_notes_of_one_session_are_one_record_with_every_turn(wiki):
    wiki.add("a.md", session("one", "two", "three", session_id="s"))
    wiki.add("b.md", session("one", "only here", session_id="s"))
    texts = [text for _, text in said(wiki.record("a.md"))]
    assert sorted(texts) == ["one", "only here", "three", "two"]
    assert [row["path"] for row in wiki.rows("skipped")] == ["b.md"]
    assert wiki.found("only") == ["a.md"]
