"""Leaving out the reasons that a decision's own page shows."""

import re
from collections.abc import Sequence

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.text.markup import plain

_NOT_A_LETTER = re.compile(r"[\W_]+")
_TELLING_LETTERS = 12  # fewer may be only an option's name


def apart_from(quotes: list[Quote], decisions: Sequence[Decision]) -> list[Quote]:
    """Drop a record's reasons that belong to its decisions. Alone, they would read as current."""
    if not decisions or not any(quote.aspect == "why" for quote in quotes):
        return quotes
    if any(d.finding.rule == "record" and d.status != "accepted" for d in decisions):
        # All of such a decision record argues for what does not hold.
        return [quote for quote in quotes if quote.aspect != "why"]
    findings = [source.finding for decision in decisions for source in decision.sources]
    excerpts = [e for f in findings for e in (*f.choice, *f.reasons, *f.rejected)]

    def is_repeat(quote: Quote) -> bool:
        own = _letters(quote.text)
        same_turn = (_letters(plain(e.text)) for e in excerpts if e.anchor == quote.anchor)
        return any(
            own in other or (len(other) >= _TELLING_LETTERS and other in own) for other in same_turn
        )

    return [quote for quote in quotes if quote.aspect != "why" or not is_repeat(quote)]


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()
