"""A catalog of records that are held in memory, so that nothing made from it reads the vault."""

from collections.abc import Mapping

from msgspec.structs import replace

from whywiki.knowledge.projects import rename
from whywiki.model import Record, Skip, record_id
from whywiki.store.batches import Batch
from whywiki.store.cache import cache_key
from whywiki.store.catalog import Catalog

UNCITED = "no page cites it"


class ReducedCatalog(Catalog):
    """`whole`, with `reduced` in place of its records. Those that it lacks are held back."""

    def __init__(self, whole: Catalog, reduced: Mapping[str, Record]) -> None:
        self.whole, self.reduced, self.renames = whole, reduced, whole.renames
        self.project, self.cache, self.is_changed = whole.project, whole.cache, whole.is_changed
        self.cache_names = whole.cache_names  # shared, so that the cache keeps the work of both
        self.records, self.records_of, self.groups = [], {}, {}
        self.batches, self.reflection_batches = [], []
        reflection_keys = {batch.key for batch in whole.reflection_batches}
        for old in whole.batches:
            if cards := [card for card in whole.records_of[old.key] if card.id in reduced]:
                batch = self._add_batch(cards)
                if old.key in reflection_keys:
                    self.reflection_batches.append(batch)
        uncited = [_held_back(card) for card in whole.records if card.id not in reduced]
        self.skips = sorted([*whole.skips, *uncited], key=lambda skip: skip.path)

    def _add_batch(self, old_cards: list[Record]) -> Batch:
        records = tuple(self.reduced[card.id] for card in old_cards)
        batch = Batch(cache_key(self.project.settings, self.project.language, records), [], records)
        cards = [replace(self.reduced[card.id], path=card.path, turns=[]) for card in old_cards]
        for card in cards:
            rename(card, self.renames)
        self.batches.append(batch)
        self.cache_names.add(batch.key)
        self.records_of[batch.key] = cards
        self.records += cards
        return batch


def _held_back(card: Record) -> Skip:
    return Skip(card.path, UNCITED, withheld_ids=[card.id, record_id(card.session_id or card.path)])
