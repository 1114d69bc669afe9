"""Noticing a sentence that is made of its source's words, and says the opposite."""

import re
from collections.abc import Sequence

from whywiki.distill.claims import terms_in

_CLAUSE_END = re.compile(
    r"[。、;:\n]|[.,!?](?: |$)| (?=(?:and|as|because|but|since|so|which|while) )|ので|ため"
)
_DENIAL = re.compile(
    r"\b(?:not|no|never|cannot|without|neither|nor|none|nothing)\b|n['’]t\b"
    r"|(?<![少危])な(?:い|かっ|く(?!て))|ません|ず(?:に|$)|不要|なし",
    re.I,
)
_SAME_CLAUSE = 0.75  # of the terms that either has


def reverses(sentence: str, cited: Sequence[str]) -> bool:
    """Whether a clause repeats one of the quotations with a denial added or taken away."""
    quoted = [clause for text in cited for clause in _clauses(text)]
    for terms, is_denied in _clauses(sentence):
        alike = [
            denied
            for theirs, denied in quoted
            if len(terms & theirs) >= _SAME_CLAUSE * len(terms | theirs)
        ]
        if alike and is_denied not in alike:
            return True
    return False


def _clauses(text: str) -> list[tuple[set[str], bool]]:
    """Each clause's terms, and whether it is denied."""
    clauses = []
    for clause in _CLAUSE_END.split(text):
        words, denials = _DENIAL.subn(" ", clause)
        if len(terms := terms_in(words)) > 1:
            clauses.append((terms, denials > 0))
    return clauses
