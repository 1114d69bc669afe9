import json
import re
import shutil
from datetime import date

import pytest
import yaml

from conftest import REPOSITORY, session
from whywiki.config import load_project
from whywiki.lint import lint
from whywiki.lint.page import lint_page
from whywiki.wiki import Wiki

KEY = "ghp_" + "a1B2" * 9
LONG = "The shelves by the window hold the picture books. " * 5


def note(text, **fields):
    head = "".join(f"{k}: {v}\n" for k, v in {"record_kind": "dialogue", **fields}.items())
    return f"---\n{head}---\n{text}\n"


def findings(wiki, *options):
    return wiki.rows("lint", "--fail-on", "never", *options)


def places(wiki, *options):
    return [(f["check"], f["path"], f["line"]) for f in findings(wiki, *options)]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "check", "line"),
    [
        (note("x", title="fix: bug"), "frontmatter", 3),
        (note("x", tags="[a, b", title="t"), "frontmatter", 3),
        (note("x", title='"open', date="2026-04-08"), "frontmatter", 3),
        ("---\nrecord_kind: dialogue\n\nprose\n", "frontmatter", 1),
        (note("x", title="t", date="04/08/2026"), "frontmatter", 4),
        (note("x", title="t", record_kind="unknown"), "unknown-kind", 2),
        (note("`[[Gone]]`\n\nSee [[Gone|it]]."), "broken-link", 6),
        (note("x", up='"[[Gone]]"'), "broken-link", 3),
        (note("## Here\n[[a#Here]]\n[[a#There]]"), "broken-link", 6),
        (note(f"one\nキーは{KEY}です"), "secret", 5),
        (note(KEY, private="true"), "secret", 5),
    ],
)
def test_a_fault_is_found_at_its_line(wiki, text, check, line, ending):
    wiki.add("a.md", ("\ufeff" + text).replace("\n", ending))
    [finding] = findings(wiki)
    assert (finding["check"], finding["path"], finding["line"]) == (check, "a.md", line)
    assert finding["fix"]


def test_what_only_looks_like_a_fault_is_none(wiki):
    wiki.add("a.md", note("[[Diary]] [[README]] [[別名]] ![[p.png]] [x](src/a.py) %%[[Gone]]%%"))
    wiki.add("b.md", note("aki@example.org /Users/aki/", aliases="別名", title=r'"\ud83d\ude80"'))
    wiki.add("c.md", session("if [[ -f x ]]", "[[a.b]]"))
    wiki.add("Diary.md", note("[[Gone]]", private="true"))
    wiki.add("README.md", "about")
    wiki.add("p.png", b"\x89PNG")
    assert findings(wiki) == []


def test_a_file_that_cannot_be_read_is_an_error(wiki):
    wiki.add("a.md", "日本語".encode("cp932"))
    [finding] = findings(wiki)
    assert (finding["check"], finding["severity"]) == ("unreadable", "error")
    assert "UTF-8" in finding["message"]


def test_a_secret_is_never_printed_or_cached(wiki):
    wiki.add(f"{KEY}.md", f"---\ntitle: a: {KEY}\ndate: {KEY}\n---\n[[{KEY}]]\n")
    wiki.add("notes/.env", f"\nTOKEN={KEY}\n")
    assert ("secret", "notes/.env", 2) in places(wiki)
    output = wiki.run("lint", "--all", code=1).output + wiki.run("lint", "--json", code=1).output
    assert "GitHub token" in output and KEY[4:12] not in output
    cached = [file for file in (wiki.root / ".whywiki").rglob("*") if file.is_file()]
    assert cached and not [file for file in cached if KEY.encode() in file.read_bytes()]


def test_duplicates(wiki):
    wiki.add("a.md", session("q", "a", session_id="s1"))
    wiki.add("a_again.md", session("q", "a", "more", session_id="s1"))
    wiki.add("b.md", note(LONG))
    wiki.add("b 1.md", note(LONG, date="2026-04-08"))
    wiki.add("c.md", session("q", "a", session_id="s2"))
    wiki.add("ours.md", session("q", "a", session_id="s2", whywiki_format="1"))
    assert [(f["path"], f["line"], f["message"]) for f in findings(wiki)] == [
        ("b 1.md", 1, "The same text as b.md"),
        ("a_again.md", 4, "The same session as a.md"),
    ]


def test_the_suggested_rules_settle_unknown_kinds_and_change_no_other(wiki):
    wiki.add("2026-04-08_old.md", session("q", "a", source="Claude Code"))
    wiki.add("Logs/old/[1].md", session("q", "b", source="Claude Code"))
    wiki.add("Logs/new.md", session("q", "c", source="Claude Code", entry_point="subagent"))
    wiki.add("It's, [a] note.md", "prose")
    rules = [yaml.safe_load(f["fix"].rpartition(": - ")[2]) for f in findings(wiki)]
    assert {"source": "Claude Code", "path": "Logs/old/", "kind": "interactive"} in rules
    wiki.configure(rules=rules)
    assert findings(wiki) == []
    assert wiki.record("Logs/new.md")["record_kind"] == "agent_work"


def test_decisions_and_their_corrections(wiki):
    wiki.add(
        "a.md", note("Notes.\n\n## Decisions\n- Use SQLite for the catalogue.", date="2026-04-08")
    )
    wiki.add(
        "b.md",
        note("## Decisions\n- Use Redis for queues, because it is there.", date="2099-01-01"),
    )
    assert places(wiki) == [("no-reason", "a.md", 8), ("no-outcome", "a.md", 8)]
    old = wiki.rows("decisions")[-1]
    assert findings(wiki)[0]["url"] == old["url"]
    (wiki.root / "decisions.yml").write_text(f"- hide: {old['id']}\n- confirm: 0123456789\n")
    wiki.configure(topics={"pin": ["SQLite", "Kubernetes"]})
    line = wiki.config.read_text().splitlines().index("      - Kubernetes") + 1
    assert places(wiki) == [
        ("stale-curation", "decisions.yml", 2),
        ("stale-curation", "mkdocs.yml", line),
    ]


def test_reflections(wiki):
    lines = [
        {"ts": "2026-01-05", "task_id": "T1", "hypothesis": "A cache halves page time"},
        {"ts": "2026-01-06", "task_id": "T2", "hypothesis": "Posts at noon get more readers"},
        {"ts": "2026-01-09", "settles": "T1", "hypothesis_verdict": "held", "outcome": "It did"},
        {"ts": "2099-01-01", "hypothesis": "Shorter titles get more clicks"},
    ]
    wiki.add("reflections.jsonl", "".join(f"{json.dumps(line)}\n" for line in lines) + "{oops\n")
    assert places(wiki) == [
        ("unreadable", "reflections.jsonl", 5),
        ("overdue-hypothesis", "reflections.jsonl", 2),
    ]


def test_memory_and_perspectives_outside_the_vault(wiki):
    workspace = wiki.root / "agent"
    (workspace / "skills/ops-perspective").mkdir(parents=True)
    lessons = f"## Lessons\n- 2020-04-08: Measure first.\n- Read the logs.\n\n<!-- {KEY} -->\n"
    (workspace / "MEMORY.md").write_text(lessons)
    skill = "# Ops perspective\n## Mental models\n- Queues\n## Decision heuristics\n- Go slow\n"
    (workspace / "skills/ops-perspective/SKILL.md").write_text(skill)
    wiki.configure(memory={"workspaces": ["agent"]}, lint={"ignore": {"unknown-kind": "*"}})
    assert places(wiki) == [
        ("secret", "@agent/MEMORY.md", 5),
        ("undated-memory", "@agent/MEMORY.md", 3),
        ("incomplete-perspective", "@agent/skills/ops-perspective/SKILL.md", 1),
    ]
    assert "honesty boundaries" in findings(wiki)[-1]["message"]


def test_exit_codes_and_ignoring(wiki):
    wiki.run("lint", "--fail-on", "info")
    wiki.add("a.md", note("[[Gone]]"))
    wiki.run("lint")
    wiki.run("lint", "--fail-on", "warning", code=1)
    wiki.add("samples/b.md", note(KEY))
    wiki.run("lint", code=1)
    wiki.run("lint", "--check", "broken-link")
    wiki.configure(lint={"ignore": {"secret": "samples/"}})
    assert places(wiki) == [("broken-link", "a.md", 4)]
    wiki.add("a.md", note("[[a]]   "))
    assert places(wiki) == []
    wiki.configure(lint={"ignore": {"secrets": "*"}})
    assert "Choose from secret," in wiki.run("lint", code=2).stderr
    wiki.config.unlink()
    wiki.run("lint", code=2)


def test_many_findings_are_summed_up(wiki):
    for number in range(40):
        wiki.add(f"Notes/{number}.md", note("[[Gone]]"))
    output = wiki.run("lint").stdout
    assert len(output.splitlines()) < 10 and "35 more" in output
    assert (
        len(re.findall(r"\.md:4:", wiki.run("lint", "--all").stdout)) == len(findings(wiki)) == 40
    )


def test_the_page_is_in_the_wikis_language(wiki):
    wiki.configure({"theme": {"name": "material", "language": "ja"}})
    wiki.add("a.md", note("[[Gone]]"))
    page = lint_page(Wiki(load_project(wiki.config)))
    [row] = page.sections[1].items
    assert (row.link.text, row.facts) == ("a.md:4", ["[[Gone]] のノートがありません"])


def test_the_example_is_clean_for_years(tmp_path):
    shutil.copytree(REPOSITORY / "content", tmp_path / "content")
    for file in REPOSITORY.glob("*.yml"):
        shutil.copy(file, tmp_path)
    example = Wiki(load_project(tmp_path))
    assert example.graph.decisions and example.reflections and example.memory.perspectives
    assert [found.check for found in lint(example, date(2035, 1, 1))] == []


def test_memory_files_need_no_kind(wiki):
    for path in ("MEMORY.md", "memory/2026-04-08.md", "skills/a/SKILL.md", "b.md"):
        wiki.add(path, f"Words of {path}.\n")
    assert places(wiki, "--check", "unknown-kind") == [("unknown-kind", "b.md", 1)]


def test_an_odd_field_of_a_reflection_is_found_at_its_line(wiki):
    wiki.add("reflections.jsonl", '{"title": "a"}\n{"title": "b", "cost_usd": "lots"}\n')
    assert places(wiki) == [("frontmatter", "reflections.jsonl", 2)]
