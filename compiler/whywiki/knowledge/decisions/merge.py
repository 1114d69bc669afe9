"""One decision is often said three times: asked for, announced and reported."""

from collections.abc import Sequence

from whywiki.knowledge.decisions.exchange import Draft, Exchange
from whywiki.knowledge.decisions.prose import plain
from whywiki.knowledge.decisions.rules import drafts_in
from whywiki.knowledge.decisions.terms import likeness
from whywiki.knowledge.decisions.weights import ENOUGH, RESTATED, SURE, WORTH_KEEPING

_SAME_IN_EXCHANGE, _SAME_LATER = 0.4, 0.6  # the likeness at which two sentences are one decision
_LOOK_BACK = 60  # drafts


def settled_drafts(exchanges: Sequence[Exchange]) -> list[Draft]:
    settled: list[Draft] = []
    for place, exchange in enumerate(exchanges):
        own: list[Draft] = []
        for new in drafts_in(exchange):
            if new.score < WORTH_KEEPING:
                continue
            new.place = place
            known = settled[-_LOOK_BACK:] + own[-_LOOK_BACK:]
            fits = {old: _fit(old, new, exchanges[old.place].setting == "note") for old in known}
            if fits and fits[old := max(fits, key=fits.__getitem__)] >= 1:
                _absorb(old, new, exchanges[old.place].setting == "note")
            else:
                own.append(new)
        if own:
            settled += [draft for draft in own if draft.score >= ENOUGH]
    return settled


def _fit(old: Draft, new: Draft, is_summary: bool) -> float:
    """One or more when the two are the same decision."""
    if any(s in old.choice for s in new.choice):
        return 9
    first, distance = new.choice[0], new.place - old.place
    alike = max(likeness(a.terms, b.terms) for a in old.choice[:4] for b in new.choice)
    if not distance:
        if old.stands_alone and new.stands_alone:
            return 0
        # "B, please" is confirmed in other words, and followed by what was turned down.
        confirms = new.rule == "statement" and first.has("label", "settled", "declined", "reversal")
        is_same_line = any((s.anchor, s.line) == (first.anchor, first.line) for s in old.choice)
        goes_on = is_same_line and (new.rule == "stance" or first.has("declined"))
        if goes_on or (
            confirms and old.rule in ("acceptance", "stance") and (alike or old.score >= SURE)
        ):
            return 1 + alike
        return alike / _SAME_IN_EXCHANGE
    # Coming back to a subject, a person is as likely to change the decision as to repeat it.
    if not is_summary and (new.rule != "statement" or first.has("reversal")):
        return float(plain(first.text) == plain(old.choice[0].text))
    sums_up = distance == 1 and first.has("label", "settled") and not first.has("contrast")
    return alike / (_SAME_IN_EXCHANGE if is_summary or sums_up else _SAME_LATER)


def _absorb(old: Draft, new: Draft, is_summary: bool) -> None:
    first = new.choice[0]
    is_restated = first.anchor not in {s.anchor for s in old.choice} and len(old.choice) < 3
    added = [s for s in new.choice if s.text not in {known.text for known in old.choice}]
    if first.has("declined") and old.score >= SURE and not old.choice[0].has("declined"):
        old.rejected += added if not old.rejected else []
    elif new.score > old.score and old.rule == "statement":
        old.choice = added + old.choice
    else:
        old.choice += added
    old.score = max(old.score, new.score) + RESTATED * is_restated
    if new.settled_by == "person":
        old.settled_by = "person"
    if is_summary and new.place != old.place:
        # The conversation under the summary has the reasons and the options.
        old.place, old.stands_alone = new.place, False
        old.rejected, old.question = new.rejected, new.question
