"""A note with no session id has the same decision and episode ids in a team's wiki."""

import pytest

from conftest import Wiki, session
from whywiki.knowledge.decisions.naming import decision_id

CHOICE = "We decided to send mail from an outbox, because the relay drops messages."
BACKUPS = "Decision: We keep backups in two regions because one burned down."
ADR = "# Poll\n\n## Status\n\nAccepted\n\n## Context\n\nIt is slow.\n\n## Decision\n\n{}\n"


@pytest.fixture
def team(tmp_path):
    return Wiki(tmp_path / "team")


def laptop(folder, author, **publish):
    wiki = Wiki(folder / author)
    wiki.configure(recording={"author": author}, publish=publish)
    return wiki


def ids(wiki, command):
    return sorted(row["id"] for row in wiki.rows(command))


def test_the_ids_are_the_authors(tmp_path, team):
    aki = laptop(tmp_path, "aki", exclude={"tag": "home"})
    aki.add("chat.md", session("How should we send [mail](home.md)?", "By relay.", CHOICE, "OK."))
    aki.add("home.md", "---\ntags: [home]\n---\nPost.\n")
    aki.add("ops.md", f"{BACKUPS}\n\nRye is off the menu from May.\n")
    aki.add("adr/0001-poll.md", ADR.format("We will poll."))
    added = f"- {{add: '{aki.record('ops.md')['id']}', quote: Rye is off the menu from May.}}\n"
    (aki.root / "decisions.yml").write_text(added)
    aki.run("export", team.vault / "aki")
    assert len(ids(aki, "decisions")) == 4
    assert ids(team, "decisions") == ids(aki, "decisions")
    assert ids(team, "episodes") == ids(aki, "episodes") != []


def test_the_teams_entries_of_an_earlier_release_still_match(tmp_path, team):
    aki = laptop(tmp_path, "aki")
    aki.add("ops.md", BACKUPS)
    aki.run("export", team.vault / "aki")
    former = decision_id(team.record("aki/ops.md")["id"], BACKUPS)
    (team.root / "decisions.yml").write_text(f"- {{retitle: '{former}', to: Two regions}}\n")
    assert [row["title"] for row in team.rows("decisions")] == ["Two regions"]


@pytest.mark.parametrize("authors", [("aki", "ren"), ("ren", "aki")])
def test_a_hide_outlasts_a_colleagues_note_of_the_same_name(tmp_path, team, authors):
    for author in authors:
        wiki = laptop(tmp_path, author)
        wiki.add("adr/0001-poll.md", ADR.format(f"We will poll as {author} said."))
        wiki.run("export", team.vault / author)
        if author == authors[0]:
            (team.root / "decisions.yml").write_text(f"- hide: {ids(team, 'decisions')[0]}\n")
    assert authors[0] not in str([row["choice"] for row in team.rows("decisions")])
    (team.root / "decisions.yml").unlink()
    assert len({row["url"] for row in team.rows("decisions")}) == 2


def test_words_that_both_the_author_and_the_team_name_are_one_decision(tmp_path, team):
    aki, words = laptop(tmp_path, "aki"), "The ovens are lit at four in the morning."
    aki.add("chat.md", session(words, "I see.", session_id="ovens"))
    entry = f"- confirm: '{decision_id(aki.record('chat.md')['id'], words)}'\n"
    for wiki in (aki, team):
        (wiki.root / "decisions.yml").write_text(entry)
    aki.run("export", team.vault / "aki")
    assert [row["choice"] for row in team.rows("decisions")] == [[words]]
