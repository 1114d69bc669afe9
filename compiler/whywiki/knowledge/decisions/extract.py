"""The decisions in one record."""

from datetime import tzinfo

from whywiki.knowledge.decisions import adr, evidence, outcomes, worth
from whywiki.knowledge.decisions.adr_names import is_instruction
from whywiki.knowledge.decisions.doubts import is_in_doubt
from whywiki.knowledge.decisions.draft import SURE, Draft
from whywiki.knowledge.decisions.matter import (
    ALIKE,
    Matter,
    closeness,
    matters_of,
)
from whywiki.knowledge.decisions.merge import drafts_by_matter
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.decisions.naming import ids_of, mark_of
from whywiki.knowledge.decisions.titling import title_for
from whywiki.knowledge.decisions.withdrawals import conflict, is_withdrawn
from whywiki.knowledge.divided import Divided
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.sentences import Sentence
from whywiki.text.words import telling, terms_of
from whywiki.vault.dates import day_in_name, parse_day

_ENOUGH = -1  # the score for a place in the log
_SOON, _LOOK_BACK = 2, 8  # exchanges, and findings
_SAME_TITLE = 0.5  # as a closeness
_SPOKEN_RULES = ("acceptance", "stance", "statement")
_CHOICE_CHARS, _CHOICE_SENTENCES = 420, 4


def findings_of(divided: Divided, zone: tzinfo) -> list[Finding]:
    """Return what stands at the end of each episode, then the doubtful findings by rank."""
    record = divided.record
    if is_instruction(record.shown_path):
        return []
    if finding := adr.read(record, zone):
        return [finding]
    shown: list[tuple[Draft, Finding]] = []
    doubtful = []
    for matter, drafts in drafts_by_matter(matters_of(divided)):
        for draft in sorted(drafts, key=lambda draft: draft.exchange.number):
            if is_withdrawn(draft, matter):
                continue
            finding = _finding(draft, matter, record, zone)
            if finding.is_doubtful:
                doubtful.append((draft.score, finding))
            elif first := _repeated_by(draft, finding, shown[-_LOOK_BACK:]):
                first.other_ids = [*first.other_ids, *finding.ids]
            else:
                shown.append((draft, finding))
    doubtful.sort(key=lambda scored: -scored[0])
    findings: dict[str, Finding] = {}
    for _, finding in [*shown, *doubtful]:
        findings.setdefault(finding.id, finding)
    return list(findings.values())


def _finding(draft: Draft, matter: Matter, record: Record, zone: tzinfo) -> Finding:
    exchange, first = draft.exchange, draft.choice[0]
    turn = exchange.prompt
    if draft.settled_by == "agent":
        turn = next((each for each in exchange.turns if each.anchor == first.anchor), turn)
    written_day = day_in_name(first.heading) if turn.role == "note" else None
    # In dispatched work, the prompts come from a program too.
    is_dispatched = record.kind == "agent_work" and draft.rule in _SPOKEN_RULES
    is_commentary = record.source == "Codex" and worth.is_commentary(draft, matter)
    is_unsure = draft.score < _ENOUGH or is_commentary or is_in_doubt(draft, matter)
    title = title_for(draft, matter)
    question = title.subject or evidence.question_of(draft)
    reasons = evidence.reasons_for(draft, matter)
    own_id, *other_ids = ids_of(record, draft.seed, *draft.other_seeds)
    is_routine = worth.is_routine(draft, matter, title.words, bool(reasons or question))
    return Finding(
        id=own_id,
        mark=mark_of(record.written_project, draft.seed),
        other_ids=other_ids,
        is_doubtful=is_unsure or is_routine or not title.stands_alone,
        weight=worth.weight_of(draft, matter, title.words, reasons),
        rule=draft.rule,
        title=title.words,
        status="rejected" if title.is_refusal else "accepted",
        settled_by="agent" if is_dispatched else draft.settled_by,
        date=written_day or (turn.time and parse_day(turn.time, zone)) or record.date,
        time=turn.time,
        anchor=turn.anchor or first.anchor,
        question=question.excerpt if question else None,
        choice=_excerpts(_shortened(draft.choice)),
        reasons=_excerpts(reasons),
        rejected=_excerpts(evidence.rejected_beside(draft)),
        outcome=_excerpts(outcomes.outcome_of(draft, matter)),
        deliveries=_excerpts(outcomes.deliveries_of(draft, matter)),
        reversals=_excerpts([s for s in draft.choice if s.has("reversal", "second_thoughts")]),
    )


def _repeated_by(
    draft: Draft, finding: Finding, earlier: list[tuple[Draft, Finding]]
) -> Finding | None:
    """A request and the report of its work may be found apart, and meet only in their titles."""
    is_reported = draft.settled_by == "agent"  # a summary may come at any time
    if draft.score == SURE and not is_reported:
        return None
    terms = telling(terms_of(finding.own_title))
    for old, first in earlier:
        if not is_reported and draft.exchange.number - old.exchange.number > _SOON:
            continue
        is_its_outcome = any(excerpt in finding.choice for excerpt in first.outcome)
        fit = closeness(terms, telling(terms_of(first.own_title)))
        if fit >= (ALIKE if is_its_outcome else _SAME_TITLE) and not conflict(old.core, draft.core):
            return first
    return None


def _shortened(choice: list[Sentence]) -> list[Sentence]:
    kept = choice[:1]
    for sentence in choice[1:]:
        if sum(len(s.text) for s in kept) + len(sentence.text) // 2 <= _CHOICE_CHARS:
            kept.append(sentence)
    return kept[:_CHOICE_SENTENCES]


def _excerpts(sentences: list[Sentence]) -> list[Excerpt]:
    return [sentence.excerpt for sentence in sentences]
