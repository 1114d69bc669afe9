"""The address of a decision that is no longer in the log."""

import pytest

from conftest import session
from test_serve import serve

RYE, MONDAYS = "Decision: bake the rye at night.", "Decision: close the shop on Mondays."


@pytest.fixture
def found(wiki):
    wiki.add("a.md", session("Hello.", "Hello.", RYE, "Noted.", MONDAYS, "Noted."))
    return {decision["choice"][0]: decision for decision in wiki.rows("decisions")}


def test_it_leads_to_the_turn_unless_it_was_hidden(wiki, found, browser):
    left, hidden = found[RYE], found[MONDAYS]
    (wiki.root / "decisions.yml").write_text(f"- dismiss: {left['id']}\n- hide: {hidden['id']}")
    assert wiki.rows("decisions") == []
    with serve(wiki) as server, browser.new_page() as page:
        page.goto(f"http://{server.address}/{left['url']}")
        page.wait_for_url(f"**/{left['sources'][0]}")
    wiki.run("build")
    listed = "".join(file.read_text() for file in (wiki.site / "decisions/former").iterdir())
    assert left["id"][:10] in listed and hidden["id"][:10] not in listed


def test_unpublished_words_leave_no_id(wiki, found):
    (wiki.root / "decisions.yml").write_text(f"- dismiss: {found[RYE]['id']}")
    wiki.configure(publish={"text": "cited"})
    wiki.run("build")
    listed = "".join(file.read_text() for file in (wiki.site / "decisions/former").iterdir())
    assert found[MONDAYS]["id"][:10] in listed and found[RYE]["id"][:10] not in listed
