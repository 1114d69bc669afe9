"""The vault as it is now: its records, the files left out, and the batches that hold them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from whywiki.batches import CARDS, Batch, Group, cut_batches, derive, derive_all, make_batch
from whywiki.cache import Cache
from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.model import Record, Skip, record_id
from whywiki.vault.scan import Entry, scan

T = TypeVar("T")


class Catalog:
    def __init__(self, project: Project, expected_parts: Sequence[str] = ()) -> None:
        """Notes that must be read anyway yield `expected_parts` in the same pass."""
        self.project = project
        self.cache = Cache(project.cache_dir)
        notes, self.skips = scan(project)
        self.cache.prepare()
        singles = list(cut_batches(project, [(note,) for note in notes]))
        cards = dict(self._cards(singles, expected_parts))
        alone, together = self._sort_out(cards)
        kept = (make_batch(project, [g for g in b.groups if g in alone]) for b in singles)
        self.batches = [
            # A file that yields no record adds nothing to a part, so its batch can stay.
            single if all(g in alone or isinstance(cards[g], Skip) for g in single.groups) else rest
            for single, rest in zip(singles, kept, strict=True)
        ]
        self.batches += cut_batches(project, together)
        cards |= self._cards([b for b in self.batches if b not in singles], expected_parts)
        self.cache_names = {batch.key for batch in self.batches}
        self.cache_names |= {f"{batch.key}.{CARDS}" for batch in singles}
        self.records: list[Record] = []
        self.homes: dict[str, tuple[Batch, Group]] = {}
        for batch in self.batches:
            for group in batch.groups:
                if isinstance(card := cards[group], Record):
                    self.records.append(card)
                    self.homes[card.id] = batch, group
        self.skips.sort(key=lambda skip: skip.path)

    def prepare(self, parts: Sequence[str]) -> None:
        jobs = [
            (batch, missing)
            for batch in self.batches
            if (missing := [part for part in parts if not self.cache.has(f"{batch.key}.{part}")])
        ]
        derive_all(self.project, list(jobs))

    def part(self, batch: Batch, part: str, shape: type[T]) -> T:
        name = f"{batch.key}.{part}"
        if (value := self.cache.get(name, shape)) is None:
            derive(self.project, batch, [part])
            value = self.cache.get(name, shape)
        if value is None:
            raise WhywikiError("The vault changed while it was being read. Run again.")
        return value

    def _cards(
        self, batches: list[Batch], parts: Sequence[str]
    ) -> Iterator[tuple[Group, Record | Skip]]:
        unread = [batch for batch in batches if not self.cache.has(f"{batch.key}.{CARDS}")]
        derive_all(self.project, [(batch, parts) for batch in unread])
        for batch in batches:
            cards = self.part(batch, CARDS, list[Record | Skip])
            for group, card in zip(batch.groups, cards, strict=True):
                card.path = group[0].path  # unmasked, so it is not cached
                yield group, card

    def _sort_out(self, cards: dict[Group, Record | Skip]) -> tuple[set[Group], list[Group]]:
        """Return the notes that are records by themselves, and those that share a session."""
        notes: defaultdict[str, list[tuple[Entry, Record]]] = defaultdict(list)
        for (entry,), card in cards.items():
            if isinstance(card, Skip):
                self.skips.append(card)
            else:
                notes[card.id].append((entry, card))
        withheld = _withheld(self.skips, [card for same in notes.values() for _, card in same])
        alone: set[Group] = set()
        together: list[Group] = []
        for shared_id, same in notes.items():
            # Another tool's note stays the record's file when ours is written beside it.
            same.sort(key=lambda note: note[1].is_imported)
            group = tuple(entry for entry, _ in same)
            if shared_id in withheld:
                self.skips += [Skip(entry.path, "part of a private session") for entry in group]
            elif len(group) == 1:
                alone.add(group)
            else:
                together.append(group)
                reason = f"same session as {group[0].path}, and shown with it"
                self.skips += [Skip(entry.path, reason) for entry in group[1:]]
        return alone, together


def _withheld(skips: list[Skip], records: list[Record]) -> set[str]:
    """Private records, and the sub-agents and forks that descend from them."""
    pending = [withheld_id for skip in skips for withheld_id in skip.withheld_ids]
    children = defaultdict(list)
    for record in records if pending else ():
        children[record.parent_id].append(record.id)
        if record.session_id:  # its children know it by this, which `same_as` may have replaced
            children[record.id].append(session := record_id(record.session_id))
            children[session].append(record.id)
    withheld: set[str] = set()
    while pending:
        if (found := pending.pop()) not in withheld:
            withheld.add(found)
            pending += children[found]
    return withheld
