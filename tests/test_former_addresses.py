"""The address of a decision that is no longer in the log."""

import pytest

from conftest import session
from test_serve import serve
from whywiki.knowledge.decisions.naming import decision_id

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


@pytest.mark.parametrize(("text", "is_listed"), [("all", True), ("cited", False)])
def test_only_published_words_leave_an_id(wiki, found, text, is_listed):
    wiki.configure(publish={"text": text})
    wiki.run("build")
    listed = "".join(file.read_text() for file in (wiki.site / "decisions/former").iterdir())
    assert (decision_id(wiki.record("a.md")["id"], "Hello.") in listed) == is_listed


def test_a_chats_reply_is_listed_only_if_it_was_taken_up(wiki):
    advice, offer = "Rye needs a long proof.", "I recommend the stone oven for the rye."
    wiki.add(
        "a.md", session("What about rye?", advice, "Which oven?", offer, "Yes, do that.", "OK.")
    )
    wiki.run("build")
    listed = "".join(file.read_text() for file in (wiki.site / "decisions/former").iterdir())
    record_id = wiki.record("a.md")["id"]
    assert f"{decision_id(record_id, offer)}#a2" in listed
    assert decision_id(record_id, advice) not in listed
