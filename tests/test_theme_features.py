"""Material's instant navigation works with the wiki, and its offline plugin is refused."""

import pytest
from playwright.sync_api import expect

from conftest import session

DIAGRAM = "```mermaid\nflowchart LR\n  Warp --> Weft\n```"


@pytest.fixture
def page(wiki, visit):
    """The home page, under `navigation.instant`. The theme needs `site_url` to be its address."""
    wiki.add("a.md", session("We decided to use linen for the warp.", DIAGRAM, title="Loom"))
    wiki.run("build")
    page = visit(wiki.site)
    theme = {"name": "material", "features": ["navigation.instant", "navigation.tabs"]}
    wiki.configure({"theme": theme, "site_url": page.url})
    wiki.run("build")
    return page


def open_at(page, url):
    page.goto(url, wait_until="networkidle")
    page.evaluate("window.isSameDocument = true")


def test_back_returns_to_the_search_results(page):
    open_at(page, "search/?q=linen")
    expect(page.locator(".ww-box")).to_be_hidden()
    page.locator("[data-hit] a").click()
    expect(page.locator("#q1 mark")).to_have_text("linen")
    expect(page.locator(".ww-diagram > img")).to_be_visible()
    expect(page.locator(".ww-box")).to_be_visible()
    page.go_back()
    expect(page.locator("#ww-search [data-hit]")).to_have_count(1)
    expect(page.locator("#ww-search input[name=q]")).to_have_value("linen")
    assert page.evaluate("window.isSameDocument")


def test_the_log_has_its_filters_on_every_visit(page):
    open_at(page, "")
    for _ in range(2):
        page.locator(".md-tabs").get_by_text("Decisions").click()
        page.locator("form.ww-filters [name=words]").fill("cotton")
        expect(page.locator(".ww-decisions li")).to_have_count(0)
        page.locator(".md-tabs").get_by_text("Records").click()
        expect(page.locator("h1")).to_have_text("Records")
    page.go_back()
    expect(page.locator("form.ww-filters [name=words]")).to_have_value("cotton")
    assert page.evaluate("window.isSameDocument")


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_the_offline_plugin_is_refused_by_name(wiki, engine):
    wiki.add("a.md", "Warp")
    wiki.configure({"plugins": [{"whywiki": {"vault": "vault"}}, "offline"]})
    assert "`offline` plugin" in wiki.run("build", "--engine", engine, code=1).output
    assert not wiki.site.exists()
    wiki.configure({"plugins": [{"whywiki": {"vault": "vault"}}, {"offline": {"enabled": False}}]})
    wiki.run("build", "--engine", engine)
