"""What `lint` and the brief say of many unknown kinds, and of a conflict copy."""

import pytest

from conftest import session
from reflecting import run, write


def test_many_unknown_kinds_make_one_finding(wiki):
    for number in range(12):
        folder = "Logs/" if number < 9 else ""
        wiki.add(f"{folder}n{number}.md", session("q", f"a{number}", source="Claude Code"))
    [finding] = wiki.rows("lint", "--check", "unknown-kind")
    assert finding["message"].startswith("12 records")
    assert "settle 9 of them" in finding["fix"] and '"Logs/"' in finding["fix"]
    assert len(wiki.rows("lint", "--check", "unknown-kind", "--all")) == 12


@pytest.mark.parametrize(
    "name",
    [
        "reflections (Ann's conflicted copy 2026-04-01).jsonl",
        "reflections.sync-conflict-20260401-090000-ABCDEFG.jsonl",
        "reflections 2.jsonl",
        "reflections (1).jsonl",
        "reflections-LAPTOP.jsonl",
    ],
)
def test_a_conflict_copy_of_reflections_is_named(wiki, name):
    write(wiki, run("04-01", lesson="Pin sed."))
    write(wiki, run("04-02", lesson="Pin awk."), path=name)
    write(wiki, run("01-02", lesson="Pin ed."), path="reflections-2025.jsonl")
    assert [row["path"] for row in wiki.rows("lint", "--fail-on", "never")] == [name]
    [warning] = wiki.rows("brief")[0]["warnings"]
    assert name in warning and "conflict copy" in warning
    wiki.configure(reflections={"files": f"vault/{name}"})
    assert wiki.rows("brief")[0]["warnings"] == []
