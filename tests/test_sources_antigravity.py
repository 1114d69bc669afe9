import json

from agent_logs import COMMIT, MADE, assert_lasts, deeds, iso, taken_back
from import_logs import imported, records, spoken, write_lines


def step(number, kind, content="", source="MODEL", **fields):
    head = {"step_index": number, "source": source, "type": kind, "status": "DONE"}
    return head | {"created_at": iso(number), "content": content, **fields}


def prompt(number, text, **fields):
    content = f"<USER_REQUEST>\n{text}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nIt is noon."
    return step(number, "USER_INPUT", content, "USER_EXPLICIT", **fields)


def tool(number, name, output, **given):
    call = {"name": name, "args": {key: json.dumps(value) for key, value in given.items()}}
    result = step(number + 1, "GENERIC", f"Created At: noon\nCompleted At: noon\n{output}")
    return [step(number, "PLANNER_RESPONSE", tool_calls=[call]), result]


def test_a_conversation_with_a_sub_agent(wiki, scratch_home):
    home = scratch_home / ".gemini/antigravity-cli"
    write_lines(home / "history.jsonl", {"conversationId": "loom", "workspace": "/srv/loom"})
    logs = home / "brain/loom/.system_generated/logs"
    write_lines(logs / "transcript.jsonl", prompt(0, "経<truncated 9 bytes>"))
    write_lines(
        logs / "transcript_full.jsonl",
        prompt(0, "経糸は?"),
        step(1, "EPHEMERAL_MESSAGE", "Reminder", "SYSTEM"),
        step(2, "PLANNER_RESPONSE", "Linen.", thinking="Hmm"),
        *tool(3, "write_to_file", "Created file x", TargetFile="/srv/loom/warp.py"),
        *tool(5, "run_command", "\tThe command failed with exit code: 1", CommandLine=COMMIT),
        *tool(7, "run_command", "\tThe command completed successfully.", CommandLine=COMMIT),
        *tool(9, "invoke_subagent", 'Created the following subagents:\n{"conversationId": "sub"}'),
        *tool(11, "ask_question", "A1: Woad", questions=[{"question": "Dye?"}]),
    )
    write_lines(home / "brain/sub/.system_generated/logs/transcript.jsonl", prompt(0, "Count"))
    wiki.run("import")
    main, child = records(wiki)["loom"], records(wiki)["sub"]
    assert (main.source, main.kind) == ("Antigravity", "interactive")
    assert spoken(main) == ["経糸は?", "Linen.", "**Dye?**", "> Dye?\n\nWoad"]
    assert deeds(wiki, main) == (["warp.py"], MADE)
    assert (child.kind, child.parent_id) == ("agent_work", main.id)
    assert_lasts(wiki)


def test_a_prompt_under_a_used_number_takes_turns_back(wiki, tmp_path):
    steps = prompt(0, "Warp?"), prompt(1, "Use silk."), step(2, "PLANNER_RESPONSE", "Silk it is.")
    log = write_lines(tmp_path / "t.jsonl", *steps, prompt(1, "Use wool.", created_at=iso(5)))
    assert taken_back(imported(wiki, log)) == ["Use silk.", "Silk it is."]
