"""Noticing a sentence that is made of its source's words, and says the opposite."""

from collections.abc import Sequence

from whywiki.distill.claims import terms_in
from whywiki.text.cues import Cue

_CLAUSE_END = Cue("summaries.clause_end", r"[。、;:\n]|[.,!?](?: |$)|{}", flags=0)
_DENIAL = Cue("summaries.denial")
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
        words, denials = _DENIAL.regex.subn(" ", clause)
        if len(terms := terms_in(words)) > 1:
            clauses.append((terms, denials > 0))
    return clauses
