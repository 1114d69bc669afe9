"""The vault as it is now: its records, the files left out, and the batches that hold them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from whywiki.config import Project, listed
from whywiki.knowledge.projects import Renames, names_of, project_key, rename, renames_among
from whywiki.model import Record, Skip
from whywiki.store.batches import Batch, Batcher, Group
from whywiki.store.cache import Cache
from whywiki.store.deriving import (
    CARDS,
    REFLECTIONS,
    TIES,
    Part,
    Tie,
    borrow,
    cached_part,
    derive_all,
)
from whywiki.store.readings import with_readings
from whywiki.store.withholding import Withholding
from whywiki.vault.readings.files import ReadingFiles
from whywiki.vault.reflections.files import conflict_copies, reflection_files
from whywiki.vault.scan import ATTACHMENT, Scan

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")


class Catalog:
    def __init__(
        self, project: Project, found: Scan, expected_parts: Sequence[Part], pool: Executor | None
    ) -> None:
        """Notes that must be read anyway yield `expected_parts` in the same pass."""
        self.project = project
        self.cache = Cache(project)
        notes, self.skips = found.notes, list(found.skips)
        self.cache.prepare()
        batcher = Batcher(project)
        singles = list(batcher.cut(notes))
        readings = ReadingFiles(project.vault, self.skips)
        # A reading is found by its record's id, and changes every part that is made without it.
        self._prepare(singles, [TIES], () if readings else expected_parts, pool)
        self.cache_names: set[str] = set()
        self.reflection_batches = self._cut_reflections(batcher)
        self._prepare(self.reflection_batches, [TIES], [*expected_parts, REFLECTIONS], pool)
        singles += self.reflection_batches
        ties = {
            group: tie
            for batch in singles
            for group, tie in zip(
                batch.groups, self.part(batch, TIES, list[Tie | Skip]), strict=True
            )
        }
        withholding = Withholding(
            project, ties, self.skips, _excluded_by_other_names(project, found, pool)
        )
        self.skips = withholding.skips
        groups = with_readings(withholding.groups, ties, readings)
        self.batches = [_regrouped(batch, groups, batcher) for batch in singles]
        self.reflection_batches = self.batches[len(singles) - len(self.reflection_batches) :]
        self.is_changed = batcher.remember()
        self.cache_names |= {batch.key for batch in self.batches + self.reflection_batches}
        self.cache_names |= {TIES.entry_of(batch) for batch in singles}

        self._prepare(self.batches, [CARDS], expected_parts, pool)
        if project.is_filtered:
            self._hold_back_attachments()
        self.skips.sort(key=lambda skip: skip.path)

    @cached_property
    def _cards(self) -> dict[str, dict[int, Record]]:
        """They are read when first needed, since a search needs only those of its hits."""
        return {batch.key: self.cards_of(batch) for batch in self.batches}

    def cards_of(self, batch: Batch) -> dict[int, Record]:
        """Read a batch's records by their groups' numbers, without turns and not yet renamed."""
        cards = self.part(batch, CARDS, dict[int, Record])
        for number, card in cards.items():
            card.path = batch.groups[number][0].path  # unmasked, so it is not cached
        return cards

    @cached_property
    def renames(self) -> Renames:
        """Each former name of a project, with its present one."""
        cards = [card for own in self._cards.values() for card in own.values()]
        return renames_among(cards, self.project.settings.recording.project_aliases.values())

    @cached_property
    def records_of(self) -> dict[str, list[Record]]:
        """The records without their turns, by their batch's key."""
        renames = self.renames
        for own in self._cards.values():
            for card in own.values():
                rename(card, renames)
        return {key: list(own.values()) for key, own in self._cards.items()}

    @cached_property
    def records(self) -> list[Record]:
        """The records without their turns, in the order of the batches."""
        return [record for own in self.records_of.values() for record in own]

    @cached_property
    def groups(self) -> dict[str, Group]:
        """The notes of each record, by its id."""
        return {
            card.id: batch.groups[number]
            for batch in self.batches
            for number, card in self._cards[batch.key].items()
        }

    def _hold_back_attachments(self) -> None:
        from whywiki.vault.privacy.filters import path_held_back

        for number, skip in enumerate(self.skips):
            if skip.reason == ATTACHMENT and (reason := path_held_back(skip.path, self.project)):
                self.skips[number] = replace(skip, reason=reason)

    def _cut_reflections(self, batcher: Batcher) -> list[Batch]:
        if not (files := reflection_files(self.project, self.skips)):
            return []
        from whywiki.store.reflection_days import reflection_days

        batches, skips, names = reflection_days(self.project, files, self.cache)
        copies = conflict_copies(files)
        # As attachments, they would be published whole and unmasked.
        known = {*files, *(copy.path for copy in copies)}
        self.skips = [skip for skip in self.skips if skip.path not in known] + skips + copies
        self.cache_names |= names
        return [batcher.batch([(day,) for day in days]) for days in batches]

    def prepare(
        self,
        parts: Sequence[Part],
        pool: Executor | None = None,
        batches: list[Batch] | None = None,
    ) -> None:
        self._prepare(self.batches if batches is None else batches, parts, parts, pool)

    def part(self, batch: Batch, part: Part, shape: type[T]) -> T:
        return cached_part(self.project, batch, part, shape)

    def _prepare(
        self,
        batches: list[Batch],
        needed: Sequence[Part],
        wanted: Sequence[Part],
        pool: Executor | None,
    ) -> None:
        """Read each batch that lacks a `needed` part, and derive the `wanted` ones on the way."""

        def missing(batch: Batch, parts: Sequence[Part]) -> Sequence[Part]:
            return [part for part in parts if not self.cache.has(part.entry_of(batch))]

        lacking = [batch for batch in batches if missing(batch, needed)]
        for batch in lacking:
            borrow(self.project, batch, missing(batch, wanted))
        if jobs := [(b, missing(b, wanted)) for b in lacking if missing(b, needed)]:
            derive_all(self.project, jobs, pool)


def _excluded_by_other_names(
    project: Project, found: Scan, pool: Executor | None
) -> dict[str, str]:
    """Return the records of excluded projects under any of their names, each with the reason.

    The proof of a renaming may itself be held back, so it is looked for in the owner's view.
    """
    excluded = [name for rule in project.settings.publish.excluded for name in listed(rule.project)]
    if not (project.is_filtered and excluded):
        return {}
    from whywiki.vault.privacy.filters import HELD_BACK

    whole = Catalog(replace(project, is_public=False), found, (), pool)
    reasons = {
        other: f"{HELD_BACK}publish.exclude has project: {name}"
        for name in excluded
        for other in names_of(name, whole.renames) - {project_key(name)}
    }
    projects = {record.id: project_key(record.written_project) for record in whole.records}
    return {key: reasons[name] for key, name in projects.items() if name in reasons}


def _regrouped(batch: Batch, changes: dict[Group, Group | None], batcher: Batcher) -> Batch:
    if changes.keys().isdisjoint(batch.groups):
        return batch
    groups = (changes.get(group, group) for group in batch.groups)
    return batcher.batch([group for group in groups if group])
