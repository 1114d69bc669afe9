"""The queue of packets: agents side by side, unattended runs, MCP, and a person's own session."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from conftest import session
from distilling import QUEUE, USUAL, answer_to, distill, hand_in, take
from import_logs import ClaudeLog
from test_mcp import connect  # noqa: F401
from whywiki.config import load_project
from whywiki.distill import leases
from whywiki.mcp.server import make_server

KEY = "ghp_" + "a1B2" * 9
CHATTER = "The weather on the pier was grey."
PROJECTS = ("cart", "bakery", "attic")  # newest first


@pytest.fixture
def wiki(wiki):
    for day, project in zip((9, 8, 7), PROJECTS, strict=True):
        note = session(QUEUE, f"{CHATTER} {KEY}", project=project, date=f"2026-04-0{day}")
        wiki.add(f"{project}.md", note)
    return wiki


@pytest.fixture
def editor(tmp_path):
    """Make a command that runs some Python, and then answers well. It logs each prompt."""
    (sent := tmp_path / "sent").mkdir()

    def command(code=""):
        (file := tmp_path / "editor.py").write_text(
            "import json, os, pathlib, sys, time\n"
            f"sys.path.append({str(Path(__file__).parent)!r})\n"
            "from distilling import USUAL, answer_to\n"
            f"sent = pathlib.Path({str(sent)!r})\n"
            "prompt = sys.stdin.buffer.read().decode()\n"
            "(sent / str(os.getpid())).write_text(prompt, 'utf-8')\n"
            f"{code}\nprint(json.dumps(answer_to(prompt, USUAL)))\n"
        )
        return "--command", shlex.join([sys.executable, file.as_posix()])

    command.prompts = lambda: [file.read_text("utf-8") for file in sent.iterdir()]
    return command


def readings(rows):
    return [row for row in rows if row["kind"] == "reading"]


def test_agents_that_ask_at_once_get_different_packets(wiki):
    command = [sys.executable, "-m", "whywiki", "distill", "--next", "--json"]
    agents = [subprocess.Popen(command, cwd=wiki.root, stdout=subprocess.PIPE) for _ in range(4)]
    printed = [agent.communicate()[0] for agent in agents]
    assert sorted(json.loads(one)["project"] for one in printed if one) == sorted(PROJECTS)
    assert "still in hand: 3" in wiki.run("distill", "--next").stderr


def test_a_lease_expires_or_is_released_and_a_late_answer_counts_once(wiki, monkeypatch):
    first = take(wiki)
    assert take(wiki)["project"] == "bakery"
    later = time.time() + 60 * (leases.LEASE_MINUTES + 1)
    monkeypatch.setattr(leases, "time", SimpleNamespace(time=lambda: later))
    assert take(wiki)["project"] == "cart"
    assert "taken back: 1" in wiki.run("distill", "--release").stderr
    wiki.add("cart2.md", session("More.", project="cart", date="2026-04-09"))
    second = take(wiki)
    hand_in(wiki, first, answer_to(first["prompt"], USUAL))
    said = hand_in(wiki, second, answer_to(second["prompt"]), code=1).stderr
    assert "Another agent has since read" in said


def test_a_record_that_is_withheld_while_its_packet_is_out_gets_no_reading(wiki):
    packet = take(wiki)
    assert not any(CHATTER in f.read_text() for f in wiki.root.glob(".whywiki/packets/*"))
    wiki.add("cart.md", session(QUEUE, private="true"))
    said = hand_in(wiki, packet, answer_to(packet["prompt"], USUAL), code=1).stderr
    assert "withheld" in said and not (wiki.vault / "_generated").exists()


def test_packets_are_masked_filtered_and_bounded(wiki):
    def due(*options):
        rows = wiki.rows("distill", "--sessions", "--dry-run", *options)
        assert not any(KEY in row["prompt"] for row in rows)
        return [row["project"] for row in readings(rows)]

    assert due() == list(PROJECTS)
    assert due("--project", "Attic") == due("--to", "2026-04-07") == ["attic"]
    assert due("--from", "2026-04-08") == due("-n", 2) == ["cart", "bakery"]
    assert due("--budget", take(wiki)["tokens"] + 100) == ["cart"]
    assert "project 'atic'" in wiki.run("distill", "--next", "--project", "atic", code=1).stderr
    wiki.configure(publish={"exclude": {"project": "bakery"}})
    assert due() == ["cart", "attic"] and take(wiki)["project"] == "attic"
    assert due("--unpublished") == list(PROJECTS)


def test_a_command_gets_only_quotations_until_the_user_opts_in(wiki, editor):
    def gets_sessions(*options):
        before = sum(CHATTER in prompt for prompt in editor.prompts())
        wiki.run("distill", "-n", 1, *options, *editor())
        return sum(CHATTER in prompt for prompt in editor.prompts()) > before

    wiki.run("distill", "--sessions", "--dry-run")
    take(wiki)
    wiki.run("distill", "--release")
    assert not gets_sessions()
    assert gets_sessions("--sessions") and gets_sessions()
    assert not gets_sessions("--quotations") and not gets_sessions()


def test_a_run_sends_several_packets_at_a_time(wiki, editor):
    together = "while len(list(sent.iterdir())) < 3: time.sleep(0.01)"
    rows = wiki.rows(
        "distill", "--sessions", "--jobs", 3, "-n", 3, "--timeout", 60, *editor(together)
    )
    assert [(row["status"], row["progress"]) for row in rows] == [
        ("written", f"{n}/3") for n in (1, 2, 3)
    ]
    assert [row["title"] for row in wiki.rows("decisions")] == [USUAL["title"]] * 3
    assert readings(wiki.rows("distill", "--dry-run")) == []
    assert len(readings(wiki.rows("distill", "--force", "-n", 3, *editor()))) == 3


def test_a_refused_answer_is_tried_once_more_with_the_message(wiki, editor):
    learns = editor("if 'no JSON object' not in prompt: sys.exit(print('Sure!'))")
    assert wiki.rows("distill", "--sessions", "-n", 1, *learns)[0]["status"] == "written"
    result = wiki.run("distill", "-n", 1, *editor("sys.exit(print('Sure!'))"), code=1)
    assert "refused: it holds no JSON" in result.stdout and len(editor.prompts()) == 4
    assert take(wiki)["project"] == "bakery"


def test_a_budget_ends_a_run(wiki, editor):
    one = wiki.rows("distill", "--sessions", "--dry-run")[0]["tokens"]
    result = wiki.run("distill", "--sessions", "--budget", int(2.5 * one), *editor())
    assert len(editor.prompts()) == 2 and "does not fit in the budget" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_a_run_that_is_ended_loses_only_the_packets_in_hand(wiki, editor, how):
    waits = "parent = os.getppid()\n"
    waits += "while 'Project: cart' not in prompt and os.getppid() == parent: time.sleep(0.05)"
    command = [sys.executable, "-m", "whywiki", "distill", "--sessions", "-y", *editor(waits)]
    with subprocess.Popen(command, cwd=wiki.root, stdout=subprocess.PIPE, text=True) as run:
        assert "cart" in run.stdout.readline()
        assert take(wiki) is None
        getattr(run, how)()
    assert [packet["project"] for packet in distill(wiki)] == ["bakery", "attic"]


def test_the_mcp_tools_are_off_until_allowed(wiki, connect):  # noqa: F811
    wiki.configure(publish={"exclude": {"project": "cart"}})
    project = load_project(wiki.config)
    agent = connect(make_server(project, site_url="/"))
    assert "distill_next" not in agent.tools()
    assert "--allow-distill" in agent.ask("distill_next", fails=True)

    agent = connect(make_server(project, site_url="/", may_distill="published"))
    assert {"distill_next", "distill_answer"} <= agent.tools().keys()
    text = agent.ask("distill_next")
    packet = text.split()[1]
    assert "Project: bakery" in text
    assert "refused" in agent.ask("distill_answer", fails=True, packet=packet, answer="{}")
    agent.ask("distill_answer", packet=packet, answer=answer_to(text, USUAL), model="Scripted")
    assert "title by a model" in agent.ask("decisions", project="bakery")


def test_an_unattended_session_is_not_recorded(wiki, tmp_path):
    ClaudeLog(tmp_path / "logs", entrypoint="sdk-cli").talk(take(wiki)["prompt"], "{}").save()
    wiki.run("import", tmp_path / "logs")
    assert len(list(wiki.vault.rglob("*.md"))) == len(PROJECTS)


@pytest.mark.parametrize("route", ["shell", "file", "mcp", "pasted"])
def test_packets_in_a_persons_session_are_recorded_but_go_no_further(wiki, tmp_path, route):
    prompt, answer = take(wiki)["prompt"], '{"title": "Grey weather on the pier"}'
    log = ClaudeLog(tmp_path / "logs").talk("Hello there.", "Hello.")
    if route == "pasted":
        log.talk(prompt, answer)
    else:
        log.talk("Update my wiki.")
    if route == "shell":
        log.call("Bash", command="whywiki distill --next").result(prompt)
        log.call("Bash", command=f"whywiki distill --answer 1 <<'A'\n{answer}\nA").result("Stored.")
    elif route == "file":
        log.call("Bash", command="whywiki -f w/mkdocs.yml distill --json --next > p").result("")
        log.call("Read", file_path="p", offset=60).result(CHATTER)
        log.line("assistant", "I see that they talked on the pier.")
        log.call("Write", file_path="a", content=answer).result("Written.")
        log.call("Bash", command="whywiki distill --answer 1 < a").result("Stored.")
    elif route == "mcp":
        log.call("mcp__whywiki__distill_next").result(prompt)
        log.call("mcp__whywiki__distill_answer", packet="1", answer=answer).result("Stored.")
    log.talk("Now water the ferns.", "The ferns are watered.").save()
    for project in PROJECTS:
        (wiki.vault / f"{project}.md").unlink()
    wiki.configure(publish={"text": "all"})
    wiki.run("import", tmp_path / "logs")
    [note] = wiki.vault.rglob("*.md")
    assert "on the pier" in note.read_text("utf-8")
    wiki.run("build")
    wiki.run("export", tmp_path / "out")
    for folder in (wiki.site, tmp_path / "out"):
        content = b"".join(f.read_bytes() for f in folder.rglob("*") if f.is_file())
        assert b"ferns are watered" in content and b"on the pier" not in content
    sent = wiki.rows("distill", "--sessions", "--dry-run", "--unpublished")[0]["prompt"]
    assert "ferns" in sent and "on the pier" not in sent


def test_reading_the_skill_is_not_distilling(wiki, tmp_path):
    log = ClaudeLog(tmp_path / "logs").talk("Why Quokka?")
    log.call("Bash", command="cat SKILL.md").result(wiki.run("skill").stdout)
    log.call("Bash", command="ls").result("ferns.txt").save()
    wiki.run("import", tmp_path / "logs")
    assert wiki.found("ferns.txt")
