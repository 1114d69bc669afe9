"""A hide also takes a decision out of titles, memory pages and what a model wrote about it."""

import pytest

from conftest import session
from distilling import QUEUE, USUAL, distill
from test_cited import text_of

MAIL = "We decided to send mail from an outbox, because the relay drops messages."
RETOLD = USUAL | {"title": "Run the zebrawork on Quokka", "topics": ["okapi line"]}
RETOLD |= {"en": ["why the giraffe?"], "ja": ["なぜ麒麟なのか？"]}
KEPT = {"title": "Send mail from an outbox", "choice": "send mail", "en": ["why the pigeon?"]}
MODEL_WORDS = ("zebrawork", "okapi", "giraffe", "麒麟", "tapir")
SUPPLIER = "We drop the Osaka supplier because of late deliveries"


def hide(wiki, words):
    [row] = [row for row in wiki.rows("decisions") if words in row["choice"][0]]
    (wiki.root / "decisions.yml").write_text(f"- hide: {row['id']}\n", "utf-8")


def found_words(wiki):
    wiki.run("build", "--strict")
    published = text_of(wiki.site).lower()
    return {word for word in MODEL_WORDS if word in published or wiki.found(word)}


def test_a_models_words_for_a_hidden_decision_leave_the_index_and_return_with_it(wiki):
    wiki.add("one.md", session("Which queue?", QUEUE, "And mail?", MAIL, session_id="one"))
    distill(wiki, RETOLD, KEPT, episode_title="Feeding the tapir")
    assert found_words(wiki) >= set(MODEL_WORDS) - {"okapi"}
    hide(wiki, "Quokka")
    assert found_words(wiki) == set()
    assert wiki.found("pigeon") == wiki.found("Quokka") == ["one.md"]
    (wiki.root / "decisions.yml").unlink()
    assert wiki.found("giraffe") == ["one.md"]


def test_a_records_own_title_does_not_say_a_hidden_decision(wiki):
    wiki.add("a.md", f"---\ndate: 2026-05-01\ntitle: {SUPPLIER}\n---\nDecision: {SUPPLIER}.\n")
    wiki.run("build")
    hide(wiki, "Osaka")
    wiki.run("build")
    pages = [*wiki.site.rglob("*.html"), *wiki.site.rglob("*.md"), wiki.site / "llms.txt"]
    holders = {page.parent for page in pages if "Osaka supplier because" in page.read_text("utf-8")}
    assert holders == {wiki.site / wiki.record("a.md")["url"]}
    assert wiki.rows("search", "Osaka")[0]["hits"][0]["title"] == "2026-05-01"


@pytest.mark.parametrize("heading", ["Lessons", "Notes"])
def test_memory_pages_and_the_brief_leave_out_a_hidden_decision(wiki, heading):
    wiki.add("a.md", f"---\ndate: 2026-05-01\n---\n# Supplier\nDecision: {SUPPLIER}.\n")
    wiki.add("MEMORY.md", f"# Memory\n\n## {heading}\n\n- {SUPPLIER}.\n- Count the crates twice.\n")

    def told():
        wiki.run("build")
        return text_of(wiki.site / "memory"), wiki.run("brief", "supplier crates").stdout

    assert all("Osaka" in text for text in told())
    hide(wiki, "Osaka")
    assert all("Osaka" not in text and "crates twice" in text for text in told())


@pytest.mark.parametrize("is_unmarked_later", [False, True])
def test_a_hide_holds_where_links_in_its_words_read_differently(wiki, is_unmarked_later):
    wiki.configure(publish={"exclude": {"tag": "home"}})
    wiki.add("memo.md", "---\nprivate: true\n---\nFlour.\n")
    wiki.add("sheet.md", "---\ntags: [home]\n---\nRye.\n")
    choice = MAIL.replace("the relay", "[[memo|a memo]] and [a sheet](sheet.md) say the relay")
    wiki.add("chat.md", session("What now?", "Say.", choice, "Agreed.", session_id="mail"))
    hide(wiki, "outbox")
    if is_unmarked_later:
        wiki.add("memo.md", "Flour.\n")
    wiki.run("build")
    assert "outbox" not in text_of(wiki.site / "decisions")
    assert wiki.rows("decisions") == []


@pytest.mark.parametrize("publish", [{}, {"text": "cited"}])
def test_a_lesson_that_repeats_a_hidden_decision_is_not_told(wiki, publish):
    wiki.configure(publish=publish)
    wiki.add("a.md", f"---\ndate: 2026-05-01\n---\n# Supplier\nDecision: {SUPPLIER}.\n")
    for lesson in (f"{SUPPLIER}.", "Count the crates twice."):
        wiki.run("reflect", "--title", "Review", "--status", "success", "--lesson", lesson)

    def told():
        wiki.run("build")
        return text_of(wiki.site if publish else wiki.site / "memory"), wiki.run("brief").stdout

    assert all("Osaka" in text for text in told())
    hide(wiki, "Osaka")
    assert all("Osaka" not in text and "crates twice" in text for text in told())
