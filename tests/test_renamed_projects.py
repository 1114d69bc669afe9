"""A renamed repository is one project, where the records prove it."""

import pytest

from coding import Coding
from conftest import Wiki, session
from test_mcp import CHOICE

URL = "https://github.com/weavers/loom/pull/7"
PUSHED = "To github.com:weavers/frame.git\n   1a2b3c4..5d6e7f8  main -> main"
MOVED = "remote: This repository moved. Please use the new location:\nremote:   "


def old(wiki, name="proof", day=2, cwd="/srv/frame"):
    return Coding(wiki, name, day=day, cwd=cwd)


def projects(wiki):
    return {row["session_id"]: row["project"] for row in wiki.rows("episodes")}


def decide_before(wiki):
    log = Coding(wiki, "before", CHOICE[0], cwd="/srv/frame").line("assistant", CHOICE[1])
    log.talk(CHOICE[2]).end(CHOICE[3])


@pytest.fixture
def renamed(wiki):
    decide_before(wiki)
    old(wiki).shell("git push", PUSHED).open(URL).end()
    Coding(wiki, "after", day=3).end()
    return wiki


def test_it_is_one_project_and_the_old_name_still_works(renamed, visit):
    assert set(projects(renamed).values()) == {"loom"}
    for name in ("loom", "frame"):
        assert len(renamed.found("shuttle", "--project", name)) == 2
        assert [d["project"] for d in renamed.rows("decisions", "--project", name)] == ["loom"]
    assert [len(t["records"]) for t in renamed.rows("topics") if t["name"] == "loom"] == [3]
    renamed.run("build")
    assert "projects/loom/" in renamed.page("projects/frame").replace("../loom", "projects/loom")
    page = visit(renamed.site, "search/?q=shuttle+project:frame")
    page.locator("[data-hit]").nth(1).wait_for()
    page.goto("decisions/?project=frame")
    page.locator(".ww-status", has_text="1").wait_for()


@pytest.mark.parametrize(
    ("steps", "project"),
    [
        ([("git push", f"{MOVED}git@github.com:guild/loom.git\n{PUSHED}")], "loom"),
        ([("git push -u origin work", PUSHED.replace("frame", "loom"))], "loom"),
        ([("cd /srv/frame && gh pr create --fill", URL)], "loom"),
        ([("git push mirror", PUSHED.replace("frame", "loom"))], "frame"),
        ([("gh pr create --fill --repo weavers/loom", URL)], "frame"),
        ([("git push", PUSHED.replace("weavers", "me")), ("gh pr create --fill", URL)], "frame"),
        ([("git fetch upstream", ""), ("gh pr create --fill", URL)], "frame"),
        ([("cd ../loom", ""), ("gh pr create --fill", URL)], "frame"),
        ([("gh pr view 7", URL)], "frame"),
    ],
)
def test_what_proves_a_renaming(wiki, steps, project):
    log = old(wiki)
    for command, output in steps:
        log.shell(command, output)
    log.end(f"See {URL}.")
    assert projects(wiki) == {"proof": project}


def test_a_folder_that_served_two_repositories_is_neither(wiki):
    old(wiki, "a").open(URL).end()
    old(wiki, "b", 3).open(URL.replace("loom", "kiln")).end()
    assert set(projects(wiki).values()) == {"frame"}


def test_a_session_that_knew_its_remote_names_the_project_of_its_folder(wiki):
    for name, project, cwd in (("a", "frame", "/srv/frame"), ("b", "loom", "/srv/frame")):
        wiki.add(
            f"{name}.md", session("Warp?", "Linen.", session_id=name, project=project, cwd=cwd)
        )
    assert projects(wiki) == {"a": "loom", "b": "loom"}


@pytest.mark.parametrize(
    ("publish", "published"),
    [
        ({"include": {"project": "loom"}}, 1),
        ({"include": {"project": "frame"}}, 2),
        ({"exclude": {"project": "loom"}}, 0),
        ({"exclude": {"project": "frame"}}, 0),
        ({"exclude": {"project": "kiln"}}, 3),
    ],
)
def test_a_publishing_filter_lets_out_no_more(renamed, tmp_path, publish, published):
    renamed.configure(publish=publish)
    rows = renamed.rows("publish-report")
    assert sum(row["published"] for row in rows if row["type"] == "record") == published


@pytest.mark.parametrize("text", ["cited", "speech", "all"])
def test_a_team_sees_the_same_project_and_decision(renamed, tmp_path, text):
    renamed.configure(publish={"text": text})
    team = Wiki(tmp_path / "team")
    renamed.run("export", team.vault / "dev")
    [ours], [theirs] = renamed.rows("decisions"), team.rows("decisions", "--project", "frame")
    assert (theirs["id"], theirs["project"]) == (ours["id"], "loom")


def test_a_hidden_decision_stays_hidden_here_and_in_an_export(wiki, tmp_path):
    decide_before(wiki)
    [decision] = wiki.rows("decisions")
    (wiki.root / "decisions.yml").write_text(f"- hide: '{decision['id']}'\n")
    old(wiki).open(URL).end()
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "dev")
    assert wiki.rows("decisions") == team.rows("decisions") == []
