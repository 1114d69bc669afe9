"""The decisions in one record."""

from collections.abc import Sequence
from datetime import tzinfo

from whywiki.knowledge.decisions import adr, evidence, outcomes
from whywiki.knowledge.decisions.adr_names import is_instruction
from whywiki.knowledge.decisions.draft import Draft
from whywiki.knowledge.decisions.matter import EXPLICIT, Matter, matters_of
from whywiki.knowledge.decisions.merge import drafts_by_matter
from whywiki.knowledge.decisions.model import Finding, Weight
from whywiki.knowledge.decisions.naming import ids_of, mark_of
from whywiki.knowledge.decisions.titling import title_for
from whywiki.knowledge.decisions.withdrawals import is_disputed, is_withdrawn
from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.sentences import Sentence
from whywiki.vault.dates import day_in_name, parse_day

_ENOUGH = -2  # the score for a place in the log
_MAJOR_SIGNS = 3
_SPOKEN_RULES = ("acceptance", "stance", "statement")
_CHOICE_CHARS, _CHOICE_SENTENCES = 420, 4


def findings_of(record: Record, episodes: Sequence[Episode], zone: tzinfo) -> list[Finding]:
    """Return what stands at the end of each episode, then the doubtful findings by rank."""
    if is_instruction(record.shown_path):
        return []
    if finding := adr.read(record, zone):
        return [finding]
    shown, doubtful = [], []
    for matter, drafts in drafts_by_matter(matters_of(record, episodes)):
        for draft in sorted(drafts, key=lambda draft: draft.exchange.number):
            if is_withdrawn(draft, matter):
                continue
            finding = _finding(draft, matter, record, zone)
            if finding.is_doubtful:
                doubtful.append((draft.score, finding))
            else:
                shown.append(finding)
    doubtful.sort(key=lambda scored: -scored[0])
    findings: dict[str, Finding] = {}
    for finding in [*shown, *(finding for _, finding in doubtful)]:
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
    is_commentary = record.source == "Codex" and _is_commentary(draft, matter)
    is_unsure = draft.score < _ENOUGH or is_commentary or is_disputed(draft, matter)
    title = title_for(draft, matter)
    question = evidence.question_of(draft)
    reasons = evidence.reasons_for(draft, matter)
    own_id, *other_ids = ids_of(record, draft.seed, *draft.other_seeds)
    return Finding(
        id=own_id,
        mark=mark_of(record.written_project, draft.seed),
        other_ids=other_ids,
        is_doubtful=is_unsure or not title.stands_alone,
        weight=_weight(draft, title.words, bool(reasons)),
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


def _weight(draft: Draft, title: str, has_reason: bool) -> Weight:
    """What shapes a project is settled by a person, argued for, and said more than once."""
    signs = [
        draft.settled_by != "agent",
        has_reason and draft.settled_by != "agent",  # an agent explains every step
        bool(draft.rejected) or any(sentence.has("contrast") for sentence in draft.choice),
        len({sentence.anchor for sentence in draft.choice}) > 1,
        draft.rule in ("plan", "section") or any(s.has(*EXPLICIT) for s in draft.choice),
        draft.exchange.setting != "work",  # someone took the trouble to tell it
    ]
    is_housekeeping = draft.core.part(title).has("housekeeping", "tooling")
    return "major" if sum(signs) - is_housekeeping >= _MAJOR_SIGNS else "minor"


def _is_commentary(draft: Draft, matter: Matter) -> bool:
    """Codex announces every step with a reason, so there a choice counts once it is made."""
    if draft.rule != "statement" or any(s.has(*EXPLICIT) for s in draft.choice):
        return False
    said = [remark for remark in matter.remarks_in(draft.choice) if remark.place != "prompt"]
    return all(remark.place == "work" or remark.sentence.has("intent") for remark in said)


def _shortened(choice: list[Sentence]) -> list[Sentence]:
    kept = choice[:1]
    for sentence in choice[1:]:
        if sum(len(s.text) for s in kept) + len(sentence.text) // 2 <= _CHOICE_CHARS:
            kept.append(sentence)
    return kept[:_CHOICE_SENTENCES]


def _excerpts(sentences: list[Sentence]) -> list[Excerpt]:
    return [sentence.excerpt for sentence in sentences]
