"""Notes that version 0.2.0 wrote gain what its readers lost, and keep what the user changed."""

import shutil
from pathlib import Path

import pytest

from conftest import Wiki
from import_logs import records, snapshot

STORED = Path(__file__).parent / "stored/0.2.0/chats"


@pytest.fixture
def stored(wiki):
    shutil.copytree(STORED / "vault", wiki.vault, dirs_exist_ok=True)
    return wiki


def shown(wiki):
    def turns(record):
        return [(turn.role, turn.label, turn.text) for turn in record.turns if turn.role != "tool"]

    return {name: (r.title, r.date, r.parent_id, turns(r)) for name, r in records(wiki).items()}


def test_an_upgraded_note_reads_as_a_new_one(stored, tmp_path):
    fresh = Wiki(tmp_path / "fresh")
    fresh.run("import", STORED / "logs")
    stored.run("import", STORED / "logs")
    found = shown(stored)
    for name, expected in shown(fresh).items():
        assert found[name] == expected

    upgraded = snapshot(stored.vault / "Sessions")
    stored.run("import", "--restore", STORED / "logs")
    assert snapshot(stored.vault / "Sessions") == upgraded


def test_a_reworded_turn_keeps_its_anchor(stored):
    [before] = [turn.anchor for turn in records(stored)["a"].turns if turn.text == "Done."]
    stored.run("import", STORED / "logs")
    [after] = [turn.text for turn in records(stored)["a"].turns if turn.anchor == before]
    assert after == "Done. ([example.org](https://example.org/s))"


@pytest.mark.parametrize(
    ("folder", "words", "edited", "absent"),
    [
        ("claude-ai", "The supplier is Quillon.", "", "Quillon"),
        ("claude-ai", "Quillon", "<private>Quillon</private>", "Quillon"),
        ("chatgpt", '"name": "Plan"', '"name": "Other"', "in the shade"),
        ("claude-code", "Linen is strong.", "", "Linen"),
    ],
)
def test_what_the_user_took_out_does_not_return(stored, folder, words, edited, absent):
    [note] = [
        f for f in stored.vault.glob(f"Sessions/{folder}/*/*") if words in f.read_text("utf-8")
    ]
    note.write_text(note.read_text("utf-8").replace(words, edited), "utf-8")
    stored.run("import", STORED / "logs")
    assert note.read_text("utf-8").count(absent) == edited.count(absent)
