from datetime import date

import pytest

from test_memory import memory_of, text_of
from whywiki.knowledge.memory.flags import flags
from whywiki.text.tokens import count_tokens

HEADINGS = {
    "en": "Mental Models|Expression DNA|Internal tensions|Honest Boundaries|Decision Heuristics",
    "ja": "メンタルモデル|表現DNA|内なる矛盾|誠実さの境界|意思決定ヒューリスティクス",
    "zh": "核心心智模型|表达 DNA|内部张力（v2）|诚实边界|决策启发式",
}
TABLES = """\
## Inventory

投資（miser、ガンバート）、航海（sailor）

## Routing

| Question | Ask |
|---|---|
| Storms, tides | sailor → miser (for the cost) |
| Poetry | bard |

## 顧問会議

- 遠征 — sailor + miser + gambert + teacher（全員）
"""


def skill(wiki, name, description="", language="en", body="", head=""):
    parts = "".join(f"## {h}\n\n- **One**: so.\n- Two\n\n" for h in HEADINGS[language].split("|"))
    head = f"name: {name}-perspective\ndescription: |\n  {description}\n{head}"
    return wiki.add(
        f"skills/{name}/SKILL.md", f"---\n{head}---\n# {name.title()}\n\n{body or parts}"
    )


@pytest.fixture
def cast(wiki):
    skill(
        wiki,
        "miser",
        "用于审视投资决策。当用户说「这值不值」时使用。不要在用户说「帮我看看」时触发。",
    )
    skill(wiki, "gambert", "Use it for stocks and a portfolio.", head="aliases: [賭け師]\n")
    skill(wiki, "sailor", "Knows rigging, knots and harbours.")
    skill(wiki, "teacher", "学習と理解の進め方。", head="metadata:\n  category: School\n")
    return wiki


def routed(wiki, question):
    [row] = wiki.rows("route", question)
    assert row["too_vague"] == (not row["perspectives"])
    return [perspective["name"] for perspective in row["perspectives"]]


@pytest.mark.parametrize("language", HEADINGS)
def test_five_dimensions_in_three_languages(wiki, language):
    skill(wiki, "owl", language=language)
    [row] = wiki.rows("perspectives")
    assert (row["name"], row["missing"], set(row["dimensions"].values())) == ("owl", [], {2})


def test_the_audit_shows_what_is_missing(wiki):
    body = (
        "## Values\n**Unsettled** (inner tensions):\n- Sleep or hunt.\n"
        "## Mental models\n### 1. Dark\nEvidence: eyes."
        "\n### 2. Quiet\nHush.\n## Expression DNA\n\nTODO\n## Honesty boundaries\n"
        "```\n```\n## Notes\n```\n## Decision heuristics\n- In a template.\n```\n"
    )
    skill(wiki, "owl", body=body)
    wiki.add(
        "skills/pdf/SKILL.md", "---\nname: pdf\n---\n## Limitations\n- We decided to use qpdf."
    )
    assert [row["missing"] for row in wiki.rows("perspectives")] == [
        ["expression", "boundaries", "heuristics"]
    ]
    [flag] = flags(memory_of(wiki), date(2026, 1, 1), 90)
    assert (flag.code, flag.path) == ("perspective-incomplete", "skills/owl/SKILL.md")
    wiki.run("build", "--strict")
    assert "Owl 2 Missing 1 Missing Missing Other skills pdf" in text_of(
        wiki, "memory/perspectives"
    )
    assert "Fewer than five · 1 without evidence" in text_of(wiki, "perspectives/owl")
    assert wiki.record("skills/owl/SKILL.md")["url"] in wiki.page("perspectives/owl")
    assert wiki.rows("decisions") == []


@pytest.mark.parametrize("words", ["a long thought that goes on ", "どこまでも続く長い考え"])
def test_a_quick_reference_has_about_500_tokens(wiki, words):
    points = "".join(f"### Point {n}\n\n{words * 40}\n\n" for n in range(12))
    skill(wiki, "owl", body="".join(f"## {h}\n{points}" for h in HEADINGS["en"].split("|")))
    text = wiki.run("perspectives", "Owl").stdout
    assert 400 < count_tokens(text) <= 500
    assert all(
        part in text for part in ("Lens: Point 0 / ", "Rules", "Voice", "Limits", "SKILL.md")
    )


def test_a_pasted_quick_reference_notices_any_edit(wiki):
    file = skill(wiki, "owl")
    wiki.add("skills/perspective-quickref/SKILL.md", wiki.run("perspectives", "owl").stdout)
    assert [row["reference_state"] for row in wiki.rows("perspectives")] == ["fresh"]
    file.write_text(file.read_text() + "- Three\n")
    assert [row["reference_state"] for row in wiki.rows("perspectives")] == ["stale"]
    wiki.run("build", "--strict")
    assert "Your quick reference is stale" in text_of(wiki, "perspectives/owl")


@pytest.mark.parametrize(
    "head, written, state",
    [
        ("version: 2.10\n", "From v2.9.", "stale"),
        ("version: 2.0.0\n", "From v2.0.", "fresh"),
        ("updated: 2026-07-03\n", "\n## Log\nVersion 3 (2026-06-16)", "stale"),
        ("updated: 2026-07-03\n", "Updated 2026-07-03.", "fresh"),
        ("", "", "unknown"),
    ],
)
def test_a_written_quick_reference_is_kept_and_checked(wiki, head, written, state):
    skill(wiki, "owl", head=head)
    wiki.add("skills/quickref/SKILL.md", f"## 1. 梟 Owl — night\n\n**镜片**：dark\n\n{written}")
    [row] = wiki.rows("perspectives")
    assert (row["reference_state"], row["written_reference"][:7]) == (state, "镜片：dark")


def test_without_tables_they_are_compiled(cast):
    clusters = {row["name"]: row["cluster"] for row in cast.rows("perspectives")}
    assert clusters == {
        "teacher": "School",
        "gambert": "Investing",
        "miser": "Investing",
        "sailor": "Other",
    }
    cast.run("build", "--strict")
    text = text_of(cast, "memory/routing")
    assert "Knows rigging, knots and harbours. Sailor" in text
    assert "Councils from clusters Investing Gambert Miser" in text


def test_written_tables_are_read_and_come_first(cast):
    cast.add("MEMORY.md", TABLES)
    clusters = {row["name"]: row["cluster"] for row in cast.rows("perspectives")}
    assert clusters == {"miser": "投資", "gambert": "投資", "sailor": "航海", "teacher": "School"}
    assert routed(cast, "Will the storm delay us?") == ["sailor", "miser"]
    assert routed(cast, "遠征の計画を見てほしい") == ["sailor", "miser", "gambert"]
    cast.run("build", "--strict")
    text = text_of(cast, "memory/routing")
    assert "Routing table Storms, tides Sailor Miser Poetry bard (not found)" in text
    assert text.endswith("Council presets 遠征 Sailor Miser Gambert Teacher")


@pytest.mark.parametrize(
    "question, names",
    [
        ("What would the Sailor say?", ["sailor"]),
        ("賭け師はどう見る？", ["gambert"]),
        ("ガンバートならどうする", ["gambert"]),
        ("teacher, sailor, miser and gambert", ["teacher", "sailor", "miser", "gambert"]),
        ("这值不值？", ["miser"]),
        ("この株に投資すべき？", ["gambert", "miser"]),
        ("How do I learn Spanish?", ["teacher"]),
        ("Which knots hold this rigging?", ["sailor"]),
        *(
            (vague, [])
            for vague in ("What do you think?", "どう思う？", "帮我看看", "miserable", "")
        ),
    ],
)
def test_routing(cast, question, names):
    assert routed(cast, question) == names
    assert ("too vague" in cast.run("route", question).stdout) == (not names)


def test_part_of_a_name_counts_in_a_table_or_when_asked(wiki):
    skill(wiki, "harbour-pilot")
    wiki.add("MEMORY.md", "## Routing\n- Tides → pilot")
    assert (
        routed(wiki, "When is high tide?")
        == routed(wiki, "What would Pilot say?")
        == ["harbour-pilot"]
    )
    assert routed(wiki, "Shall we run a pilot?") == []
