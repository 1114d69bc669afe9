"""What surrounds a choice: its reasons, the options turned down, and what came of it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts, rest_of_line
from whywiki.knowledge.decisions.prose import Sentence, width
from whywiki.knowledge.decisions.terms import likeness
from whywiki.knowledge.decisions.titles import reason_within

_REFERENCE = re.compile(r"[#/]\d+\b|\b(?=[a-f]*\d)[0-9a-f]{7,12}\b", re.A)  # a number or a hash
_NO_REASON = ("declined", "ruled_out", "caveat", "tooling")
_MAX_REASONS = 4
_MAX_QUESTION_CHARS = 240
EXCHANGES_AHEAD = 4


def reasons_for(draft: Draft, exchange: Exchange) -> list[Sentence]:
    """The nearest first: in the choice itself, right after it, then on the same subject."""
    if draft.stands_alone and draft.reasons:
        return draft.reasons
    found = [clause for s in draft.choice if (clause := reason_within(s))]
    if draft.stands_alone:
        return found
    asked = exchange.asked if draft.settled_by == "person" else []
    nearby = [*exchange.offered, *asked] if asked else []
    nearby += (
        exchange.parsed(exchange.prompt) if exchange.prompt.role == "note" else exchange.answered
    )
    for sentence in draft.choice:
        if sentence in nearby:
            place = nearby.index(sentence)
            after = [s for s in nearby[place + 1 : place + 3] if s.anchor == sentence.anchor]
            found += [s for s in after[:1] if s.has("reason")]
            found += [s for s in rest_of_line(sentence, nearby)[:2] if s.has("reason", "drawback")]
            before = [s for s in nearby[place - 1 : place] if s.anchor == sentence.anchor]
            found += [s for s in before if s.line == sentence.line and s.has("reason", "drawback")]
    found += draft.reasons
    if len(asked) <= 4:
        found += [s for s in asked if s.has("reason")]
    terms = draft.terms
    if exchange.prompt.role != "note":
        alike = {s: likeness(terms, s.terms) for s in nearby if s.has("reason", "drawback")}
        found += sorted((s for s in alike if alike[s] >= 0.3), key=lambda s: -alike[s])[:2]
    taken = {s.text for s in [*draft.choice, *draft.rejected]}
    usable = [
        s for s in found if s.text not in taken and _is_statement(s) and not s.has(*_NO_REASON)
    ]
    return list({s.text: s for s in usable}.values())[:_MAX_REASONS]


def question_of(draft: Draft, exchange: Exchange) -> Sentence | None:
    """The person's words that raised the subject: in this prompt, or in the one before."""
    prompts = [exchange.previous, exchange] if draft.settled_by == "person" else [exchange]
    said = [s for e in prompts if e for s in e.asked[:8] if s not in draft.choice]
    if draft.settled_by == "person":  # what follows the choice explains it
        said = [s for s in said if s.anchor != exchange.prompt.anchor or s.has("question")]
    terms = draft.terms
    said = [s for s in said if len(s.terms) > 2 or s.has("question")]
    on_topic = [s for s in said if s.terms & terms and len(s.text) < _MAX_QUESTION_CHARS]
    best = max(on_topic, key=lambda s: len(s.terms & terms) + s.has("question"), default=None)
    return draft.question or (None if draft.stands_alone else best)


def rejected_beside(draft: Draft, exchange: Exchange) -> list[Sentence]:
    """What the turn that settles a choice says it turned down."""
    anchors = {s.anchor for s in draft.choice if s.has("label", "settled", "reversal")}
    turns = [turn for turn in exchange.replies if turn.anchor in anchors]
    if draft.stands_alone or not turns or draft.settled_by == "agent":
        return draft.rejected
    sentences = exchange.parsed(turns[0])
    found = [s for s in line_starts(sentences) if s.is_under("rejected_heading") and s.marker]
    found += [s for s in sentences if s.has("declined", "ruled_out") and s not in found]
    return [s for s in found if s not in draft.choice] or draft.rejected


def outcome_of(draft: Draft, exchanges: Sequence[Exchange]) -> list[Sentence]:
    """The later report of finished work that is most like the choice."""
    terms = draft.terms
    alike = {
        s: likeness(terms, s.terms)
        for s in _later(draft, exchanges[:2], "result")
        if s not in draft.choice and _is_statement(s) and not s.has("hedge", "delivery")
    }
    best = max(alike, key=alike.__getitem__, default=None)
    is_on_topic = best and alike[best] >= (0.35 if len(terms & best.terms) > 3 else 0.6)
    return [best] if best and is_on_topic else []


def deliveries_of(draft: Draft, exchanges: Sequence[Exchange]) -> list[Sentence]:
    """The next commit or pull request that the assistant names."""
    later = _later(draft, exchanges, "delivery")
    named = (s for s in later if _REFERENCE.search(s.text) and len(s.text) < 300)
    return list(islice(named, 1))


def _later(draft: Draft, exchanges: Sequence[Exchange], cue: str) -> Iterator[Sentence]:
    own = [turn.anchor for turn in exchanges[0].replies]
    passed = own[: own.index(draft.choice[0].anchor)] if draft.choice[0].anchor in own else []
    for exchange in exchanges:
        yield from (s for s, _ in exchange.holding((cue,)) if s.anchor not in passed)


def _is_statement(sentence: Sentence) -> bool:
    is_whole = not sentence.is_heading and not sentence.text.rstrip("*").endswith((":", "："))
    return is_whole and 10 <= width(sentence.text) <= 500 and not sentence.has("question")
