"""`whywiki export` and `whywiki publish-report`."""

import json
import shutil

import pytest

from conftest import REPOSITORY, Wiki, session
from faults import FAULTS, interruptions
from test_safety import KEY, TAIL


@pytest.fixture
def team(tmp_path):
    return Wiki(tmp_path / "team")


def person(tmp_path, name):
    wiki = Wiki(tmp_path / name)
    wiki.configure(recording={"author": name})
    return wiki


def names(folder):
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return sorted(file.relative_to(folder).as_posix() for file in files)


def essence(wiki):
    keys = ("title", "date", "source", "session_id", "record_kind", "rule", "turns")
    records = (wiki.rows("show", row["id"])[0] for row in wiki.rows("list"))
    decided = ("date", "status", "choice", "reason", "rejected")
    return (
        sorted(json.dumps([record[key] for key in keys]) for record in records),
        sorted(json.dumps([row[key] for key in decided]) for row in wiki.rows("decisions")),
    )


def test_an_export_reads_as_its_vault_does(wiki, team):
    shutil.copytree(REPOSITORY / "content/vault", wiki.vault, dirs_exist_ok=True)
    wiki.add("odd.md", session("<system-reminder>x</system-reminder>\n### User 2\n```", "## Q1"))
    wiki.add("one.md", session("a", "b", session_id="twice"))
    wiki.add("two.md", session("a", "b", "c", "d", session_id="twice"))
    wiki.configure(publish={"text": "all"})
    wiki.run("export", team.vault / "aki")
    assert essence(team) == essence(wiki)
    [twice] = [row for row in wiki.rows("list") if row["session_id"] == "twice"]
    team.run("build")
    assert 'id="q2-2"' in team.page(twice["url"])


def test_two_people_may_have_files_of_one_name(tmp_path, team):
    for name in ("aki", "ren"):
        wiki = person(tmp_path, name)
        wiki.add("notes/todo.md", f"{name} was here ![[plan.png]]")
        wiki.add("images/plan.png", name.encode())
        wiki.add("untitled.md", session(f"{name} asks"))
        wiki.run("export", team.vault / name)
    assert len(team.rows("list")) == 4
    assert [path[:4] for path in team.found("asks author:ren")] == ["ren/"]
    team.run("build")
    for name in ("aki", "ren"):
        page = team.page(team.record(f"{name}/notes/todo.md")["url"])
        [shown] = [file for file in team.site.glob("attachments/*") if file.name in page]
        assert shown.read_text() == name


def test_reflections_of_two_people_meet_in_one_wiki(tmp_path, team):
    for name in ("aki", "ren"):
        entry = {"ts": "2026-04-08T09:00:00Z", "task_id": "t1", "lesson": f"{name} oils {KEY}"}
        lines = [json.dumps(entry), json.dumps(entry | {"lesson": "zanzibar", "private": True})]
        (wiki := person(tmp_path, name)).add("reflections.jsonl", "\n".join(lines))
        wiki.run("export", team.vault / name)
        shared = (team.vault / name / "reflections.jsonl").read_text()
        assert "zanzibar" not in shared and TAIL not in shared
    assert sorted(team.found("oils")) == ["aki/reflections.jsonl", "ren/reflections.jsonl"]
    assert team.found("oils author:ren") == ["ren/reflections.jsonl"]


def test_ids_survive_an_edit_and_a_move_of_the_folder(tmp_path, team):
    wiki = person(tmp_path, "aki")
    wiki.add("a.md", session("first"))
    wiki.run("export", team.vault / "aki")
    [before] = team.rows("list")
    (team.vault / "aki").rename(team.vault / "moved")
    wiki.add("a.md", session("first", "more", title="new"))
    wiki.add("b.md", "[[a]]")
    wiki.run("export", team.vault / "moved")
    assert team.record("moved/a.md")["id"] == before["id"]


def test_sessions_whose_ids_are_masked_stay_apart(wiki, team):
    for number in (1, 2):
        wiki.add(f"{number}.md", session(f"chat {number}", session_id=f"telegram:1234567{number}"))
    wiki.add("c.md", session("child", session_id="c", parent_session="telegram:12345671", tags="x"))
    wiki.run("export", team.vault / "aki")
    assert len(team.rows("list")) == 3


def test_only_its_own_stale_files_are_removed(wiki, team):
    folder = team.vault / "aki"
    team.add("aki/theirs.md", "by someone else")
    wiki.add("kept.md", f"kept {KEY}")
    wiki.add("old/gone.md", "![[a.png]]")
    wiki.add("old/a.png", b"pixels")
    assert "old/a.png" in wiki.run("export", folder, "--dry-run").stdout
    assert names(folder) == ["theirs.md"]
    wiki.run("export", folder)
    assert TAIL not in (folder / "kept.md").read_text()
    wiki.add("old/gone.md", "#private ![[a.png]]")
    assert [(row["path"], row["status"]) for row in wiki.rows("export", folder)] == [
        ("kept.md", "unchanged"),
        ("old/a.png", "removed"),
        ("old/gone.md", "removed"),
    ]
    assert names(folder) == ["kept.md", "theirs.md"] and not (folder / "old").exists()
    wiki.add("theirs.md", "mine")
    assert "not from your export" in wiki.run("export", folder, code=1).stderr
    assert (folder / "theirs.md").read_text() == "by someone else"


def test_two_people_in_one_folder_keep_each_others_files(tmp_path, team):
    for name in ("aki", "ren"):
        (wiki := person(tmp_path, name)).add(f"{name}.md", name)
        wiki.run("export", team.vault)
    assert names(team.vault) == ["aki.md", "ren.md"]


def test_an_empty_or_another_vault_does_not_clear_an_export(wiki, team):
    note = wiki.add("a.md", "a")
    wiki.run("export", team.vault)
    note.unlink()
    assert "left as it is" in wiki.run("export", team.vault, code=1).stderr
    assert names(team.vault) == ["a.md"]


def test_a_note_marked_private_in_the_shared_repository_stays_so(wiki, team):
    wiki.add("a.md", "a")
    wiki.run("export", team.vault)
    team.add("a.md", "---\nprivate: true\n---\n")
    assert "marked private" in wiki.run("export", team.vault).stdout
    assert team.rows("list") == []


def test_nothing_outside_the_folder_is_touched(wiki, team):
    wiki.add("a.md", "a")
    for folder in (wiki.vault / "out", wiki.root, wiki.root / "docs/out"):
        assert "overlaps" in wiki.run("export", folder, code=1).stderr
    wiki.run("export", team.vault)
    [listed] = team.vault.glob(".whywiki-export-*")
    listed.write_text(json.dumps(json.loads(listed.read_text()) | {"../mkdocs.yml": ""}))
    assert "leads out" in wiki.run("export", team.vault, code=1).stderr
    assert team.config.exists()


def test_names_that_masking_makes_alike_are_both_exported(wiki, team):
    wiki.add("to aki@example.org .md", "one")
    wiki.add("to ren@example.org .md", "two")
    wiki.run("export", team.vault)
    assert len(team.rows("list")) == 2 and "example" not in "".join(names(team.vault))


@pytest.mark.parametrize("fault", FAULTS)
def test_an_interrupted_export_is_finished_by_the_next(wiki, fault):
    folder = wiki.root / "out"
    wiki.add("kept.md", "a")
    gone = wiki.add("gone.md", "b")
    wiki.run("export", folder)
    gone.unlink()
    wiki.add("new.md", "c")
    for _ in interruptions(wiki, "export", folder, fault=fault, points=3):
        wiki.run("export", folder)
        assert names(folder) == ["kept.md", "new.md"]


def test_the_report_says_what_goes_out_and_why_the_rest_does_not(wiki):
    wiki.configure({"draft_docs": "draft.md"}, publish={"exclude": {"tag": "hr"}})
    wiki.add("open.md", "![[a.png]]")
    wiki.add("pay.md", session("a", session_id="p", tags="hr"))
    wiki.add("child.md", session("b", session_id="c", parent_session="p"))
    wiki.add("diary.md", "#private ![[b.png]]")
    wiki.add("a.png", b"a")
    wiki.add("b.png", b"b")
    (wiki.root / "docs/about.md").write_text("About")
    (wiki.root / "docs/draft.md").write_text("Soon")
    (wiki.root / "docs/mine.md").write_text("---\nprivate: true\n---\n")
    rows = wiki.rows("publish-report")
    assert {row["path"]: (row["published"], row["reason"]) for row in rows} == {
        "open.md": (True, None),
        "a.png": (True, "not masked"),
        "about.md": (True, "in docs_dir; not masked"),
        "draft.md": (False, "in draft_docs"),
        "mine.md": (False, "marked private"),
        "b.png": (False, "no published note attaches it"),
        "child.md": (False, "part of a withheld session"),
        "diary.md": (False, "marked private"),
        "pay.md": (False, "publish.exclude has tag: hr"),
    }
    assert "publish.exclude has tag: hr" in wiki.run("publish-report").stdout
