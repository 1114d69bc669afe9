"""Work that was handed on, in the owner's wiki and in a team's."""

import json
import shlex

import pytest

from conftest import Wiki, session
from import_logs import ClaudeLog
from test_cited import planted_in, text_of

TASK = 'Move the loan store to SQLite, and don\'t touch the "fines" table.'
CHOICE = "Decision: use SQLite for the loan store because it needs no server."
PLAN = "# Move loans to SQLite\n\n## Context\n\nThe loan store needs a server today."
RESULT = "Moved the loan store to a single SQLite database."
QUOTED = shlex.quote(TASK)


def later(folder, name, hour, **shared):
    """A log whose lines all bear one time."""
    log = ClaudeLog(folder, name, **shared)
    log.shared["timestamp"] = f"2026-03-01T{hour}:00:00.000Z"
    return log


def worker(folder, prompt=TASK, hour=19, name="worker"):
    log = later(folder, name, hour, cwd="/srv/library").talk(prompt)
    log.call("Edit", file_path="/srv/library/store.py").result("ok")
    return log.line("assistant", RESULT).save()


def secretary(folder, command=f"dispatch {QUOTED}", *, error=False):
    log = ClaudeLog(folder, "secretary").talk(
        "Zqprompt: which store?", "SQLite or Postgres.", CHOICE
    )
    return log.call("Bash", command=command).result("Zqoutput", error=error).save()


def links(wiki):
    return [
        (row["session_id"], link["kind"], link["anchor"], link["session_id"])
        for row in wiki.rows("episodes")
        for link in row["handed_to"]
    ]


@pytest.mark.parametrize(
    "command",
    [
        f"dispatch {QUOTED}",
        f"cd ../library && claude -p {json.dumps(TASK)} --model x &",
        f"codex exec --prompt={QUOTED}",
        f"tmux send-keys -t w {shlex.quote(f'claude {json.dumps(TASK)}')} Enter",
        f"codex exec - <<'EOF'\n{TASK}\nEOF",
        f"claude -p \"$(cat <<'EOF'\n{TASK}\nEOF\n)\"",
        f"echo {QUOTED} | claude -p",
    ],
)
def test_a_dispatched_session_in_another_repository(wiki, tmp_path, command):
    wiki.run("import", secretary(tmp_path, command), worker(tmp_path))
    assert links(wiki) == [("secretary", "dispatch", "t1", "worker")]
    assert wiki.rows("episodes", "worker")[0]["handed_from"]["session_id"] == "secretary"


@pytest.mark.parametrize(
    ("task", "prompt"),
    [
        ("貸出データをSQLiteに移して", "{}"),
        (TASK, "Execute this task.\n\n{}"),
        (" ".join(f"Move shelf {number}." for number in range(300)), "{}"),
    ],
    ids=["japanese", "wrapped", "cut by import"],
)
def test_other_forms_of_task(wiki, tmp_path, task, prompt):
    logs = (
        secretary(tmp_path, f"dispatch {shlex.quote(task)}"),
        worker(tmp_path, prompt.format(task)),
    )
    wiki.run("import", *logs)
    assert len(links(wiki)) == 1


@pytest.mark.parametrize(
    ("given", "taken"),
    [
        ({}, {"hour": 17}),
        ({}, {"prompt": "Move the loan store to SQLite."}),
        ({"error": True}, {}),
        ({"command": f"git commit -m {QUOTED}"}, {}),
    ],
    ids=["earlier", "only alike", "failed", "no task"],
)
def test_order_and_evidence_are_required(wiki, tmp_path, given, taken):
    wiki.run("import", secretary(tmp_path, **given), worker(tmp_path, **taken))
    assert links(wiki) == []


def test_a_task_that_is_typed_again_was_not_dispatched_again(wiki, tmp_path):
    wiki.run(
        "import", secretary(tmp_path), worker(tmp_path), worker(tmp_path, hour=21, name="again")
    )
    assert [link[3] for link in links(wiki)] == ["worker"]


def test_a_plan_leads_to_the_session_that_carried_it_out(wiki, tmp_path):
    log = ClaudeLog(tmp_path, "planner").talk("Which store?").call("ExitPlanMode", plan=PLAN)
    wiki.run("import", log.save(), worker(tmp_path, f"Implement the following plan:\n\n{PLAN}"))
    assert links(wiki) == [("planner", "plan", "a1", "worker")]


def sub_agent(folder, name, minute, prompt):
    log = ClaudeLog(folder, "lead", isSidechain=True, agentId=name)
    log.shared["timestamp"] = f"2026-03-01T18:{minute:02}:30.000Z"
    log.file = folder / f"lead/subagents/agent-{name}.jsonl"
    return log.talk(prompt, "Done.").save()


def test_only_a_sub_agent_that_started_after_a_decision_is_its_work(wiki, tmp_path):
    log = ClaudeLog(tmp_path, "lead").talk("Which store?")
    log.call("Agent", prompt="Count").result("Nine.\nagentId: early1")
    log.talk(CHOICE).call("Agent", prompt=TASK, subagent_type="x").result("Done.")
    children = sub_agent(tmp_path, "early1", 1, "Count"), sub_agent(tmp_path, "late2", 4, TASK)
    wiki.run("import", log.save(), *children)
    assert [link[1:] for link in links(wiki)] == [
        ("sub-agent", "t1", "lead:agent-early1"),
        ("sub-agent", "t2", "lead:agent-late2"),
    ]
    wiki.run("build")
    page = wiki.page(wiki.rows("decisions")[0]["url"])
    assert wiki.rows("episodes", "lead:agent-late2")[0]["url"] in page
    assert wiki.rows("episodes", "lead:agent-early1")[0]["url"] not in page


def test_a_team_gets_the_same_episodes_from_an_export(wiki, tmp_path):
    wiki.configure(recording={"author": "Aki"})
    log = ClaudeLog(tmp_path, "committer").talk("/commit")
    log.call(
        "Bash", command='git commit --amend -m "Index the loans" -m "Lookups by member were slow."'
    )
    log.result("[main abc1234] Index the loans")
    wiki.run("import", secretary(tmp_path), worker(tmp_path), log.save())
    wiki.add("chat.md", session("Which dye keeps best?", "Woad."))
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "aki")
    assert "Zqoutput" not in text_of(team.vault)

    def episodes(of):
        rows = [
            row | {"path": None, "url": row["session_id"] and row["url"]}
            for row in of.rows("episodes")
        ]
        return sorted(rows, key=lambda row: row["id"])

    assert episodes(team) == episodes(wiki)
    assert len(links(team)) == 1
    assert [d["id"] for d in team.rows("decisions")] == [d["id"] for d in wiki.rows("decisions")]


def test_cited_passages_bring_the_work_that_a_decision_page_shows(wiki, tmp_path):
    wiki.configure(publish={"text": "cited"})
    task = f"{TASK}\n\nZqdetail is for the worker."
    wiki.run("import", secretary(tmp_path, f"dispatch {shlex.quote(task)}"), worker(tmp_path, task))
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "aki")
    for each in (wiki, team):
        each.run("build")
        assert RESULT in each.page(each.rows("decisions")[0]["url"])
        assert planted_in(each.site) == planted_in(team.vault) == set()
    assert {row["id"] for row in team.rows("episodes")} == {
        row["id"] for row in wiki.rows("episodes")
    }
