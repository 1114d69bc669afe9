"""The cases in `fixtures/`: what the rules make of a short text. Its README gives the form."""

import re
from collections import Counter
from pathlib import Path

import pytest
from markdown_it.utils import read_fixture_file

from conftest import session
from whywiki.config import Project, Settings
from whywiki.knowledge.divided import Divided
from whywiki.knowledge.gist import gist_of
from whywiki.vault.load import load

FIXTURES = Path(__file__).parent / "fixtures"
SPEAKER = re.compile(r"^(User|Assistant|Tool)(?: \((.+?)\))?:\s", re.M)
CALL = re.compile(r"^(Edit|Commit|Request): (.*?)(?: \| (.*))?$", re.M)


def cases(subject):
    return [
        pytest.param(text, expected.strip(), id=f"{file.name}:{line}")
        for file in sorted(FIXTURES.glob(f"{subject}*.txt"))
        for line, _, text, expected in read_fixture_file(file)
    ]


def with_calls(text):
    """Write out the short forms of tool calls that the fixtures use."""

    def call(short):
        kind, words, body = short.groups("")
        if kind == "Edit":
            return f"Tool (Edit): file_path: {words}\n\n→✓ ok"
        if kind == "Commit":
            command = f'git commit -m "{words}" -m "{body}"'
            return f"Tool (Bash): command: {command}\n\n→✓ [main abc1234] {words}"
        command = f'gh pr create --title "{words}"'
        return f"Tool (Bash): command: {command}\n\n→✓ https://example.com/a/b/pull/1"

    return CALL.sub(call, text)


def note_of(text):
    """Write an exchange as a recorded session. A text with no speaker is a note already."""
    if not SPEAKER.match(text):
        return text
    text = with_calls(text)
    numbers = Counter()

    def heading(speaker):
        role, label = speaker.groups()
        numbers[role] += 1
        return f"\n### {role} {numbers[role]}" + (f" · {label}" if label else "") + "\n\n"

    head = "---\ndate: 2026-04-08\nsource: Claude Code\nsession_id: s1\n---\n\n## Transcript\n"
    return head + SPEAKER.sub(heading, text)


def gist_in(text, folder):
    (folder / "note.md").write_text(note_of(text), "utf-8")
    project = Project(
        config_file=folder, settings=Settings(), language="en", docs_dir=folder, site_dir=folder
    )
    return gist_of(Divided(load(folder, ["note.md"], project)), project.settings)


def decision_lines(gist):
    for found in gist.findings:
        if found.is_doubtful:
            continue
        yield f"{found.status} by {found.settled_by} ({found.rule}): {found.title}"
        parts = {
            "question": [found.question] if found.question else [],
            "also": found.choice[1:],
            "reason": found.reasons,
            "not chosen": found.rejected,
            "reverses": found.reversals,
            "outcome": found.outcome,
            "delivery": found.deliveries,
        }
        for name, excerpts in parts.items():
            yield from (f"  {name}: {excerpt.text}" for excerpt in excerpts)


def quotation_lines(gist):
    for quote in gist.quotes:
        yield f"{quote.aspect if quote.score else 'filler'}: {quote.text}"


def shown(lines):
    return "\n".join(lines) or "nothing"


@pytest.mark.parametrize(("text", "expected"), cases("decisions"))
def test_decisions(tmp_path, text, expected):
    assert shown(decision_lines(gist_in(text, tmp_path))) == expected


@pytest.mark.parametrize(("text", "expected"), cases("quotations"))
def test_quotations(tmp_path, text, expected):
    assert shown(quotation_lines(gist_in(text, tmp_path))) == expected


def topic_lines(wiki, text):
    for number, line in enumerate(text.splitlines(), 1):
        if " | " not in line:
            wiki.add(f"{number}.md", line)
            continue
        title, prompt, *fields = line.split(" | ")
        properties = dict(field.split(": ") for field in fields)
        wiki.add(f"{number}.md", session(prompt, "OK.", title=title, **properties))
    for topic in wiki.rows("topics"):
        records = ", ".join(sorted(path.removesuffix(".md") for path in topic["records"]))
        parent = f" (under {topic['parent']})" if topic["parent"] else ""
        yield f"{topic['name']}{parent}: {records}"


@pytest.mark.parametrize(("text", "expected"), cases("topics"))
def test_topics(wiki, text, expected):
    assert shown(topic_lines(wiki, text)) == expected
