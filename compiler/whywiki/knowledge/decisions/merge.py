"""Joining the drafts that state one decision, such as a "B, please" and its confirmation."""

from collections.abc import Iterator, Sequence

from whywiki.knowledge.decisions.draft import Draft
from whywiki.knowledge.decisions.gathering import weighed_drafts
from whywiki.knowledge.decisions.matter import Matter
from whywiki.knowledge.decisions.rules import drafts_in
from whywiki.knowledge.decisions.withdrawals import conflict
from whywiki.text.markup import plain
from whywiki.text.words import likeness

_SAME_IN_EXCHANGE, _SAME_LATER = 0.4, 0.6  # the likeness at which two drafts are one decision
_LOOK_BACK = 60  # drafts


def drafts_by_matter(matters: Sequence[Matter]) -> Iterator[tuple[Matter, list[Draft]]]:
    """Yield each episode's decisions, with all the ways in which each was said joined into one."""
    stated: list[Draft] = []
    for exchange in (exchange for matter in matters for exchange in matter.exchanges):
        for new in drafts_in(exchange):
            fits = {old: _fit(old, new) for old in stated[-_LOOK_BACK:]}
            if fits and fits[old := max(fits, key=fits.__getitem__)] >= 1:
                _absorb(old, new)
            else:
                stated.append(new)
    by_exchange: dict[int, list[Draft]] = {}
    for draft in stated:
        by_exchange.setdefault(draft.exchange.number, []).append(draft)
    summed_up = [draft for draft in stated[:_LOOK_BACK] if draft.settled_by == "writer"]
    for matter in matters:
        own = [draft for e in matter.exchanges for draft in by_exchange.get(e.number, ())]
        if matter.has_work:
            own += weighed_drafts(matter, [*own[-_LOOK_BACK:], *summed_up])
        yield matter, own


def _fit(old: Draft, new: Draft) -> float:
    """One or more when two stated decisions are the same."""
    if any(s in old.choice for s in new.choice):
        return 9
    if new.rule == old.rule and conflict(old.core, new.core):
        return 0
    first, distance = new.choice[0], new.exchange.number - old.exchange.number
    alike = max(likeness(a.terms, b.terms) for a in old.choice[:2] for b in new.choice)
    if not distance:
        if old.is_listed and new.is_listed:
            return 0
        # "B, please" is confirmed in other words, and followed by what was turned down.
        is_same_line = any((s.anchor, s.line) == (first.anchor, first.line) for s in old.choice)
        goes_on = is_same_line and (new.rule == "stance" or first.has("declined"))
        if goes_on or (new.rule == "statement" and old.rule in ("acceptance", "stance")):
            return 1 + alike
        return alike / _SAME_IN_EXCHANGE
    # Coming back to a subject, a person is as likely to change the decision as to repeat it.
    is_summary = old.exchange.setting == "note"
    if not is_summary and (new.rule != "statement" or first.has("reversal", "contrast")):
        return float(plain(first.text) == plain(old.choice[0].text))
    return alike / (_SAME_IN_EXCHANGE if is_summary or distance == 1 else _SAME_LATER)


def _absorb(old: Draft, new: Draft) -> None:
    added = [s for s in new.choice if s.text not in {known.text for known in old.choice}]
    old.other_seeds.append(new.seed)
    if new.choice[0].has("declined") and not old.choice[0].has("declined"):
        old.rejected = old.rejected or added
    else:
        old.choice += added
    if new.settled_by == "person":
        old.settled_by = "person"
    if old.exchange.setting == "note" and new.exchange is not old.exchange:
        # The conversation under the summary has the reasons and the options.
        old.exchange, old.is_listed = new.exchange, False
        old.rejected, old.question = new.rejected, new.question
