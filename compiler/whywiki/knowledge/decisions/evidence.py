"""What surrounds a choice: its reasons, the options turned down, and what came of it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from whywiki.knowledge.decisions.exchange import Draft, Exchange, line_starts, rest_of_line
from whywiki.knowledge.decisions.titles import reason_within
from whywiki.knowledge.quotations.set_aside import blank_set_aside
from whywiki.text.code import blank_fences
from whywiki.text.fitting import width
from whywiki.text.sentences import Sentence, holding
from whywiki.text.words import likeness

_REFERENCE = re.compile(r"[#/]\d+\b|\b(?=[a-f]*\d)[0-9a-f]{7,12}\b", re.A)  # a number or a hash
_NO_REASON = ("declined", "ruled_out", "caveat", "tooling", "looking", "narration", "step")
_NO_OUTCOME = ("hedge", "delivery", "intent", "looking", "restating")
_MAX_REASONS = 4
_MAX_QUESTION_CHARS = 240
EXCHANGES_AHEAD = 4


def reasons_for(draft: Draft, exchange: Exchange) -> list[Sentence]:
    """The nearest first: in the choice itself, right after it, then on the same subject."""
    if draft.stands_alone and draft.reasons:
        return draft.reasons
    found = [clause for s in draft.choice[:5] if (clause := reason_within(s))]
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
            # The next item of a list explains itself.
            found += [s for s in after[:1] if s.has("reason") and not _is_sibling(s, sentence)]
            found += [s for s in rest_of_line(sentence, nearby)[:2] if s.has("reason", "drawback")]
            before = [s for s in nearby[place - 1 : place] if s.anchor == sentence.anchor]
            is_cure = sentence.has("remedy", "repair")  # its diagnosis comes just before
            found += [
                s
                for s in before
                if (s.line == sentence.line and s.has("reason", "drawback"))
                or (is_cure and s.has("reason", "drawback", "finding"))
            ]
    found += draft.reasons
    if len(asked) <= 4:
        found += [s for s in asked if s.has("reason")]
    terms = draft.terms
    if exchange.prompt.role != "note":
        alike = {s: s.likeness(terms) for s in holding(nearby, "reason", "drawback")}
        others = (s for s in alike if alike[s] >= 0.3 and not _is_sibling(s, draft.choice[0]))
        found += sorted(others, key=lambda s: -alike[s])[:2]
    taken = {s.text for s in [*draft.choice, *draft.rejected]}
    usable = [s for s in found if s.text not in taken and _is_statement(s) and _explains(s)]
    aside = _set_aside([*usable, *draft.choice], exchange) if usable else []
    if not any(sentence in aside for sentence in draft.choice):
        usable = [sentence for sentence in usable if sentence not in aside]
    return _distinct(usable)[:_MAX_REASONS]


def _set_aside(sentences: list[Sentence], exchange: Exchange) -> list[Sentence]:
    """Those that stand under a label such as "Rejected:", and so explain another option."""
    found = []
    for turn in (exchange.prompt, *exchange.replies):
        own = [s for s in sentences if s.anchor == turn.anchor and s.text in turn.text]
        prose = blank_set_aside(blank_fences(turn.text)) if own else ""
        found += [sentence for sentence in own if sentence.text not in prose]
    return found


def _explains(sentence: Sentence) -> bool:
    is_errand = sentence.has("intent") and sentence.has("routine")
    is_empty = sentence.has("drawback") and len(sentence.terms) < 3 and not sentence.has("reason")
    return not (is_errand or is_empty or sentence.has(*_NO_REASON))


def _is_sibling(sentence: Sentence, item: Sentence) -> bool:
    is_listed = sentence.marker and sentence.indent <= item.indent and item.marker
    return bool(is_listed) and sentence.anchor == item.anchor and sentence.line != item.line


def _distinct(sentences: list[Sentence]) -> list[Sentence]:
    """A summary repeats a reason in nearly the same words."""
    kept: list[Sentence] = []
    for new in sentences:
        if not any(new.text == s.text or likeness(new.terms, s.terms) > 0.85 for s in kept):
            kept.append(new)
    return kept


def question_of(draft: Draft, exchange: Exchange) -> Sentence | None:
    """The person's words that raised the subject: in this prompt, or in the one before."""
    prompts = [exchange.previous, exchange] if draft.settled_by == "person" else [exchange]
    said = [s for e in prompts if e for s in e.asked[:8] if s not in draft.choice]
    if draft.settled_by == "person":  # what follows the choice explains it
        said = [s for s in said if s.anchor != exchange.prompt.anchor or s.has("question")]
    terms = draft.terms
    said = [s for s in said if len(s.terms) > 2 or s.has("question")]
    least = 1 if draft.rule == "acceptance" else 2  # shared terms
    on_topic = [
        s
        for s in said
        if len(s.terms & terms) >= (1 if s.has("question") else least)
        and len(s.text) < _MAX_QUESTION_CHARS
    ]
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
        s: fit
        for s in _later(draft, exchanges[:2], "result")
        if (fit := s.likeness(terms)) and s.has("result")
        if s not in draft.choice and _is_statement(s) and not s.has(*_NO_OUTCOME)
    }
    best = max(alike, key=alike.__getitem__, default=None)
    is_on_topic = best and alike[best] >= (0.35 if len(terms & best.terms) > 3 else 0.6)
    if best and is_on_topic:
        return [best]
    # The closing report on what a person asked for need not repeat their words.
    closing = exchanges[0].spoken[-1][:2] if alike and exchanges[0].spoken else []
    is_asked = draft.settled_by == "person" and draft.rule != "dialog"
    return [s for s in closing if is_asked and alike.get(s)][:1]


def deliveries_of(draft: Draft, exchanges: Sequence[Exchange]) -> list[Sentence]:
    """The next commit or pull request that the assistant names, before the subject changes."""
    terms = draft.terms
    same = takewhile(
        lambda e: len(e.asked_terms) < 12 or len(e.asked_terms & terms) > 1, exchanges[1:]
    )
    later = _later(draft, [exchanges[0], *same], "delivery")
    short = (s for s in later if len(s.text) < 300 and s.marker != "|")
    named = (s for s in short if _REFERENCE.search(s.text) and s.has("delivery"))
    return list(islice(named, 1))


def _later(draft: Draft, exchanges: Sequence[Exchange], cue: str) -> Iterator[Sentence]:
    own = [turn.anchor for turn in exchanges[0].replies]
    passed = own[: own.index(draft.choice[0].anchor)] if draft.choice[0].anchor in own else []
    # Later chat is advice on other things.
    for exchange in [exchanges[0], *(e for e in exchanges[1:] if e.setting != "chat")]:
        yield from holding([s for t in exchange.spoken for s in t if s.anchor not in passed], cue)


def _is_statement(sentence: Sentence) -> bool:
    is_whole = not sentence.is_heading and not sentence.text.rstrip("*").endswith((":", "："))
    return is_whole and 10 <= width(sentence.text) <= 500 and not sentence.has("question")
