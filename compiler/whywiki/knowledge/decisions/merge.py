"""One decision is often said three times: asked for, announced and reported."""

from collections.abc import Sequence

from whywiki.knowledge.decisions.evidence import reasons_for
from whywiki.knowledge.decisions.exchange import Draft, Exchange
from whywiki.knowledge.decisions.features import EXPLICIT, SURE
from whywiki.knowledge.decisions.rules import drafts_in, may_settle
from whywiki.text.markup import plain
from whywiki.text.words import is_in_japanese, likeness

# Scores are log odds, in tenths.
_ENOUGH = 4  # to be shown
_ENOUGH_IN_JAPANESE = 7  # its long replies gather more signs
_WORTH_KEEPING = -15  # to count as a restatement of another sentence
_RESTATED = 4  # added when it is said again elsewhere
_CROWDED = 5  # taken off for each better find in the exchange, since most are one change's details
_BARE = 8  # more, for a change that nothing explains
# The likeness at which two sentences are one decision.
_SAME_IN_EXCHANGE, _SAME_LATER = 0.4, 0.6
_LOOK_BACK = 60  # drafts


def settled_drafts(exchanges: Sequence[Exchange]) -> list[Draft]:
    """The convincing ones, then the doubtful."""
    settled: list[Draft] = []
    doubtful: list[Draft] = []
    for place, exchange in enumerate(exchanges):
        if not may_settle(exchange):
            continue
        own: list[Draft] = []
        for new in drafts_in(exchange):
            if new.score < _WORTH_KEEPING:
                continue
            new.place = place
            known = settled[-_LOOK_BACK:] + own[-_LOOK_BACK:]
            fits = {old: _fit(old, new, exchanges[old.place].setting == "note") for old in known}
            if fits and fits[old := max(fits, key=fits.__getitem__)] >= 1:
                _absorb(old, new, exchanges[old.place].setting == "note")
            else:
                own.append(new)
        _mark_doubtful(own, exchange)
        for draft in own:
            (doubtful if draft.is_doubtful else settled).append(draft)
    return settled + doubtful


def _mark_doubtful(drafts: list[Draft], exchange: Exchange) -> None:
    margins = {draft: _margin(draft) for draft in drafts}
    ranked = sorted((d for d in drafts if d.score < SURE), key=lambda d: -margins[d])
    is_settled = len(ranked) < len(drafts)  # then the reply mostly tells how that was carried out
    for rank, draft in enumerate(ranked):
        margin = margins[draft] - _CROWDED * min(rank + (is_settled and draft.rule != "stance"), 3)
        draft.is_doubtful = margin < 0 or (margin < _BARE and _is_bare(draft, exchange))


def _is_bare(draft: Draft, exchange: Exchange) -> bool:
    """A change that is told once, with no reason and no alternative, is mostly routine."""
    is_told_once = draft.rule == "statement" and len(draft.choice) == 1
    is_plain = is_told_once and not draft.choice[0].has("contrast", *EXPLICIT)
    return is_plain and not reasons_for(draft, exchange)


def _margin(draft: Draft) -> int:
    first = draft.choice[0]
    is_restated = any(
        s.anchor != first.anchor or abs(s.line - first.line) > 2 for s in draft.choice
    )
    is_japanese = draft.rule == "statement" and any(is_in_japanese(s.text) for s in draft.choice)
    return draft.score + _RESTATED * is_restated - (_ENOUGH_IN_JAPANESE if is_japanese else _ENOUGH)


def _fit(old: Draft, new: Draft, is_summary: bool) -> float:
    """One or more when the two are the same decision."""
    if any(s in old.choice for s in new.choice):
        return 9
    first, distance = new.choice[0], new.place - old.place
    alike = max(likeness(a.terms, b.terms) for a in old.choice[:2] for b in new.choice)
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
    added = [s for s in new.choice if s.text not in {known.text for known in old.choice}]
    old.other_seeds.append(new.seed)
    if new.place != old.place and not is_summary and not first.has(*EXPLICIT):
        return  # a later mention neither makes the choice nor tells who did
    if first.has("declined") and old.score >= SURE and not old.choice[0].has("declined"):
        old.rejected += added if not old.rejected else []
    elif new.score > old.score and old.rule == "statement":
        old.choice = added + old.choice
    elif old.score < SURE or new.score >= _ENOUGH:
        old.choice += added
    old.score = max(old.score, new.score)
    if new.settled_by == "person":
        old.settled_by = "person"
    if is_summary and new.place != old.place:
        # The conversation under the summary has the reasons and the options.
        old.place, old.stands_alone = new.place, False
        old.rejected, old.question = new.rejected, new.question
