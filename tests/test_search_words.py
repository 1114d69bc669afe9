"""Spellings, scripts and the words of a question, in both readers."""

import pytest
from playwright.sync_api import expect

from conftest import Wiki, session
from test_search import assert_readers_agree

CODE = "```\n" + "total = total + 1\n" * 40 + "```\n"
NOTES = {
    "de": "Die Prüfung im Café in Łódź.",
    "plain": "Un resume de l'ecole.",
    "ko": "혈압 수치가 높다. 집 근처 병원.",
    "zh": "我们决定使用数据库缓存，因为更快。",
    "db": "We use PostgreSQL, an HTTPClient and ClickHouse for internationalisation.",
    "lower": "Connect to postgresql://localhost or mongodb.",
    "tea": "We use a kettle. Hourly snapshots of the deleted teapot.",
    "soup": "We use a ladle. Snapshots are hourly. 鍋を使った。",
    "marks": "> **Bold** and *soft* walrus\n\n- [x] see [the plan](https://example.com/otter)",
    "fence": f"{CODE}The **narwhal** is `ready`.",
    "choice": "## Decisions\n- Use Redis for the queue, because it survives restarts.",
}
CASES = [
    ("Prufung", ["de"]),
    ("cafe lodz", ["de"]),
    ("re\u0301sumé école", ["plain"]),
    ("혈압에서", ["ko"]),
    ("집에서", ["ko"]),
    ("왜 혈압이 높아?", ["ko"]),
    ("为什么使用数据库？", ["zh"]),
    ("为什么给数据库加缓存", ["zh"]),
    ("sql", ["lower", "db"]),
    ("db localhost", ["lower"]),
    ("client", ["db"]),
    ("gresql", []),
    ("「hourly snapshots」", ["tea"]),
    ("snapshots -「hourly snapshots」", ["soup"]),
    ("「数据库」の話は何？", ["zh"]),
    ("why the deletion?", ["tea"]),
    ("why did we use clickhouse?", ["db"]),
    ("why did we use clikhouse?", []),
    ("なぜclikhouseを使った？", []),
]


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    wiki = Wiki(tmp_path_factory.mktemp("words"))
    for name, text in NOTES.items():
        wiki.add(f"{name}.md", f"---\ntitle: n\n---\n{text}\n")
    wiki.add("talk.md", session("Tell me more", "Gladly.", project="shop"))
    wiki.run("build")
    return wiki


@pytest.mark.parametrize(("query", "expected"), CASES)
def test_cases(words, query, expected):
    assert words.found(query) == [f"{name}.md" for name in expected]


def test_the_browser_agrees(words, visit):
    assert_readers_agree(words, visit, [query for query, _ in CASES])


@pytest.mark.parametrize(
    ("query", "unknown"),
    [
        ("why did we use clikhouse?", {"clikhouse": "clickhouse"}),
        ("kettel ladle", {"kettel": "kettle"}),
        ("intrenationalisation", {"intrenationalisation": "internationalisation"}),
        ("なぜパスキーとkettleなの？", {"パスキー": None}),
        ("why did we use a kettle?", {}),
    ],
)
def test_a_word_that_nothing_has_is_named(words, query, unknown):
    assert words.rows("search", query)[0]["unknown_words"] == unknown


def test_a_wrong_filter_is_named(words, visit):
    assert "No record has project:shpo." in words.run("search", "more project:shpo").stdout
    page = visit(words.site, "search/?q=more project:shop&to=soon")
    expect(page.locator(".ww-advice")).to_have_text("No record has to:soon.")


def test_a_keyword_with_no_near_spelling_can_be_left_out(words, visit):
    page = visit(words.site, "search/?q=kettle zzyzx")
    page.get_by_role("button", name="Search without “zzyzx”").click()
    expect(page.locator("[data-hit]")).to_contain_text("kettle")


def test_a_project_s_name_in_a_question_says_where_to_look(wiki, visit):
    cooling = "We cool the glaze slowly, so that it does not crack."
    wiki.add("kiln.md", session("go", cooling, project="big-kiln"))
    wiki.add("loom.md", session("go", cooling, project="loom"))
    wiki.add("name.md", session("go", "Loom is built, and loom runs.", project="loom"))
    wiki.run("build")
    questions = ["why cool the glaze in big-kiln?", "why cool the glaze in loom?"]
    firsts = [wiki.rows("search", question)[0]["hits"][0]["path"] for question in questions]
    assert firsts == ["kiln.md", "loom.md"]
    assert_readers_agree(wiki, visit, [*questions, "why a big kiln?", "what is big-kiln?"])


def test_the_keyboard_reaches_a_spelling_and_a_decision(words, visit):
    page = visit(words.site, "records/")
    page.keyboard.press("/")
    page.keyboard.type("why did we use reddis?")
    expect(page.locator(".ww-advice")).to_contain_text("Nothing has “reddis”.")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".ww-suggestions .ww-lead")).to_contain_text("Accepted")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/decisions/*/*")


@pytest.mark.parametrize(
    ("query", "ending"),
    [
        ("walrus", "Bold and soft walrus see the plan"),
        ("otter", "(https://example.com/otter)"),
        ("narwhal", "total + 1 The narwhal is ready."),
    ],
)
def test_a_snippet_shows_no_marks(words, visit, query, ending):
    snippet = words.rows("search", query)[0]["hits"][0]["snippet"]
    assert snippet.endswith(ending)
    expect(visit(words.site, f"search/?q={query}").locator("[data-hit] p")).to_have_text(snippet)
