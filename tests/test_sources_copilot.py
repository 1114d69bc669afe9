import json

import pytest

from agent_logs import COMMIT, MADE, START, assert_lasts, deeds, iso, taken_back
from import_logs import imported, labelled, records, spoken, write_lines


def event(minute, kind, agent=None, **data):
    head = {"type": kind, "id": f"{kind}-{minute}", "timestamp": iso(minute), "data": data}
    return head | ({"agentId": agent} if agent else {})


def tool(minute, name, given, output):
    result = {"success": True, "result": {"content": output}}
    return [
        event(minute, "tool.execution_start", toolCallId=minute, toolName=name, arguments=given),
        event(minute, "tool.execution_complete", toolCallId=minute, **result),
    ]


def talk(minute, prompt, reply):
    asked = event(minute, "user.message", content=prompt)
    return [asked, event(minute + 1, "assistant.message", content=reply)]


@pytest.fixture
def cli_log(scratch_home):
    file = scratch_home / ".copilot/session-state/loom/events.jsonl"
    start = event(0, "session.start", sessionId="loom", context={"cwd": "/srv/loom"})
    return lambda *events: write_lines(file, start, *events)


def test_copilot_cli_session_with_a_sub_agent(wiki, cli_log):
    failed = 'git commit -m "Use silk"'
    log = cli_log(
        *talk(1, "経糸は?", "Linen."),
        event(3, "user.message", content="Skill text", source="skill-pdf"),
        event(4, "user.message", "call1", content="Count the threads", source="agent-1"),
        event(5, "assistant.message", "call1", content="Ninety."),
        *tool(6, "create", {"path": "/srv/loom/warp.py", "file_text": "x"}, "Created"),
        *tool(7, "str_replace_editor", {"command": "view", "path": "/srv/loom/a.py"}, "x"),
        *tool(8, "bash", {"command": failed}, "<exited with exit code 1>"),
        *tool(9, "bash", {"command": COMMIT}, "<shellId: 0 completed with exit code 0>"),
        *tool(10, "ask_user", {"question": "Dye?", "choices": ["Woad"]}, "User selected: Woad"),
    )
    write_lines(log.with_name("workspace.yaml"), "name: Choosing a warp\n")
    wiki.run("import")
    main, child = records(wiki)["loom"], records(wiki)["loom:agent-call1"]
    assert (main.source, main.title, main.kind) == ("Copilot CLI", "Choosing a warp", "interactive")
    assert spoken(main) == ["経糸は?", "Linen.", "**Dye?**\n\n- **Woad**", "> Dye?\n\nWoad"]
    assert deeds(wiki, main) == (["warp.py"], MADE)
    assert (child.kind, child.parent_id) == ("agent_work", main.id)
    assert spoken(child) == ["Count the threads", "Ninety."]
    assert_lasts(wiki)


def test_a_rewind_that_erases_turns_marks_them_in_the_note(wiki, cli_log, tmp_path):
    first = talk(1, "Warp?", "Linen.")
    older = cli_log(*first, *talk(3, "Use silk.", "Silk it is.")).read_text()
    wiki.run("import")
    cli_log(*first, *talk(5, "Use wool.", "Wool it is."))
    assert taken_back(imported(wiki)) == ["Use silk.", "Silk it is."]
    record = imported(wiki, write_lines(tmp_path / "older.jsonl", older))
    assert spoken(record) == ["Warp?", "Linen.", "Use wool.", "Wool it is."]
    assert_lasts(wiki)


def test_a_damaged_line_is_no_rewind(wiki, cli_log):
    cli_log(*talk(1, "Warp?", "Linen."))
    wiki.run("import")
    cli_log("{broken\n", *talk(3, "Weft?", "Wool."))
    assert spoken(imported(wiki)) == ["Warp?", "Linen.", "Weft?", "Wool."]


def request(minute, prompt, *response):
    head = {"requestId": f"request_{minute}", "timestamp": START + minute * 60_000}
    return head | {"message": {"text": prompt}, "response": list(response)}


def chat(*requests, **fields):
    return {"responderUsername": "GitHub Copilot", "requests": list(requests), **fields}


def terminal(command, **state):
    details = {"kind": "terminal", "commandLine": {"original": command}}
    call = {"kind": "toolInvocationSerialized", "toolId": "run_in_terminal", "toolCallId": command}
    return call | {"toolSpecificData": details | {"terminalCommandState": state}}


@pytest.mark.parametrize("folder", [".config", "Library/Application Support", "AppData/Roaming"])
def test_copilot_chat_replays_its_changes(wiki, scratch_home, folder):
    storage = scratch_home / folder / "Code/User/workspaceStorage/1f"
    write_lines(storage / "workspace.json", {"folder": "file:///c%3A/my%20work/loom"})
    file = {"path": "/c:/my work/loom/warp.py"}
    reply = [
        {"kind": "thinking", "value": "Hmm"},
        {"value": "I will change "},
        {"kind": "inlineReference", "inlineReference": file},
        {"value": ".\n```\n"},
        {"kind": "textEditGroup", "uri": file, "done": True},
        {"value": "\n```\nNow a commit."},
        terminal(COMMIT),
        terminal('git commit -m "Use silk"', exitCode=1),
        terminal(COMMIT, exitCode=0),
    ]
    write_lines(
        storage / "chatSessions/loom.jsonl",
        {"kind": 0, "v": chat(sessionId="loom")},
        {"kind": 2, "k": ["requests"], "v": [request(1, "Use silk.", {"value": "Silk it is."})]},
        {"kind": 2, "k": ["requests"], "v": [request(2, "Use linen.", {"value": "I wi"})], "i": 0},
        {"kind": 2, "k": ["requests", 0, "response"], "v": reply, "i": 0},
        {"kind": 1, "k": ["customTitle"], "v": "Choosing a warp"},
    )
    record = imported(wiki)
    assert (record.source, record.title) == ("Copilot Chat", "Choosing a warp")
    assert spoken(record) == ["Use linen.", "I will change `warp.py`.", "Now a commit."]
    assert taken_back(record) == ["Use silk.", "Silk it is."]
    assert deeds(wiki, record) == (["warp.py"], MADE)
    assert_lasts(wiki)


def test_copilot_chat_export_and_a_reply_that_was_still_streaming(wiki, tmp_path):
    stored = tmp_path / "loom.json"
    write_lines(stored, chat(request(1, "Warp?", {"value": "Lin"}), sessionId="loom"))
    wiki.run("import", stored)
    whole = request(1, "Warp?", {"value": "Linen."})
    wiki.run("import", write_lines(stored, chat(whole, sessionId="loom")))
    export = write_lines(tmp_path / "chat.json", json.dumps(chat(whole), indent=2))
    assert spoken(imported(wiki, export)) == ["Warp?", "Linen."]


def test_copilot_chat_question(wiki, tmp_path):
    question = {"id": "q", "message": "Dye?", "options": [{"label": "Woad", "value": "w"}]}
    dialog = {"kind": "questionCarousel", "questions": [question]}
    dialog["data"] = {"q": {"selectedValue": "w"}}
    record = imported(wiki, write_lines(tmp_path / "c.json", chat(request(1, "Go", dialog))))
    assert labelled(record)[-1] == ("user", "Answer", "> Dye?\n\nWoad")
