"""A summary that an earlier release stored keeps its page, though the rules find no such topic."""

import shutil

from conftest import REPOSITORY

PAGE = "topics/quokka/"


def test_a_stored_summary_keeps_its_topic_while_its_records_are_shown(wiki):
    stored = REPOSITORY / "tests/stored/0.2.0/summaries"
    for name in ("why.md", "work.md"):
        wiki.add(name, (stored / name).read_text("utf-8").replace("tags: [Quokka]\n", ""))
    wiki.run("build")
    assert not (wiki.site / PAGE).exists()

    shutil.copytree(stored / "_generated", wiki.vault / "_generated")
    wiki.run("build")
    assert "All 12 tests pass." in wiki.page(PAGE)
    assert PAGE in [row["url"] for row in wiki.rows("topics")]

    wiki.add("other.md", "A Quokka came by.")
    for name in ("why.md", "work.md"):
        (wiki.vault / name).unlink()
    wiki.run("build")
    assert not (wiki.site / PAGE).exists()
