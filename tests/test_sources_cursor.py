import json
import re
from contextlib import closing
from datetime import datetime

import pytest

from agent_logs import COMMIT, MADE, assert_lasts, deeds, insert, iso, live_database, taken_back
from import_logs import imported, records, said, spoken, write_lines
from whywiki.ingest.data_folder import data_path
from whywiki.sources.compression import zstd

SCHEMA = "CREATE TABLE cursorDiskKV (key UNIQUE, value); CREATE TABLE ItemTable (key, value)"
LOOM = {"workspaceIdentifier": {"uri": {"fsPath": "/srv/loom"}}}


@pytest.fixture
def user_folder(scratch_home):
    return scratch_home / ".config/Cursor/User"


@pytest.fixture
def database(user_folder):
    with closing(live_database(user_folder / "globalStorage/state.vscdb", SCHEMA)) as opened:
        yield opened


def save_chat(database, name, bubbles, /, **fields):
    for minute, bubble in bubbles.items():
        head = {"bubbleId": f"{name}{minute}", "createdAt": iso(minute), "type": 2, "text": ""}
        insert(database, "cursorDiskKV", f"bubbleId:{name}:{name}{minute}", head | bubble)
    fields["fullConversationHeadersOnly"] = [{"bubbleId": f"{name}{minute}"} for minute in bubbles]
    insert(database, "cursorDiskKV", f"composerData:{name}", fields)


def prompt(text):
    return {"type": 1, "text": text}


def tool(name, given, result, **fields):
    call = {"name": name, "params": json.dumps(given), "result": json.dumps(result)}
    return {"toolFormerData": call | {"status": "completed", **fields}}


def line(role, *content):
    blocks = [{"type": "text", "text": b} if isinstance(b, str) else b for b in content]
    return {"role": role, "message": {"content": blocks}}


def query(text):
    stamp = "<timestamp>Sunday, Mar 1, 2026, 11:31 PM (UTC+5:30)</timestamp>"
    return line("user", f"{stamp}\n<user_query>\n{text}\n</user_query>")


def test_a_running_editors_chats_are_read_and_its_secrets_are_not_kept(wiki, database):
    insert(database, "ItemTable", "cursorAuth/accessToken", "HUSH")
    insert(database, "cursorDiskKV", "composerData:draft", None)
    question = {"id": "q", "prompt": "Dye?", "options": [{"id": "w", "label": "Woad"}]}
    answer = {"questionId": "q", "selectedOptionIds": ["w"]}
    bubbles = {
        1: prompt("経糸は?"),
        2: {"text": "Linen."},
        3: tool("edit_file_v2", {"relativeWorkspacePath": "warp.py"}, {}),
        4: tool("edit_file_v2", {"relativeWorkspacePath": "no.py"}, {}, userDecision="rejected"),
        5: tool("run_terminal_cmd", {"command": COMMIT, "parsingResult": {}}, {"exitCodeV2": 0}),
        6: tool("run_terminal_cmd", {"command": "git commit -m Silk"}, {"exitCodeV2": 1}),
        7: prompt("A task finished") | {"isSimulatedMsg": True},
        8: tool("ask_question", {"questions": [question]}, {"answers": [answer]}),
    }
    save_chat(database, "loom", bubbles, name="Warp", blobEncryptionKey="HUSH", **LOOM)
    save_chat(database, "sub", {9: prompt("Count")}, subagentInfo={"parentComposerId": "loom"})
    database.execute("BEGIN IMMEDIATE")
    wiki.run("import")
    main, child = records(wiki)["loom"], records(wiki)["sub"]
    assert (main.source, main.title, main.kind) == ("Cursor", "Warp", "interactive")
    assert spoken(main) == ["経糸は?", "Linen.", "**Dye?**\n\n- **Woad**", "> Dye?\n\nWoad"]
    assert deeds(wiki, main) == (["warp.py"], MADE)
    assert (child.kind, child.parent_id) == ("agent_work", main.id)
    kept = [zstd.decompress(file.read_bytes()) for file in data_path("logs").rglob("*.zst")]
    kept += [file.read_bytes() for file in data_path("logs").rglob("*.json")]
    assert [b"HUSH" in data for data in kept] == [False] * 4
    assert_lasts(wiki)


def test_an_edited_prompt_takes_the_old_one_back(wiki, database):
    save_chat(database, "loom", {1: prompt("Use silk."), 2: {"text": "Silk it is."}})
    wiki.run("import")
    save_chat(database, "loom", {3: prompt("Use wool.")})
    assert taken_back(imported(wiki)) == ["Use silk.", "Silk it is."]


def test_an_older_release_names_the_folder_in_the_workspaces_database(wiki, database, user_folder):
    storage = user_folder / "workspaceStorage/1f"
    write_lines(storage / "workspace.json", {"folder": "file:///srv/loom"})
    with closing(live_database(storage / "state.vscdb", SCHEMA)) as own:
        insert(own, "ItemTable", "composer.composerData", {"allComposers": [{"composerId": "c"}]})
    insert(database, "cursorDiskKV", "composerData:c", {"conversation": [prompt("Warp?")]})
    record = imported(wiki)
    assert (record.value("project"), spoken(record)) == ("loom", ["Warp?"])


def test_a_transcript_and_its_sub_agent(wiki, scratch_home, tmp_path):
    (folder := tmp_path / "my.work/loom-2").mkdir(parents=True)
    project = re.sub(r"[\W_]+", "-", str(folder)).strip("-")
    logs = scratch_home / ".cursor/projects" / project / "agent-transcripts/loom"
    replies = line("assistant", "Linen.\n\n[REDACTED]"), line("assistant", "[REDACTED]")
    write_lines(logs / "loom.jsonl", query("Warp?"), *replies, {"type": "turn_ended"})
    write_lines(logs / "subagents/sub.jsonl", line("user", "Count"))
    wiki.run("import")
    main, child = records(wiki)["loom"], records(wiki)["sub"]
    assert said(main) == [("user", "Warp?"), ("assistant", "Linen.")]
    assert datetime.fromisoformat(main.turns[0].time) == datetime.fromisoformat(iso(1))
    assert (main.value("cwd"), child.parent_id) == (str(folder), main.id)
    assert_lasts(wiki)


@pytest.mark.parametrize(("excluded", "notes"), [([], 1), (["loom"], 0)])
def test_a_chat_in_both_stores_is_one_note(wiki, database, scratch_home, excluded, notes):
    wiki.configure(recording={"exclude_projects": excluded})
    ran = tool("run_terminal_cmd", {"command": "ls"}, {"output": "warp.py"})
    save_chat(database, "loom", {2: prompt("Warp?"), 3: ran}, **LOOM)
    call = {"type": "tool_use", "name": "Shell", "input": {"command": "ls", "description": "List"}}
    file = scratch_home / ".cursor/projects/srv-loom/agent-transcripts/loom/loom.jsonl"
    write_lines(file, query("Warp?"), line("assistant", call))
    wiki.run("import")
    write_lines(file, query("Warp?"), line("assistant", call), {"type": "turn_ended"})
    wiki.run("import")
    assert [note.parts[-3] for note in wiki.vault.rglob("*.md")] == ["cursor"] * notes
