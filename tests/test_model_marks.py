"""A title that a model wrote is marked wherever it is shown."""

import pytest
from playwright.sync_api import expect

from coding import Coding
from distilling import QUEUE, USUAL, distill
from whywiki.config.loading import load_project
from whywiki.mcp.blocks import hit_block
from whywiki.queries import Queries
from whywiki.wiki import Wiki

MARK = "Title by a model (Scripted)"


@pytest.fixture
def wiki(wiki):
    work = Coding(wiki, "queue", "Which queue should the shop use?").line("assistant", QUEUE)
    work.edit("queue.py").commit("Add the queue").end()
    distill(wiki, USUAL)
    return wiki


def test_in_answers_to_people_and_agents(wiki):
    [found] = wiki.rows("search", "Quokka")
    [page] = [page for page in found["pages"] if page["url"].startswith("decisions/")]
    assert page["title_written_by"] == found["hits"][0]["title_written_by"] == "Scripted"
    assert wiki.run("search", "Quokka").stdout.count("title by a model") == 2

    opened = Wiki(load_project(wiki.config))
    results = Queries(opened).search("Quokka", limit=5, lens="all")
    blocks = hit_block(results.hits[0], opened.records[0]), hit_block(results.pages[0])
    assert all("title by a model" in str(block) for block in blocks)

    brief = wiki.run("brief", "--project", "loom").stdout
    assert f"title by a model] {USUAL['title']}" in brief
    assert "[title by a model] Choosing how things are stored" in brief
    assert MARK in wiki.run("decisions", "--madr", wiki.rows("decisions")[0]["id"]).stdout


def test_on_the_site(wiki, visit):
    wiki.run("build")
    assert MARK in (wiki.site / "decisions/feed.xml").read_text("utf-8")
    page = visit(wiki.site, "decisions/?words=quokka")
    expect(page.locator(".ww-status")).to_have_text("1 decision")
    expect(page.locator(".ww-decisions li")).to_contain_text(MARK)
    page.goto("search/?q=Quokka")
    expect(page.locator(".ww-lead")).to_contain_text(MARK)


def test_a_persons_title_is_not_marked(wiki):
    [row] = wiki.rows("decisions")
    (wiki.root / "decisions.yml").write_text(f"- {{retitle: '{row['id']}', to: Use Quokka}}\n")
    assert {page["title_written_by"] for page in wiki.rows("search", "Quokka")[0]["pages"]} == {
        None
    }
