"""`whywiki memory` claims no agreement that nobody checked, and reads plain lines one by one."""

import pytest

from test_memory_upkeep import NOTE, TODAY, ago, proposals

OLD = ago(200)


@pytest.mark.parametrize("accepted", ["all", "keep"])
@pytest.mark.parametrize(
    "lesson, line",
    [
        ("Run five sub-agents at once.", "Ran five sub-agents; five crashed; the limit is three."),
        ("サブエージェントは5つ同時に動かす。", "5つ同時に動かすと落ちた。上限は3つ。"),
    ],
)
def test_only_its_id_stamps_an_entry_as_reviewed(wiki, accepted, lesson, line):
    before = f"## Lessons\n- {OLD}: {lesson}\n"
    file = wiki.add("MEMORY.md", before)
    wiki.add(NOTE, f"- {line}\n")
    assert "MEMORY.md:2: only you can tell" in wiki.run("memory", "--accept", accepted).stderr
    assert file.read_text("utf-8") == before
    wiki.run("memory", "--accept", proposals(wiki)[0]["id"])
    assert str(TODAY) in file.read_text("utf-8")


@pytest.mark.parametrize(
    "known, new",
    [
        ("Always migrate before you deploy.", "Always deploy before you migrate."),
        (
            "Always run five of the small workers at once on the shared build server at night.",
            "Always run three of the small workers at once on the shared build server at night.",
        ),
    ],
)
def test_a_lesson_in_nearly_the_same_words_is_not_lost(wiki, known, new):
    file = wiki.add("MEMORY.md", f"## Lessons\n- {ago(30)}: {known}\n")
    wiki.add(NOTE, f"- {new}\n")
    wiki.run("memory", "--accept", "all")
    assert new in file.read_text()


@pytest.mark.parametrize("heading", ["", "# Today\n## Morning\n"])
def test_plain_lines_are_judged_as_bullets_are(wiki, heading):
    lines = ["Met Ann", "Lesson: pin sed.", "Debugged a hang.", "教訓：控えを取る", "昼は外食"]

    def moves(bullet):
        wiki.add(NOTE, heading + "".join(f"{bullet}{line}\n" for line in lines))
        return [(row["move"], row["line"]) for row in proposals(wiki)]

    assert moves("- ") == moves("")
    wiki.run("memory", "--accept", "all")
    memory = (wiki.vault / "MEMORY.md").read_text("utf-8")
    assert "pin sed." in memory and "控えを取る" in memory
    assert "Ann" not in memory and "外食" not in memory


def test_a_wrapped_sentence_stays_whole(wiki):
    first = "Next time run the whole migration on a copy of the database and only then"
    wiki.add(NOTE, f"{first}\non the live one.\nHad lunch.\n")
    assert proposals(wiki)[0]["text"] == f"{first} on the live one."
