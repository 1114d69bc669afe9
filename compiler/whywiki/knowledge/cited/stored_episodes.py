"""Turning episodes into the form that notes of cited passages store, and back."""

from collections.abc import Iterable

from whywiki.knowledge.cited.stored_findings import stored_passage
from whywiki.knowledge.episodes.handoffs import HandOff
from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.vault.findings import Findings, Origin, StoredEpisode
from whywiki.vault.turns import ANCHOR_LETTERS


def cited_episodes(handoffs: Iterable[HandOff]) -> dict[str, list[StoredEpisode]]:
    """Return by record what pages show of these hand-offs: the later episode's title and result.

    The earlier episode is stored without any words, only to tell which decisions it holds.
    """
    found: dict[str, dict[str, StoredEpisode]] = {}

    def stored(episode: Episode) -> StoredEpisode:
        bare = StoredEpisode(id=episode.id, first=episode.first, last=episode.last)
        return found.setdefault(episode.record_id, {}).setdefault(episode.id, bare)

    for kind, source, _, target in handoffs:
        stored(source)
        later = stored(target)
        later.title, later.origin = target.title, Origin(kind, source.id)
        later.written_by = target.written_by
        if target.result and target.result.anchor.startswith(ANCHOR_LETTERS["assistant"]):
            later.result = stored_passage(target.result)
    return {record_id: list(episodes.values()) for record_id, episodes in found.items()}


def restored_episodes(findings: Findings, record: Record) -> list[Episode]:
    """Return the stored episodes in the order of their turns."""
    places = {turn.anchor: place for place, turn in enumerate(record.turns)}
    return [
        Episode(
            id=stored.id,
            record_id=record.id,
            title=stored.title or record.title,
            title_source="record",
            written_by=stored.written_by,
            first=stored.first,
            last=stored.last,
            anchors=list(places)[places[stored.first] : places[stored.last] + 1],
            started=record.turns[places[stored.first]].time,
            ended=record.turns[places[stored.last]].time,
            result=Excerpt(stored.result.text, stored.result.anchor) if stored.result else None,
            origin=(stored.origin.kind, stored.origin.episode) if stored.origin else None,
        )
        for stored in sorted(findings.episodes, key=lambda stored: places[stored.first])
    ]
