"""Hits that open at the reason or the result, and a record's page with its episodes."""

import pytest
from playwright.sync_api import expect

from conftest import Wiki, session
from distilling import QUEUE, USUAL, distill
from import_logs import ClaudeLog
from test_handoffs import TASK, sub_agent
from test_mcp import agent, connect  # noqa: F401
from test_search import assert_readers_agree

RESULT = "Jobs now survive a restart, and the backlog drains in a minute."
SUBJECT = "Put the job queue in Redis"


def two_matters(folder):
    log = ClaudeLog(folder).talk(
        "Our sidecar loses jobs. Would Redis suit the job queue?",
        "Redis would suit it, since it writes to disk.",
        "Decision: use Redis for the job queue because it survives restarts.",
        "Now I look at the worker.",
    )
    log.call("Edit", file_path="/srv/loom/src/queue.py").result("ok")
    log.call("Bash", command=f'git commit -m "{SUBJECT}" -m "A **flamingo** guards each job."')
    log.result(f"[main abc1234] {SUBJECT}\n 1 file changed").line("assistant", RESULT)
    log.talk("Next, a different matter: 請求書の合計金額が税込になっていないので直して")
    log.call("Edit", file_path="/srv/loom/src/invoice.py").result("ok")
    log.call("Edit", file_path="/srv/loom/src/queue.py").result("ok")
    return log.line("assistant", "端数を切り捨てて、消費税を足すように修正しました。").save()


@pytest.fixture(scope="module", params=["speech", "all"])
def loom(tmp_path_factory, request):
    wiki = Wiki(tmp_path_factory.mktemp("loom"))
    wiki.configure(**({"publish": {"text": "all"}} if request.param == "all" else {}))
    wiki.run("import", two_matters(wiki.root))
    wiki.add("talk.md", session("Is src/queue.py long?", "No, nor is old/src/queue.pyc."))
    wiki.run("build", "--markdown", wiki.root / "md")
    return wiki


OPENINGS = [
    ("redis", "why", {"q1", "a1", "q2"}),
    ("redis", "outcome", {"t2"}),
    ("sidecar", "all", {"q1"}),
    ("sidecar", "outcome", {"t2", "a3"}),
    ("backlog", "why", {"q1"}),
    ("why Redis for the job queue?", "all", {"q1", "q2"}),
    ("what came of the sidecar?", "all", {"t2", "a3"}),
    ("How did the sidecar turn out?", "all", {"t2", "a3"}),
    ("請求書はどうなった？", "all", {"a4"}),
    ("なぜ請求書を修正した？", "all", {"q3"}),
]


@pytest.mark.parametrize(("query", "lens", "anchors"), OPENINGS)
def test_the_lens_chooses_the_turn(loom, query, lens, anchors):
    [hit] = loom.rows("search", query, "--lens", lens)[0]["hits"]
    assert hit["url"].partition("#")[2] in anchors


def test_the_browser_chooses_the_same_turns(loom, visit):
    assert_readers_agree(loom, visit, [query for query, _, _ in OPENINGS])
    page = visit(loom.site, "search/?q=backlog&lens=why")
    expect(page.locator("[data-hit] a")).to_have_text(SUBJECT)
    expect(page.locator("[data-hit] .ww-project")).to_have_text("loom")
    expect(page.locator("[data-hit] p")).to_contain_text("Our sidecar loses jobs")
    page.locator("[data-lens=outcome]").click()
    expect(page.locator("[data-hit] p")).to_have_text(RESULT)


def test_a_commit_message_ranks_as_speech(wiki, tmp_path):
    log = ClaudeLog(tmp_path, "other").talk("Look").call("Bash", command="ls")
    wiki.run("import", two_matters(tmp_path), log.result("flamingo " * 9).save())
    first, _ = wiki.rows("search", "flamingo")[0]["hits"]
    assert (first["episode"], first["project"]) == (SUBJECT, "loom")
    assert first["snippet"] == f"{SUBJECT} A flamingo guards each job."


@pytest.mark.parametrize("path", ["src/queue.py", "./src/queue.py", "queue.py"])
def test_a_path_lists_the_episodes_that_changed_it(loom, visit, path):
    episodes = [row for row in loom.rows("episodes") if row["files"]][::-1]
    changes = loom.rows("search", path)[0]["changes"]
    assert [change["episode"] for change in changes] == [episode["title"] for episode in episodes]
    assert len(changes) == 2
    page = visit(loom.site, f"search/?q={path}")
    expect(page.locator("[data-change] a")).to_have_text([e["title"] for e in episodes])
    assert loom.rows("search", "eue.py")[0]["changes"] == []


def test_a_page_opens_with_its_episodes_and_folds_the_work(loom, visit):
    first = loom.rows("episodes", "loom-1")[0]
    page = visit(loom.site, first["url"].partition("#")[0])
    episode = page.locator(".ww-episodes li").first
    expect(episode.locator("a")).to_contain_text([SUBJECT, "Decision: ", "Commit: abc1234"])
    assert "entry_point:keyboard" not in page.locator(".ww-head").text_content()
    expect(page.locator("#a2")).to_be_hidden()
    expect(page.locator("#a3")).to_be_visible()
    expect(page.locator(".ww-work > summary").first).to_have_text("3 steps of work queue.py")
    episode.get_by_text("Commit: ").click()
    expect(page.locator("#t2")).to_be_in_viewport()
    written = (loom.root / "md" / f"{first['url'].partition('/#')[0]}.md").read_text("utf-8")
    assert written.index("  - [Commit: abc1234") < written.index("## Q1")


def test_an_agent_reads_the_episodes(wiki, tmp_path, agent):  # noqa: F811
    wiki.run("import", two_matters(tmp_path))
    assert f"Commit: abc1234 {SUBJECT} (records/" in agent.ask("read", id="loom-1")
    assert f"loom · {SUBJECT}" in agent.ask("search", query="sidecar", lens="outcome")


def test_a_call_links_to_the_session_that_it_started(wiki, tmp_path, visit):
    log = ClaudeLog(tmp_path, "lead").talk("Move the loans")
    log.call("Agent", prompt=TASK, subagent_type="x").result("Done.")
    wiki.run("import", log.save(), sub_agent(tmp_path, "late2", 1, TASK))
    wiki.run("build")
    page = visit(wiki.site, wiki.rows("episodes", "lead")[0]["url"])
    expect(page.locator(".ww-episodes")).to_contain_text("Sub-agent: ")
    page.locator("#t1 a").click()
    page.wait_for_url(f"**/{wiki.rows('episodes', 'lead:agent-late2')[0]['url']}")


def test_lists_name_the_project_and_run_in_time_order(wiki, tmp_path, visit):
    for name, hour, folder in (("a", 11, "loom"), ("b", 13, "loom"), ("c", 12, "kiln")):
        log = ClaudeLog(tmp_path, name, cwd=f"/srv/{folder}")
        log.shared["timestamp"] = f"2026-03-01T{hour}:00:00.000Z"
        wiki.run("import", log.talk(f"Count the spools at {hour}", "Nine.").save())
    wiki.run("build")
    page = visit(wiki.site, "records/all/")
    rows = page.locator(".ww-list li")
    expect(rows).to_contain_text(["at 13 loom", "at 12 kiln", "at 11 loom"])
    page.locator(".ww-chips").get_by_text("kiln").click()
    expect(rows).to_contain_text(["at 12"])
    expect(rows).to_have_count(1)


def test_a_reading_adds_phrases_and_a_title_that_is_marked(wiki, visit):
    wiki.add("a.md", session("Which queue?", QUEUE, session_id="a", source="Claude Code"))
    distill(wiki, USUAL | {"ja": ["待ち行列の選び方"]}, episode_title="Choosing a queue")
    [hit] = wiki.rows("search", "待ち行列")[0]["hits"]
    assert (hit["url"][-3:], hit["snippet"], hit["episode"]) == ("#a1", QUEUE, "Choosing a queue")
    wiki.run("build")
    page = visit(wiki.site, "search/?q=待ち行列")
    expect(page.locator("[data-hit]")).to_contain_text("Title by a model (Scripted)")


def test_a_hidden_decision_heads_no_hit(wiki, visit):
    choice = "Decision: use Zanzibar tokens for the invoices because the auditors asked for it."
    wiki.add("a.md", session("1", "Which heron?", choice, "OK.", title="1", session_id="a"))
    assert "Zanzibar" in wiki.rows("search", "heron")[0]["hits"][0]["episode"]
    (wiki.root / "decisions.yml").write_text(f"- hide: {wiki.rows('decisions')[0]['id']}\n")
    assert "Zanzibar" not in wiki.run("search", "heron", "--json").stdout
    wiki.run("build")
    page = visit(wiki.site, "search/?q=heron")
    expect(page.locator("[data-hit]")).to_contain_text("heron")
    expect(page.locator("[data-hit]")).not_to_contain_text("Zanzibar")
