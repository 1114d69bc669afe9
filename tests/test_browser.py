"""The built site in Chromium, served under a sub-path."""

import re

from playwright.sync_api import expect

from conftest import session


def test_search_in_japanese_and_follow_the_hit(example_site, visit):
    page = visit(example_site, "search/?q=蔵書点検")
    expect(page.locator("[data-hit]")).to_have_count(1)
    expect(page.locator("[data-hit] mark")).to_have_text("蔵書点検")
    page.locator("[data-hit] a").click()
    expect(page.locator("h1")).to_have_text("予約本の取り置き期間の考え方")
    expect(page.locator(":target mark")).to_have_text("蔵書点検")
    expect(page.locator(":target mark")).to_be_in_viewport()


def test_the_url_holds_the_lens_and_the_filters(example_site, visit):
    page = visit(example_site, "search/?q=パスキー")
    page.locator("[data-lens=outcome]").click()
    page.locator(".ww-filters summary").click()
    page.locator("select[name=kind]").select_option("codex_review")
    expect(page).to_have_url(re.compile("&lens=outcome&kind=codex_review$"))
    page.reload()
    expect(page.locator("[data-hit] .ww-kind")).to_have_text(["Codex review"])
    page.locator("[data-lens=why]").click()
    expect(page.get_by_role("status")).to_contain_text("Try the All lens")


def test_the_header_box_works_by_keyboard_on_a_phone(example_site, visit):
    page = visit(example_site, "topics/", viewport={"width": 360, "height": 640})
    page.keyboard.press("/")
    page.keyboard.type("仮想認証器")
    expect(page.locator(".ww-suggestions [data-hit]")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(":target")).to_contain_text("仮想認証器")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_nothing_is_searched_until_an_ime_composition_ends(example_site, visit):
    page = visit(example_site, "search/")
    expect(page.locator("input[name=q]")).to_be_focused()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "通知", "selectionStart": 2, "selectionEnd": 2}
    )
    page.wait_for_timeout(400)
    expect(page.locator("input[name=q]")).to_have_value("通知")
    assert page.locator("[data-hit]").count() == 0
    keyboard.send("Input.insertText", {"text": "通知"})
    expect(page.locator("[data-hit]").first).to_contain_text("通知")


def test_a_hit_is_text_and_unfolds_its_turn(wiki, visit):
    markup = "<img src=//example.com/x onerror=alert(1)>"
    notice = f"<task-notification>quokka {markup}</task-notification>"
    answer = "![](https://example.com/pixel.png)\n```mermaid\ngraph TD\n```"
    wiki.add("a.md", session(notice, answer, title=f"'{markup}'"))
    wiki.configure(publish={"text": "all"})
    wiki.run("build")
    page = visit(wiki.site, "search/?q=quokka")
    expect(page.locator("[data-hit] a")).to_have_text(markup)
    expect(page.locator("[data-hit] p")).to_contain_text(markup)
    page.locator("[data-hit] a").click()
    expect(page.locator(":target pre mark")).to_be_visible()
    page.wait_for_load_state("networkidle")
