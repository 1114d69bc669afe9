"""Documents, attachments, citations and branches in ChatGPT's and Claude.ai's exports."""

import json

import pytest

from conftest import session
from import_logs import chatgpt_conversation, imported, labelled, records, spoken, write_lines

LONG_TEXT = "Rinse the skein twice.\n\n" * 300 + "Decision: we will use alum for every vat."
ROOT = "00000000-0000-4000-8000-000000000000"


def marker(*fields):
    return "\ue200" + "\ue202".join(fields) + "\ue201"


def chatgpt(*messages, identity="c"):
    """Messages alternate between the sides. A dictionary gives a message's own fields."""
    talk = chatgpt_conversation(identity, *(m if isinstance(m, str) else "" for m in messages))
    for number, message in enumerate(messages):
        if isinstance(message, dict):
            talk["mapping"][f"n{number}"]["message"] |= message
    return talk


def message(role, text, **metadata):
    content = {"content_type": "text", "parts": [text]}
    return {"author": {"role": role}, "content": content, "metadata": metadata}


def canvas(verb, **given):
    return message("assistant", json.dumps(given)) | {"recipient": f"canmore.{verb}_textdoc"}


def claude(*messages):
    rows = []
    for number, content in enumerate(messages):
        row = {"uuid": f"m{number}", "sender": "assistant" if number % 2 else "human"}
        row["parent_message_uuid"] = f"m{number - 1}" if number else ROOT
        row["created_at"] = f"2026-03-01T10:{number:02}:00Z"
        rows.append(row | (content if isinstance(content, dict) else {"content": content}))
    return {"uuid": "a", "chat_messages": rows}


def tool(name, *, failed=False, **given):
    result = {"type": "tool_result", "tool_use_id": "t", "content": "OK", "is_error": failed}
    return [{"type": "tool_use", "id": "t", "name": name, "input": given}, result]


@pytest.fixture
def read(wiki, tmp_path):
    return lambda talk: imported(wiki, write_lines(tmp_path / "conversations.json", talk))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (marker("product_entity", '["turn0product1","Vat \\"Nine\\""]'), 'Vat "Nine"'),
        (marker("entity", '["city","徳島","藍の産地"]'), "徳島"),
        (
            marker("url", "the guide", "https://example.org/a_(b)"),
            "[the guide](https://example.org/a_%28b%29)",
        ),
        (marker("video", "Carding", "turn0search2"), "Carding"),
        (
            marker("products", '{"selections":[["turn0product1","A"],["turn0product2","B"]]}'),
            "A, B",
        ),
        (marker("cite", "turn0search1", "turn1view0") + "【3†source】", ""),
        (marker("filecite", "turn0file0", "L2-L9"), ""),
    ],
)
def test_markers_keep_their_words_in_exports_and_in_converted_notes(wiki, read, written, shown):
    assert spoken(read(chatgpt("Which?", f"Try {written}.")))[1] == f"Try {shown}."
    wiki.add("old.md", session("And now?", f"Try {written}."))
    assert spoken(records(wiki)["old.md"])[1] == f"Try {shown}."


def test_chatgpt_citations_become_links(read):
    cite, video, picture = marker("cite", "turn0s1"), marker("video", "Carding"), marker("i", "x")
    references = [
        {"matched_text": " ", "alt": "SPACE"},
        {"matched_text": cite, "items": [{"title": "Chart", "url": "https://example.org/c"}]},
        {"matched_text": video, "url": "https://example.org/v"},
        {"matched_text": picture, "alt": "![Woad](https://example.org/w.png)"},
    ]
    older = [{"start_ix": 4, "end_ix": 9, "metadata": {"url": "https://example.org/o"}}]
    text = f"Blue【1†a】. Hot{cite}. See {video} and {picture}"
    reply = message("assistant", text, content_references=references, citations=older)
    assert spoken(read(chatgpt("Woad?", reply)))[1] == (
        "Blue ([example.org](https://example.org/o)). Hot ([Chart](https://example.org/c)). "
        "See [Carding](https://example.org/v) and [Woad](https://example.org/w.png)"
    )


@pytest.mark.parametrize("encode", [json.dumps, dict])
def test_a_deep_research_report_is_one_assistant_turn(read, encode):
    state = encode({"report_message": message("assistant", LONG_TEXT)})
    widget = message("tool", "{}", chatgpt_sdk={"widget_state": state})
    assert labelled(read(chatgpt("Research", widget, widget))) == [
        ("assistant", "Report", LONG_TEXT)
    ]


@pytest.mark.parametrize(
    ("update", "outcome", "last"),
    [
        ({"pattern": r"(\w+) twice", "replacement": r"\1 once"}, "", "Dip once. Dry twice."),
        ({"pattern": "twice", "replacement": "二回", "multiple": True}, "", "Dip 二回. Dry 二回."),
        ({"pattern": ".*", "replacement": "a\\d\nb", "multiple": True}, "", "a\\d\nb"),
        ({"pattern": "typed by hand", "replacement": "New line."}, "", "New line."),
        ({"pattern": "(", "replacement": "New line."}, "", "New line."),
        ({"pattern": ".*", "replacement": "Lost."}, "Failed with error", "Dip twice. Dry twice."),
    ],
)
def test_a_canvas_shows_as_edited(read, update, outcome, last):
    created = canvas("create", name="Plan", type="document", content="Dip twice. Dry twice.")
    talk = chatgpt(
        "Plan", created, "Edit", canvas("update", updates=[update]), message("tool", outcome)
    )
    assert spoken(read(talk))[-2 if outcome else -1] == f"**Plan**\n\n{last}"


@pytest.mark.parametrize(
    "talk",
    [
        chatgpt("Write it", canvas("create", name="Plan", type="document", content=LONG_TEXT)),
        chatgpt(
            message("user", "Read it", attachments=[{"id": "file-1", "name": "Pasted text.txt"}]),
            message("tool", "")
            | {"content": {"content_type": "tether_quote", "url": "file-1", "text": LONG_TEXT}},
        ),
        claude(
            "Write it", [*tool("create_file", path="/out/plan.md", file_text=LONG_TEXT), "Done."]
        ),
        claude({"text": "Read it", "attachments": [{"extracted_content": LONG_TEXT}]}, "Read."),
        claude({"attachments": [{"extracted_content": LONG_TEXT[-41:]}]}, "Read."),
    ],
)
def test_a_document_is_whole_and_is_nobodys_decision(wiki, read, talk):
    record = read(talk)
    assert any(text.endswith("use alum for every vat.") for text in spoken(record))
    assert wiki.found("alum") == [record.shown_path]
    assert "alum" not in record.title
    assert wiki.rows("decisions") == []


def test_an_artifact_shows_once_a_reply_as_edited(read):
    def edit(old, new, **more):
        return tool("artifacts", id="a", command="update", old_str=old, new_str=new, **more)

    created = tool("artifacts", id="a", type="text/markdown", title="Vat", content="1 hour, 2 dips")
    cited = {"type": "text", "text": "Done. Enjoy."}
    cited["citations"] = [{"end_index": 5, "details": {"url": "https://example.org/s"}}]
    edits = [*edit("1", "3"), *edit("2", "9", failed=True), *edit("2", "4"), cited]
    rewritten = tool("artifacts", id="a", command="rewrite", content="Overnight")
    assert spoken(read(claude("Write", created, "Longer", edits, "Again", rewritten)))[1:] == [
        "**Vat**\n\n1 hour, 2 dips",
        "Longer",
        "**Vat**\n\n3 hour, 4 dips",
        "Done. ([example.org](https://example.org/s)) Enjoy.",
        "Again",
        "**Vat**\n\nOvernight",
    ]


def test_an_edit_that_was_taken_back_does_not_reach_the_file(read):
    def edit(old, new):
        return tool("str_replace", path="/vat.py", old_str=old, new_str=new)

    created = tool("create_file", path="/vat.py", file_text="a, b = 1, 2")
    talk = claude("Write", created, "Change a", edit("1", "7"), "Change b", edit("2", "8"))
    talk["chat_messages"][4]["parent_message_uuid"] = "m1"
    record = read(talk)
    assert spoken(record)[2:] == ["Change b", "`vat.py`\n\n```py\na, b = 1, 8\n```"]
    assert ("system", "Rewound user turn", "Change a") in labelled(record)


@pytest.mark.parametrize("imports_first_export", [True, False])
def test_an_edited_prompt_takes_back_the_old_one(wiki, read, imports_first_export):
    first = ["Which dye?", "Woad or weld.", "We decided to use woad, because it is fast.", "Woad."]
    if imports_first_export:
        read(chatgpt(*first))
    talk = chatgpt(*first, "We decided to use weld, because it is cheap.", "Weld.")
    talk["mapping"]["n4"]["parent"] = "n1"
    record = read(talk)
    assert spoken(record)[2:] == ["We decided to use weld, because it is cheap.", "Weld."]
    assert [text for _, _, text in labelled(record)] == first[2:]
    [decision] = wiki.rows("decisions")
    assert "weld" in decision["title"]


@pytest.mark.parametrize("marked", ["n1", "n2"])
@pytest.mark.parametrize("parent_comes", ["together", "later", "never"])
def test_a_branch_in_a_new_chat_holds_its_own_turns(wiki, tmp_path, marked, parent_comes):
    parent = chatgpt("Woad?", "Blue.", identity="parent")
    branch = chatgpt("Woad?", "Blue.", "Weld?", "Yellow.", identity="branch")
    branch["mapping"][marked]["message"]["metadata"] = {"branching_from_conversation_id": "parent"}
    for dated in (branch, *(branch["mapping"][key]["message"] for key in ("n2", "n3"))):
        dated["create_time"] += 86_400
    first = [branch, parent] if parent_comes == "together" else [branch]
    wiki.run("import", write_lines(tmp_path / "1.json", json.dumps(first)))
    if parent_comes == "never":
        assert spoken(records(wiki)["branch"]) == ["Woad?", "Blue.", "Weld?", "Yellow."]
        return
    wiki.run("import", write_lines(tmp_path / "2.json", parent))
    found = records(wiki)
    assert spoken(found["parent"]) == ["Woad?", "Blue."]
    assert spoken(found["branch"]) == ["Weld?", "Yellow."]
    assert found["branch"].parent_id == found["parent"].id
    assert found["branch"].date > found["parent"].date
