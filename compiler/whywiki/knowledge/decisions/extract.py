"""The decisions in one record."""

from collections.abc import Callable, Iterator, Sequence
from datetime import tzinfo

from whywiki.knowledge.decisions import adr, dialogs, evidence, replies, statements
from whywiki.knowledge.decisions.exchange import Draft, Exchange, exchanges_of
from whywiki.knowledge.decisions.model import Excerpt, Finding, decision_id
from whywiki.knowledge.decisions.prose import Sentence, plain
from whywiki.knowledge.decisions.terms import likeness
from whywiki.knowledge.decisions.titles import clipped, title_of
from whywiki.knowledge.decisions.weights import ENOUGH, RESTATED, SURE, WORTH_KEEPING
from whywiki.model import Record
from whywiki.vault.dates import day_in_name, parse_day

# Each rule reads one exchange. Where two find the same decision, the earlier one describes it.
RULES: dict[str, Callable[[Exchange], Iterator[Draft]]] = {
    "dialog": dialogs.answers,  # a question dialog, answered
    "plan": dialogs.plans,  # a plan, approved or carried into a new session
    "acceptance": replies.picks,  # options or a recommendation, then "B" or "okay"
    "stance": replies.stances,  # "let's not…", which the assistant takes up
    "section": statements.sections,  # a list or table under "Decisions"
    "statement": statements.statements,  # "we chose…", "kept, because…", review triage
}

_SAME_IN_EXCHANGE, _SAME_LATER = 0.4, 0.6
_LOOK_BACK = 60  # drafts
_CHOICE_CHARS = 420


def findings_of(record: Record, zone: tzinfo) -> list[Finding]:
    if finding := adr.read(record, zone):
        return [finding]
    exchanges = exchanges_of(record)
    drafts: dict[Draft, int] = {}  # with the place of its exchange
    for place, exchange in enumerate(exchanges):
        for name, rule in RULES.items():
            for draft in rule(exchange):
                draft.rule = name
                if draft.score >= WORTH_KEEPING and not _absorbed(draft, place, drafts, exchanges):
                    drafts[draft] = place
    findings = (
        _finish(draft, exchanges[place:], record, zone)
        for draft, place in drafts.items()
        if draft.score >= ENOUGH
    )
    return list({finding.id: finding for finding in findings}.values())


def _absorbed(new: Draft, place: int, drafts: dict[Draft, int], exchanges: list[Exchange]) -> bool:
    """Add `new` to the draft that it says again, if there is one."""
    fits = {
        old: _fit(old, new, drafts[old] == place, exchanges[drafts[old]].prompt.role == "note")
        for old in list(drafts)[-_LOOK_BACK:]
    }
    old = max(fits, key=fits.__getitem__, default=None)
    if not old or fits[old] < 1:
        return False
    is_restated = new.choice[0].anchor not in {s.anchor for s in old.choice}
    old.score = max(old.score, new.score) + RESTATED * (is_restated and len(old.choice) < 3)
    if not (new.choice[0].has("declined") and old.score >= SURE and old.rule != "statement"):
        old.choice += [s for s in new.choice if s not in old.choice]
    if old.settled_by != "person" and new.settled_by == "person":
        old.settled_by = "person"
    if exchanges[drafts[old]].prompt.role == "note" and drafts[old] != place:
        # A summary above the transcript: the conversation has the reasons and the options.
        old.stands_alone, drafts[old] = False, place
        old.rejected, old.question = new.rejected, new.question
    return True


def _fit(old: Draft, new: Draft, is_same_exchange: bool, is_summary: bool) -> float:
    """One or more when the two are the same decision."""
    if any(s in old.choice for s in new.choice):
        return 9
    alike = max(likeness(a.terms, b.terms) for a in old.choice[:3] for b in new.choice)
    if is_same_exchange:
        is_reversal = any(s.has("reversal") for s in old.choice + new.choice)
        if old.stands_alone and new.stands_alone and not is_reversal:
            return 0
        # "B, please" is answered by "Decision: …" in other words, and by what was turned down.
        confirms = new.choice[0].has("label", "settled", "declined", "reversal")
        if confirms and new.rule == "statement" and old.rule in ("acceptance", "stance"):
            return 1 + alike
        return alike / _SAME_IN_EXCHANGE
    # Coming back to a subject, a person is as likely to change the decision as to repeat it.
    if not is_summary and (new.rule != "statement" or new.choice[0].has("reversal")):
        return float(plain(new.choice[0].text) == plain(old.choice[0].text))
    return alike / (_SAME_IN_EXCHANGE if is_summary else _SAME_LATER)


def _finish(draft: Draft, exchanges: Sequence[Exchange], record: Record, zone: tzinfo) -> Finding:
    exchange, first = exchanges[0], draft.choice[0]
    turns = (turn for turn in exchange.replies if turn.anchor == first.anchor)
    turn = (
        next(turns, exchange.prompt) if draft.rule in ("section", "statement") else exchange.prompt
    )
    written = day_in_name(first.heading) if turn.role == "note" else None
    reversals = [s for s in draft.choice if s.has("reversal")]
    clearest = max(draft.choice, key=_clarity)
    is_refusal = clearest.has("declined") and not clearest.has("settled", "label", "contrast")
    keeps_title = draft.title and (draft.stands_alone or not clearest.has("label", "settled"))
    reasons = evidence.reasons_for(draft, exchange)
    draft.choice = _within(draft.choice, _CHOICE_CHARS)
    return Finding(
        id=decision_id(
            record,
            (draft.question.text if draft.rule == "dialog" and draft.question else "") + first.text,
        ),
        rule=draft.rule,
        title=clipped(plain(draft.title)) if keeps_title else title_of(clearest.text),
        status="rejected" if is_refusal and not keeps_title else "accepted",
        settled_by=draft.settled_by,
        date=written or (turn.time and parse_day(turn.time, zone)) or record.date,
        time=turn.time,
        anchor=turn.anchor,
        question=draft.question.excerpt if draft.question else None,
        choice=_excerpts(draft.choice),
        reasons=_excerpts(reasons),
        rejected=_excerpts(evidence.rejected_beside(draft, exchange)),
        outcome=_excerpts(evidence.outcome_of(draft, exchanges)),
        deliveries=_excerpts(evidence.deliveries_of(draft, exchanges)),
        reversals=_excerpts(reversals),
    )


def _clarity(sentence: Sentence) -> float:
    """How well a sentence states the choice by itself."""
    return (
        3 * sentence.has("label", "settled")
        + sentence.has("change", "resolve", "declined")
        + 0.5 * sentence.anchor.startswith(("a", "n"))
        - 2 * sentence.has("reversal")
        - 4 * (len(sentence.terms) < 2)
        - (len(sentence.text) > 160)
    )


def _within(sentences: list[Sentence], limit: int) -> list[Sentence]:
    kept = sentences[:1]
    for sentence in sentences[1:]:
        if sum(len(s.text) for s in kept) + len(sentence.text) // 2 <= limit and len(kept) < 4:
            kept.append(sentence)
    return kept


def _excerpts(sentences: list[Sentence]) -> list[Excerpt]:
    return [sentence.excerpt for sentence in sentences]
