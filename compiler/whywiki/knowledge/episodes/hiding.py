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


def hide_in_title(record: Record, episodes: list[Episode], hidden: Hidden) -> None:
    """Take back a title that a record got from its first episode, if a hide covers it."""
    anchor = episodes[0].title_anchor if episodes else ""
    if record.written_title and hidden.covers(record, anchor, record.title):
        record.title = _neutral_title(record)


def _neutral_title(record: Record) -> str:
    return (
        " · ".join(filter(None, (record.value("project"), record.source, record.date))) or record.id
    )
