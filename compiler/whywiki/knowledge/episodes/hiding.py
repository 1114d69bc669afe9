"""Episodes without the words of hidden decisions."""

from msgspec.structs import replace

from whywiki.knowledge.decisions.hiding import Hidden
from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt


def without_hidden(episode: Episode, record: Record, hidden: Hidden) -> Episode:
    """Drop a request or a result that a hide covers, and replace such a title."""

    def shown(excerpt: Excerpt | None) -> Excerpt | None:
        return None if excerpt and hidden.covers(record, excerpt.anchor, excerpt.text) else excerpt

    kept = replace(episode, request=shown(episode.request), result=shown(episode.result))
    if hidden.covers(record, episode.title_anchor, episode.title):
        kept.title, kept.title_source = _neutral_title(record), "record"
    return kept


def shown_title(record: Record, episodes: list[Episode], hidden: Hidden) -> str:
    """Return a record's title, or where and when it was made if a hide covers that."""
    anchor = episodes[0].title_anchor if episodes else ""
    return _neutral_title(record) if hidden.covers(record, anchor, record.title) else record.title


def _neutral_title(record: Record) -> str:
    return (
        " · ".join(filter(None, (record.value("project"), record.source, record.date))) or record.id
    )
