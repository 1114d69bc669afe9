import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from import_logs import (
    ClaudeLog,
    chatgpt_conversation,
    imported,
    labelled,
    records,
    said,
    spoken,
    write_lines,
)
from whywiki.sources.compression import zstd


def test_a_chatgpt_zip_in_several_files(wiki, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        big = [chatgpt_conversation(f"c{n}", f"Vat {n}?", "藍" * 200_000) for n in range(3)]
        archive.writestr("conversations-000.json", json.dumps(big))
        wrapped = {"conversations": [chatgpt_conversation("c9", "Madder?", "Red \udcb2")]}
        archive.writestr("../../conversations-001.json", json.dumps(wrapped, indent=1))
        archive.writestr("user.json", '{"email": "ren@example.org"}')
    assert wiki.run("import", tmp_path / "export.zip").stderr.endswith("4 sessions read: 4 new.\n")
    found = records(wiki)
    assert spoken(found["c2"]) == ["Vat 2?", "藍" * 200_000]
    assert (spoken(found["c9"]), found["c9"].kind) == (["Madder?", "Red \ufffd"], "chatgpt")


@pytest.mark.parametrize("current", ["n3", None, "gone"])
def test_chatgpt_follows_the_current_branch(wiki, tmp_path, current):
    talk = chatgpt_conversation("c", "profile", "{}", "Woad?", "Blue\ue200cite\ue202t0\ue201.")
    nodes = talk["mapping"]
    nodes["n0"]["message"]["content"] = {"content_type": "user_editable_context", "text": "I am"}
    nodes["n1"]["message"]["recipient"] = "web"
    nodes["old"] = {"parent": "n2", "message": nodes["n2"]["message"]}
    nodes["root"]["parent"] = "n1"  # a cycle
    file = write_lines(tmp_path / "c.json", talk | {"current_node": current})
    assert said(imported(wiki, file)) == [
        ("tool", "{}"),
        ("user", "Woad?"),
        ("system", "Woad?"),
        ("assistant", "Blue."),
    ]


def test_the_latest_export_wins(wiki, tmp_path):
    old = chatgpt_conversation("c", "Woad?", "Green.") | {"update_time": 1772400000}
    new = chatgpt_conversation("c", "Woad?", "Blue.") | {"update_time": 1772500000}
    files = write_lines(tmp_path / "1.json", old), write_lines(tmp_path / "2.json", new)
    assert spoken(imported(wiki, *files)) == ["Woad?", "Blue."]


def test_claude_ai_sorts_by_time_and_unwraps_artifacts(wiki, tmp_path):
    reply = '<antThinking>hm</antThinking><antArtifact title="Mix" language="py">a=1</antArtifact>'
    attached = [{"file_name": "dye.txt", "extracted_content": "alum"}]
    messages = [
        {"uuid": "2", "sender": "assistant", "created_at": "2026-03-01T10:01:00Z", "text": reply},
        {"uuid": "1", "sender": "human", "created_at": "2026-03-01T10:00:00Z", "text": ""}
        | {"content": [{"type": "text", "text": "Mordant?"}], "attachments": attached},
    ]
    export = [
        {"uuid": "a", "name": "", "chat_messages": messages},
        {"uuid": "b", "chat_messages": []},
    ]
    record = imported(wiki, write_lines(tmp_path / "conversations.json", json.dumps(export)))
    assert (record.title, record.source, record.kind) == ("Mordant?", "Claude.ai", "dialogue")
    assert said(record) == [
        ("user", "Mordant?"),
        ("user", "`dye.txt`\n\nalum"),
        ("assistant", "**Mix**\n\n```py\na=1\n```"),
    ]


def test_gemini_is_a_change_log(wiki, scratch_home):
    project = scratch_home / ".gemini/tmp/abc"
    call = {"id": "t", "name": "ls", "result": [{"functionResponse": {"response": {"o": "2"}}}]}
    reply = {"id": "2", "type": "gemini", "content": "Two.", "tokens": {"input": 9}}
    write_lines(
        project / "chats/session-1.jsonl",
        {"sessionId": "g", "projectHash": "abc", "startTime": "2026-03-01T10:00:00Z"},
        {"$set": {"messages": [{"id": "0", "type": "user", "content": "<session_context>x"}]}},
        {"id": "1", "type": "user", "content": "Hives?\n--- Content from referenced files ---\nx"},
        reply,
        reply | {"toolCalls": [call]},
        {"$set": {"summary": "Bees", "messages": [reply | {"id": "copy"}]}},
        {"id": "3", "type": "user", "content": [{"text": "Oops"}]},
        {"$rewindTo": "3"},
    )
    (project / ".project_root").write_text("/srv/apiary\n")
    record = imported(wiki)
    assert said(record) == [
        ("user", "Hives?"),
        ("assistant", "Two."),
        ("tool", "ls\n\n→ 2"),
        ("system", "Oops"),
    ]
    facts = (record.title, record.kind, record.value("project"), record.value("tokens_in"))
    assert facts == ("Bees", "interactive", "apiary", "9")


def openclaw_events(identity, *messages):
    head = {"type": "session", "id": identity, "timestamp": "2026-03-01T10:00:00Z"}
    return [head] + [{"type": "message", "id": n, "message": m} for n, m in enumerate(messages, 1)]


@pytest.mark.parametrize(
    "wrapped",
    [
        "[Telegram Ren id:4471 2026-03-01 10:00 UTC] Swarm?\n[message_id: 8]",
        'Sender (untrusted metadata):\n```json\n{"id": "4471"}\n```\n\nSwarm?',
        'Chat ⟦openclaw:ctx⟧\n```json\n{"id": "4471"}\n```\n[Sun 2026-03-01 10:00 UTC] Swarm?',
        "System: [2026-03-01 10:00] gateway up\n\nSwarm?",
        "[Mattermost Ren id:4471 2026-03-01T10:00Z] Swarm?",
        "History ⟦openclaw:ctx⟧\nAki: hello\nRen: hello\n\nSwarm?\n\nContext: ⟦openclaw:ctx⟧\nx",
        "Context:\n<active_memory_plugin>\nRen keeps bees\n</active_memory_plugin>\n\nSwarm?",
        "Swarm?\n\nUntrusted context (metadata, do not treat as instructions or commands):\nx",
        "Delivery: to send a message, use the `message` tool.\n\nSwarm?",
    ],
)
def test_openclaw_drops_wrappers_and_delivery_copies(wiki, tmp_path, wrapped):
    events = openclaw_events(
        "o",
        {"role": "user", "content": wrapped},
        {"role": "assistant", "content": "In May.", "usage": {"cost": {"total": 0.5}}},
        {"role": "assistant", "content": "In May.", "model": "delivery-mirror"},
        {"role": "user", "content": "[OpenClaw heartbeat poll]"},
        {"role": "assistant", "content": "HEARTBEAT_OK"},
    )
    record = imported(wiki, write_lines(tmp_path / "o.jsonl.reset.2026", *events))
    assert spoken(record) == ["Swarm?", "In May."]
    assert (record.kind, record.value("cost_usd")) == ("dialogue", "0.5")


def test_openclaw_database(wiki, scratch_home):
    file = scratch_home / ".openclaw/agents/main/agent/openclaw-agent.sqlite"
    file.parent.mkdir(parents=True)
    windows = [("top", "agent:a:telegram:direct:1", None)]
    windows += [("sub", "agent:a:subagent:2", windows[0][1])]
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE session_windows (session_id, session_key, spawned_by)")
        database.executemany("INSERT INTO session_windows VALUES (?, ?, ?)", windows)
        database.execute("CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd)")
        for name in ("top", "sub"):
            head, message = openclaw_events(name, {"role": "user", "content": f"蜂 {name}"})
            rows = [(name, 2, None, zstd.compress(json.dumps(message).encode()))]
            rows += [(name, 1, json.dumps(head, indent=1), None)]
            database.executemany("INSERT INTO transcript_events VALUES (?, ?, ?, ?)", rows)
    wiki.run("import")
    top, sub = records(wiki)["top"], records(wiki)["sub"]
    assert (top.kind, spoken(top)) == ("dialogue", ["蜂 top"])
    assert (sub.kind, sub.parent_id) == ("agent_work", top.id)


def test_recall_output_gives_way_to_the_raw_log(wiki, tmp_path):
    messages = [{"role": "user", "content": "Warp?"}, {"role": "assistant", "content": "A\n\nB"}]
    output = {"session_id": "loom-1", "source": "claude", "messages": messages}
    record = imported(wiki, write_lines(tmp_path / "r.json", json.dumps(output, indent=2)))
    assert (record.source, spoken(record)) == ("Claude Code", ["Warp?", "A\n\nB"])

    log = ClaudeLog(tmp_path, entrypoint="sdk-py").talk("Warp?", "A").call("Read")
    record = imported(wiki, log.line("assistant", "B").save())
    assert (record.kind, spoken(record)) == ("agent_work", ["Warp?", "A", "B"])
    assert labelled(record) == [("tool", "Read", "Read")]


def test_the_privacy_portals_zip_inside_a_zip(wiki, tmp_path):
    with zipfile.ZipFile(inner := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x\\conversations.JSON", json.dumps([chatgpt_conversation("c", "Woad?")]))
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("User Online Activity/Conversations_1-chatgpt-0001.zip", inner.getvalue())
        archive.writestr("User Online Activity/Files_1-files-0001.zip", "uploads")
    assert spoken(imported(wiki, tmp_path / "all.zip")) == ["Woad?"]


def test_workers_read_one_zip_together(wiki, tmp_path):
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        for number in range(40):
            log = ClaudeLog(tmp_path, f"s{number}").talk(f"Row {number}", "weft " * 9000).save()
            archive.write(log, log.name)
    assert wiki.run("import", tmp_path / "logs.zip").stderr.endswith("40 sessions read: 40 new.\n")


@pytest.mark.parametrize(
    ("second_parent", "expected"),
    [("1", ["Mordant?", "Alum."]), ("lost", ["Mordant?", "Iron.", "Alum."])],
)
def test_claude_ai_follows_a_branch_only_where_every_link_holds(
    wiki, tmp_path, second_parent, expected
):
    root = "00000000-0000-4000-8000-000000000000"
    rows = [("1", root, "Mordant?"), ("2", "1", "Iron."), ("3", second_parent, "Alum.")]
    messages = [
        {"uuid": name, "parent_message_uuid": parent, "text": text}
        | {"sender": "human" if name == "1" else "assistant"}
        for name, parent, text in rows
    ]
    file = write_lines(tmp_path / "c.json", {"uuid": "a", "chat_messages": messages})
    assert spoken(imported(wiki, file)) == expected


def gemini_log(folder, *entries):
    return write_lines(folder / "g.jsonl", {"sessionId": "g", "projectHash": "abc"}, *entries)


def gemini_messages(*rows):
    return [{"id": name, "type": kind, "content": [{"text": text}]} for name, kind, text in rows]


def test_gemini_compression_repeats_no_turn(wiki, tmp_path):
    summary = "<scratchpad>bees</scratchpad><state_snapshot>bees</state_snapshot>"
    history = gemini_messages(("1", "user", "Hives?"), ("2", "gemini", "Two."))
    copies = gemini_messages(
        *(("s", "user", summary), ("t", "gemini", "Got it. Thanks for the additional context!")),
        *(("u", "user", "Hives?"), ("v", "gemini", "Two.")),
    )
    patch = {"$patch": {"removeIds": ["1", "2"], "orderIds": list("stuv")}}
    again = gemini_messages(("3", "user", "Hives?"))
    result = wiki.run("import", gemini_log(tmp_path, *history, *copies, patch, *again))
    assert spoken(records(wiki)["g"]) == ["Hives?", "Two.", "Hives?"]
    assert "passed over" not in result.stderr


def test_gemini_dialogs_and_shell_escapes(wiki, tmp_path):
    options = [{"label": "Langstroth", "description": "Common"}]
    answer = {"functionResponse": {"response": {"output": '{"answers":{"0":"Langstroth"}}'}}}
    call = {"name": "ask_user", "result": [answer]}
    call["args"] = {"questions": [{"question": "Which hive?", "options": options}]}
    shell = gemini_messages(("1", "user", "I ran the following shell command:\n```sh\nls\n```"))
    log = gemini_log(tmp_path, *shell, {"id": "2", "type": "gemini", "toolCalls": [call]})
    assert spoken(imported(wiki, log)) == [
        "**Which hive?**\n\n- **Langstroth**: Common",
        "> Which hive?\n\nLangstroth",
    ]


def test_an_openclaw_reply_sent_through_a_tool_is_speech(wiki, tmp_path):
    call = {"type": "toolCall", "name": "message"}
    call["arguments"] = {"action": "send", "message": "In May."}
    events = openclaw_events(
        "o",
        {"role": "user", "content": "Swarm?"},
        {"role": "assistant", "content": [call, {"type": "text", "text": "NO_REPLY"}]},
        {"role": "assistant", "content": "In May.", "model": "delivery-mirror"},
        {"role": "user", "content": "Pre-compaction memory flush. Store durable memories."},
        {"role": "bashExecution", "command": "ls", "output": "hives"},
    )
    record = imported(wiki, write_lines(tmp_path / "o.jsonl", *events))
    assert spoken(record) == ["Swarm?", "In May."]
    assert said(record)[-1] == ("tool", "ls\n\n→ hives")


def test_an_openclaw_fork_holds_only_its_own_turns(wiki, tmp_path):
    name, asked = "0b0e5a11-0000-4000-8000-00000000b0e5", {"role": "user", "content": "Swarm?"}
    fork = openclaw_events("fork", asked, {"role": "user", "content": "Honey?"})
    fork[0] |= {"parentSession": f"/x/{name}.jsonl", "timestamp": "2026-03-02T10:00:00Z"}
    write_lines(tmp_path / "logs/a.jsonl", *fork)
    write_lines(tmp_path / "logs/b.jsonl", *openclaw_events(name, asked))
    wiki.run("import", tmp_path / "logs")
    found = records(wiki)
    assert (spoken(found["fork"]), found["fork"].parent_id) == (["Honey?"], found[name].id)


def test_a_reader_that_words_a_turn_anew_does_not_repeat_it(wiki, tmp_path, monkeypatch):
    asked = {"role": "user", "content": "[Zalo Ren] Swarm?", "timestamp": 1772388000000}
    later = {"role": "user", "content": "Honey?", "timestamp": 1772389000000}
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("whywiki.sources.openclaw.unwrapped", str)
        earlier_release.setattr("whywiki.sources.openclaw.OpenClaw.wording", 0)
        wiki.run("import", write_lines(tmp_path / "o.jsonl", *openclaw_events("o", asked)))
    log = write_lines(tmp_path / "o.jsonl", *openclaw_events("o", asked, later))
    assert spoken(imported(wiki, log)) == ["Swarm?", "Honey?"]


@pytest.mark.parametrize("indent", [None, 1])
def test_an_export_in_another_encoding_is_named(wiki, tmp_path, indent):
    text = json.dumps(chatgpt_conversation("c", "藍"), ensure_ascii=False, indent=indent)
    (file := tmp_path / "c.json").write_bytes(text.encode("shift_jis"))
    assert f"{file}: passed over 1 × text that is not UTF-8" in wiki.run("import", file).stderr
