"""The folder of the Markdown wiki keeps nothing withheld, and loses nobody's edits."""

import shutil

import pytest

from conftest import session


def words_in(folder):
    return "".join(file.read_text("utf-8") for file in folder.rglob("*.md"))


@pytest.fixture
def folder(wiki):
    wiki.add("a.md", session("quokka", "Yes."))
    wiki.add("b.md", session("heron", "No."))
    wiki.run("build", "--markdown", wiki.root / "md")
    assert "quokka" in words_in(wiki.root / "md")
    return wiki.root / "md"


@pytest.mark.parametrize("command", ["whywiki", "mkdocs"])
def test_any_later_build_removes_what_was_withheld(wiki, folder, command):
    wiki.add("a.md", session("quokka", "Yes.", private="true"))
    (wiki.run if command == "whywiki" else wiki.mkdocs)("build")
    assert "quokka" not in words_in(folder) and "heron" in words_in(folder)
    assert not (wiki.root / ".whywiki/edited").exists()


def test_a_deleted_folder_stays_deleted(wiki, folder):
    shutil.rmtree(folder)
    wiki.run("build")
    assert not folder.exists()


def test_other_settings_beside_it_do_not_write_there(wiki, folder):
    wiki.add("c.md", session("zebra", "Yes."))
    wiki.config = shutil.copy(wiki.config, wiki.root / "other.yml")
    wiki.run("build")
    assert "zebra" not in words_in(folder)


def test_an_edit_is_kept_outside_the_folder(wiki, folder):
    for file in (folder / "records").glob("????????????.md"):
        file.write_text(file.read_text("utf-8") + "My remark.", "utf-8")
    log = folder / "log.md"
    log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n"))
    (wiki.vault / "a.md").unlink()
    assert "2 of the pages had been edited" in wiki.run("build").output
    assert words_in(wiki.root / ".whywiki/edited").count("My remark.") == 2
    assert "quokka" not in words_in(folder)
