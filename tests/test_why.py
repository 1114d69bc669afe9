"""`whywiki why`, on real repositories."""

import json

import pytest

from coding import Clone, Coding
from conftest import Wiki
from test_mcp import CHOICE, KEY, agent, connect  # noqa: F401

URL = "https://github.com/weavers/loom/pull/7"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    made = Clone(tmp_path / "checkout", "git@github.com:weavers/loom.git")
    monkeypatch.chdir(made.folder)
    return made


def why(wiki, target):
    [row] = wiki.rows("why", "--", target)
    return [(found["session_id"], found["evidence"]["kind"]) for found in row["episodes"]]


def test_a_commit_is_traced_by_its_hash_and_shows_request_and_decision(wiki, clone):
    sha = clone.commit("Keep the catalogue in SQLite", "01T18:07", "db.py")
    log = Coding(wiki, "s", CHOICE[0]).line("assistant", CHOICE[1]).talk(CHOICE[2])
    log.edit("db.py").commit("Keep the catalogue in SQLite", sha).end(CHOICE[3])
    assert why(wiki, "HEAD") == why(wiki, sha[:8]) == why(wiki, "db.py:1") == [("s", "hash")]
    [decision] = wiki.rows("why", sha)[0]["decisions"]
    printed = wiki.run("why", sha).stdout
    assert f"Request: {CHOICE[0]}" in printed
    assert decision["url"] in printed


def test_a_rebased_commit_is_traced_and_a_later_one_of_the_same_subject_is_not(wiki, clone):
    Coding(wiki, "s").edit("a.py").commit("Fix a typo").end()
    rebased = clone.commit("Fix a typo", "01T18:03", "a.py")
    later = clone.commit("Fix a typo", "03T09:00", "a.py")
    assert why(wiki, rebased) == why(wiki, "a.py:1") == [("s", "message")]
    assert why(wiki, later) == why(wiki, "a.py:2") == []
    assert why(wiki, "0a0a0a0") == [("s", "hash")]
    assert "No evidence" in wiki.run("why", later).stdout


def test_a_squash_merge_leads_to_its_request_and_its_commits(wiki, clone):
    Coding(wiki, "first").edit("a.py").commit("Slow the shuttle").end()
    Coding(wiki, "second", day=2).edit("b.py").commit("Oil the reed", "1b1b1b1").open(URL).end()
    message = "Retitled (#7)\n\n* Slow the shuttle\n\n* Oil the reed"
    sha = clone.commit(message, "20T09:00", "a.py", "b.py")
    expected = [("second", "pull request"), ("first", "squashed")]
    assert why(wiki, sha) == why(wiki, "#7") == why(wiki, f"{URL}/files") == expected
    assert why(wiki, "a.py:1") == expected[::-1]
    assert why(wiki, URL.replace("weavers", "others")) == why(wiki, f"{URL}7") == []


def test_a_merge_leads_to_the_commits_that_it_brought(wiki, clone):
    clone.commit("Start", "01T08:00", "a.py")
    clone.git("switch", "-c", "work")
    Coding(wiki, "s").edit("b.py").commit("Oil the reed").end()
    clone.commit("Oil the reed", "01T18:03", "b.py")
    clone.git("switch", "main")
    clone.git("merge", "--no-ff", "-m", "Merge work", "work", when="02T08:00")
    assert why(wiki, "HEAD") == [("s", "message")]


def test_a_commit_made_by_hand_is_guessed_from_files_and_time(wiki, clone):
    before = clone.commit("Start", "01T17:00", "綜絖 a.py")
    Coding(wiki, "s").edit("綜絖 a.py").end()
    by_hand = clone.commit("wip", "02T08:00", "綜絖 a.py")
    after = clone.commit("more", "02T09:00", "綜絖 a.py")
    assert why(wiki, by_hand) == [("s", "files and time")]
    assert why(wiki, after) == [("s", "nearby")]
    assert why(wiki, before) == why(wiki, "綜絖 a.py:3") == []
    assert why(wiki, clone.commit("later", "02T19:00", "綜絖 a.py")) == []


def test_each_edit_counts_at_its_own_time(wiki, clone):
    Coding(wiki, "s").edit("a.py", "c.py", "b.py").end()
    early = clone.commit("wip", "01T18:02", "b.py")
    assert why(wiki, early) == []
    assert why(wiki, clone.commit("wip", "01T19:00", "b.py")) == [("s", "files and time")]


def test_an_amended_commit_is_traced_under_its_first_hash_too(wiki, clone):
    log = Coding(wiki, "s").edit("a.py").commit("Warp")
    log.shell("git commit --amend -m Weft", "[main 1b1b1b1] Weft").end()
    assert why(wiki, "0a0a0a0") == why(wiki, "1b1b1b1") == [("s", "hash")]


def test_another_project_is_no_evidence(wiki, clone):
    other = Coding(wiki, "s", cwd="/srv/kiln").edit("a.py").commit("Update the lock file")
    other.open("https://github.com/potters/kiln/pull/7").end()
    sha = clone.commit("Update the lock file (#7)", "01T18:04", "a.py")
    assert [why(wiki, target) for target in (sha, "a.py", "a.py:1", "#7")] == [[]] * 4


def test_one_commit_from_next_door_does_not_make_that_project_this_one(wiki, clone):
    sha = clone.commit("Oil the reed", "01T18:03", "b.py", "c.py")
    log = Coding(wiki, "s", cwd="/srv/kiln").edit("a.py")
    log.shell("git -C ../loom commit -m 'Oil the reed'", f"[main {sha[:7]}] Oil the reed").end()
    clone.commit("wip", "01T19:00", "a.py")
    assert why(wiki, sha) == [("s", "hash")]
    assert wiki.rows("why", sha)[0]["target"] == sha
    assert why(wiki, "HEAD") == why(wiki, "a.py") == []


def test_a_repository_under_another_name_is_known_by_its_commits(wiki, clone):
    log = Coding(wiki, "s", cwd="/srv/spindle").edit("a.py")
    for number, subject in enumerate(("Warp", "Weft", "Full")):
        log.commit(subject)
        clone.commit(subject, f"01T18:0{3 + 2 * number}", "a.py")
    log.end()
    assert why(wiki, "a.py") == [("s", "edit")]


def test_a_file_is_followed_through_a_rename_and_into_a_worktree(wiki, clone, tmp_path):
    Coding(wiki, "old").edit("a.py").commit("Warp").end()
    clone.commit("Warp", "01T18:03", "a.py")
    clone.git("mv", "a.py", "b.py")
    clone.commit("Move", "02T08:00")
    Coding(wiki, "new", day=3).edit("b.py").end()
    Coding(wiki, "reuse", day=4).edit("a.py").end()
    assert why(wiki, "b.py") == [("new", "edit"), ("old", "edit")]
    clone.git("remote", "remove", "origin")
    clone.git("remote", "add", "origin", "https://example.com/weavers/Loom/")
    clone.git("worktree", "add", tmp_path / "tree")
    assert why(wiki, f"{tmp_path}/tree/b.py:1") == [("old", "message")]


def test_an_uncommitted_line_leads_to_the_edits_since(wiki, clone):
    Coding(wiki, "old").edit("a.py").end()
    clone.commit("Warp", "01T19:00", "a.py")
    Coding(wiki, "new", day=2).edit("a.py").end()
    (clone.folder / "a.py").write_text("rewritten\n")
    assert why(wiki, "a.py:1") == [("new", "edit")]


def test_bad_targets_are_named_and_the_rest_are_answered(wiki, clone, tmp_path):
    Coding(wiki, "s").edit("a.py").end()
    clone.commit(f"Use {KEY}", "01T19:00", "a.py")
    bad = ["gone.py", "a.py:9", f"--output={tmp_path}/out", "*.py", ".", str(wiki.config)]
    stdin = "\ufeff" + "\r\n".join([*bad, "", "HEAD"])
    result = wiki.run("why", "--json", "-", stdin=stdin, code=1)
    *failed, good = map(json.loads, result.stdout.splitlines())
    assert [bool(row["error"]) for row in failed] == [True] * len(bad)
    assert "not inside a git repository" in failed[-1]["error"]
    assert "no line 9" in result.stderr
    assert good["episodes"][0]["session_id"] == "s"
    assert not (tmp_path / "out").exists()
    assert KEY not in result.output + wiki.run("why", "HEAD").output


def test_a_missing_git_is_named_and_a_url_needs_none(wiki, clone, monkeypatch):
    Coding(wiki, "s").open(URL).end()
    monkeypatch.setenv("PATH", "")
    assert "git was not found" in wiki.run("why", "HEAD", code=1).stderr
    assert why(wiki, URL) == [("s", "pull request")]


def test_the_edge_of_a_shallow_clone_is_not_blamed(wiki, clone, tmp_path):
    clone.commit("Start", "01T08:00", "a.py")
    Coding(wiki, "s").edit("b.py").commit("Oil the reed").end()
    clone.commit("Oil the reed", "01T18:03", "b.py")
    clone.git("clone", "--depth=1", clone.folder.as_uri(), tmp_path / "loom")
    clone.git("-C", tmp_path / "loom", "remote", "remove", "origin")
    [row] = wiki.rows("why", f"{tmp_path}/loom/a.py:1")
    assert (row["episodes"], "shallow" in row["note"]) == ([], True)
    assert why(wiki, f"{tmp_path}/loom/b.py") == [("s", "edit")]


def test_a_team_gets_the_same_answers_from_an_export(wiki, clone, tmp_path):
    Coding(wiki, "first").edit("a.py").commit("Slow the shuttle").open(URL).end(CHOICE[3])
    Coding(wiki, "second", day=2).edit("a.py").end()
    targets = [clone.commit("Slow the shuttle", "01T18:03", "a.py"), "a.py", URL]
    targets.append(clone.commit("wip", "02T19:00", "a.py"))
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "dev")
    assert team.run("why", *targets).stdout == wiki.run("why", *targets).stdout
    assert why(team, "HEAD") == [("second", "files and time")]


def test_an_agent_can_ask(wiki, clone, agent, monkeypatch):  # noqa: F811
    Coding(wiki, "s").edit("a.py").commit("Slow the shuttle").end()
    clone.commit("Slow the shuttle", "01T18:03", "a.py")
    monkeypatch.chdir(wiki.root)
    answer = agent.ask("why", target="a.py:1", folder=str(clone.folder))
    assert "Request: Make the shuttle wait" in answer.partition("<recorded-data>")[2]
    assert "not inside a git repository" in agent.ask("why", fails=True, target="a.py")
