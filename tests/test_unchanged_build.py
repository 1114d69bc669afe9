"""A build with nothing changed composes no page, and any change is still seen."""

import os

import pytest

from whywiki.wiki import Wiki


@pytest.fixture
def built(wiki):
    wiki.add("a.md", "A quokka. ![[chart.png]]")
    wiki.add("chart.png", "old")
    wiki.add("broken.md", b"\xff\xfe\x00")
    wiki.run("reflect", "--lesson", "Measure first")
    wiki.run("build")
    return wiki


def test_an_unchanged_build_composes_nothing_and_reports_the_same(built, monkeypatch):
    files = sorted(built.site.rglob("*"))
    monkeypatch.setattr(Wiki, "_compose", lambda *_: pytest.fail("pages were composed"))
    for _ in range(2):
        assert "broken.md: skipped" in built.run("build").stderr
        assert sorted(built.site.rglob("*")) == files
    assert "Measure first" in built.page("memory/playbook")


def test_a_deleted_page_comes_back(built):
    (built.site / "memory/playbook/index.html").unlink()
    built.run("build")
    assert "Measure first" in built.page("memory/playbook")


def test_an_attachment_that_keeps_its_size_and_time_is_copied_again(built):
    before = (built.vault / "chart.png").stat()
    os.utime(built.add("chart.png", "new"), ns=(before.st_atime_ns, before.st_mtime_ns))
    built.run("build")
    copies = [file.read_bytes() for file in built.site.rglob("*.png")]
    assert b"new" in copies
    assert b"old" not in copies
