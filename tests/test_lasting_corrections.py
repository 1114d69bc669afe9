"""Entries in `decisions.yml` follow their words, whatever happens to the note or the rules."""

import hashlib
import shutil
import subprocess

import pytest

from conftest import session

MILL = "Decision: We stop buying from the river mill because its flour comes late."
MILL_JA = "決定: 小麦粉の納品が遅いので、川沿いの製粉所との取引をやめる。"
OVEN = "Decision: We lease a second oven for the winter."
PRIVATE = "---\nprivate: true\n---\n"


def short_id(identity, words):
    """As 0.2.0 made it, from a note's path or a session's id."""
    record = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return hashlib.sha256(f"{record} {words}".encode()).hexdigest()[:10]


def correct(wiki, text):
    (wiki.root / "decisions.yml").write_text(text, encoding="utf-8")


def cache_of(wiki):
    return next(wiki.root.glob(".*/derived")).parent


def titles(wiki):
    """With no cache, and with no entry left unmatched."""
    wiki.run("list")
    shutil.rmtree(cache_of(wiki))
    assert "decisions.yml" not in wiki.run("decisions").stderr
    return [row["title"] for row in wiki.rows("decisions")]


def files_with(folder, words):
    files = (file for file in folder.rglob("*") if file.is_file())
    return [f.relative_to(folder).as_posix() for f in files if words.encode() in f.read_bytes()]


@pytest.mark.parametrize("words", [MILL, MILL_JA, "Decision: use rye flour."])
def test_a_hide_outlasts_a_renaming(wiki, words):
    note = wiki.add("mill.md", words)
    [decision] = wiki.rows("decisions")
    correct(wiki, f"- hide: {decision['id']}")
    note.unlink()
    wiki.add("archive/suppliers.md", f"{words}\n\n{OVEN}")
    assert titles(wiki) == ["We lease a second oven for the winter"]


def test_both_forms_of_an_id_are_addresses(wiki):
    wiki.add("mill.md", MILL)
    [decision], old = wiki.rows("decisions"), short_id("mill.md", MILL)
    assert decision["url"] == f"decisions/{old}/"
    wiki.run("build")
    for name in (old, decision["id"]):
        assert "river mill" in wiki.page(f"decisions/{name}")
        assert "river mill" in wiki.run("decisions", "--madr", name).stdout


def test_a_short_id_outlasts_a_move_to_another_folder(wiki):
    wiki.add("archive/mill.md", MILL)
    correct(wiki, f"- hide: {short_id('mill.md', MILL)}")
    assert titles(wiki) == []


def test_a_short_id_outlasts_a_renaming_that_git_knows(wiki):
    note = wiki.add("mill.md", MILL)
    for command in ("init", "add vault", "-c user.name=A -c user.email=a@example.com commit -m A"):
        subprocess.run(["git", *command.split()], cwd=wiki.root, check=True, capture_output=True)
    note.rename(wiki.vault / "suppliers.md")
    correct(wiki, f"- hide: {short_id('mill.md', MILL)}")
    assert titles(wiki) == []


def test_a_short_id_outlasts_a_renaming_once_it_has_matched(wiki):
    note = wiki.add("mill.md", MILL)
    correct(wiki, f"- hide: {short_id('mill.md', MILL)}")
    assert wiki.rows("decisions") == []
    note.rename(wiki.vault / "suppliers.md")
    assert wiki.rows("decisions") == wiki.rows("decisions") == []


@pytest.mark.parametrize("first", [PRIVATE + MILL, f"Flour.\n\n<private>\n{MILL}\n</private>"])
def test_a_hide_covers_the_repeat_of_a_private_source(wiki, first):
    wiki.add("first.md", first)
    wiki.add("again.md", "決定: We stop buying from the river mill, because its flour comes late!")
    assert len(titles(wiki)) == 1
    correct(wiki, f"- hide: {short_id('first.md', MILL)}")
    assert titles(wiki) == []


def test_a_filtered_source_hides_its_repeat_and_leaves_no_word(wiki):
    wiki.configure(publish={"exclude": {"tag": ["board"]}})
    secret = "Decision: We stop buying from the river mill because Quillfeather cheats."
    wiki.add("2026-03-01.md", f"---\ntags: [board]\n---\n{secret}")
    wiki.add("2026-03-02.md", "Decision: We stop buying from the river mill.")
    correct(wiki, f"- hide: {short_id('2026-03-01.md', secret)}")
    wiki.run("build")
    assert files_with(wiki.site / "decisions", "river mill") == []
    assert files_with(wiki.site, "Quillfeather") == []
    assert files_with(next(wiki.root.glob(".*/published")).parent, "Quillfeather") == []


def test_a_hide_of_words_that_are_no_decision_now(wiki):
    """An earlier release cut the sentence elsewhere, or took it for a decision."""
    remark = "The river mill is slow, so we buy elsewhere."
    wiki.add("a.md", f"{remark}\n\nDecision: Rye goes (it never sold. Nobody asked) from May.")
    correct(wiki, f"- hide: {short_id('a.md', remark)}")
    assert len(titles(wiki)) == 1
    correct(wiki, f"- hide: {short_id('a.md', 'Decision: Rye goes (it never sold.')}")
    assert titles(wiki) == []


def test_a_confirmed_decision_that_no_rule_finds_keeps_its_page(wiki):
    remark = "The river mill is slow, so we buy elsewhere."
    wiki.add("s.md", session("Flour?", f"Well. {remark}", session_id="s-1"))
    name = short_id("s-1", remark)
    correct(wiki, f"- confirm: {name}\n- {{retitle: {name}, to: Another mill}}")
    [decision] = wiki.rows("decisions")
    assert (decision["id"], decision["title"]) == (name, "Another mill")
    assert (decision["choice"], decision["confirmed"]) == ([remark], True)


def test_other_entries_outlast_a_renaming(wiki):
    notes = [wiki.add("2026-03-01.md", MILL), wiki.add("2026-03-02.md", OVEN)]
    oven, mill = (row["id"] for row in wiki.rows("decisions"))
    for note in notes:
        note.rename(note.with_stem(f"{note.stem} bakery"))
    correct(wiki, f"- {{retitle: {oven}, to: Oven}}\n- {{supersede: {mill}, by: {oven}}}")
    new, old = wiki.rows("decisions")
    assert (new["title"], old["superseded_by"]) == ("Oven", new["id"])
    correct(wiki, f"- {{merge: {mill}, into: {oven}}}")
    assert [len(row["sources"]) for row in wiki.rows("decisions")] == [2]


def test_a_hide_spares_another_project(wiki):
    for project in ("bakery", "cafe"):
        wiki.add(f"{project}.md", f"---\nproject: {project}\n---\n{MILL}")
    ids = {row["project"]: row["id"] for row in wiki.rows("decisions")}
    correct(wiki, f"- hide: {ids['bakery']}")
    (wiki.vault / "bakery.md").rename(wiki.vault / "shop.md")
    assert [row["project"] for row in wiki.rows("decisions")] == ["cafe"]


def test_hidden_words_are_quoted_on_no_compiled_page(wiki):
    for day in (1, 2, 3):
        text = MILL if day == 1 else "We keep the starter cold because it sours otherwise."
        wiki.add(f"{day}.md", f"---\ndate: 2026-03-0{day}\ntags: [flour]\n---\n# Flour\n\n{text}")
    [decision] = wiki.rows("decisions")
    correct(wiki, f"- hide: {decision['id']}")
    wiki.run("build")
    assert {name.split("/")[0] for name in files_with(wiki.site, "comes late")} == {"records"}
    assert "timeline" in {name.split("/")[0] for name in files_with(wiki.site, "sours otherwise")}
    assert "comes late" not in wiki.run("brief").stdout


@pytest.mark.parametrize("is_by_entry", [False, True])
def test_hiding_a_successor_revives_nothing(wiki, is_by_entry):
    wiki.add("2026-03-01.md", "Decision: send supplier orders by fax machine.")
    reversal = "We reversed the decision to send supplier orders by fax machine."
    later = (
        OVEN if is_by_entry else f"## Decisions\n\n- {reversal}\n- Email supplier orders as PDF."
    )
    wiki.add("2026-03-09.md", later)
    new, old = (row["id"] for row in wiki.rows("decisions"))
    correct(wiki, f"- hide: {new}\n" + f"- {{supersede: {old}, by: {new}}}" * is_by_entry)
    [decision] = wiki.rows("decisions")
    assert (decision["status"], decision["superseded_by"]) == ("superseded", None)
    wiki.run("build")
    assert files_with(wiki.site, new) == []


def test_a_hide_outlasts_a_new_mask(wiki):
    words = "Decision: We stop buying from Quillfeather because its flour comes late."
    wiki.add("s.md", session("Flour?", "Late.", words, "Good.", session_id="s-1"))
    correct(wiki, f"- hide: {wiki.rows('decisions')[0]['id']}")
    wiki.configure(mask=["Quillfeather"])
    assert titles(wiki) == []


def test_a_hide_covers_the_report_of_a_request_that_it_names(wiki):
    request = "How are overdue notices sent?"
    report = "Decision: overdue notices go through a queue rather than a timer."
    reply = f"Edited `notices.py`.\n\n{report}\n\nDecision: the library closes on Mondays."
    wiki.add("s.md", session(request, reply, source="Claude Code", session_id="s-1"))
    assert len(titles(wiki)) == 2
    correct(wiki, f"- hide: {short_id('s-1', request)}")
    assert titles(wiki) == ["The library closes on Mondays"]


def test_a_hidden_decision_record_outlasts_a_renaming(wiki):
    text = "Status: accepted\n\n## Context\n\nOrders get lost.\n\n## Decision\n\nWe will use email."
    note = wiki.add("001-order-by-email.md", text)
    [decision] = wiki.rows("decisions")
    assert decision["title"] == "Order by email"
    correct(wiki, f"- hide: {decision['id']}")
    note.rename(wiki.vault / "20260203-orders.md")
    assert titles(wiki) == []
