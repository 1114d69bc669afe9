"""Builds, searches and agents agree on which of people's own pages count."""

import pytest

from conftest import session
from test_mcp import agent, connect  # noqa: F401
from test_serve import serve
from whywiki.config import load_project
from whywiki.queries import Queries
from whywiki.wiki import Wiki

PAGES = {
    "guide.md": "guide/",
    "long.markdown": "long/",
    "内部/keep.md": "内部/keep/",
    "both/index.md": "both/",
    "内部/plan.md": None,
    "draft.md": None,
    ".hidden/a.md": None,
    "templates/a.md": None,
    "flagged.md": None,
    "tagged.md": None,
}


@pytest.fixture
def written(wiki):
    wiki.add("a.md", session("Hello", "Hi"))
    wiki.configure({"exclude_docs": "内部/*\n!内部/keep.md\n", "draft_docs": "draft.md"})
    marks = {"flagged.md": "---\nprivate: true\n---\n", "tagged.md": "#private\n\n"}
    for number, name in enumerate(PAGES):
        (file := wiki.root / "docs" / name).parent.mkdir(exist_ok=True)
        file.write_text(f"{marks.get(name, '')}quokka{number}x", "utf-8")
    return wiki


def test_a_query_finds_the_pages_that_a_build_publishes(written):
    written.run("build")
    site = "".join(file.read_text("utf-8") for file in written.site.rglob("*.html"))
    queries = Queries(Wiki(load_project(written.config)))
    for number, (name, url) in enumerate(PAGES.items()):
        [found] = written.rows("search", f"quokka{number}x")
        assert [page["url"] for page in found["pages"]] == ([url] if url else []), name
        assert (f"quokka{number}x" in site) == bool(url), name
        assert bool(queries.authored_page(url or name.replace(".md", "/"))) == bool(url), name


def test_patterns_that_cannot_be_read_stop_a_search(written):
    written.configure({"exclude_docs": ["draft.md"]})
    assert "exclude_docs" in written.run("search", "quokka", code=1).output


@pytest.mark.parametrize(("options", "is_shown"), [((), True), (("--clean",), False)])
def test_only_the_owners_preview_shows_a_draft(written, options, is_shown):
    with serve(written, *options) as server:
        assert (b"quokka" in server.get("draft/")) == is_shown


def test_a_running_agent_stops_finding_a_page_once_it_is_excluded(written, agent):  # noqa: F811
    assert "guide/" in agent.ask("search", query="quokka0x")
    written.configure({"exclude_docs": "guide.md"})
    assert "guide/" not in agent.ask("search", query="quokka0x")
    agent.ask("read", fails=True, id="guide/")
