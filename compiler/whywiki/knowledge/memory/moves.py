"""The wording that tells a lesson, a change of mind or a one-off detail in a daily note."""

import re
from collections.abc import Iterable

from whywiki.knowledge.memory.entry_spans import EntrySpan
from whywiki.search.analysis import fold
from whywiki.text.cues import Cue
from whywiki.text.words import likeness, terms_of

LABEL = Cue("memory.lesson_label", r"^\**{}(?:\**[:：]|[:：]\**)\**\s*")
_LESSON = Cue("memory.lesson")
_CHANGE = Cue("memory.change", whole_words=True)
_DROPPED = Cue("memory.before_dropped", r"\b{} (\S+)|([^\sぁ-ん、。]{1,30}) ?{after_dropped}")
_DETAIL = Cue("memory.detail", "{}|/tmp/", whole_words=True)
_FAILURE, _FAILURE_LABEL = Cue("memory.failure"), Cue("memory.failure", "{}[:：]")
_STILL_OPEN = Cue("memory.still_open", r"^\[ \]|{}", whole_words=True)
_QUESTION = Cue("memory.question", "(?:[?？]|{})$")
_DENIAL = Cue("memory.denial")
_SPACING = re.compile(r"[\s、。]+|[.,!](?!\w)")
_SAME_SUBJECT, _SAME_WORDS = 0.5, 0.8
_SHORT_ENTRY_TERMS = 3


def is_lesson(passage: EntrySpan) -> bool:
    """Tell whether a passage states something to keep to, and is no task or question."""
    text = passage.dated.text
    is_cued = (
        passage.kind in ("lesson", "rule") or _LESSON.search(text) or LABEL.match(passage.text)
    )
    return bool(is_cued) and not _is_unsettled(text)


def is_detail(passage: EntrySpan, lines: list[str]) -> bool:
    """Tell whether a passage mattered only on its day, such as a step in debugging."""
    has_output = any(line.lstrip().startswith("```") for line in lines)
    is_failure = (_FAILURE if has_output else _FAILURE_LABEL).search(passage.text)
    is_cued = is_failure or _DETAIL.search(f"{passage.parent.title} {passage.text}")
    return bool(is_cued) and not (_STILL_OPEN.search(passage.text) or is_lesson(passage))


def _is_unsettled(text: str) -> bool:
    return text.startswith("[ ]") or bool(_QUESTION.search(text))


def _stance(text: str) -> tuple[bool, set[str]]:
    return bool(_DENIAL.search(text)), set(re.findall(r"\d+", text))


def wording_of(text: str) -> str:
    """A text without its case, spacing and stops. Shared words prove no agreement, so only a line
    with the same wording as an entry is known already."""
    return _SPACING.sub("", fold(text))


def most_overturned(new: EntrySpan, beliefs: Iterable[EntrySpan]) -> EntrySpan | None:
    """The older entry that a passage replaces, if there is one."""
    text = new.dated.text
    is_change = _CHANGE.search(text)
    if _is_unsettled(text) or not (is_change or is_lesson(new)):
        return None
    terms = terms_of(text)
    dropped = terms_of(" ".join(a or b for a, b in _DROPPED.findall(text)))

    def score(old: EntrySpan) -> float:
        theirs = terms_of(old.text)
        alike = likeness(terms, theirs)
        if not is_change:
            return alike if alike >= _SAME_WORDS and _stance(text) != _stance(old.dated.text) else 0
        # A short entry in favour of what is given up needs no second word in common.
        is_dropped = (
            dropped & theirs and len(theirs) <= _SHORT_ENTRY_TERMS and not _DENIAL.search(old.text)
        )
        return max(alike, _SAME_SUBJECT) if is_dropped else alike

    return max((old for old in beliefs if score(old) >= _SAME_SUBJECT), key=score, default=None)
