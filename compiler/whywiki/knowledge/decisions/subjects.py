"""Naming what a choice concerns, from the question, heading or request above it."""

import re
from functools import cache

from whywiki.knowledge.decisions.clauses import naming_words, title_of
from whywiki.text import lexicon
from whywiki.text.fitting import width

_ROOM = 110
_ASKS = ("?", "？")
_WORK_AT_END = re.compile(r" \[([^\[\]]{8,})\]$")
_ASIDE_AT_END = re.compile(r" ?(?:\([^()]*\)|（[^（）]*）)(?=[?？]?$)")


def subject_of(text: str) -> str:
    """Return what a question or a heading is about, in its own words, or nothing if it is long.

    A question loses only its asking. One of a form that no rewrite knows stays a question.
    """
    if len(text) > 3 * _ROOM:
        return ""
    words = _ASIDE_AT_END.sub("", " ".join(text.replace("**", "").split()))
    subject = title_of(_without_asking(words), whole=True)
    return subject if width(subject) <= _ROOM and naming_words(subject) else ""


def with_subject(subject: str, choice: str) -> str:
    """Join a subject and a choice into a title."""
    return _prefix(subject) + choice if subject else choice


def without_subject(title: str, question: str) -> str:
    """Undo `with_subject`, given the text that the subject came from."""
    is_joined = ": " in title or "? " in title or "？ " in title
    subject = subject_of(question) if is_joined else ""
    return title.removeprefix(_prefix(subject)) if subject else title


def with_work(title: str, work: str) -> str:
    """Name after a title the piece of work that its choice is part of."""
    joined = f"{title} [{work}]"
    return joined if split_work(joined) == (title, work) else title


def split_work(title: str) -> tuple[str, str]:
    """Undo `with_work`. The second part is empty if the title names no work."""
    found = _WORK_AT_END.search(title)
    return (title[: found.start()], found[1]) if found else (title, "")


def _prefix(subject: str) -> str:
    return f"{subject} " if subject.endswith(_ASKS) else f"{subject}: "


def _without_asking(question: str) -> str:
    for form, statement in _rewrites():
        if found := form.fullmatch(question.rstrip("?？。. ")):
            return found.expand(statement).strip("、, ")
    return question


@cache
def _rewrites() -> list[tuple[re.Pattern[str], str]]:
    pairs = (rewrite.split(" => ") for rewrite in lexicon.listed("titles.asking"))
    return [(re.compile(form, re.I), statement.replace("%", "\\")) for form, statement in pairs]
