"""Which of a dialog's options a person means, who typed an answer instead of ticking one."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.words import terms_of

_ORDINALS = ("first", "second", "third", "fourth")
_DETAIL = re.compile(r" [—–-] | ?\(|: ")
# A clause that says nothing of an option but that it is taken.
_TAKING = r"(?:^|[,.;、。] ?)(?:{before_taken}\W*)*{name}{noun}?(?: ?$|[.!。]|{after_taken})"
_REFUSING = "{before_refused}{name}|{name} ?{after_refused}"
_ALL = Cue("answers.several", whole_words=True)
_AFTER_REFUSAL = Cue("answers.refusal_end")
_MIN_SHARED_LETTERS = 4


class TypedAnswer(NamedTuple):
    taken: int | None  # the option that is clearly chosen
    passed_over: list[int]  # those that are refused, or not spoken of at all


def read_answer(answer: str, labels: Sequence[str]) -> TypedAnswer:
    """An option that is mentioned, and neither taken nor refused, is in neither field."""
    text = _folded(answer)
    clauses = _AFTER_REFUSAL.sub("、", text)
    terms = [terms_of(_folded(label)) for label in labels]
    taken, passed_over = [], []
    for number, label in enumerate(labels):
        name = _name_pattern(label, number)
        others = (theirs for other, theirs in enumerate(terms) if other != number)
        is_mentioned = re.search(name, text) or _shares(terms[number].difference(*others), text)
        if re.search(_REFUSING.format(name=name, **_wordings()), text):
            passed_over.append(number)
        elif re.search(_TAKING.format(name=name, **_wordings()), clauses):
            taken.append(number)
        elif not is_mentioned and not _ALL.search(text):
            passed_over.append(number)
    is_clear = len(taken) == 1 and len(passed_over) == len(labels) - 1
    return TypedAnswer(taken[0] if is_clear else None, passed_over)


@cache
def _wordings() -> dict[str, str]:
    return {name: lexicon.pattern(f"answers.{name}") for name in lexicon.names("answers")}


def _name_pattern(label: str, number: int) -> str:
    """Match an option by its label, by the label less its detail, or by its place."""
    label = _folded(label)
    place, letter = number + 1, chr(ord("a") + number)
    names = [re.escape(name) for name in (label, _DETAIL.split(label)[0]) if name]
    wordings = _wordings()
    names.append(f"{wordings['option_before']}(?:{place}|{letter})")
    names.append(f"(?:{place}|{letter}){wordings['option_after']}")
    names += [wordings[ordinal] for ordinal in _ORDINALS[number : number + 1]]
    return rf"(?<![a-z0-9])(?:{'|'.join(names)})(?![a-z0-9+#])"


def _shares(own_terms: frozenset[str], text: str) -> bool:
    """People shorten names: "postgres" is PostgreSQL."""
    return any(
        term == own or (len(term) >= _MIN_SHARED_LETTERS and own.startswith(term))
        for term in terms_of(text)
        for own in own_terms
    )


def _folded(text: str) -> str:
    bare = unicodedata.normalize("NFKC", text).replace("`", "").replace("’", "'")
    return " ".join(bare.casefold().split())
