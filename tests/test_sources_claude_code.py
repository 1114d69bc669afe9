import pytest

from import_logs import ClaudeLog, imported, labelled, records, said, spoken, write_lines

TELEGRAM = '<channel source="plugin:telegram:telegram" chat_id="4471" user="ren">\n{}\n</channel>'
REFUSED = "The user doesn't want to proceed with this tool use. "
QUESTION = {
    "question": "Which yarn?",
    "options": [{"label": "Wool", "description": "Warm"}, {"label": "麻"}],
}
ASKED = ("assistant", "Question", "**Which yarn?**\n\n- **Wool**: Warm\n- **麻**")


@pytest.fixture
def log(tmp_path):
    return ClaudeLog(tmp_path / "logs")


def test_a_session_with_its_facts(wiki, log):
    wiki.configure(timezone="Asia/Tokyo", recording={"author": "Ren"})
    log.line("user", "なぜ平織りなの？", gitBranch="warp")
    for text, out in (("丈夫だから。", 2), ("速いから。", 7)):
        usage = {"input_tokens": 10, "cache_read_input_tokens": 30, "output_tokens": out}
        log.line("assistant", text, reply={"id": "m1", "model": "claude-t", "usage": usage})
    log.call("Bash", command="ls").result("warp.py")
    log.entries += [{"type": "cost-state", "totalCostUSD": 0.25}]
    record = imported(wiki, log.save())

    assert (record.title, record.date) == ("なぜ平織りなの？", "2026-03-02")
    assert (record.kind, record.rule) == ("interactive", "entry_point:keyboard")
    assert {key: value for key, [value] in record.properties.items()} == {
        "author": "Ren",
        "project": "loom",
        "branch": "warp",
        "cwd": "/srv/loom",
        "model": "claude-t",
        "entry_point": "keyboard",
        "tokens_in": "40",
        "tokens_out": "7",
        "cost_usd": "0.25",
    }
    assert record.turns[0].time == "2026-03-02T03:00:00+09:00"
    assert labelled(record) == [("tool", "Bash", "command: ls\n\n→✓ warp.py")]


def test_injected_text_is_no_prompt_and_no_title(wiki, log):
    log.line("user", "<command-name>/clear</command-name><command-args></command-args>")
    log.line("user", "Skill text", isMeta=True)
    log.line("user", "<system-instruction>Rename it</system-instruction>\nMend the heddle")
    log.line("user", "Earlier, we…", isCompactSummary=True)
    log.line("attachment", attachment={"type": "queued_command", "prompt": "And the reed"})
    record = imported(wiki, log.save())
    assert record.title == "Mend the heddle"
    assert spoken(record) == ["/clear", "Mend the heddle", "And the reed"]


def test_titles_by_rank(wiki, log):
    log.talk("Hello").entries += [
        {"type": "custom-title", "customTitle": "Mine"},
        {"type": "ai-title", "aiTitle": "Guessed"},
    ]
    assert imported(wiki, log.save()).title == "Mine"


def test_another_sessions_summary_is_no_title(wiki, log):
    log.talk("Hello").entries.insert(0, {"type": "summary", "summary": "Old", "leafUuid": "x"})
    assert imported(wiki, log.save()).title == "Hello"


def test_a_telegram_dialogue_keeps_both_sides(wiki, log):
    log.line("user", TELEGRAM.format("藍で染める") + TELEGRAM.format("明日"), isMeta=True)
    log.call("mcp__plugin_telegram_telegram__reply", chat_id="4471", text="了解").result("sent")
    record = imported(wiki, log.save())
    assert said(record) == [("user", "藍で染める\n\n\n明日"), ("assistant", "了解")]
    assert record.kind == "dialogue"
    assert imported(wiki, log.talk("Typed too").save()).kind == "mixed"


@pytest.mark.parametrize(
    ("fields", "text", "verdict"),
    [
        ({"entrypoint": "sdk-cli"}, "Go", "agent_work entry_point:sdk"),
        ({"entrypoint": None}, "Go", "interactive source"),
        ({"promptSource": "sdk"}, "Go", "interactive entry_point:keyboard"),
        ({"origin": {"subkind": "scheduled-trigger"}}, "Go", "agent_work entry_point:schedule"),
        (
            {"teamName": "t"},
            '<teammate-message teammate_id="lead">Go</teammate-message>',
            "agent_work entry_point:teammate",
        ),
    ],
)
def test_entry_points(wiki, log, fields, text, verdict):
    record = imported(
        wiki, log.line("user", text, **fields).line("assistant", "Done", **fields).save()
    )
    assert f"{record.kind} {record.rule}" == verdict


def test_a_question_and_its_answer(wiki, log):
    log.call("AskUserQuestion", questions=[QUESTION])
    notes = {"Which yarn?": {"notes": "It is winter"}}
    log.result("answered", answers={"Which yarn?": "Wool"}, annotations=notes)
    answer = ("user", "Answer", "> Which yarn?\n\nWool\n\nIt is winter")
    assert labelled(imported(wiki, log.save())) == [ASKED, answer]


def test_a_dismissed_dialog_keeps_the_answers_given(wiki, log):
    listed = 'the user said:\nThe user wants to clarify these questions.\n- "Which yarn?"\n'
    log.call("AskUserQuestion", questions=[QUESTION])
    log.result(REFUSED + listed + "  Answer: 麻", error=True)
    assert labelled(imported(wiki, log.save()))[1] == ("user", "Answer", "> Which yarn?\n\n麻")


def test_plans_and_refusals(wiki, log):
    log.call("ExitPlanMode", plan="# Twill").result(
        REFUSED + "the user said:\nToo slow", error=True
    )
    log.call("ExitPlanMode", plan="# Plain").result("User has approved your plan.")
    log.call("Bash", command="rm x").result(REFUSED + "the user said:\nKeep x", error=True)
    assert labelled(imported(wiki, log.save())) == [
        ("assistant", "Plan", "# Twill"),
        ("user", "Plan rejected", "Too slow"),
        ("assistant", "Plan", "# Plain"),
        ("user", "Plan approved", "(approved)"),
        ("tool", "Bash", "command: rm x\n\n→✗ Rejected."),
        ("user", "Tool rejected", "Keep x"),
    ]


def test_sub_agents_in_files_and_inline(wiki, log, tmp_path):
    log.talk("Count the threads").line("user", "Count warp", isSidechain=True)
    log.line("assistant", "240", isSidechain=True, parentUuid="loom-1-1").save()
    folder = tmp_path / "logs/loom-1/subagents"
    ClaudeLog(folder, "agent-a7", sessionId="loom-1", isSidechain=True).talk("Count weft").save()
    (folder / "agent-a7.meta.json").write_text("{}")
    assert "3 sessions read: 3 new." in wiki.run("import", tmp_path / "logs").stderr

    found = records(wiki)
    parent = found.pop("loom-1")
    assert spoken(parent) == ["Count the threads"]
    assert {name: spoken(child) for name, child in found.items()} == {
        "loom-1:agent-loom-1-1": ["Count warp", "240"],
        "loom-1:agent-a7": ["Count weft"],
    }
    assert {(child.kind, child.parent_id) for child in found.values()} == {
        ("agent_work", parent.id)
    }


def test_a_fork_holds_only_its_own_turns(wiki, log, tmp_path):
    usage = {"usage": {"output_tokens": 5}}
    log.talk("Warp?").line("assistant", "Linen.", reply=usage).talk("Weft?", "Wool.").save()
    replay = [entry | {"sessionId": "a-fork"} for entry in log.entries[:2]]
    own = ClaudeLog(tmp_path, "a-fork", timestamp="2026-03-05T09:00:00Z").talk("Silk?")
    own.line("assistant", "Dear.", reply=usage)
    write_lines(tmp_path / "logs/a-fork.jsonl", *replay, *own.entries)
    wiki.run("import", tmp_path / "logs")

    parent, fork = records(wiki)["loom-1"], records(wiki)["a-fork"]
    assert spoken(parent) == ["Warp?", "Linen.", "Weft?", "Wool."]
    assert (spoken(fork), fork.date, fork.parent_id) == (
        ["Silk?", "Dear."],
        "2026-03-05",
        parent.id,
    )
    assert fork.value("tokens_out") == "5"


def test_the_files_name_wins_over_an_earlier_id(wiki, log):
    log.line("user", "Before", sessionId="older").line("assistant", "After")
    record = imported(wiki, log.save())
    assert (record.session_id, spoken(record)) == ("loom-1", ["Before", "After"])
