"""What later exports and builds keep of earlier ones, and of the marks that a team put on them."""

import shutil

import pytest

from conftest import REPOSITORY, Wiki, session

CHOICE = "Decision: use SQLite for the loan store because Osprey Bank asks for it."


def chat(*messages, **fields):
    return session(*messages, source="Claude Code", **fields)


@pytest.mark.parametrize("text", ["speech", "cited"])
@pytest.mark.parametrize(
    "mark", ["<private>Osprey Bank</private>", "<PRIVATE>Osprey Bank", "<private>Osp</private>"]
)
def test_a_span_on_a_copy_outlasts_later_exports(wiki, tmp_path, text, mark):
    team = Wiki(tmp_path / "team")
    wiki.configure(publish={"text": text})
    wiki.add("a.md", chat(CHOICE, "OK.", session_id="a"))
    wiki.run("export", team.vault / "aki")
    [copy] = team.vault.rglob("*.md")
    copy.write_text(copy.read_text().replace("Osprey Bank", mark, 1))
    later = "Decision: keep backups for 30 days because audits are monthly."
    wiki.add("a.md", chat(CHOICE, "OK.", later, "OK.", session_id="a"))
    for _ in range(2):
        wiki.run("export", team.vault / "aki")
        assert later in copy.read_text()
        assert team.found("Osprey") == []
        assert bool(team.found("backups")) == mark.endswith("Bank</private>")


def test_an_introduction_obeys_an_excluded_tag_and_needs_no_include(wiki):
    rules = {"include": {"project": "loom"}, "exclude": {"tag": "personal", "path": "loom.md"}}
    wiki.configure(publish=rules)
    wiki.add("a.md", chat("Which store?", CHOICE, project="loom"))
    (topics := wiki.root / "content/topics").mkdir(parents=True)
    for tag in ("work", "personal"):
        (topics / "loom.md").write_text(f"---\ntags: [{tag}]\n---\nLoom lends zithers.\n")
        wiki.run("build")
        assert ("zithers" in wiki.page("projects/loom")) == (tag == "work")


def test_an_export_of_version_0_2_0_opens_whole(wiki):
    shutil.copytree(REPOSITORY / "tests/stored/0.2.0/shared-folder", wiki.vault / "aki")
    wiki.configure(publish={"text": "all"})
    wiki.run("build", "--strict")
    assert [row["id"][:10] for row in wiki.rows("decisions")] == ["5206150c68", "bc61d334ec"]
    # The first now has the id that its author's wiki gives it. The team's old one still names it.
    assert "30日間" in wiki.run("decisions", "--madr", "2fde75eda3").stdout
    assert "2fde75eda3#note" in (wiki.root / "site/decisions/former/2.txt").read_text("utf-8")
    assert "sqlite3 --version" in wiki.page("records/fa13b6498808")
    assert "data:image/svg+xml" in wiki.page("records/8785b503ba05")
    assert "Cache the parsed notes" in wiki.page("records/d267522dc36a")
