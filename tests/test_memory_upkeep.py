import stat
from datetime import UTC, datetime, timedelta

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faults import FAULTS, assert_old_or_new, interruptions
from test_memory import entries, memory_of
from whywiki.knowledge.memory.editable_file import EditableFile
from whywiki.knowledge.memory.proposals import Daily, propose


def ago(days):
    return datetime.now(UTC).date() - timedelta(days)


TODAY, DAY, EARLIER = ago(0), ago(8), ago(30)
NOTE = f"memory/{DAY}.md"
MEMORY = f"""\
## Lessons

- {EARLIER}: Install packages with npm.
- {EARLIER}: Mail goes to ann@example.com.\t

## People

- Ann prefers tea.
"""
DAILY = """\
- Met Ann about the roadmap.
- 14:05 Lesson: pin the version of `sed` in CI.
- Debugged a hang:
  ```
  TimeoutError: 30s
  ```
- Switched to pnpm instead of npm.
"""
MEMORY_AFTER = f"""\
## Lessons

- ~~{EARLIER}: Install packages with npm.~~ (replaced {TODAY})
- {DAY}: Switched to pnpm instead of npm. (added {TODAY} from [[memory/{DAY}]])
- {EARLIER}: Mail goes to ann@example.com.\t
- {DAY}: pin the version of `sed` in CI. (added {TODAY} from [[memory/{DAY}]])

## People

- Ann prefers tea. (reviewed {TODAY})
"""
DAILY_AFTER = f"""\
- Met Ann about the roadmap.
- 14:05 Lesson: pin the version of `sed` in CI.
- Switched to pnpm instead of npm.

## Archive

- Debugged a hang: (archived {TODAY})
  ```
  TimeoutError: 30s
  ```

(distilled {TODAY})
"""


@pytest.fixture
def files(wiki):
    return wiki.add("MEMORY.md", MEMORY), wiki.add(NOTE, DAILY)


def proposals(wiki):
    return [row for row in wiki.rows("memory") if row["type"] == "proposal"]


@pytest.mark.parametrize(
    "age, lines, due", [(6, 299, False), (7, 1, True), (0, 300, True), (100, 0, False)]
)
def test_due_after_a_week_or_300_lines(wiki, age, lines, due):
    wiki.add(f"memory/{ago(age)}.md", "- A line.\n" * lines)
    assert wiki.rows("memory")[0]["due"] is due


def test_a_preview_changes_nothing(wiki, files):
    assert [(row["move"], row["path"], row["line"]) for row in proposals(wiki)] == [
        ("promote", NOTE, 2),
        ("replace", NOTE, 7),
        ("archive", NOTE, 3),
        ("keep", NOTE, 1),
        ("keep", "MEMORY.md", 8),
    ]
    diff = "@@ -6,3 +6,3 @@\n ## People\n \n-- Ann prefers tea.\n"
    assert f"{diff}+- Ann prefers tea. (reviewed {TODAY})" in wiki.run("memory").stdout
    assert [file.read_text() for file in files] == [MEMORY, DAILY]


@pytest.mark.parametrize("mark, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_every_other_byte_and_the_mode_stay(wiki, mark, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode()

    files = wiki.add("MEMORY.md", saved(MEMORY[:-1])), wiki.add(NOTE, saved(DAILY[:-1]))
    files[0].chmod(0o640)
    wiki.run("memory", "--accept", "all", "--accept", proposals(wiki)[-1]["id"])
    assert [file.read_bytes() for file in files] == [saved(MEMORY_AFTER[:-1]), saved(DAILY_AFTER)]
    assert stat.S_IMODE(files[0].stat().st_mode) == 0o640
    assert proposals(wiki) == []
    old = memory_of(wiki).files[0].entries[0]
    assert (old.status, old.date, old.until) == ("replaced", str(EARLIER), str(TODAY))
    assert entries(wiki, "lesson")[0] == (4, str(DAY), "Switched to pnpm instead of npm.")


def test_proposals_are_accepted_one_by_one(wiki, files):
    first, *others = proposals(wiki)
    wiki.run("memory", "--accept", first["id"])
    assert files[0].read_text().count(str(TODAY)) == 1
    assert files[1].read_text() == DAILY
    for row in others:
        wiki.run("memory", "--accept", row["id"])
    assert [file.read_text() for file in files] == [MEMORY_AFTER, DAILY_AFTER]
    wiki.add(NOTE, DAILY_AFTER + "- Never deploy on Fridays.\n")
    assert [(row["move"], row["line"]) for row in proposals(wiki)] == [
        ("promote", 13),
        ("keep", 13),
    ]


def test_an_id_ends_with_the_words_that_it_was_for(wiki, files):
    promote, replace, *_ = proposals(wiki)
    wiki.add(NOTE, DAILY.replace("sed", "awk"))
    result = wiki.run("memory", "--accept", replace["id"], "--accept", promote["id"], code=1)
    assert promote["id"] in result.stderr
    assert files[0].read_text() == MEMORY


def test_asking(wiki, files):
    wiki.run("memory", "--ask", stdin="y\n", code=1)
    assert files[0].read_text() == MEMORY
    wiki.run("memory", "--ask", stdin="n\nn\nn\nn\ny\n")
    assert [file.read_text() for file in files] == [f"{MEMORY[:-1]} (reviewed {TODAY})\n", DAILY]


def test_a_concurrent_edit_is_kept(wiki, files, monkeypatch):
    monkeypatch.setattr(click, "confirm", lambda *_, **__: files[0].write_text("Theirs."))
    assert "changed by another program" in wiki.run("memory", "--ask", code=1).stderr
    assert [file.read_text() for file in files] == ["Theirs.", DAILY]


def test_a_read_only_file_is_left(wiki, files):
    files[0].chmod(0o444)
    assert "read-only" in wiki.run("memory", "--accept", "all", code=1).stderr
    assert [file.read_text() for file in files] == [MEMORY, DAILY]


@pytest.mark.parametrize("fault", FAULTS)
def test_an_interrupted_run_loses_nothing(wiki, files, fault):
    for old, new in interruptions(wiki, "memory", "--accept", "all", fault=fault, points=3):
        assert_old_or_new(old, new, wiki.vault)
        wiki.run("memory", "--accept", "all", "--accept", proposals(wiki)[-1]["id"])
        assert [file.read_text() for file in files] == [MEMORY_AFTER, DAILY_AFTER]


def test_japanese_notes_start_a_memory_file_outside_the_vault(wiki, tmp_path):
    (folder := tmp_path / "agent/memory").mkdir(parents=True)
    (folder / f"{DAY}.md").write_text("教訓：移行の前に必ず控えを取る。\n\n昼はそば。\n", "utf-8")
    wiki.configure(memory={"workspaces": str(folder.parent)})
    wiki.run("memory", "--accept", "promote")
    assert (folder.parent / "MEMORY.md").read_text("utf-8") == (
        f"## 教訓\n\n- {DAY}: 移行の前に必ず控えを取る。（{TODAY} 追記、[[memory/{DAY}]] より）\n"
    )
    assert [(e.path, e.text) for e in memory_of(wiki).current("lesson")] == [
        ("@agent/MEMORY.md", "移行の前に必ず控えを取る。")
    ]


@pytest.mark.parametrize(
    "note",
    [
        "---\nprivate: true\n---\n- Lesson: zebras bite.",
        "---\ntags: [home]\n---\n- Lesson: zebras bite.",
        "<private>\n\n- Lesson: zebras bite.\n- Debugged zebras.\n\n</private>",
        "- Debugged this. %%\n- Lesson: zebras bite.\n%%",
        "Tea. %%\n\n- Lesson: zebras bite.",
        "- Lesson: feed the animals. <private>Not zebras.</private>",
    ],
    ids=range(6),
)
def test_withheld_words_never_come_out(wiki, note):
    wiki.configure(publish={"exclude": {"tag": "home"}})
    memory = wiki.add("MEMORY.md", MEMORY)
    daily = wiki.add(NOTE, note)
    wiki.run("memory", "--accept", "all")
    assert "zebras" not in memory.read_text()
    assert daily.read_text().startswith(note)


@pytest.mark.parametrize(
    "lessons",
    [
        "",
        "### {}: Lockfiles\n\nInstall packages with npm.\n\nIt is quick.\n",
        "### Tools\n\n1. {}: Install packages\n   with npm.\n",
        "{}: Install packages with npm.\n",
        "| Date | Lesson |\n|---|---|\n| {} | Tea is good. |\n",
    ],
    ids=range(5),
)
def test_new_entries_fit_the_layout_of_the_file(wiki, lessons):
    wiki.add("MEMORY.md", f"## Lessons\n{lessons.format(EARLIER)}## Hard rules\n- {DAY}: Rest.")
    wiki.add(NOTE, "- Lesson: pin sed.\n- Always install packages with pnpm instead of npm.")
    wiki.run("memory", "--accept", "all")
    new = [
        text.removeprefix("Tools: ") for _, day, text in entries(wiki, "lesson") if day == str(DAY)
    ]
    assert sorted(new) == ["Always install packages with pnpm instead of npm.", "pin sed."]
    assert not any("packages with npm" in text for _, _, text in entries(wiki, "lesson"))
    assert [text for _, _, text in entries(wiki, "rule")] == ["Rest."]
    assert proposals(wiki) == []


@pytest.mark.parametrize(
    "belief, line, move",
    [
        ("Run tests before a deploy.", "Lesson: run tests before a deploy", None),
        ("Always run tests before a deploy.", "Always run tests after a deploy.", "promote"),
        ("The gateway timeout is 30 s.", "The gateway timeout is now 90 s.", "replace"),
        ("通知はSlackに送る。", "通知はSlackをやめてメールに送る。", "replace"),
        ("Tea is good.", "The mail never arrived.", None),
        ("Tea is good.", "Should we always squash?", None),
        ("Tea is good.", "[ ] Debug the importer", None),
        ("Tea is good.", "サーバーを再起動したら直った。", "archive"),
    ],
)
def test_moves(belief, line, move):
    memory = EditableFile("MEMORY.md", f"## Lessons\n- {EARLIER}: {belief}")
    found = propose([memory], [Daily(EditableFile(NOTE, f"- {line}"), str(DAY), True)], TODAY, 90)
    assert [proposal.move for proposal in found] == [*filter(None, [move]), "keep"]


PIECES = [
    *(
        "## Lessons",
        "### Tools",
        "**Rules**",
        "",
        "---",
        "```",
        "| a | b |",
        "|---|---|",
        "> Quoted",
    ),
    *("- Use npm here", "  - nested", "Switched to pnpm instead of npm", "1. Lesson: pin sed"),
    *("- Debugged a hang", "    indented", "・教訓：控えを取る", "-", "## Archive"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("\n".join)


@given(TEXTS, TEXTS)
def test_no_line_is_ever_lost(memory, note):
    drafts = EditableFile("MEMORY.md", memory), EditableFile(NOTE, note)
    found = propose(drafts[:1], [Daily(drafts[1], str(DAY), True)], TODAY, 90)
    for draft in drafts:
        new = draft.edited(edit for p in found if p.draft is draft for edit in p.edits)
        for line in set(draft.lines):
            words = line.strip("| ")
            assert new.replace("~~", "").count(words) >= draft.text.count(words) or not words


def test_a_hard_rule_is_replaced_only_by_its_id(wiki):
    before = f"## Hard rules\n\n- {EARLIER}: Never run migrations on production with no backup.\n"
    file = wiki.add("MEMORY.md", before)
    wiki.add(NOTE, "- Switched the backup for production migrations to tape.\n")
    assert "hard rule" in wiki.run("memory", "--accept", "all").stderr
    assert file.read_text() == before
    wiki.run("memory", "--accept", proposals(wiki)[0]["id"])
    assert "~~" in file.read_text()
