"""What a private mark hides does not get out by another way."""

import json
import shutil

import pytest

from conftest import session
from import_logs import ClaudeLog
from test_no_trace import published, traces

PRIVATE_NOTE = "---\ntitle: Diary\nprivate: true\n---\n\nThe zanzidiagnosis came.\n"
PARENT = "5d1c9e70-3b52-4a0e-9c1f-0a6f4f1f7d21"


def numbered(text, gutter):
    return "\n".join(gutter.format(n) + line for n, line in enumerate(text.split("\n"), 1))


def imported(wiki, log):
    before = set(wiki.vault.rglob("*.md"))
    wiki.run("import", log.save())
    [note] = set(wiki.vault.rglob("*.md")) - before
    return note


def change(note, old, new):
    text = note.read_text("utf-8")
    assert old in text
    note.write_text(new.join(text.rsplit(old, 1)), "utf-8")


def shown(wiki):
    """Every record as the owner's commands give it, which is more than is published."""
    records = [wiki.rows("show", row["id"])[0] for row in wiki.rows("list")]
    return "\n".join(t for r in records for t in (r["title"], *(t["text"] for t in r["turns"])))


def listed(wiki):
    return sorted(row["path"] for row in wiki.rows("list"))


def reasons(wiki):
    return {row["path"]: row["reason"] for row in wiki.rows("skipped")}


@pytest.mark.parametrize(
    "text",
    [
        "# D\nprivate:: true\n\nwords",
        "words [private:: yes] more",
        "- publish:: false\n- words",
        "tags:: work, private\n\nwords",
        "words\n%% private:: true %%",
        "words\n<!-- #private -->",
        "words #非公開",
        "---\npublished: false\n---\nwords",
        "---\nvisibility: Private\n---\nwords",
        "---\n非公開: はい\n---\nwords",
        "---\ntags: [非公開]\n---\nwords",
        "---\ntitle: synced\n---\n\n---\nprivate: true\n---\nwords",
        "---\na: 1\n---\n---\nb: 2\n---\r\n\r\n---\ntags:\n  - private\n---\nwords",
        "---\ntitle: synced\n---\n\n\ufeff---\npublish: false\n\nwords",
        "---\ntitle: synced\n---\n# Pay\n\n---\nprivate: true\n---\nwords",
    ],
)
def test_marks_that_withhold_a_note(wiki, text):
    wiki.add("a.md", text)
    assert reasons(wiki) == {"a.md": "marked private"}


@pytest.mark.parametrize(
    "text",
    [
        "---\npublished: March 3, 2024\npublic: true\n---\nwords",
        "private:: false\n\nwords",
        "Write `private:: true` or\n```\nprivate:: true\n```",
        session("private:: true", "#非公開"),
    ],
)
def test_what_withholds_no_note(wiki, text):
    wiki.add("a.md", text)
    assert listed(wiki) == ["a.md"]


def test_a_japanese_mark_in_another_encoding_withholds_its_session(wiki):
    wiki.add("a.md", session("給与", session_id="s", tags="非公開").encode("cp932"))
    wiki.add("b.md", session("給与", session_id="s"))
    assert listed(wiki) == []


@pytest.mark.parametrize(
    "text",
    [
        "<Private>\nzanzi",
        "<PRIVATE>zanzi",
        '<private reason="hr">zanzi</private >',
        "＜private＞zanzi＜/private＞",
        "<非公開>zanzi</非公開>",
        "<!-- zanzi\n\n`a` zanzi -->",
        "<!-- zanzi",
        "token=abc12345<!-- a zanzi -->",
    ],
)
def test_spans_and_comments_in_a_note(wiki, text):
    wiki.add("a.md", f"kept\n{text}")
    assert "kept" in shown(wiki) and "zanzi" not in shown(wiki)


def test_html_comments_and_placeholders_that_stay(wiki):
    wiki.add("a.md", "`<!-- one -->` ssh -i <private key> two\n```\n<!-- three -->\n```")
    wiki.add("b.md", session("<!-- four -->", "<!-- five -->"))
    assert all(word in shown(wiki) for word in ("one", "two", "three", "four", "five"))


@pytest.mark.parametrize(
    ("given", "output"),
    [
        ({"command": "cat *"}, PRIVATE_NOTE),
        ({"file_path": "/v/d.md"}, numbered(PRIVATE_NOTE, "{:6}→")),
        ({"file_path": "/v/d.md"}, numbered(PRIVATE_NOTE, "{}\t")),
        ({"command": "git show"}, "diff\n" + numbered(PRIVATE_NOTE, "+")),
        ({"command": "notes get 4"}, json.dumps({"content": PRIVATE_NOTE})),
        ({"file_path": "/v/d.md", "content": PRIVATE_NOTE}, "Written"),
        ({"file_path": "/v/d.md"}, "zanzi\n\n#private"),
        ({"file_path": "/v/d.md"}, numbered("a\n%%\nzanzi\n%%\nb <!-- zanzi -->", "{:6}→")),
        ({"command": "cat d.md"}, "a %% zanzi\n" + "zanzi row\n" * 400 + "%%"),
        ({"command": "cat notes"}, "a\n%% zanzi %%"),
        ({"command": "cat hr"}, "a <private>" + "zanzi row\n" * 400 + "</private>"),
        ({"command": "tail hr.md"}, "zanzi</private>"),
        ({"command": "sed -n 9p 'my/Pay plan.md'"}, "zanzi"),
    ],
    ids=range(13),
)
def test_what_a_tool_printed_of_a_private_note(wiki, tmp_path, given, output):
    wiki.add("my/Pay plan.md", "#private")
    log = ClaudeLog(tmp_path).talk("Look").call("Tool", **given).result(output)
    imported(wiki, log.line("assistant", "Finished."))
    assert "zanzi" not in shown(wiki) and "Finished." in shown(wiki)


@pytest.mark.parametrize(
    "output",
    [
        '{\n"private": true\n}',
        "[package]\npublish = false",
        "class A {\n #private = 1\n}",
        "%%\nrule: a\n%%\nprintf('%d%% of %d%%') <!-- a -->",
        "connected to <private> on port 80",
    ],
)
def test_code_that_a_tool_printed_stays(wiki, tmp_path, output):
    imported(wiki, ClaudeLog(tmp_path).talk("Look").call("Bash", command="cat a").result(output))
    assert output in shown(wiki)


def test_a_commit_message_that_speaks_of_marks_stays(wiki, tmp_path):
    subject = "Explain #private and %% in help.md"
    log = ClaudeLog(tmp_path).talk("Commit").call("Bash", command=f"git commit -m '{subject}'")
    imported(wiki, log.result(f"[main 1a2b3c4] {subject}"))
    assert shown(wiki).count(subject) == 3  # the title too


def test_a_span_whose_end_an_earlier_release_cut_off(wiki):
    tool = "command: cat hr\n\n→ a <private>\nzanzi\n[… 2,104 more characters in the kept log]"
    body = f"### User 1\n\nLook\n\n### Tool 1 · Bash\n\n```text\n{tool}\n```\n"
    wiki.add("a.md", f"---\nsession_id: s\nwhywiki_format: 1\n---\n\n## Transcript\n\n{body}")
    assert "zanzi" not in shown(wiki) and "cat hr" in shown(wiki)


@pytest.mark.parametrize("remark", ["%% zanzi %%", "%%\nzanzi\n%%", "%%zanzi", "<private>zanzi"])
def test_a_remark_under_a_tool_turn(wiki, tmp_path, remark):
    note = imported(
        wiki, ClaudeLog(tmp_path).talk("Stock?").call("Bash", command="ls").result("ab")
    )
    before = shown(wiki)
    note.write_text(note.read_text("utf-8") + remark, "utf-8")
    assert shown(wiki) == before


def test_a_span_is_not_repeated_by_a_title_a_reply_a_branch_or_a_sub_agent(wiki, tmp_path):
    log = ClaudeLog(tmp_path, gitBranch="zanzibar-terms")
    log.talk(
        "<private>Zanzibar merger terms</private> List the steps", "For ZANZIBAR: do not sign."
    )
    log.entries.append({"type": "ai-title", "aiTitle": "Plan Zanzibar deal", "sessionId": "loom-1"})
    note = imported(wiki, log)
    wiki.add("child.md", session("Price Zanzibar", session_id="c", parent_session="loom-1"))
    wiki.add("index.md", f"[[{note.stem}|the plan]]".replace("Zanzibar", "x"))
    assert traces(published(wiki)) == {}
    assert "For [masked]: do not sign." in shown(wiki)
    assert {"List the steps", "Price [masked]"} <= {row["title"] for row in wiki.rows("list")}


@pytest.mark.parametrize(
    ("prompt", "reply", "left"),
    [
        ("<private>顧客は山田商事</private>見積を", "山田商事様の見積です", "[masked]様の見積です"),
        ("<private>さくら</private>に送る", "さくらに送ります", "[masked]に送ります"),
        ("<private>Mika gets 71,000</private> Ask Mika", "Mika: 71000", "Mika: [masked]"),
        (
            "<private>We met Orla. " + "Some long rows follow here. " * 9 + "</private> Go",
            "Orla wrote long letters.",
            "[masked] wrote long letters.",
        ),
    ],
)
def test_only_the_private_words_of_a_reply_are_masked(wiki, prompt, reply, left):
    wiki.add("a.md", session(prompt, reply))
    assert wiki.record("a.md")["turns"][1]["text"] == left


@pytest.mark.parametrize("marks", ["<private>{}</private>", "%% {} %%"])
@pytest.mark.parametrize("prompt", ["Plan the zanzilayoffs", "x" * 72 + " zanzilayoffs now"])
def test_a_first_prompt_hidden_later_is_no_longer_the_title(wiki, tmp_path, marks, prompt):
    note = imported(wiki, ClaudeLog(tmp_path).talk(prompt, "Sure.", "Mend the build"))
    change(note, prompt, marks.format(prompt))
    assert [row["title"] for row in wiki.rows("list")] == ["Mend the build"]


def test_a_session_does_not_repeat_its_sub_agents_span(wiki):
    wiki.add("a.md", session("Read the file", "The file names Orla.", session_id="p"))
    found = session("Read", "<private>file of Orla</private>", session_id="c", parent_session="p")
    wiki.add("b.md", found)
    assert wiki.record("a.md")["turns"][1]["text"] == "The file names [masked]."


def test_a_session_hidden_whole_is_not_titled_by_its_file(wiki):
    wiki.add(
        "2026-04-08_Plan_zanzilayoffs.md", session("<private>Plan zanzilayoffs</private>", "Ok")
    )
    assert traces(published(wiki)) == {}


def test_children_stay_withheld_once_their_parents_note_is_deleted(wiki, tmp_path):
    parent = imported(wiki, ClaudeLog(tmp_path, PARENT).talk("Plan"))
    wiki.add("child.md", session("a", session_id="c", parent_session=PARENT))
    wiki.add("grandchild.md", session("b", session_id="g", parent_session="c"))
    wiki.add("stray.md", session("c", session_id="s", parent_session="never-recorded"))
    change(parent, "session_id", "private: true\nsession_id")
    assert listed(wiki) == ["stray.md"]
    parent.unlink()
    shutil.rmtree(wiki.root / ".whywiki")
    assert listed(wiki) == ["stray.md"]
    assert "parent session is gone" in reasons(wiki)["child.md"]
    change(wiki.vault / "child.md", f"parent_session: {PARENT}\n", "")
    assert listed(wiki) == ["child.md", "grandchild.md", "stray.md"]


def test_a_reflection_is_withheld_with_its_session(wiki, tmp_path):
    def reflect(**entry):
        return wiki.rows("reflect", stdin=json.dumps(entry))[0]["id"]

    written, by_child, read = (reflect(title=t) for t in ("zanzione", "zanzitwo", "Oil the loom"))
    reflect(title="zanzithree", session_id=PARENT)
    reflect(title="zanzifour", outcome=f"See session {PARENT}.")
    log = ClaudeLog(tmp_path, PARENT).talk("Work").call("Bash", command="./finish").result(written)
    note = imported(wiki, log.call("Bash", command="whywiki search loom").result(read))
    child = ClaudeLog(tmp_path, "c").talk("Help").call("Bash", command="whywiki reflect <a")
    helper = imported(wiki, child.result(by_child))
    change(helper, "session_id", f"parent_session: {PARENT}\nsession_id")
    assert len(traces(published(wiki))) == 4
    change(note, "session_id", "private: true\nsession_id")
    assert traces(published(wiki)) == {}
    assert "Oil the loom" in shown(wiki)
    assert "withheld session" in reasons(wiki)["reflections.jsonl"]
    note.unlink()
    assert "zanzi" not in shown(wiki) and "Oil the loom" in shown(wiki)


def test_a_link_does_not_give_a_withheld_notes_name_away(wiki):
    for name in ("hr/Plan for zanzione", "zanzitwo 診断", "hr/todo"):
        wiki.add(f"{name}.md", "#private")
    wiki.add("open/todo.md", "Oil the loom")
    links = (
        "[[plan for Zanzione#Dates|one]] ![[zanzitwo 診断]] [two](hr/Plan%20for%20zanzione.md) "
        "[three](<./zanzitwo 診断.md>) [[todo|four]] [five][a]\n\n[a]: hr/Plan%20for%20zanzione.md"
    )
    wiki.add("MEMORY.md", "## Hard rules\n\n- Read [[Plan for zanzione|the plan]] first.")
    wiki.add("Weekly.md", f'---\nsee: "[[Plan for zanzione|six]]"\n---\n{links}')
    assert traces(published(wiki)) == {}
    assert "one  two three [[todo|four]]" in shown(wiki)
    wiki.add("hr/Plan for zanzione.md", "Open now")
    assert "[[plan for Zanzione#Dates|one]]" in shown(wiki)


@pytest.mark.parametrize(
    "ending",
    [
        ".sync-conflict-20260501-101010-ABCDEFG",
        " (Mio's conflicted copy 2026-05-01)",
        " (Conflicted copy Laptop 202605011010)",
        " (澪 の競合コピー 2026-05-01)",
        " (SFConflict mio 2026-05-01-10-10-10)",
        "_conflict-20260501-101010",
        "_Mio-PC_May-01-101010-2026_Conflict",
        "[Conflict]",
        "-DESKTOP-4F7K2QA",
        "-WORKSTATION",
        " 2",
        " (1)",
    ],
)
def test_a_conflict_copy_does_not_bring_removed_words_back(wiki, tmp_path, ending):
    log = ClaudeLog(tmp_path).talk("Warp?", "Linen zanzi")
    note = imported(wiki, log)
    copy = shutil.copy(note, note.with_stem(note.stem + ending))
    change(note, " zanzi", "")
    wiki.run("import", log.talk("Weft?").save())
    assert "zanzi" not in shown(wiki) and "Weft?" in shown(wiki)
    assert "conflict copy of" in reasons(wiki)[copy.relative_to(wiki.vault).as_posix()]


def test_the_marks_of_a_conflict_copy_count_and_like_names_are_no_copies(wiki):
    for name in ("a", "b", "Day", "Day 2", "Git (conflict)", "War (conflict of 1812)"):
        wiki.add(f"{name}.md", "Ask Orla" if name == "b" else name)
    wiki.add("a (conflicted copy 2026-05-01).md", "#private")
    wiki.add("b (conflicted copy 2026-05-01).md", "Ask <private>Orla</private>")
    assert len(listed(wiki)) == 5 and "a.md" not in listed(wiki)
    assert wiki.record("b.md")["turns"][0]["text"] == "Ask [masked]"
    assert "b (conflicted copy 2026-05-01).md" in wiki.run("build").output


def test_an_introductions_link_does_not_give_a_withheld_name_away(wiki):
    wiki.configure(topics={"pin": ["loom"], "introductions": ["intro"]})
    (wiki.root / "intro").mkdir()
    (wiki.root / "intro/loom.md").write_text("Read [[zanziplan|the roster]]. ![[zanziplan]]")
    wiki.add("zanziplan.md", "#private")
    wiki.add("a.md", session("Oil the loom", "The loom is oiled.", tags="loom"))
    files = published(wiki)
    assert traces(files) == {} and any(b"the roster" in data for data in files.values())


def test_a_line_above_a_parents_frontmatter_withholds_no_child(wiki, tmp_path):
    parent = imported(wiki, ClaudeLog(tmp_path, PARENT).talk("Plan"))
    wiki.add("child.md", session("a", session_id="c", parent_session=PARENT))
    parent.write_text("Read this again\n" + parent.read_text("utf-8"), "utf-8")
    assert "child.md" in listed(wiki)


@pytest.mark.parametrize("marked", ["%%zanzi%% now", "<private>zanzi"])
def test_marks_in_a_turn_that_was_taken_back(wiki, marked):
    taken_back = f"### System 1 · Rewound user turn\n\n```text\nAsk {marked}\n```\n"
    body = f"## Transcript\n\n{taken_back}\n### User 1\n\nLook\n"
    wiki.add("a.md", f"---\nsession_id: s\nwhywiki_format: 1\n---\n\n{body}")
    assert "zanzi" not in shown(wiki) and "Ask" in shown(wiki)
