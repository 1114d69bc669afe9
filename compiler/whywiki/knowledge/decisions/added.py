"""A decision made from words that a person points at, where no rule finds one."""

from datetime import tzinfo

from whywiki.knowledge.decisions.clauses import title_of
from whywiki.knowledge.decisions.model import Finding, Settler
from whywiki.knowledge.decisions.naming import ids_of, mark_of
from whywiki.model import SPOKEN, Record, Turn
from whywiki.text.excerpt import Excerpt
from whywiki.text.markup import plain
from whywiki.vault.dates import parse_day

_SETTLERS: dict[str, Settler] = {"user": "person", "assistant": "agent"}


class NotSaid(LookupError):
    """The record does not hold these words."""


def quoted_finding(record: Record, quote: str, reason: str, zone: tzinfo) -> Finding:
    """Make a finding of a quotation, and of a reason if one is given."""
    turn = _turn_saying(record, quote)
    return Finding(
        id=ids_of(record, quote)[0],
        mark=mark_of(record.written_project, quote),
        rule="added",
        title=title_of(quote),
        settled_by=_SETTLERS.get(turn.role, "writer"),
        date=(turn.time and parse_day(turn.time, zone)) or record.date,
        time=turn.time,
        anchor=turn.anchor,
        choice=[Excerpt(quote, turn.anchor)],
        reasons=[Excerpt(reason, _turn_saying(record, reason).anchor)] if reason else [],
    )


def _turn_saying(record: Record, words: str) -> Turn:
    """Words copied from a page have lost their Markdown marks, so compare without them too."""
    bare = plain(words)
    for turn in record.turns:
        if turn.role in SPOKEN and (words in turn.text or bare in plain(turn.text)):
            return turn
    raise NotSaid(words)
