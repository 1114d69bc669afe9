"""What the subjects of commits say about each other: which serve, continue or undo another."""

import re
from collections.abc import Iterable

from whywiki.knowledge.episodes.headlines import matter_terms
from whywiki.model import Commit
from whywiki.text.cues import Cue
from whywiki.text.words import likeness, terms_of

_ANY_TYPE = re.compile(r"\A\W*(\w+)(?:\([^()]*\))?!?: +")
_KNOWN_TYPE = re.compile(
    r"(feat|fix|docs|chore|refactor|test|build|ci|perf|style)(?:\(([^()]+)\))?!?: +", re.I
)
_PICTURE = re.compile(r"\A(?:[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+|:[a-z_]+:) *")
_SUPPORTING_TYPES = ("docs", "chore", "test", "build", "ci", "style")
_ROUTINE_SUBJECT = Cue("episodes.routine_subject", whole_words=True)
_SUPPORTING_SUBJECT = Cue("episodes.supporting_subject", whole_words=True)
_MENDS = Cue("episodes.mends", r"\W*{}", whole_words=True)
_UNDOES = Cue("episodes.undoes", whole_words=True)
_VERBS = Cue("episodes.commit_verbs", whole_words=True)
_SAME_MATTER = 0.3  # the likeness of two subjects
_MOSTLY_REMOVED = 0.6  # the share of a removal's terms that the earlier title has


def is_routine(commit: Commit) -> bool:
    """Tell whether a commit only keeps the books of another, as a merge or a changelog does."""
    subject = _ANY_TYPE.sub("", commit.subject)
    return bool(_ROUTINE_SUBJECT.match(subject)) or not matter_terms(commit.subject)


def is_supporting(commit: Commit) -> bool:
    """Tell whether a commit is of the kind that goes with a change: tests, docs or tooling."""
    if prefix := _KNOWN_TYPE.match(commit.subject):
        return prefix[1].lower() in _SUPPORTING_TYPES
    return bool(_SUPPORTING_SUBJECT.search(commit.subject))


def is_fix(commit: Commit) -> bool:
    """Tell whether a commit says that it mends something."""
    return bool(_MENDS.match(commit.subject))


def is_other_matter(commit: Commit, others: Iterable[Commit]) -> bool:
    """Tell whether a commit's subject has little in common with each of the others."""
    own = _named_by(commit.subject)
    return all(likeness(own, _named_by(other.subject)) < _SAME_MATTER for other in others)


def undoes(commit: Commit, title: str) -> bool:
    """Tell whether a commit reverts or removes what a title announces."""
    subject = _ANY_TYPE.sub("", commit.subject)
    if not _UNDOES.search(subject):
        return False
    if _UNDOES.search(_ANY_TYPE.sub("", title)):  # only a quoted revert takes a removal back
        return f'"{title}"' in commit.subject
    removed = _named_by(_UNDOES.sub(" ", subject))
    return bool(removed) and len(removed & terms_of(title)) / len(removed) >= _MOSTLY_REMOVED


def without_type(subject: str) -> str:
    """Turn `feat(cli): add x` into `cli: add x`. The types `fix` and `docs` tell what was done."""
    subject = _PICTURE.sub("", subject)
    prefix = _KNOWN_TYPE.match(subject)
    if not prefix or prefix[1].lower() in ("fix", "docs", "test"):
        return subject
    rest = subject[prefix.end() :]
    return f"{prefix[2]}: {rest}" if prefix[2] else rest


def without_any_type(subject: str) -> str:
    """Return a subject's own words, with no `fix:` or `cli:` before them."""
    return _ANY_TYPE.sub("", subject)


def _named_by(subject: str) -> frozenset[str]:
    """The terms of a subject and its scope, without the verbs that any subject may have."""
    return terms_of(_VERBS.sub(" ", subject))
