"""Which episodes of a record are about a topic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record

if TYPE_CHECKING:
    from whywiki.knowledge.gist import Gist
    from whywiki.knowledge.topics.discovery import Topic


def episodes_about(topic: Topic, record: Record, episodes: Sequence[Episode]) -> list[Episode]:
    """Return the episodes whose title, request, result or commits name the topic.

    A record's own title speaks for its first episode. A tag that no episode names speaks for all.
    """
    if topic.is_project:
        return list(episodes)
    is_filed = record.id in topic.filed
    if is_filed and len(episodes) <= 1:
        return list(episodes)
    is_titled = is_filed and topic.is_named_in(record.title)
    named = [
        episode
        for place, episode in enumerate(episodes)
        if (is_titled and place == 0) or topic.is_named_in(_summary(episode))
    ]
    return named or (list(episodes) if is_filed else [])


def has_a_say(topic: Topic, record: Record, gist: Gist) -> bool:
    """Tell whether a session has anything to show on a topic's page. A note shows itself."""
    if record.findings or not gist.episodes or record.id in topic.filed:
        return True
    lines = [*map(_summary, gist.episodes), *(quote.text for quote in gist.quotes)]
    lines += [finding.title for finding in gist.findings]
    return topic.is_named_in("\n".join(lines))


def _summary(episode: Episode) -> str:
    lines = [episode.title, *(made.commit.subject for made in episode.commits)]
    lines += [excerpt.text for excerpt in (episode.request, episode.result) if excerpt]
    return "\n".join(lines)
