"""The search page runs the theme's scripts after its first search, and they work as elsewhere."""

import pytest

from conftest import session

OWN_SCRIPT = """
window.seen = { hits: document.querySelectorAll("[data-hit]").length, pages: 0, loads: 0 };
document$.subscribe(() => seen.pages++);
document.addEventListener("DOMContentLoaded", () => seen.loads++);
"""


@pytest.mark.parametrize(("url", "hits"), [("search/?q=linen", 1), ("search/", 0), ("", 0)])
def test_a_wikis_own_script_starts_once(wiki, visit, url, hits):
    wiki.add("a.md", session("Is linen good for the warp?", "It is."))
    (wiki.root / "docs/own.js").write_text(OWN_SCRIPT)
    wiki.configure({"extra_javascript": ["own.js"]})
    wiki.run("build")
    page = visit(wiki.site, url)
    page.wait_for_function("window.seen?.loads")
    assert page.evaluate("seen") == {"hits": hits, "pages": 1, "loads": 1}
