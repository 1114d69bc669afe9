"""Deciding a record's kind. The first rule that applies wins, and its name is the explanation."""

import unicodedata
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct

from whywiki.config import UserRule, listed
from whywiki.model import KINDS
from whywiki.vault.origin import canonical_source

ENTRY_POINT_KINDS = {
    "channel": "dialogue",
    "subagent": "agent_work",
    "teammate": "agent_work",
    "sdk": "agent_work",
    "schedule": "agent_work",
    "review": "codex_review",
    "keyboard": "interactive",
    "mixed": "mixed",
}
_SOURCE_KINDS = {
    "ChatGPT": "chatgpt",
    "Codex": "codex_review",
    "Claude.ai": "dialogue",
    "Telegram": "dialogue",
    "Reflections": "agent_work",
}
_TYPED_SOURCES = (
    *("Antigravity", "Claude Code", "Claude Cowork", "Copilot Chat", "Copilot CLI", "Cursor"),
    *("Gemini CLI", "OpenCode"),
)
# These only inherit their parent's environment, so RECORD_KIND says nothing about them.
_INHERITING = ("subagent", "teammate", "review")


class KindClues(Struct, kw_only=True):
    path: str = ""
    source: str | None = None
    tags: Sequence[str] = ()
    cwd: str | None = None
    entry_point: str | None = None
    first_prompt: str = ""
    written_kind: str | None = None  # `record_kind` in the note
    written_auto: str | None = None  # `record_kind_auto` in the note
    environment_kind: str | None = None
    importing: bool = False


class Verdict(NamedTuple):
    kind: str
    rule: str

    @property
    def auto(self) -> str:
        """The value of `record_kind_auto`."""
        return f"{self.kind}/{self.rule}"


def _environment(clues: KindClues, _: Sequence[UserRule]) -> Verdict | None:
    if clues.environment_kind and clues.entry_point not in _INHERITING:
        return Verdict(clues.environment_kind, "environment")
    return None


def _user_rule(clues: KindClues, rules: Sequence[UserRule]) -> Verdict | None:
    for number, rule in enumerate(rules, 1):
        if _meets(clues, rule):
            return Verdict(rule.kind, f"user_rule:{rule.name or number}")
    return None


def _entry_point(clues: KindClues, _: Sequence[UserRule]) -> Verdict | None:
    kind = ENTRY_POINT_KINDS.get(clues.entry_point or "")
    return Verdict(kind, f"entry_point:{clues.entry_point}") if kind else None


def _source(clues: KindClues, _: Sequence[UserRule]) -> Verdict | None:
    kind = _SOURCE_KINDS.get(clues.source or "")
    if clues.path.rpartition("/")[2].lower().startswith("telegram-outbound-"):
        kind = "dialogue"
    elif clues.importing and clues.source in _TYPED_SOURCES:
        kind = "interactive"
    return Verdict(kind, "source") if kind else None


WRITTEN = "frontmatter"
UNDECIDED = Verdict("unknown", "none")
RULES: dict[str, Callable[[KindClues, Sequence[UserRule]], Verdict | None]] = {
    "environment": _environment,
    "user_rule": _user_rule,
    "entry_point": _entry_point,
    "source": _source,
}
_STRENGTH = {name: -rank for rank, name in enumerate((WRITTEN, *RULES, UNDECIDED.rule))}


def classify(clues: KindClues, user_rules: Sequence[UserRule] = ()) -> Verdict:
    verdicts = (rule(clues, user_rules) for rule in RULES.values())
    # An earlier guess outlives its evidence, such as a deleted log. A tie goes to the fresh one.
    return max(next(filter(None, verdicts), UNDECIDED), _written(clues), key=strength)


def strength(verdict: Verdict) -> int:
    return _STRENGTH.get(verdict.rule.partition(":")[0], _STRENGTH[WRITTEN])


def _written(clues: KindClues) -> Verdict:
    kind = clues.written_kind or "unknown"
    if (standard := kind.lower().replace("-", "_").replace(" ", "_")) in KINDS:
        kind = standard
    if kind == "unknown":
        return UNDECIDED
    guessed, _, rule = (clues.written_auto or "").partition("/")
    return Verdict(kind, rule if guessed == kind and rule else WRITTEN)


def _meets(clues: KindClues, rule: UserRule) -> bool:
    tags = {tag.casefold() for tag in clues.tags}
    return (
        (not rule.source or canonical_source(rule.source) == clues.source)
        and (not rule.path or is_under(clues.path, rule.path))
        and (not rule.cwd or is_under(clues.cwd or "", rule.cwd))
        and all(tag.lstrip("#").casefold() in tags for tag in listed(rule.tags))
        and (not rule.entry_point or rule.entry_point == clues.entry_point)
        and clues.first_prompt.lstrip().startswith(rule.first_prompt or "")
    )


def is_under(path: str, pattern: str) -> bool:
    """Match a glob against the path or any folder above it."""
    path, pattern = (
        unicodedata.normalize("NFC", text).replace("\\", "/") for text in (path, pattern)
    )
    return fnmatchcase(path, pattern) or fnmatchcase(path, pattern.rstrip("/") + "/*")
