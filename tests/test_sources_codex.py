import json

import pytest

from import_logs import imported, labelled, records, said, spoken, write_lines
from whywiki.sources.compression import zstd


def line(kind, time="10:00", /, **payload):
    return {"timestamp": f"2026-03-01T{time}:00Z", "type": kind, "payload": payload}


def meta(time="10:00", **fields):
    return line("session_meta", time, **{"id": "kiln-1", "source": "cli", **fields})


def item(role, text):
    return line("response_item", type="message", role=role, content=[{"text": text}])


def exchange(turn, prompt, reply):
    return [
        line("event_msg", type="task_started", turn_id=turn),
        item("user", prompt),
        line("event_msg", type="user_message", message=prompt),
        line("event_msg", type="agent_message", message=reply),
        item("assistant", reply),
    ]


def test_messages_stored_twice_appear_once(wiki, tmp_path):
    usage = {"total_token_usage": {"input_tokens": 90, "output_tokens": 8}}
    file = write_lines(
        tmp_path / "rollout.jsonl",
        meta(cwd="/tmp/w2", git={"branch": "glaze", "repository_url": "git@host:ren/kiln.git"}),
        item("developer", "Rules"),
        line("turn_context", model="gpt-t"),
        *exchange("t1", "Go on", "Fired."),
        *exchange("t2", "Go on", "Fired."),
        item("user", "<new_kind_of_context>x</new_kind_of_context>"),
        item("assistant", "Cooling."),
        line("response_item", type="function_call", name="sh", call_id="c", arguments='{"a":1}'),
        line("response_item", type="function_call_output", call_id="c", output="1230°C"),
        line("event_msg", type="token_count", info=usage),
        line("event_msg", type="token_count", info=None),
    )
    record = imported(wiki, file)
    assert spoken(record) == ["Go on", "Fired.", "Go on", "Fired.", "Cooling."]
    assert labelled(record) == [("tool", "sh", "a: 1\n\n→ 1230°C")]
    facts = [record.value(key) for key in ("project", "branch", "model", "tokens_in")]
    assert facts == ["kiln", "glaze", "gpt-t", "90"]


def test_paginated_and_compressed(wiki, tmp_path):
    prompt = "# Context from my IDE setup:\nkiln.py\n## My request for Codex:\n釉薬は？"
    shown = {"type": "UserMessage", "content": [{"type": "text", "text": prompt}]}
    entries = [meta(), line("event_msg", type="item_completed", item=shown), item("user", prompt)]
    plain = write_lines(tmp_path / "x", *entries, item("assistant", "灰釉。")).read_bytes()
    packed = tmp_path / "rollout.jsonl.zst"
    packed.write_bytes(zstd.compress(plain[:50]) + zstd.compress(plain[50:]))
    assert spoken(imported(wiki, packed)) == ["釉薬は？", "灰釉。"]


def test_the_oldest_files_have_no_envelope(wiki, tmp_path):
    context = "<environment_context>\n<cwd>/srv/kiln</cwd></environment_context>"
    messages = [item("user", context), item("user", "Cone 6?"), item("assistant", "Yes.")]
    head = {"id": "kiln-0", "timestamp": "2025-06-01T00:00:00Z", "instructions": None}
    entries = [head, {"record_type": "state"}, *(message["payload"] for message in messages)]
    record = imported(wiki, write_lines(tmp_path / "old.jsonl", *entries))
    assert said(record) == [("system", context), ("user", "Cone 6?"), ("assistant", "Yes.")]
    assert (record.date, record.value("project")) == ("2025-06-01", "kiln")


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({}, "interactive entry_point:keyboard"),
        ({"source": "exec"}, "codex_review source"),
        ({"source": {"subagent": "review"}}, "codex_review entry_point:review"),
        ({"thread_source": "guardian_review"}, "agent_work entry_point:subagent"),
        ({"source": "vscode", "thread_source": "automation"}, "agent_work entry_point:schedule"),
        ({"originator": "Claude Code"}, "agent_work entry_point:sdk"),
    ],
)
def test_entry_points(wiki, tmp_path, fields, verdict):
    record = imported(wiki, write_lines(tmp_path / "r", meta(**fields), *exchange("t", "A", "B")))
    assert f"{record.kind} {record.rule}" == verdict


@pytest.mark.parametrize("order", [("parent", "fork"), ("fork", "parent")])
def test_a_replay_appears_once_whichever_comes_first(wiki, tmp_path, order):
    first = [meta(), *exchange("t1", "Bisque?", "950.")]
    write_lines(tmp_path / "parent", *first)
    forked = meta("11:00", id="kiln-2", forked_from_id="kiln-1")
    write_lines(tmp_path / "fork", forked, *first, *exchange("t2", "Glaze?", "1230."))
    for name in (*order, *order):
        wiki.run("import", "--restore", tmp_path / name)
    parent, fork = records(wiki)["kiln-1"], records(wiki)["kiln-2"]
    assert (spoken(parent), spoken(fork)) == (["Bisque?", "950."], ["Glaze?", "1230."])
    assert fork.parent_id == parent.id


def test_dialogs_plans_and_rollbacks(wiki, tmp_path):
    asked = json.dumps({"questions": [{"id": "c", "question": "Clay?", "options": []}]})
    given = json.dumps({"answers": {"c": {"answers": ["Stoneware"]}}})
    call = {"name": "request_user_input", "call_id": "q", "arguments": asked}
    file = write_lines(
        tmp_path / "r",
        meta(),
        line("response_item", type="function_call", **call),
        line("response_item", type="function_call_output", call_id="q", output=given),
        item("assistant", "<proposed_plan>\n# Throw\n</proposed_plan>"),
        *exchange("t1", "Smash it", "Smashed."),
        line("event_msg", type="thread_rolled_back", num_turns=1),
    )
    assert labelled(imported(wiki, file)) == [
        ("assistant", "Question", "**Clay?**"),
        ("user", "Answer", "> Clay?\n\nStoneware"),
        ("assistant", "Plan", "# Throw"),
        ("system", "Rewound user turn", "Smash it"),
        ("system", "Rewound assistant turn", "Smashed."),
    ]
