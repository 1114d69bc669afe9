import pytest

from conftest import session

RULES = [
    {"name": "cron", "first_prompt": "[cron", "kind": "agent_work"},
    {"source": "codex", "path": "typed", "kind": "interactive"},
    {"tags": ["a", "B"], "kind": "mixed"},
    {"cwd": "*/secretary", "kind": "dialogue"},
]
GUESS = {"record_kind": "chatgpt", "record_kind_auto": "chatgpt/source"}


@pytest.mark.parametrize(
    ("path", "prompt", "fields", "kind", "rule"),
    [
        ("a.md", "x", {}, "chatgpt", "source"),
        ("a.md", "x", {"source": "Codex"}, "codex_review", "source"),
        ("a.md", "x", {"source": "Claude.ai"}, "dialogue", "source"),
        ("telegram-outbound-2026-04-08.md", "x", {"source": None}, "dialogue", "source"),
        ("AI-Logs/raw/codex/2026-04/a.md", "x", {"source": None}, "codex_review", "source"),
        ("a.md", "x", {"source": "Claude Code"}, "unknown", "none"),
        ("a.md", "x", {"record_kind": "unknown"}, "chatgpt", "source"),
        ("a.md", "[cron] x", {"record_kind": "ops_lesson"}, "ops_lesson", "frontmatter"),
        ("a.md", "[cron] x", {}, "agent_work", "user_rule:cron"),
        ("typed/a.md", "x", {"source": "Codex"}, "interactive", "user_rule:2"),
        ("typed/a.md", "x", {}, "chatgpt", "source"),
        ("a.md", "x", {"tags": "[A, b, c]"}, "mixed", "user_rule:3"),
        ("a.md", "x", {"tags": "[a]"}, "chatgpt", "source"),
        ("a.md", "x", {"cwd": "/srv/secretary/app"}, "dialogue", "user_rule:4"),
        ("a.md", "x", {"entry_point": "sdk"}, "agent_work", "entry_point:sdk"),
        ("a.md", "[cron] x", GUESS, "agent_work", "user_rule:cron"),
        ("a.md", "[cron] x", GUESS | {"record_kind": "mixed"}, "mixed", "frontmatter"),
        (
            "a.md",
            "x",
            {"record_kind": "dialogue", "record_kind_auto": "dialogue/entry_point:channel"},
            "dialogue",
            "entry_point:channel",
        ),
    ],
)
def test_the_first_rule_that_applies_wins(wiki, monkeypatch, path, prompt, fields, kind, rule):
    monkeypatch.setenv("RECORD_KIND", "mixed")  # only for recording, never for reading
    wiki.configure(rules=RULES)
    wiki.add(path, session(prompt, "y", **fields))
    [row] = wiki.rows("list")
    assert (row["record_kind"], row["rule"]) == (kind, rule)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"valut": "x"}, "unknown field `valut`"),
        ({"timezone": "Tokyo"}, "'Tokyo' is no name like Asia/Tokyo"),
        ({"rules": [{"kind": "dialog", "source": "x"}]}, "'dialog' is not one of"),
        ({"rules": [{"kind": "dialogue"}]}, "a rule needs"),
        ({"vault": "missing"}, "is not a folder"),
        ({"vault": "docs"}, "published unmasked"),
    ],
)
def test_a_mistake_in_the_settings_is_named(wiki, options, message):
    wiki.configure(**options)
    assert message in wiki.run("list", code=1).stderr


def test_settings_are_read_as_mkdocs_reads_them(wiki, monkeypatch):
    monkeypatch.setenv("NOTES", "vault")
    wiki.add("a.md", "text")
    (wiki.root / "base.yml").write_text("plugins:\n  whywiki:\n    vault: !ENV [NOTES, other]\n")
    wiki.config.write_bytes("\ufeffINHERIT: base.yml\r\nx: !!python/name:os.system\r\n".encode())
    assert [row["path"] for row in wiki.rows("list")] == ["a.md"]
