"""An author's corrections travel with an export, and stop at that author's records."""

import pytest

from conftest import Wiki, session

MILL = "Decision: We stop buying from the river mill because its flour comes late."
OVEN = "Decision: We lease a second oven for the winter."


@pytest.fixture
def team(tmp_path):
    return Wiki(tmp_path / "team")


def correct(wiki, text):
    """MILL and OVEN stand for the ids of those decisions."""
    file = wiki.root / "decisions.yml"
    file.unlink(missing_ok=True)
    for row in wiki.rows("decisions"):
        text = text.replace("MILL" if "mill" in row["title"] else "OVEN", row["id"])
    file.write_text(text, encoding="utf-8")


def export(wiki, team, author="ann", **options):
    wiki.configure(recording={"author": author}, **options)
    wiki.run("export", team.vault / author)
    return next((team.vault / author).glob(".whywiki-corrections-*"), None)


@pytest.fixture
def ann(wiki):
    wiki.add("2026-03-01.md", MILL)
    wiki.add("chat.md", session(OVEN, "Good. Rye is off the menu.", session_id="s-1"))
    return wiki


def test_a_hide_travels_without_its_words_until_it_is_removed(ann, team):
    correct(ann, "- hide: MILL\n- hide: OVEN")
    assert "flour" not in export(ann, team).read_text()
    assert team.rows("decisions") == []
    correct(ann, "")
    assert export(ann, team) is None
    assert len(team.rows("decisions")) == 2


def test_the_other_entries_travel_masked(ann, team):
    record = ann.record("chat.md")["id"]
    correct(
        ann,
        "- {retitle: OVEN, to: Ask ann@bakery.test.org}\n- confirm: OVEN\n"
        f"- {{supersede: MILL, by: OVEN}}\n- {{add: {record}, quote: Rye is off the menu.}}",
    )
    assert "ann@" not in export(ann, team).read_text()
    found = {row["title"]: row for row in team.rows("decisions")}
    oven, mill = found["Ask [email]"], found["We stop buying from the river mill"]
    assert (oven["confirmed"], mill["superseded_by"]) == (True, oven["id"])
    assert "Rye is off the menu" in found


def test_a_withheld_records_corrections_stay_home(ann, team):
    correct(ann, "- {retitle: MILL, to: Quillfeather}\n- {supersede: OVEN, by: MILL}")
    ann.add("2026-03-01.md", f"---\nprivate: true\n---\n{MILL}")
    assert export(ann, team) is None


def test_a_hide_reaches_the_exported_repeat_of_a_withheld_source(ann, team):
    correct(ann, "- hide: MILL\n- hide: OVEN")
    ann.add("2026-03-01.md", f"---\nprivate: true\n---\n{MILL}")
    ann.add("2026-03-05.md", MILL)
    export(ann, team)
    assert team.rows("decisions") == []


@pytest.mark.parametrize("entry", ["- hide: MILL", "- {retitle: MILL, to: Flour}"])
def test_another_authors_repeat_is_untouched(ann, team, tmp_path, entry):
    correct(ann, entry)
    export(ann, team)
    bob = Wiki(tmp_path / "bob")
    bob.add("2026-03-04.md", MILL)
    export(bob, team, "bob")
    [mill] = [row for row in team.rows("decisions") if "mill" in row["title"]]
    assert (mill["path"], len(mill["sources"])) == ("bob/2026-03-04.md", 1)


def test_the_teams_file_outranks_an_authors(ann, team):
    export(ann, team)
    correct(team, "- confirm: MILL\n- {retitle: OVEN, to: Ours}")
    correct(ann, "- hide: MILL\n- {retitle: OVEN, to: Mine}")
    export(ann, team)
    oven, mill = team.rows("decisions")
    assert (oven["title"], mill["confirmed"]) == ("Ours", True)


@pytest.mark.parametrize(("text", "cause"), [("<<<<", "damaged"), ('{"version": 2}', "newer")])
def test_a_file_that_cannot_be_read_brings_nothing_back(ann, team, text, cause):
    correct(ann, "- hide: MILL")
    file = export(ann, team)
    file.write_text(text)
    team.add("ours.md", "Decision: close the shop on Mondays.")
    assert [row["path"] for row in team.rows("decisions")] == ["ours.md"]
    report = team.run("decisions").stderr
    assert file.name in report
    assert cause in report


@pytest.mark.parametrize("text", ["speech", "cited"])
def test_an_authors_hidden_successor_revives_nothing(ann, team, text):
    record = ann.record("chat.md")["id"]
    added = f"- {{add: {record}, quote: Rye is off the menu.}}"
    correct(ann, f"- {{supersede: MILL, by: OVEN}}\n- hide: OVEN\n{added}")
    export(ann, team, publish={"text": text})
    assert {row["title"]: row["status"] for row in team.rows("decisions")} == {
        "We stop buying from the river mill": "superseded",
        "Rye is off the menu": "accepted",
    }


def test_corrections_travel_with_cited_passages(ann, team):
    correct(ann, "- {supersede: MILL, by: OVEN}\n- {retitle: OVEN, to: Oven}\n- confirm: OVEN")
    export(ann, team, publish={"text": "cited"})
    oven, mill = team.rows("decisions")
    assert (oven["title"], oven["confirmed"], mill["superseded_by"]) == ("Oven", True, oven["id"])
