"""One table of cases holds the Python and the JavaScript reader to the same results."""

import random
import re
import shutil
import unicodedata

import pytest

from conftest import REPOSITORY, Wiki, session
from whywiki.config import Lenses
from whywiki.model import Record, Turn
from whywiki.search.document import Document, SearchedText
from whywiki.search.engine import search
from whywiki.search.index import Index
from whywiki.search.segment import build_segment
from whywiki.search.writer import legend_of, text_files, word_files

NOTES = {
    "talk": session(
        "データベースはどれにする？",
        "SQLiteに決定します。人々が一つのファイルで運べるからです。",
        record_kind="dialogue",
        date="2026-03-01",
        tags="[storage]",
    ),
    "work": session(
        "SQLiteを入れて",
        "…" * 700 + "SQLiteを入れました。hoge.py と record_kind を更新。ﾃﾞｰﾀは無事 🐈",
        record_kind="agent_work",
        source="Claude Code",
        date="2026-04-02",
        project="shop",
        author="Aki",
    ),
    "cat": session(
        "猫の名前", "ＡＢＣかしおりはどう？ C++ の本の上で寝る猫です。", date="2026-05-03"
    ),
    "english": session(
        "Which queue did we choose?",
        "We stopped retrying the failed migrations with --force on the Straße server.",
        source="Claude Code",
        date=None,
    ),
    "noise": session(
        "<task-notification>retry retry retry</task-notification>", "Plain C, record kind."
    ),
    "long": session("internationalisation", "go " + "word " * 300 + "needle in a haystack"),
    "google": session("google it", "haystack, needle"),
}
# A list is an order. A set is any order.
CASES = [
    ("決定", ["talk"]),
    ("データベース", ["talk"]),
    ("人々", ["talk"]),
    ("ﾃﾞｰﾀ", {"talk", "work"}),
    ("猫", ["cat"]),
    ("🐈", ["work"]),
    ("abc", ["cat"]),
    ("C++", ["cat"]),
    ("record_kind", ["work"]),
    ("hoge.py", ["work"]),
    ("--force", ["english"]),
    ("STRASSE", ["english"]),
    ("sqli", {"talk", "work"}),
    ("internationalisa", ["long"]),
    ("internationalisx", []),
    ("go", ["long", "google"]),
    ("migration stops", ["english"]),
    ("chose", ["english"]),
    ("retries", ["english", "noise"]),
    ("needle　haystack", {"long", "google"}),
    ('"needle in a haystack"', ["long"]),
    ("needle -google", ["long"]),
    ('needle -"in a"', ["google"]),
    ("needle 猫", []),
    ("ベースデータ", []),
    ("", []),
    ('" -', []),
    ("sqlite kind:dialogue", ["talk"]),
    ("sqlite -kind:dialogue", ["work"]),
    ("kind:dialogue kind:agent_work", ["work", "talk"]),
    ('source:"claude code"', ["work", "english"]),
    ("tag:Storage", ["talk"]),
    ("project:shop author:aki", ["work"]),
    ("sqlite from:2026/4", ["work"]),
    ("sqlite to:2026-03-31", ["talk"]),
    ("なぜSQLiteなの？", ["talk", "work"]),
    ("SQLiteはどうなった？", ["work", "talk"]),
    ("なぜしおり？", ["cat"]),
    ("データベースを選んだ日", ["talk"]),
    ("why did the migration fail on Tuesday?", ["english"]),
]
IN_BROWSER = """async (queries) => {
  const { Index, search } = await import(new URL("assets/whywiki/search.js", location.href));
  const index = await Index.open(new URL("search/data/", location.href));
  const urls = async (hits) => (await Promise.all(hits)).map((hit) => hit.url);
  return Promise.all(queries.map(async (query) => {
    const { counts, hits, pages } = await search(index, query);
    return [counts, await urls(hits), await urls(pages)];
  }));
}"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    wiki = Wiki(tmp_path_factory.mktemp("search"))
    for name, text in NOTES.items():
        wiki.add(f"{name}.md", text.replace("---\n", "---\ntitle: n\n", 1))
    wiki.configure(publish={"text": "all"})
    wiki.run("build")
    return wiki


@pytest.mark.parametrize(("query", "expected"), CASES)
def test_cases(small, query, expected):
    found = [path.removesuffix(".md") for path in small.found(query)]
    assert type(expected)(found) == expected


def assert_readers_agree(wiki, visit, queries):
    rows = wiki.rows("search", "-", stdin="\n".join(queries) + "\n")
    in_python = [
        [row["counts"], *([hit["url"] for hit in row[group]] for group in ("hits", "pages"))]
        for row in rows
    ]
    in_browser = visit(wiki.site).evaluate(IN_BROWSER, queries)
    assert dict(zip(queries, in_browser, strict=True)) == dict(zip(queries, in_python, strict=True))


def test_the_browser_agrees_on_the_cases(small, visit):
    assert_readers_agree(small, visit, [query for query, _ in CASES])


def test_the_browser_agrees_on_random_pieces_of_the_example(wiki, visit, monkeypatch):
    monkeypatch.setattr("whywiki.search.writer._DOCUMENTS_PER_VOLUME", 4)
    shutil.copytree(REPOSITORY / "content/vault", wiki.vault, dirs_exist_ok=True)
    wiki.configure(publish={"text": "all"})  # the command searches tool text too
    wiki.run("build")
    text = " ".join(
        " ".join(f.read_text("utf-8") for f in sorted(wiki.vault.glob("2*.md"))).split()
    )
    chance = random.Random(1)
    starts = [chance.randrange(len(text)) for _ in range(200)]
    queries = [
        text[at : at + chance.choice([1, 2, 4, 9, 30])] + chance.choice(["", "?"]) for at in starts
    ]
    assert_readers_agree(wiki, visit, [*queries, "topic:sqlite", "通知"])


def test_lenses_filter_and_count(small):
    [row] = small.rows("search", "sqlite", "--lens", "outcome")
    assert (row["total"], row["counts"]) == (1, {"all": 2, "why": 1, "outcome": 1})
    assert (
        small.found("sqlite", "--lens", "why")
        == small.found("sqlite", "--kind", "dialogue")
        == ["talk.md"]
    )
    assert small.found("sqlite", "--sort", "date") == ["work.md", "talk.md"]
    assert (
        "No kind is called 'dialog'" in small.run("search", "x", "--kind", "dialog", code=1).stderr
    )


def test_a_hit_leads_to_its_turn_and_quotes_it_as_written(small):
    [hit] = small.rows("search", "データは無事")[0]["hits"]
    assert hit["url"] == small.record("work.md")["url"] + "#a1"
    assert "ﾃﾞｰﾀは無事" in hit["snippet"]


def test_phrases_agree_with_a_naive_scan():
    chance = random.Random(2)
    alphabet = ["猫", "の", "デ", "ｰ", "ﾀﾞ", "。", "1", "+", "…", "𠮷", " ", "ab", "Ｃ"]

    def fold(text):
        return unicodedata.normalize("NFKC", text).casefold()

    texts = ["".join(chance.choices(alphabet, k=chance.choice([5, 60, 900]))) for _ in range(40)]
    records = [
        Record(id=str(n), shown_path="", title="", turns=[Turn("user", text, "q1")])
        for n, text in enumerate(texts)
    ]
    documents = [
        Document((r.url, "", None, None, None), "", [SearchedText(*r.turns)]) for r in records
    ]
    segments = [build_segment(documents[n : n + 7]) for n in range(0, 40, 7)]
    words = word_files(lambda: segments, legend_of(records, {}, Lenses()))
    index = Index([dict([*words, *text_files(lambda: segments)])])
    for _ in range(400):
        # A Latin word is found from its start and between any marks, which a scan would not do.
        phrase = chance.choice("猫1+𠮷") + "".join(chance.choices(alphabet, k=chance.randrange(4)))
        phrase = re.sub(r" +(?=[abＣ ])|(?<=[bＣ]) +", "の", phrase).rstrip() + chance.choice(
            ["", "の"]
        )
        ending = "(?![a-z])" if fold(phrase)[-1] in "bc" else ""
        wanted = {
            n for n, t in enumerate(texts) if re.search(re.escape(fold(phrase)) + ending, fold(t))
        }
        assert {hit.document for hit in search(index, f'"{phrase}"', limit=40).hits} == wanted, (
            phrase
        )


def test_decisions_lead_the_why_lens(wiki, visit):
    wiki.add("log.md", "## Decisions\n- Use Redis for the queue, because it survives restarts.\n")
    wiki.add("work.md", session("Install Redis", "Redis is up.", record_kind="agent_work"))
    wiki.run("build")
    [decision] = wiki.rows("decisions")
    [why], [outcome] = (wiki.rows("search", "redis", "--lens", lens) for lens in ("why", "outcome"))
    assert [page["url"].partition("#")[0] for page in why["pages"]] == [decision["url"]]
    assert outcome["pages"] == []
    assert_readers_agree(wiki, visit, ["why redis?", "redis kind:unknown", "redis kind:mixed"])
