"""Tool input and output and injected text stay with the owner, unless a setting publishes them."""

import re

import pytest

from conftest import Wiki, session
from import_logs import ClaudeLog

PRIVATE_WORDS = ("quillinput", "quilloutput", "quillinjected", "quilledit", "quillplan")
FACTS = ("src/warp.py", "Use linen", "Wool sags")


@pytest.fixture
def worked(wiki, tmp_path):
    log = ClaudeLog(tmp_path).line(
        "user", "<system-reminder>quillinjected</system-reminder>Mend it"
    )
    log.call("Bash", command="cat quillinput.env").result("DSN quilloutput")
    log.call("Edit", file_path="/srv/loom/src/warp.py", new_string="quilledit").result("ok")
    log.call("Write", file_path="/tmp/quillplan.md", content="x").result("ok")
    log.call("Bash", command="pytest").result("Exit code 1\nquilloutput", error=True)
    log.call("Bash", command="git commit -m 'Use linen' -m 'Wool sags' && cat quillinput")
    log.result("[main 1a2b3c4] Use linen\nquilloutput").line("assistant", "Mended.")
    wiki.run("import", log.save())
    return wiki


def everything_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return "".join(file.read_text("utf-8", "replace") for file in files)


def published(wiki, tmp_path):
    wiki.run("build", "--markdown", tmp_path / "markdown")
    wiki.run("export", tmp_path / "export")
    return [everything_in(f) for f in (wiki.site, tmp_path / "markdown", tmp_path / "export")]


def record_page(wiki):
    [record] = wiki.rows("list")
    return wiki.page(record["url"])


def test_only_facts_go_out_by_default(worked, tmp_path):
    for text in published(worked, tmp_path):
        assert [word for word in PRIVATE_WORDS if word in text] == []
        assert [fact for fact in (*FACTS, "Bash") if fact not in text] == []
    assert "Tests failed" in record_page(worked)
    for word in PRIVATE_WORDS:
        assert worked.found(word)


def test_a_setting_publishes_the_text_again(worked, tmp_path):
    worked.configure(publish={"text": "all"})
    for text in published(worked, tmp_path):
        assert [word for word in PRIVATE_WORDS if word not in text] == []
    worked.configure()
    assert not any("quilloutput" in text for text in published(worked, tmp_path))


def test_a_team_gets_the_same_facts_and_anchors(worked, tmp_path):
    team = Wiki(tmp_path / "team")
    worked.run("export", team.vault / "ren")

    def facts(wiki):
        [record] = wiki.rows("show", wiki.rows("list")[0]["id"])
        return [(t["anchor"], t["facts"]) for t in record["turns"] if t["role"] == "tool"]

    def anchors(wiki):
        wiki.run("build")
        return re.findall(r' id="([qats]\d+)"', record_page(wiki))

    assert facts(team) == facts(worked)
    assert anchors(team) == anchors(worked) == ["s1", "q1", "t1", "t2", "t3", "t4", "t5", "a1"]


def test_facts_of_a_newer_version_are_reported(worked, tmp_path):
    team = Wiki(tmp_path / "team")
    worked.run("export", team.vault / "ren")
    [note] = team.vault.rglob("*.md")
    note.write_text(note.read_text().replace("version 1", "version 2"))
    assert "upgrade whywiki" in team.run("build").output
    assert "Use linen" not in record_page(team)


def test_injected_text_in_another_tools_note_stays_in(wiki, tmp_path):
    prompt = "Why is `<skill>warp</skill>` slow?\n<system-reminder>quillinjected</system-reminder>"
    wiki.add("a.md", session(prompt, "It sags."))
    notice = "<task-notification>quilloutput</task-notification>"
    wiki.add("b.md", session(notice, "Noted.", title=notice))
    for text in published(wiki, tmp_path):
        assert "warp" in text
        assert [word for word in PRIVATE_WORDS if word in text] == []
