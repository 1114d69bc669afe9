"""Turning a checked answer into parts of readings, and writing them to the vault."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from whywiki.config import Project
from whywiki.distill.packets import Outdated
from whywiki.distill.reading.answer import (
    AnsweredDecision,
    AnsweredSession,
    ReadingAnswer,
    known_place,
)
from whywiki.distill.reading.identity import name_decisions
from whywiki.distill.reading.sheet import NumberedSession, SessionSheet
from whywiki.errors import SkipFile
from whywiki.knowledge.decisions.extract import findings_of
from whywiki.knowledge.decisions.model import Settler
from whywiki.knowledge.divided import Divided
from whywiki.vault.findings import StoredPassage
from whywiki.vault.generated import read_generated, write_generated
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.readings.files import own_path
from whywiki.vault.readings.load import masked
from whywiki.vault.readings.stored import (
    VERSION,
    ReadDecision,
    ReadEpisode,
    Reading,
    ReadingPart,
    parts_of,
)


def store(
    answer: ReadingAnswer, sheet: SessionSheet, known: Sequence[str], writer: str, wiki: Project
) -> None:
    """Add a part to each session's reading. `known` are the marks of the packet's K1, K2…"""
    entries = sorted(answer.sessions, key=lambda entry: entry.session)
    readings: dict[Path, list[ReadingPart]] = {}
    pairs: list[tuple[AnsweredDecision, ReadDecision]] = []
    for entry, session in zip(entries, sheet.sessions, strict=True):
        entry.decisions.sort(key=lambda decision: decision.choice[0])
        part = masked(_part(entry, session, writer), masker_of(wiki.settings))
        file = wiki.vault / own_path(session.record.id)
        readings[file] = _joined(part, session, _stored_parts(file), wiki)
        pairs += zip(entry.decisions, part.decisions, strict=True)
    by_line = {number: read.mark for answered, read in pairs for number in answered.choice}
    for answered, read in pairs:
        read.replaces = [
            by_line[target] if isinstance(target, int) else known[known_place(target) or 0]
            for target in dict.fromkeys(answered.replaces)
        ]
    for file, parts in readings.items():
        write_generated(file, Reading(VERSION, parts))


def rewrite(wiki: Project, record_id: str, parts: list[ReadingPart]) -> None:
    """Store changes to parts that stand. The file's other parts stay."""
    file, reads = wiki.vault / own_path(record_id), [part.read for part in parts]
    others = [part for part in _stored_parts(file) if part.read not in reads]
    write_generated(file, Reading(VERSION, parts + others))


def _stored_parts(file: Path) -> list[ReadingPart]:
    """Return every part in a file, standing or not."""
    try:
        return read_generated(file, Reading, VERSION).parts if file.exists() else []
    except SkipFile as error:
        raise Outdated(f"{file}: {error}. It was left alone: mend it or delete it.") from None


def _joined(
    new: ReadingPart, session: NumberedSession, stored: list[ReadingPart], wiki: Project
) -> list[ReadingPart]:
    """Name the new part's decisions, and put it in the place of what it makes needless."""
    record = session.record
    standing = [part for part in parts_of(record) if part.read.keys().isdisjoint(new.read)]
    reads = [part.read for part in standing]
    kept = [part for part in stored if part.read in reads]
    former = [d for part in stored if part.read not in reads for d in part.decisions]
    anchors = {block.turn.anchor for block in session.blocks}
    found = findings_of(Divided(record), wiki.settings.zone)
    by_rules = [f for f in found if any(excerpt.anchor in anchors for excerpt in f.choice)]
    taken = {known for p in standing for d in p.decisions for known in (d.id, *d.other_ids)}
    name_decisions(new.decisions, record, former, by_rules, taken)
    places = {turn.anchor: place for place, turn in enumerate(record.turns)}
    return sorted([*kept, new], key=lambda p: places[next(iter(p.read)).partition("+")[0]])


def _part(entry: AnsweredSession, session: NumberedSession, writer: str) -> ReadingPart:
    episodes = []
    for episode in entry.episodes:
        result = _quoted([episode.result], session)[0] if episode.result else None
        first = session.episodes[episode.episode].first
        episodes.append(ReadEpisode(first, _tidy(episode.title), result))
    return ReadingPart(
        written_by_model=writer,
        topics=[_tidy(topic) for topic in entry.topics],
        episodes=episodes,
        decisions=[_decision(decision, session) for decision in entry.decisions],
        read={block.key: block.digest for block in session.blocks},
    )


def _decision(decision: AnsweredDecision, session: NumberedSession) -> ReadDecision:
    return ReadDecision(
        id="",
        mark="",
        title=_tidy(decision.title),
        weight=decision.weight,
        settled_by=_settler(decision, session),
        choice=_quoted(decision.choice, session),
        reasons=_quoted(decision.reason, session),
        rejected=_quoted(decision.rejected, session),
        outcome=_quoted(decision.outcome, session),
        topics=[_tidy(topic) for topic in decision.topics],
        phrases=[_tidy(phrase) for phrase in decision.en + decision.ja],
    )


def _settler(decision: AnsweredDecision, session: NumberedSession) -> Settler:
    if session.lines[decision.choice[0]].turn.role == "note":
        return "writer"
    return "agent" if session.record.kind == "agent_work" else decision.by


def _quoted(numbers: Iterable[int], session: NumberedSession) -> list[StoredPassage]:
    lines = (session.lines[number] for number in dict.fromkeys(numbers))
    return [StoredPassage(line.text, line.turn.anchor) for line in lines]


def _tidy(words: str) -> str:
    """Make a model's words one line."""
    printable = "".join(c if c.isprintable() else " " for c in words)
    return " ".join(printable.split())
