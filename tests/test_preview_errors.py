"""A rebuild that fails under `mkdocs serve`."""

from playwright.sync_api import expect

from test_serve import serve

PATIENCE = 60_000


def test_a_slip_in_the_corrections_is_shown_until_it_is_mended(wiki, browser):
    wiki.add("2026-03-01.md", "Decision: send supplier orders by fax machine.")
    file = wiki.root / "decisions.yml"
    with serve(wiki) as server, browser.new_page() as page:
        page.goto(f"http://{server.address}/decisions/")
        file.write_text("- <b>hdie</b>: 0123456789\n")
        expect(page.locator("body")).to_contain_text("decisions.yml: line 1", timeout=PATIENCE)
        expect(page.locator("pre")).to_contain_text("<b>hdie</b>")
        assert server.get("records/") == b"500"
        file.write_text("")
        expect(page.locator("body")).to_contain_text("fax machine", timeout=PATIENCE)
