"""What was rejected, only proposed or since replaced never reads as what was chosen."""

import pytest
from playwright.sync_api import expect

from conftest import session

REFUSED = "Caching in Redis is quick to set up because the quokka team already runs it."
CHOSEN = "Caching stays in the process because the desk has one small server."
REFUSED_JA = "キャッシュは quokka チームが運用済みなので、Redis ならすぐに導入できます。"
CHOSEN_JA = "窓口のサーバーは一台だけなので、キャッシュはプロセス内に置きます。"
LAYOUTS = [
    "{label}:\n- {refused}\n\n{chosen}",
    "{chosen}\n\n**{label}:**\n\n1. {refused}",
    "**{label}**\n\n{refused}\n\n{chosen}",
    "{label}\n- {refused}\n\n{chosen}",
    "### {label}\n\n#### Redis\n\n{refused}\n\n### Plan\n\n{chosen}",
    "- {label}：\n  - {refused}\n- {chosen}",
    "- **{label}**: Redis. {refused}\n- {chosen}",
]
LABELS = ["Rejected", "Alternatives considered", "Cons", "Not chosen", "Option B (ruled out)"]
LABELS_JA = ["却下", "検討した代替案", "デメリット", "採用しなかった案", "案B（見送り）"]


def twin(wiki, url):
    return (wiki.site / url / "index.html.md").read_text("utf-8")


@pytest.mark.parametrize("is_note", [True, False])
def test_an_item_that_was_set_aside_is_no_reason(wiki, is_note):
    cases = [(label, REFUSED, CHOSEN) for label in LABELS]
    cases += [(label, REFUSED_JA, CHOSEN_JA) for label in LABELS_JA]
    expected = {}
    for label, refused, chosen in cases:
        for layout in LAYOUTS:
            text = layout.format(label=label, refused=refused, chosen=chosen)
            name = f"p{len(expected)}"
            note = f"---\nproject: {name}\ndate: 2026-04-08\n---\n{text}"
            wiki.add(f"{name}.md", note if is_note else session("Cache?", text, project=name))
            expected[name] = text, chosen
    wiki.run("build")
    for name, (text, chosen) in expected.items():
        page = twin(wiki, f"projects/{name}")
        if " · Rejected · " not in page:  # else it is the reason of a decision against Redis
            assert "quokka" not in page, text
        assert chosen[:15] in page, text


def test_it_is_no_reason_of_the_choice_beside_it_either(wiki):
    prompt = (
        "Let's use SQLite for the loan records instead of PostgreSQL.\n\nAlternatives considered:\n"
        "- PostgreSQL for the loan records, because the quokka team runs it."
    )
    wiki.add("a.md", session(prompt, "Understood.", source="Claude Code"))
    [decision] = wiki.rows("decisions")
    assert "quokka" not in " ".join(decision["reason"])


def test_a_heading_that_refuses_nothing_keeps_its_reasons(wiki):
    wiki.add("a.md", f"---\nproject: desk\n---\n## Handle rejected promises\n\n{CHOSEN}")
    wiki.run("build")
    assert CHOSEN in twin(wiki, "projects/desk")


def adr(status):
    return (
        f"---\nproject: desk\ndate: 2026-04-08\nstatus: {status}\n---\n# Cache in Redis\n\n"
        f"## Context\nPages are slow.\n\n## Decision\nWe will cache in Redis. {REFUSED}\n\n"
        "## Consequences\nOne more server.\n"
    )


@pytest.mark.parametrize("status", ["rejected", "proposed", "superseded"])
def test_every_list_gives_the_status_and_none_says_decided(wiki, status):
    wiki.add("adr/0001-cache.md", adr(status))
    wiki.run("build", "--markdown", wiki.root / "md")
    files = [*wiki.site.rglob("*.md"), wiki.site / "llms.txt", *(wiki.root / "md").rglob("*.md")]
    listed = 0
    for file in files:
        text = file.read_text("utf-8")
        assert "Decided" not in text and "Where things stand" not in text, file
        for line in text.splitlines():
            if "Cache in Redis](" in line and "decisions/" in line:
                listed += 1
                assert status.title() in line, file
    assert listed > 5
    feed = (wiki.site / "decisions/feed.xml").read_text("utf-8")
    assert f"<title>[{status.title()}] Cache in Redis</title>" in feed
    [found] = wiki.rows("search", "quokka")
    assert [page["status"] for page in found["pages"]] == [status]
    assert f"· {status} ·" in wiki.run("search", "quokka").stdout


@pytest.mark.parametrize(("language", "label"), [("en", "Rejected"), ("ja", "見送り")])
def test_a_refusal_heads_its_project_as_one(wiki, language, label):
    wiki.configure({"theme": {"name": "material", "language": language}})
    refusal = "We rejected Redis cluster caching because the desk has one small server."
    wiki.add("a.md", session(refusal, "Understood.", project="desk"))
    assert [row["status"] for row in wiki.rows("decisions")] == ["rejected"]
    wiki.run("build")
    first = next(line for line in twin(wiki, "projects/desk").splitlines() if line[:2] == "- ")
    assert f" · {label} · " in first


@pytest.mark.parametrize(("language", "label"), [("en", "Not chosen"), ("ja", "選ばなかった案")])
def test_a_search_card_names_an_option_that_was_not_chosen(wiki, visit, language, label):
    wiki.configure({"theme": {"name": "material", "language": language}})
    wiki.add(
        "adr/0001-store.md",
        "# Store loans in SQLite\n\n## Status\nAccepted\n\n## Context\nOne desk.\n\n"
        "## Considered Options\n- SQLite\n- MongoDB\n\n## Decision\nWe use SQLite.\n",
    )
    wiki.run("build")
    assert f"{label}: MongoDB" in wiki.run("search", "MongoDB").stdout
    page = visit(wiki.site, "search/?q=MongoDB")
    expect(page.locator(".ww-lead p")).to_have_text(f"{label}: MongoDB")
