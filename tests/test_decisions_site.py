"""The pages of decisions, and their log in a browser."""

import json

from playwright.sync_api import expect


def test_a_page_quotes_as_text_and_says_what_is_missing(wiki):
    wiki.add("2026-03-01.md", "Decision: wrap prices in <b onclick=x> tags.")
    [decision] = wiki.rows("decisions")
    wiki.run("build")
    page = wiki.page(decision["url"])
    assert "<b onclick" not in page + wiki.page("decisions")
    assert f'href="../../{decision["sources"][0]}">Decision: wrap prices in &lt;b' in page
    assert "No reason was found" in page
    assert "No outcome was found" in page


def test_a_vault_with_no_decisions(wiki):
    wiki.add("note.md", "Flour arrives on Tuesdays.")
    wiki.run("build")
    assert wiki.rows("decisions") == []
    assert "No decision has been found yet" in wiki.page("decisions")
    assert "ww-section" not in wiki.page("decisions")


def test_the_example_reverses_web_push(example_site):
    log = json.loads((example_site / "decisions/log.json").read_text("utf-8"))["decisions"]
    [old] = [decision for decision in log if decision["status"] == "superseded"]
    assert (old["title"], old["date"]) == (
        "予約本の通知はメールやSMSではなくWeb Pushにする",
        "2026-10-06",
    )
    page = (example_site / "decisions" / old["id"] / "index.html").read_text("utf-8")
    assert "通知はメールと電話リストに切り替える" in page
    assert "Web Pushの通知を実装" in page  # its chat dispatched that session
    assert "レビュー" not in page  # a later review on the same subject was never handed on


def test_the_log_filters_past_its_first_page(wiki, visit):
    for project, day, count in (("bakery", "2026-03-01", 3), ("florist", "2026-04-01", 150)):
        items = "".join(
            f"- Shelf {100 + n} of the {project} holds lot {500 + n}\n" for n in range(count)
        )
        wiki.add(f"{day}.md", f"---\nproject: {project}\n---\n## Decisions\n{items}")
    wiki.add("2026-02-01.md", "We decided against selling coffee beans.")
    wiki.run("build")
    assert "coffee beans" in wiki.page("decisions/page_2")
    page = visit(wiki.site, "decisions/?project=bakery")
    rows = page.locator(".ww-decisions li")
    expect(rows).to_have_count(3)
    page.select_option("[name=project]", "")
    expect(rows).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(154)
    page.fill("[name=to]", "2026-03-31")
    expect(rows).to_have_count(4)
    page.select_option("[name=status]", "rejected")
    rows.get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text("coffee beans")
