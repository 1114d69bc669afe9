"""Pages in a browser, while the site is rebuilt or with filters that no row meets."""

import shutil

import pytest
from playwright.sync_api import expect

from conftest import session
from test_serve import save, serve

ANIMALS = ["alpaca", "猫", "quokka", "zebra"]


def note(title):
    filler = " ".join(f"{title}{n} word{n}" for n in range(400))
    return session(f"About {title}", filler, title=title, tags=f"[{title}]")


@pytest.fixture
def zoo(wiki):
    for animal in ANIMALS:
        wiki.add(f"m-{animal}.md", note(animal))
    return wiki


def finds(page, word, *titles):
    page.fill("input[name=q]", word)
    expect(page.locator("[data-hit] a")).to_contain_text(list(titles), ignore_case=True)
    expect(page.locator("[data-hit]")).to_have_count(len(titles))


def test_a_cache_that_holds_another_build_gives_no_wrong_record(zoo, visit):
    zoo.run("build")
    old = shutil.copytree(zoo.site / "search/data", zoo.root / "old")
    zoo.add("a.md", note("heron"))
    zoo.run("build")
    page = visit(zoo.site, "search/")
    page.route(
        "**/search/data/t*",
        lambda route: route.fulfill(path=old / route.request.url.split("/")[-1].split("?")[0]),
    )
    page.fill("input[name=q]", "alpaca")
    expect(page.get_by_role("status")).to_contain_text("could not", timeout=15_000)
    expect(page.locator("[data-hit]")).to_have_count(0)
    page.unroute("**/search/data/t*")
    finds(page, "quokka", "quokka")


def test_a_tab_follows_the_preview_without_reloading(zoo, browser):
    with serve(zoo) as server, browser.new_context() as context:
        page = context.new_page()
        page.route("**/livereload/**", lambda route: None)
        page.goto(f"http://{server.address}/search/")
        finds(page, "alpaca", "alpaca")
        save(zoo, "a.md", note("heron"))
        server.wait_for("records/", "heron")
        for word in ("zebra", "heron"):
            finds(page, word, word)


def test_a_filter_is_never_dropped(wiki, visit):
    note = "---\ndate: 2026-04-08\nproject: desk\n---\n## Decisions\n- Store loans in SQLite."
    wiki.add("a.md", note)
    wiki.run("build")
    page = visit(wiki.site)
    unmet = ["project=shop", "topic=none", "from=2026-05", "to=2026/3", "to=soon"]
    for query in [*unmet, "status=superseded", "by=agent"]:
        page.goto(f"decisions/?{query}")
        told = f"0 decisions · No decision has {query.replace('=', ':')}."
        expect(page.get_by_role("status")).to_have_text(told)
        name, value = query.split("=")
        expect(page.locator(f".ww-filters [name={name}]")).to_have_value(value)
    page.select_option("[name=by]", "")
    expect(page.locator(".ww-decisions li")).to_have_count(1)
    for query in ("to=2026-04", "status=Accepted", "status=rejected&status=accepted"):
        page.goto(f"decisions/?{query}")
        expect(page.get_by_role("status")).to_contain_text("1 decision")
    for query in [*unmet, "author=Aki", "kind=none", "tag=x", "source=x"]:
        page.goto(f"search/?q=loans&{query}")
        expect(page.locator("[data-lens=all]")).to_have_attribute("data-count", "0")
        name, value = query.split("=")
        expect(page.locator(f".ww-filters [name={name}]")).to_have_value(value)
    assert wiki.found("loans to:soon") == []
