"""The decisions in one record."""

from collections.abc import Sequence
from datetime import tzinfo

from whywiki.knowledge.decisions import adr, evidence
from whywiki.knowledge.decisions.adr_names import is_instruction
from whywiki.knowledge.decisions.exchange import Draft, Exchange, exchanges_of
from whywiki.knowledge.decisions.features import CHOOSING, EXPLICIT
from whywiki.knowledge.decisions.merge import settled_drafts
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.decisions.naming import decision_id, mark_of
from whywiki.knowledge.decisions.titles import title_of
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import fitted
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence
from whywiki.vault.dates import day_in_name, parse_day

_SPOKEN_RULES = ("acceptance", "stance", "statement")
_CHOICE_CHARS, _CHOICE_SENTENCES = 420, 4


def findings_of(record: Record, zone: tzinfo) -> list[Finding]:
    if is_instruction(record.shown_path):
        return []
    if finding := adr.read(record, zone):
        return [finding]
    exchanges = exchanges_of(record)
    findings: dict[str, Finding] = {}
    for draft in settled_drafts(exchanges):
        draft.is_doubtful |= record.source == "Codex" and _is_commentary(draft)
        finding = _found(draft, exchanges[draft.place], record, zone)
        if draft.is_doubtful:
            findings.setdefault(finding.id, finding)
        else:
            _describe(
                finding, draft, exchanges[draft.place : draft.place + evidence.EXCHANGES_AHEAD]
            )
            findings[finding.id] = finding
    return list(findings.values())


def _is_commentary(draft: Draft) -> bool:
    """Codex gives a reason for every step, even for the tool or branch that it works with."""
    if draft.rule != "statement" or any(s.has(*EXPLICIT) for s in draft.choice):
        return False
    is_announced = draft.settled_by == "agent" and all(s.has("intent") for s in draft.choice)
    return is_announced or draft.choice[0].has("tooling", "git") or "procedure" in draft.features


def _found(draft: Draft, exchange: Exchange, record: Record, zone: tzinfo) -> Finding:
    """Who said it, and when. This much is cheap enough to keep for a doubtful one too."""
    first = draft.choice[0]
    saying = (turn for turn in exchange.replies if turn.anchor == first.anchor)
    turn = next(saying, exchange.prompt) if draft.settled_by == "agent" else exchange.prompt
    written_day = day_in_name(first.heading) if turn.role == "note" else None
    # In dispatched work, the prompts come from a program too.
    is_dispatched = record.kind == "agent_work" and draft.rule in _SPOKEN_RULES
    return Finding(
        id=decision_id(record.id, draft.seed),
        mark=mark_of(record.written_project, draft.seed),
        other_ids=[decision_id(record.id, seed) for seed in draft.other_seeds],
        is_doubtful=draft.is_doubtful,
        rule=draft.rule,
        title="",
        settled_by="agent" if is_dispatched else draft.settled_by,
        date=written_day or (turn.time and parse_day(turn.time, zone)) or record.date,
        time=turn.time,
        anchor=turn.anchor or first.anchor,
        choice=[first.excerpt],
    )


def _describe(finding: Finding, draft: Draft, exchanges: Sequence[Exchange]) -> None:
    choice = _shortened(draft.choice)
    clearest = max([*choice, *(s for s in draft.choice if s.has("label", "settled"))], key=_clarity)
    keeps_title = draft.title and (draft.stands_alone or not clearest.has("label", "settled"))
    is_refusal = clearest.has("declined") and not clearest.has("settled", "contrast")
    question = evidence.question_of(draft, exchanges[0])
    finding.title = fitted(plain(draft.title)) if keeps_title else title_of(clearest.text)
    finding.status = "rejected" if is_refusal and not keeps_title else "accepted"
    finding.question = question.excerpt if question else None
    finding.choice = _excerpts(choice)
    finding.reasons = _excerpts(evidence.reasons_for(draft, exchanges[0]))
    finding.rejected = _excerpts(evidence.rejected_beside(draft, exchanges[0]))
    finding.outcome = _excerpts(evidence.outcome_of(draft, exchanges))
    finding.deliveries = _excerpts(evidence.deliveries_of(draft, exchanges))
    finding.reversals = _excerpts([s for s in draft.choice if s.has("reversal")])


def _clarity(sentence: Sentence) -> float:
    """How well a sentence states the choice by itself."""
    return (
        3 * sentence.has("label", "settled")
        + sentence.has(*CHOOSING, "resolve", "recommendation")
        + sentence.has("remedy", "repair")
        + 2 * (sentence.anchor == "note")  # a summary
        + 0.5 * (sentence.anchor[0] == "a" and sentence.has(*CHOOSING))
        - (sentence.marker == "|" or sentence.text.endswith((":", "：")))
        - sentence.has("tooling", "looking", "hedge", "step")
        - 2 * sentence.has("reversal", "caveat", "pointer")
        - 4 * (len(sentence.terms) < 2)
        - (len(sentence.text) > 160)
    )


def _shortened(choice: list[Sentence]) -> list[Sentence]:
    kept = choice[:1]
    for sentence in choice[1:]:
        if sum(len(s.text) for s in kept) + len(sentence.text) // 2 <= _CHOICE_CHARS:
            kept.append(sentence)
    return kept[:_CHOICE_SENTENCES]


def _excerpts(sentences: list[Sentence]) -> list[Excerpt]:
    return [sentence.excerpt for sentence in sentences]
