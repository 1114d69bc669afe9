"""Which of a dialog's options a person means, who typed an answer instead of ticking one."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from whywiki.text.words import terms_of

_ORDINALS = ("first|former|前者|最初", "second|latter|後者", "third", "fourth")
_DETAIL = re.compile(r" [—–-] | ?\(|: ")
_LEAD_IN = (
    "ok|okay|yes|just|please|let'?s|we'?ll|i'?ll|i'?d|we|i|go with|go for|use|take|pick|choose"
    "|prefer|want|do|the|じゃあ|では|やっぱり"
)
_ENDING = (
    r" ?$|[.!。]|, not |,? (?:please|but|because|since|with|instead of|rather than|is fine)\b"
    "|で(?:$|[。、!]|お願い|いい|良い|いき|行き|進め)|に(?:する|します|しよう|して)"
    "|が(?:いい|良い)(?:$|[。、]|です)|を(?:使う|使います|使って|採用(?:$|。|する|します))"
)
# A clause that says nothing of an option but that it is taken.
_TAKING = rf"(?:^|[,.;、。] ?)(?:(?:{_LEAD_IN})\W*)*{{}}(?: one| option)?(?:{_ENDING})"
_REFUSING = (
    r"(?:\bnot|\bno|n't use|instead of|rather than) (?:the )?{0}"
    r"|{0} ?(?:では?なく|じゃなく|はやめ(?!な)|は不要|は使わ)"
)
_ALL = re.compile(r"\b(?:both|all of|all three|either|last one)\b|両方|どちらも|全部|すべて|最後の")
_AFTER_REFUSAL = re.compile("では?なく|じゃなく|はやめて")
_MIN_SHARED_LETTERS = 4


class Reading(NamedTuple):
    taken: int | None  # the option that is clearly chosen
    passed_over: list[int]  # those that are refused, or not spoken of at all


def read_answer(answer: str, labels: Sequence[str]) -> Reading:
    """An option that is mentioned, and neither taken nor refused, is in neither field."""
    text = _folded(answer)
    clauses = _AFTER_REFUSAL.sub("、", text)
    terms = [terms_of(_folded(label)) for label in labels]
    taken, passed_over = [], []
    for number, label in enumerate(labels):
        name = _name_pattern(label, number)
        others = (theirs for other, theirs in enumerate(terms) if other != number)
        is_mentioned = re.search(name, text) or _shares(terms[number].difference(*others), text)
        if re.search(_REFUSING.format(name), text):
            passed_over.append(number)
        elif re.search(_TAKING.format(name), clauses):
            taken.append(number)
        elif not is_mentioned and not _ALL.search(text):
            passed_over.append(number)
    is_clear = len(taken) == 1 and len(passed_over) == len(labels) - 1
    return Reading(taken[0] if is_clear else None, passed_over)


def _name_pattern(label: str, number: int) -> str:
    """Match an option by its label, by the label less its detail, or by its place."""
    label = _folded(label)
    place, letter = number + 1, chr(ord("a") + number)
    names = [re.escape(name) for name in (label, _DETAIL.split(label)[0]) if name]
    names += [
        f"(?:option|案|選択肢) ?(?:{place}|{letter})",
        f"{place}(?:番目?|つ目)",
        f"{letter}案",
    ]
    names += _ORDINALS[number : number + 1]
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
