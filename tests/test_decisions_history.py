"""Decisions over time: repeats, decision records, supersession and curation."""

import hashlib

import pytest
import yaml

from conftest import session

FAX = "Decision: send supplier orders by fax machine."
EMAIL = "Decision: send supplier orders by email."


def by_title(wiki):
    return {decision["title"]: decision for decision in wiki.rows("decisions")}


def adr(title, status, decision="We will do so.", rest=""):
    return (
        f"# {title}\n\nDate: 2026-02-03\n\n## Status\n\n{status}\n\n"
        f"## Context\n\nOrders get lost.\n\n## Decision\n\n{decision}\n{rest}"
    )


def test_a_repeat_is_another_source_of_the_first(wiki):
    wiki.add("2026-03-09.md", FAX)
    wiki.add("2026-03-01.md", FAX)
    [decision] = wiki.rows("decisions")
    assert (decision["date"], len(decision["sources"])) == ("2026-03-01", 2)


def test_two_projects_decide_for_themselves(wiki):
    for project in ("bakery", "florist"):
        wiki.add(f"{project}.md", f"---\nproject: {project}\n---\n{FAX}")
    assert len(wiki.rows("decisions")) == 2


def test_a_later_choice_that_names_no_other_only_raises_a_doubt(wiki):
    wiki.add("2026-03-01.md", FAX)
    wiki.add("2026-03-09.md", EMAIL)
    later, earlier = wiki.rows("decisions")
    assert (earlier["status"], earlier["may_be_replaced_by"]) == ("accepted", [later["id"]])


def test_an_explicit_reversal_supersedes(wiki):
    wiki.add("2026-03-01.md", FAX)
    wiki.add("2026-03-02.md", "Decision: close the shop on Mondays.")
    reversal = "We reversed the decision to send supplier orders by fax machine."
    wiki.add("2026-03-09.md", f"## Decisions\n\n- {reversal}\n- Email supplier orders as PDF.")
    later, other, earlier = wiki.rows("decisions")
    assert later["title"] == "Email supplier orders as PDF"
    assert (earlier["status"], earlier["superseded_by"]) == ("superseded", later["id"])
    assert (earlier["date"], other["status"]) == ("2026-03-01", "accepted")
    wiki.add("2026-04-01.md", FAX)
    assert wiki.rows("decisions")[0]["date"] == "2026-04-01"


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Accepted", "accepted"),
        ("Partly superseded", "accepted"),
        ("Pending", "proposed"),
        ("Rejected", "rejected"),
        ("Deprecated", "superseded"),
        ("承認済み（2026-02-03）", "accepted"),
        ("承認待ち", "proposed"),
    ],
)
def test_a_decision_records_status(wiki, written, status):
    wiki.add("adr/0001-fax.md", adr("1. Order by fax", written))
    [decision] = wiki.rows("decisions")
    assert (decision["title"], decision["date"]) == ("Order by fax", "2026-02-03")
    assert (decision["status"], decision["question"]) == (status, "Orders get lost.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superseded by [the next](0002-email.md)", "Accepted"),
        ("Superseded by ADR-2", "Accepted"),
        ("Accepted", "Accepted\n\nSupersedes [[0001-fax]]"),
        ("廃止 → [ADR-002](0002-email.md)", "承認済み\n\n置換対象: [ADR-001](0001-fax.md)"),
    ],
)
def test_a_decision_records_successor(wiki, old, new):
    wiki.add("adr/0001-fax.md", adr("1. Fax", old))
    wiki.add("adr/0002-email.md", adr("2. Email", new))
    wiki.add("adr/0000-template.md", adr("Title", "Proposed"))
    wiki.add("adr/README.md", "Decision: what was chosen, and the reason for it")
    found = by_title(wiki)
    assert {title: d["status"] for title, d in found.items()} == {
        "Fax": "superseded",
        "Email": "accepted",
    }
    assert found["Fax"]["superseded_by"] == found["Email"]["id"]


def test_a_japanese_decision_record(wiki):
    wiki.add(
        "004_発注.md",
        "# ADR-004: 発注の手段\n\n- ステータス: 承認\n- 決定日: 2026-02-15\n\n"
        "## 背景\n\n注文が届かない。\n\n"
        "## 検討した選択肢\n\n### 選択肢 1: 電話\n\n### 選択肢 2: メール\n\n"
        "## 決定\n\n選択肢 2 を採用する。\n\n理由:\n\n1. 控えが残る\n\n"
        "## 帰結\n\n- 夜でも発注できる\n",
    )
    [decision] = wiki.rows("decisions")
    assert (decision["title"], decision["date"]) == ("発注の手段", "2026-02-15")
    assert (decision["choice"], decision["reason"]) == (["選択肢 2 を採用する。"], ["控えが残る"])
    assert (decision["rejected"], decision["outcome"]) == (["選択肢 1: 電話"], ["夜でも発注できる"])


@pytest.fixture
def curate(wiki):
    """Write `decisions.yml`, in which FAX and EMAIL stand for the two decisions' ids."""
    wiki.add("2026-03-01.md", FAX)
    wiki.add("2026-03-09.md", EMAIL)
    email, fax = (decision["id"] for decision in wiki.rows("decisions"))

    def write(text):
        text = text.replace("FAX", fax).replace("EMAIL", email)
        (wiki.root / "decisions.yml").write_text(text, encoding="utf-8")

    return write


def test_confirm_retitle_and_supersede(wiki, curate):
    assert not wiki.rows("search", "telegrams")[0]["pages"]
    curate("- confirm: EMAIL\n- {retitle: EMAIL, to: No telegrams}\n- {supersede: FAX, by: EMAIL}")
    email, fax = wiki.rows("decisions")
    assert (email["title"], email["confirmed"]) == ("No telegrams", True)
    assert (fax["status"], fax["superseded_by"]) == ("superseded", email["id"])
    assert email["url"] in [
        page["url"].partition("#")[0] for page in wiki.rows("search", "telegrams")[0]["pages"]
    ]


def test_hide_and_merge(wiki, curate):
    curate("- hide: EMAIL\n- confirm: EMAIL")
    assert [(d["date"], d["related"]) for d in wiki.rows("decisions")] == [("2026-03-01", [])]
    assert "decisions.yml" not in wiki.run("decisions").stderr
    curate("- {merge: FAX, into: EMAIL}")
    assert [(d["date"], len(d["sources"])) for d in wiki.rows("decisions")] == [("2026-03-09", 2)]


def test_add_by_quoting_a_turn(wiki, curate):
    wiki.add("chat.md", session("Rye?", "Rye is **off the menu** from May. It never sold."))
    record = wiki.record("chat.md")["id"]
    curate(f"- {{add: {record}, quote: Rye is off the menu from May., reason: It never sold.}}")
    added = by_title(wiki)["Rye is off the menu from May"]
    assert (added["reason"], added["sources"]) == (["It never sold."], [f"records/{record}/#a1"])
    curate(f"- {{add: {record}, quote: Spelt is off the menu.}}")
    assert "does not say 'Spelt is off the menu.'" in wiki.run("decisions").stderr


def test_an_entry_that_no_longer_matches_is_reported(wiki, curate):
    curate("- {supersede: FAX, by: EMAIL}\n- hide: 0012345678\n- {supersede: EMAIL, by: FAX}")
    report = wiki.run("list").stderr
    assert "decisions.yml: line 2: no decision has the id 0012345678" in report
    assert "decisions.yml: line 3:" in report


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hide: FAX", "expected a list"),
        ("- FAX", "line 1: expected an entry like"),
        ("# ours\n- hdie: FAX", "line 2: expected exactly one of"),
        ("- retitle: FAX", "line 1: `retitle` needs a value for `to`"),
        ("- {hide: FAX, by: EMAIL}", "line 1: `hide` takes no `by`"),
        ("- {hide: FAX", "line 1"),
    ],
)
def test_a_bad_curation_file(wiki, curate, text, cause):
    curate(text)
    message = wiki.run("decisions", code=1).stderr
    assert "decisions.yml" in message
    assert cause in message


def test_madr_export_reads_back(wiki):
    source = wiki.add(
        "2026-03-01.md", "We decided to order by <fax> because the mill has no email."
    )
    [decision] = wiki.rows("decisions")
    text = wiki.run("decisions", "--madr", decision["id"]).stdout
    assert yaml.safe_load(text.split("---")[1]) == {"status": "accepted", "date": "2026-03-01"}
    assert "# Order by \\<fax\\>\n" in text
    source.unlink()
    wiki.add("0001-fax.md", text)
    [again] = wiki.rows("decisions")
    assert (again["rule"], again["date"]) == ("record", "2026-03-01")
    assert again["reason"] == ["because the mill has no email."]
    assert "No decision has the id" in wiki.run("decisions", "--madr", "none", code=1).stderr


def test_an_entry_keeps_a_doubtful_decision(wiki):
    """An id that an earlier version showed must not go stale because a score has moved."""
    sentence = "I'll use a queue for overdue notices rather than a timer, because it is simpler."
    wiki.add("work.md", session("Tidy up.", f"{sentence}\n\nFixed `desk/mail.py`.", source="Codex"))
    assert wiki.rows("decisions") == []
    words = f"{wiki.record('work.md')['id']} {sentence}"
    named = hashlib.sha256(words.encode()).hexdigest()[:10]
    (wiki.root / "decisions.yml").write_text(f"- confirm: {named}", encoding="utf-8")
    [decision] = wiki.rows("decisions")
    assert decision["url"] == f"decisions/{named}/"
    assert (decision["choice"], decision["confirmed"]) == ([sentence], True)


def test_an_entry_may_name_a_restatement(wiki):
    sentence = "Decision: send supplier orders by fax."
    wiki.add("note.md", f"{FAX}\n\n{sentence}")
    [decision] = wiki.rows("decisions")
    named = hashlib.sha256(f"{wiki.record('note.md')['id']} {sentence}".encode()).hexdigest()[:10]
    assert named != decision["id"]
    (wiki.root / "decisions.yml").write_text(f"- hide: {named}", encoding="utf-8")
    assert wiki.rows("decisions") == []
