"""A record with its episodes and its exchanges, each cut once however many readers need it."""

from functools import cached_property
from itertools import tee

from whywiki.knowledge.decisions.exchange import Exchange, exchanges_of
from whywiki.knowledge.episodes.extract import each_episode, retitle
from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record


class Divided:
    """Nothing is cut before it is asked for. A title needs the first episode at most."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._for_title, self._episodes = tee(each_episode(record))

    def retitle(self) -> None:
        """Give the record a better title, if its own only repeats its first prompt."""
        retitle(self.record, self._for_title)

    @cached_property
    def episodes(self) -> list[Episode]:
        return list(self._episodes)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return exchanges_of(self.record)
