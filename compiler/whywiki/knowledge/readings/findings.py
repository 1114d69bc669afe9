"""A record's findings, episodes and topics: a reading's where it has one, else the rules'."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo

from msgspec.structs import replace

from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record, Turn
from whywiki.text.excerpt import Excerpt
from whywiki.vault.dates import parse_day
from whywiki.vault.findings import StoredPassage
from whywiki.vault.readings.blocks import blocks_of
from whywiki.vault.readings.stored import ReadDecision, ReadingPart


def read_findings(
    record: Record, parts: Sequence[ReadingPart], by_rules: Sequence[Finding], zone: tzinfo
) -> list[Finding]:
    """Return the decisions that were read, and the rules' own for the turns not yet read.

    What the rules found and the model did not becomes doubtful, so a correction can still name it.
    """
    turns = {turn.anchor: turn for turn in record.turns}
    read = [
        _finding(decision, part, turns, record, zone)
        for part in parts
        for decision in part.decisions
    ]
    heirs = {known: finding for finding in read for known in finding.ids}
    read_keys = {key for part in parts for key in part.read}
    texts: dict[str, list[str]] = {}
    unread_anchors = set()
    for block in blocks_of(record):
        if block.key in read_keys:
            texts.setdefault(block.turn.anchor, []).append(block.text)
        else:
            unread_anchors.add(block.turn.anchor)
    others = []
    for finding in by_rules:
        first = finding.choice[0]
        is_read = first.anchor in texts
        if is_read and first.anchor in unread_anchors:
            is_read = any(first.text in text for text in texts[first.anchor])
        if heir := heirs.get(finding.id):
            heir.restatements = [*heir.restatements, *finding.stated]
            heir.date = finding.date if first.anchor == heir.anchor else heir.date
        else:
            others.append(replace(finding, is_doubtful=True) if is_read else finding)
    return read + others


def _finding(
    decision: ReadDecision,
    part: ReadingPart,
    turns: Mapping[str, Turn],
    record: Record,
    zone: tzinfo,
) -> Finding:
    turn = turns[decision.choice[0].anchor]
    return Finding(
        id=decision.id,
        mark=decision.mark,
        other_ids=decision.other_ids,
        rule="reading",
        title=decision.title,
        written_by=part.written_by_model,
        weight=decision.weight,
        settled_by=decision.settled_by,
        date=(turn.time and parse_day(turn.time, zone)) or record.date,
        time=turn.time,
        anchor=turn.anchor,
        choice=_excerpts(decision.choice),
        reasons=_excerpts(decision.reasons),
        rejected=_excerpts(decision.rejected),
        outcome=_excerpts(decision.outcome),
        topics=decision.topics,
        phrases=decision.phrases,
        replaces_marks=decision.replaces,
        may_replace_marks=decision.may_replace,
        is_compared=decision.is_compared,
    )


def _excerpts(passages: Sequence[StoredPassage]) -> list[Excerpt]:
    return [Excerpt(passage.text, passage.anchor) for passage in passages]


def read_episodes(parts: Sequence[ReadingPart], by_rules: Sequence[Episode]) -> list[Episode]:
    """Title the episodes. One that was read in parts has the first title and the last result."""
    episodes = {episode.first: episode for episode in by_rules}
    for part in parts:
        for read in part.episodes:
            if not (episode := episodes.get(read.first)):
                continue
            if read.title and not episode.written_by:
                episode.by_rules = replace(episode)
                episode.title, episode.title_anchor = read.title, ""
                episode.written_by = part.written_by_model
            if read.result:
                episode.result = Excerpt(read.result.text, read.result.anchor)
    return list(episodes.values())


def topics_named(parts: Sequence[ReadingPart]) -> list[str]:
    """List the topics of a record and of its decisions."""
    names = [name for part in parts for name in part.topics]
    names += [name for part in parts for decision in part.decisions for name in decision.topics]
    return list(dict.fromkeys(names))


def with_topics(record: Record, names: Sequence[str]) -> Record:
    """Return a copy that is filed under these topics, as if its frontmatter named them."""
    if not names:
        return record
    topics = [*record.properties.get("topics", ()), *names]
    return replace(record, properties=record.properties | {"topics": topics})
