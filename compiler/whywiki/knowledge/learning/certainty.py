"""Whether a reflection reports an observation or only a guess."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from whywiki.text.cues import Cue
from whywiki.vault.reflections.model import Metric, Reflection
from whywiki.vault.reflections.spellings import progress_of

_READ_CHARS = 2000
_HEDGE = Cue("reflections.hedge", whole_words=True, flags=0)
_OPENING_HEDGE = Cue("reflections.opening_hedge", "({})[、,]")
_OBSERVATION = Cue("reflections.observation", whole_words=True, flags=0)
_UNMEASURED = Cue("reflections.unmeasured", whole_words=True, flags=0)
_NOTHING_SEEN = Cue("reflections.nothing_seen", r"\W*{}?\W*")
_CLAUSE_END = Cue("reflections.clause_end", r"[。、;\n]|[.,!?] |{}")
_FIGURE = re.compile(r"(?<![a-z\d])\d")
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")

Doubt = Literal["no_outcome", "guess"]


def has_failed(entry: Reflection) -> bool:
    return progress_of(entry.status) == "failed"


def doubt(entry: Reflection) -> Doubt | None:
    """Why the entry is no evidence, if it is none."""
    if any(is_measured(metric, entry) for metric in entry.metrics):
        return None
    if _NOTHING_SEEN.fullmatch(entry.outcome[:100].lower()):
        return "guess" if entry.metrics else "no_outcome"
    return "guess" if _wording_of(entry.outcome).is_guess else None


def is_measured(metric: Metric, entry: Reflection) -> bool:
    """Tell whether a number was measured.

    A number that the outcome only guesses at is a guess, unless the entry says otherwise.
    """
    if metric.measured is not None:
        return metric.measured
    wording, value = _wording_of(entry.outcome), abs(metric.value)
    return value in wording.stated or (wording.vouches and value not in wording.guessed)


class _Wording(NamedTuple):
    is_guess: bool  # it hedges, and reports nothing seen
    vouches: bool  # for a number that it does not give
    stated: set[float]
    guessed: set[float]


@lru_cache(1024)
def _wording_of(outcome: str) -> _Wording:
    text = outcome[:_READ_CHARS].lower()
    if not _HEDGE.search(text):
        return _Wording(False, True, set(), set())
    # A hedge that opens a sentence, as おそらく、 does, covers what follows it.
    clauses = _CLAUSE_END.split(_OPENING_HEDGE.sub(r"\1 ", text))
    plain = " ; ".join(clause for clause in clauses if not _HEDGE.search(clause))
    is_seen = bool(_OBSERVATION.search(plain))
    stated = numbers_in(plain) if is_seen or not _UNMEASURED.search(text) else set()
    has_figure = bool(stated and _FIGURE.search(plain))
    return _Wording(not is_seen and not has_figure, is_seen, stated, numbers_in(text))


def numbers_in(text: str) -> set[float]:
    """The numbers that a text writes in digits, without their signs."""
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}
