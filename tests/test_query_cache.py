"""What queries keep between calls, and share with builds, never changes an answer."""

import os
import random
import shutil
import sys

import pytest

from conftest import session
from whywiki.config import load_project
from whywiki.store import batches, deriving, indexing
from whywiki.vault import state, watch
from whywiki.wiki import Wiki

WITH_TOOL = """---
source: Claude Code
whywiki_format: 1
---

## Transcript

### User 1

Look around.

### Tool 1 · Bash

```text
command: ls

→ quokka
```

### Assistant 1

Done.
"""


def test_a_query_after_a_build_reads_no_note_again(wiki, monkeypatch):
    wiki.add("a.md", session("Which store?", "A quokka one."))
    wiki.run("build")
    monkeypatch.setattr(deriving, "derive", lambda *_: pytest.fail("notes were read again"))
    assert wiki.found("quokka") == ["a.md"]


def test_the_owner_still_finds_the_tool_text_that_a_build_left_out(wiki):
    wiki.add("a.md", WITH_TOOL)
    wiki.run("build")
    assert "quokka" not in wiki.page(wiki.record("a.md")["url"])
    assert wiki.found("quokka") == ["a.md"]


def test_the_owner_still_finds_the_notes_that_a_build_held_back(wiki):
    wiki.configure(publish={"exclude": {"tag": "home"}})
    wiki.add("a.md", session("Which pet?", "A quokka.", tags="[home]"))
    wiki.add("b.md", session("Which store?", "SQLite."))
    wiki.run("build")
    assert wiki.found("quokka") == ["a.md"]


@pytest.fixture
def watched(wiki, monkeypatch):
    """An open wiki that has shown that it no longer lists its files."""
    if sys.platform != "linux" or not watch._is_local(wiki.vault):
        pytest.skip("only local disks on Linux are watched")
    monkeypatch.setattr(watch, "_MIN_NOTES", 0)
    wiki.add("deep/er/a.md", session("Which pet?", "A quokka."))
    opened = Wiki(load_project(wiki.config))
    assert opened.is_current()
    with monkeypatch.context() as patch:
        patch.setattr(state, "listing", lambda _: pytest.fail("the files were listed"))
        assert opened.is_current()
    return opened


def edit_by_another_name(wiki):
    os.link(wiki.vault / "deep/er/a.md", wiki.root / "link")
    (wiki.root / "link").write_text(session("Which pet?", "A quokka.", private="true"))


def replace_the_wiki(wiki):
    old = wiki.root.rename(wiki.root.with_name("old"))
    shutil.copytree(old, wiki.root, ignore=shutil.ignore_patterns("a.md"))


@pytest.mark.parametrize(
    "change",
    [
        lambda wiki: wiki.add("deep/er/a.md", session("Which pet?", "A quokka.", private="true")),
        lambda wiki: wiki.add("new/folder/b.md", "New."),
        lambda wiki: (wiki.vault / "deep/er/a.md").unlink(),
        lambda wiki: (wiki.vault / "deep/er").rename(wiki.root / "away"),
        lambda wiki: wiki.configure(mask="quokka"),
        lambda wiki: (wiki.root / "decisions.yml").write_text("[]"),
        edit_by_another_name,
        replace_the_wiki,
    ],
)
def test_a_watched_wiki_knows_of_a_change_at_once(wiki, watched, change):
    change(wiki)
    assert not watched.is_current()
    assert not watched.is_current()


def test_a_second_reader_of_a_watched_wiki_lists_the_files(wiki, watched):
    second = Wiki(load_project(wiki.config))
    assert second.is_current()
    wiki.add("b.md", "New.")
    assert not second.is_current()


def test_a_new_note_merges_one_shelf_and_answers_as_one_whole_index_does(wiki, monkeypatch):
    chance = random.Random(1)
    words = ["quokka", "quorum", "wombat", "索引", "検索", "snapshot", "hourly", "cache"]
    for number in range(60):
        text = " ".join(chance.choices(words, k=chance.choice([3, 200])))
        private = "true" if 20 <= number < 35 else None
        wiki.add(f"{number:02}.md", session(f"Note {number}?", text, private=private))
    queries = 'quokka\n"hourly snapshot" -索引\n索\nquorom\nwhy the cache?\nto:2027\n'
    merged = []
    index_half = indexing.index_half

    def counting(sources, half):
        merged.append(tuple(batch.key for batch in sources.batches))
        return index_half(sources, half)

    with monkeypatch.context() as patch:
        patch.setattr(batches, "_BATCH_BYTES", 1500)
        patch.setattr(indexing, "index_half", counting)
        wiki.rows("search", "quokka")
        assert len(set(merged)) > 3
        merged.clear()
        wiki.add("59a.md", session("Which pet?", "A quokka."))
        shelved = wiki.rows("search", "-n", "100", "-", stdin=queries)
        assert len(set(merged)) == 2  # its own shelf, and that of the pages
    assert "59a.md" in [hit["path"] for hit in shelved[0]["hits"]]
    assert wiki.rows("search", "-n", "100", "-", stdin=queries) == shelved


def test_a_second_brief_compiles_nothing_but_follows_a_hide_and_a_private_mark(wiki, monkeypatch):
    pet, store = "We decided to keep a quokka as the mascot.", "We decided to use SQLite for jobs."
    wiki.add("a.md", session(pet, "Understood."))
    wiki.add("b.md", session(store, "Understood."))
    first = wiki.run("brief").stdout
    assert "quokka" in first
    assert "SQLite" in first
    with monkeypatch.context() as patch:
        patch.setattr(Wiki, "graph", property(lambda _: pytest.fail("it was compiled again")))
        assert wiki.run("brief").stdout == first
    [hidden] = wiki.rows("decisions", "SQLite")
    (wiki.root / "decisions.yml").write_text(f"- hide: {hidden['id']}\n")
    assert "SQLite" not in wiki.run("brief").stdout
    wiki.add("a.md", session(pet, "Understood.", private="true"))
    assert "quokka" not in wiki.run("brief").stdout
