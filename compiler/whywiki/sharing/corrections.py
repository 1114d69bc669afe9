"""The corrections that travel with an export."""

import unicodedata
from collections.abc import Iterator, Mapping

import msgspec

from whywiki.knowledge.decisions.curate import Applied
from whywiki.knowledge.decisions.log import DecisionLog
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.naming import PRIVATE_SPAN, mark_of
from whywiki.sharing.folder import Shared
from whywiki.vault.shared_corrections import (
    VERSION,
    ExportedDecision,
    SharedCorrections,
    SharedEntry,
    file_name,
)
from whywiki.wiki import Wiki


def exported_corrections(wiki: Wiki, author: str, names: Mapping[str, str]) -> dict[str, Shared]:
    """Return the file of corrections by its name, if there are any.

    `names` gives the file of each exported record. Words appear in it only as hashes, except for
    those that the author typed into an entry, which are masked already.
    """
    if not wiki.corrections:
        return {}
    notes = {record_id: unicodedata.normalize("NFC", name) for record_id, name in names.items()}
    log = wiki.graph.decision_log
    entries = list(dict.fromkeys(_hides(log, notes)))
    for applied in log.applied:
        # What an entry says of a hidden decision is as unwanted as the rest of it.
        is_hidden = applied.decisions[0] in log.hidden.decisions
        if not is_hidden and all(decision.record.id in notes for decision in applied.decisions):
            entries.append(_shared(applied, notes))
    if not entries:
        return {}
    data = msgspec.json.encode(SharedCorrections(VERSION, sorted(notes.values()), entries))
    content = msgspec.json.format(data, indent=1) + b"\n"
    return {file_name(author): Shared(content, needs="corrections")}


def _hides(log: DecisionLog, notes: Mapping[str, str]) -> Iterator[SharedEntry]:
    """Name every hidden source, since the one that the entry names may not be exported."""
    marks = [(source.record.id, source.finding.mark) for source in log.hidden.decisions]
    marks += [
        (passage.record_id, mark_of(passage.project, passage.text))
        for passage in log.hidden.unfound
        if passage.anchor != PRIVATE_SPAN
    ]
    for record_id, mark in sorted(marks):
        if record_id in notes:
            yield SharedEntry("hide", ExportedDecision(notes[record_id], mark))


def _shared(applied: Applied, notes: Mapping[str, str]) -> SharedEntry:
    def place(decision: Decision) -> ExportedDecision:
        return ExportedDecision(notes[decision.record.id], decision.finding.mark)

    entry, (subject, *others) = applied
    other = place(others[0]) if others else None
    title = entry.title or entry.to
    typed = entry.quote, entry.reason, title, entry.outcome, entry.weight
    return SharedEntry(entry.action, place(subject), other, *typed)
