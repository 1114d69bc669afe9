"""Turning findings and quotes into the form that notes of cited passages store, and back."""

from collections.abc import Iterable
from datetime import date, tzinfo

from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.knowledge.timeline import moment_of
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.markup import without_links
from whywiki.vault.dates import parse_day
from whywiki.vault.findings import (
    LINK_LISTS,
    PASSAGE_LISTS,
    SINGLE_PASSAGES,
    Findings,
    StoredDecision,
    StoredPassage,
    StoredQuote,
)

_COPIED = (
    "id",
    "mark",
    "other_ids",
    "rule",
    "title",
    "status",
    "settled_by",
    "anchor",
    *LINK_LISTS,
    "weight",
    "written_by",
    "topics",
    "replaces_marks",
    "may_replace_marks",
)


def stored(findings: Iterable[Finding], quotes: Iterable[Quote], prompt_count: int) -> Findings:
    """Convert to the stored form, less each quote's context, which nothing cites."""
    return Findings(
        [_stored_decision(finding) for finding in findings],
        [StoredQuote(quote.text, quote.anchor, quote.aspect, quote.score) for quote in quotes],
        prompt_count,
    )


def stored_passage(excerpt: Excerpt) -> StoredPassage:
    """Convert an excerpt. A link keeps only its label, as its target may not be shared."""
    return StoredPassage(without_links(excerpt.text), excerpt.anchor)


def _stored_decision(finding: Finding) -> StoredDecision:
    fields = {name: getattr(finding, name) for name in _COPIED}
    for part in PASSAGE_LISTS:
        fields[part] = [stored_passage(each) for each in getattr(finding, part)]
    for part in SINGLE_PASSAGES:
        if excerpt := getattr(finding, part):
            fields[part] = stored_passage(excerpt)
    day = date.fromisoformat(finding.date) if finding.date else None
    return StoredDecision(date=day, **fields)


def restored_findings(findings: Findings, record: Record, zone: tzinfo) -> list[Finding]:
    """The stored decisions, dated in the time zone of the wiki that reads them."""
    times = {turn.anchor: turn.time for turn in record.turns}
    restored = {}
    for decision in findings.decisions:
        fields = {name: getattr(decision, name) for name in _COPIED}
        for part in PASSAGE_LISTS:
            fields[part] = [Excerpt(each.text, each.anchor) for each in getattr(decision, part)]
        for part in SINGLE_PASSAGES:
            if passage := getattr(decision, part):
                fields[part] = Excerpt(passage.text, passage.anchor)
        time = times.get(decision.anchor)
        written_day = decision.date.isoformat() if decision.date else None
        day = (time and parse_day(time, zone)) or written_day
        restored[decision.id] = Finding(date=day, time=time, **fields)
    return list(restored.values())


def restored_quotes(findings: Findings, record: Record, zone: tzinfo) -> list[Quote]:
    """Return the stored quotes, each with the time and the place of its turn."""
    places = {turn.anchor: place for place, turn in enumerate(record.turns)}
    quotes = []
    for quote in findings.quotes:
        place = places[quote.anchor]
        time = record.turns[place].time
        moment = moment_of(time, zone)
        quotes.append(
            Quote(quote.aspect, quote.text, quote.anchor, quote.score, moment, time, place)
        )
    return quotes
