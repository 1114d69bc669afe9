"""Deciding a record's kind. The first rule that applies wins, and its name is the explanation."""

import unicodedata
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct

from whywiki.config import UserRule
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


def _environment(evidence: KindClues, _: Sequence[UserRule]) -> Verdict | None:
    if evidence.environment_kind and evidence.entry_point not in _INHERITING:
        return Verdict(evidence.environment_kind, "environment")
    return None


def _user_rule(evidence: KindClues, rules: Sequence[UserRule]) -> Verdict | None:
    for number, rule in enumerate(rules, 1):
        if _meets(evidence, rule):
            return Verdict(rule.kind, f"user_rule:{rule.name or number}")
    return None


def _entry_point(evidence: KindClues, _: Sequence[UserRule]) -> Verdict | None:
    kind = ENTRY_POINT_KINDS.get(evidence.entry_point or "")
    return Verdict(kind, f"entry_point:{evidence.entry_point}") if kind else None


def _source(evidence: KindClues, _: Sequence[UserRule]) -> Verdict | None:
    kind = _SOURCE_KINDS.get(evidence.source or "")
    if evidence.path.rpartition("/")[2].lower().startswith("telegram-outbound-"):
        kind = "dialogue"
    elif evidence.importing and evidence.source in _TYPED_SOURCES:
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


def classify(evidence: KindClues, user_rules: Sequence[UserRule] = ()) -> Verdict:
    verdicts = (rule(evidence, user_rules) for rule in RULES.values())
    # An earlier guess outlives its evidence, such as a deleted log. A tie goes to the fresh one.
    return max(next(filter(None, verdicts), UNDECIDED), _written(evidence), key=strength)


def strength(verdict: Verdict) -> int:
    return _STRENGTH.get(verdict.rule.partition(":")[0], _STRENGTH[WRITTEN])


def _written(evidence: KindClues) -> Verdict:
    kind = evidence.written_kind or "unknown"
    if (standard := kind.lower().replace("-", "_").replace(" ", "_")) in KINDS:
        kind = standard
    if kind == "unknown":
        return UNDECIDED
    guessed, _, rule = (evidence.written_auto or "").partition("/")
    return Verdict(kind, rule if guessed == kind and rule else WRITTEN)


def _meets(evidence: KindClues, rule: UserRule) -> bool:
    wanted_tags = [rule.tags] if isinstance(rule.tags, str) else rule.tags or ()
    tags = {tag.casefold() for tag in evidence.tags}
    return (
        (not rule.source or canonical_source(rule.source) == evidence.source)
        and (not rule.path or is_under(evidence.path, rule.path))
        and (not rule.cwd or is_under(evidence.cwd or "", rule.cwd))
        and all(tag.lstrip("#").casefold() in tags for tag in wanted_tags)
        and (not rule.entry_point or rule.entry_point == evidence.entry_point)
        and evidence.first_prompt.lstrip().startswith(rule.first_prompt or "")
    )


def is_under(path: str, pattern: str) -> bool:
    """Match a glob against the path or any folder above it."""
    path, pattern = (
        unicodedata.normalize("NFC", text).replace("\\", "/") for text in (path, pattern)
    )
    return fnmatchcase(path, pattern) or fnmatchcase(path, pattern.rstrip("/") + "/*")
