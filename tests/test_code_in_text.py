"""Code reaches titles, quotations, snippets and twins as it was written."""

import html
import re

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from conftest import session
from whywiki.knowledge.decisions.clauses import title_of
from whywiki.text.markup import plain

CODE = [
    "src/**/*.py",
    "**/node_modules/**",
    "__init__.py",
    "f(*args, **kwargs)",
    "a_b_c",
    "List<T>",
    "a|b",
    "~/x",
    "x**2 + y**2",
    "handlers[name](event)",
    "List[List[int]]",
    "[[ -f x ]]",
]


@pytest.mark.parametrize("code", CODE)
@pytest.mark.parametrize("form", ["Use {} and {} here", "{}と {} を使う"])
def test_code_stays_with_or_without_backticks(code, form):
    words = form.format(code, code)
    assert plain(words) == words
    assert plain(form.format(f"`{code}`", f"`{code}`")) == words
    assert plain("**{}**".format(form.format(f"`{code}`", f"`{code}`"))) == words


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("**A**/**B** and ***C***", "A/B and C"),
        ("API**が重要**です", "APIが重要です"),
        ("**Decision:**use **src/**/*.py**", "Decision:use src/**/*.py"),
        ("**Cut from a pair.", "Cut from a pair."),
        ("cut from a pair.**", "cut from a pair."),
        ("[the `a` docs](https://example.com/a_(b)), [[Note|that]]", "the a docs, that"),
        ("| a | `x | y` | p\\|q |", "a — x | y — p|q"),
        ("``a ` b``", "a ` b"),
    ],
)
def test_marks_go(written, words):
    assert plain(written) == words


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("OK, .env stays out of git.", ".env stays out of git"),
        ("Yes, --force is the default.", "--force is the default"),
        ("No caching for the desk pages.", "No caching for the desk pages"),
        ("No, let's use SQLite for the desk.", "Use SQLite for the desk"),
        ("`just build` replaces make.", "just build replaces make"),
        ("Check it with `go test ./...`", "Check it with go test ./..."),
        ("Filter the log with `git log since x`.", "Filter the log with git log since x"),
    ],
)
def test_a_title_cuts_no_code_and_no_negation(sentence, title):
    assert title_of(sentence) == title


def shown(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@pytest.mark.parametrize("tick", ["", "`"])
def test_every_door_shows_the_code(wiki, visit, tick):
    for number, code in enumerate(CODE):
        said = (
            f"- **Lint** only {tick}{code}{tick} in quokka{number}x, because the rest is vendored."
        )
        wiki.add(f"{number}.md", f"---\ndate: 2026-04-08\n---\n# On {code}\n\n## Decisions\n{said}")
    wiki.run("build")
    decisions = {row["path"]: row for row in wiki.rows("decisions")}
    page = visit(wiki.site, "search/")
    for number, code in enumerate(CODE):
        words, decision = f"Lint only {code} in quokka{number}x", decisions[f"{number}.md"]
        assert decision["title"] == words
        twin = (wiki.site / decision["url"] / "index.html.md").read_text("utf-8")
        for markup in (wiki.page(decision["url"]), MarkdownIt().render(twin)):
            assert f"{words}, because" in shown(markup) and f"On {code}" in shown(markup)
        [found] = wiki.rows("search", f"quokka{number}x")
        assert words in found["hits"][0]["snippet"] and words in found["pages"][0]["snippet"]
        page.fill("input[name=q]", f"quokka{number}x")
        expect(page.locator("[data-hit] p")).to_have_text(found["hits"][0]["snippet"])


@pytest.mark.parametrize("prompt", [*CODE, "#include <x>", ">= 3"])
def test_a_title_made_of_a_prompt_keeps_its_code(wiki, prompt):
    wiki.add("a.md", session(f"{prompt} fails", "It does."))
    assert wiki.record("a.md")["title"] == f"{prompt} fails"


LANGUAGES = {"C": "c", "C#": "c-sharp", "C++": "c-plus-plus", "F#": "f-sharp"}
LANGUAGES |= {".NET": "dot-net", "net": "net"}


def test_tags_that_differ_by_a_sign_stay_apart(wiki):
    for number, tag in enumerate(LANGUAGES):
        wiki.add(f"{number}-1.md", f"---\ntags: [{tag}]\n---\nA first note.")
        wiki.add(f"{number}-2.md", f"二つ目のノート #{tag}。")
    topics = {row["name"]: row for row in wiki.rows("topics")}
    for number, (tag, name) in enumerate(LANGUAGES.items()):
        own = [f"{number}-1.md", f"{number}-2.md"]
        assert (topics[tag]["url"], sorted(topics[tag]["records"])) == (f"topics/{name}/", own)
        for query in (f"tag:{tag}", f"tag:#{tag}", f"topic:{tag}"):
            assert sorted(wiki.found(query)) == own


@pytest.mark.parametrize("tag", ["C", "C#", "C++"])
def test_a_publishing_filter_names_one_of_them(wiki, tag):
    for other, name in LANGUAGES.items():
        wiki.add(f"{name}.md", f"A note. #{other}")
    wiki.configure(publish={"include": {"tag": tag}})
    wiki.run("build")
    published = [row["tags"] for row in wiki.rows("list") if (wiki.site / row["url"]).exists()]
    assert published == [[tag]]


def test_a_title_made_of_a_file_name_keeps_the_prompts_identifiers(wiki):
    wiki.add("2026-04-08_Move_a_b_c_to___init__.py.md", session("Move a_b_c to __init__.py", "OK"))
    assert [row["title"] for row in wiki.rows("list")] == ["Move a_b_c to __init__.py"]


def test_a_records_page_shows_code_that_has_no_backticks(wiki):
    said = "Lint src/**/*.py, tests/**/*.py, *.md and __init__.py up to 2*3*4 or x**2 + y**2"
    wiki.add("a.md", session("What?", f"{said}, **now**."))
    wiki.run("build")
    assert f"{said}, <strong>now</strong>." in wiki.page(wiki.record("a.md")["url"])
