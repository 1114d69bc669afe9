"""Telling whether a sentence gives a reason, a result, a failure, a lesson or a loose end."""

from collections import Counter
from collections.abc import Collection
from itertools import compress
from typing import Literal

from whywiki.text.cues import Cue, CueSet

Aspect = Literal["why", "outcome", "failure", "lesson", "open"]

DONE = Cue("quotations.done", flags=0)
CHANGE = Cue("quotations.change", whole_words=True, flags=0)

_CUES = CueSet("aspects")
# The aspect that each cue marks, and its weight.
_MARKS: dict[str, tuple[Aspect, int]] = {
    "choice": ("why", 4),
    "reason": ("why", 3),
    "advice": ("why", 2),
    "outcome": ("outcome", 4),
    "failure": ("failure", 7),
    "cause": ("lesson", 8),
    "discovery": ("lesson", 5),
    "open": ("open", 8),
}
_NEVER = {aspect: Cue(f"quotations.not_{aspect}", flags=0) for aspect, _ in _MARKS.values()}


class Scanner:
    """Looks for the cues of some aspects."""

    def __init__(self, aspects: Collection[Aspect]) -> None:
        self._names = tuple(name for name, (aspect, _) in _MARKS.items() if aspect in aspects)

    def is_cued(self, text: str) -> bool:
        """Tell whether a text of any length has one of the cues."""
        return _CUES.mentions(text, self._names)

    def cued(self, texts: list[str]) -> list[str]:
        """Return the texts that have one of the cues."""
        return list(compress(texts, _CUES.may_hold(texts, self._names)))

    def judge(self, sentence: str) -> tuple[Aspect, int]:
        """Return the aspect whose cues weigh most, and their weight."""
        found = _CUES.found_in(sentence)
        if not found:
            return "why", 0
        weights: Counter[Aspect] = Counter()
        for name in self._names:
            aspect, weight = _MARKS[name]
            if name in found and not _NEVER[aspect].search(sentence.lower()):
                weights[aspect] += weight
        return weights.most_common(1)[0] if weights else ("why", 0)
