"""Loading a batch of notes once, and caching whichever parts of it are wanted."""

from __future__ import annotations

import gc
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec import Raw, Struct
from msgspec.structs import replace

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.model import Record, Skip, record_id
from whywiki.progress import track
from whywiki.store.batches import SUSPECT, Batch, Group, has_changed
from whywiki.store.cache import Cache, cache_key
from whywiki.vault.scan import NoteFile

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from whywiki.knowledge.divided import Divided
    from whywiki.knowledge.gist import Gist
    from whywiki.vault.privacy.mentions import TiedRecord


T = TypeVar("T")

_ATTEMPTS = 3
_WHOLE = "whole"  # marks a batch of which the published view leaves nothing out


class Loaded:
    """A batch's records, and their gists, which more than one part is made from."""

    def __init__(self, project: Project, batch: Batch) -> None:
        from whywiki.knowledge.divided import Divided

        self.project = project
        self.outcomes = [_read_group(project, group) for group in batch.groups]
        self.divided = [
            _completed(item, project, group)
            for item, group in zip(self.outcomes, batch.groups, strict=True)
            if isinstance(item, Record)
        ]
        self.divided += map(Divided, batch.records)
        self.records = [one.record for one in self.divided]
        self.is_abridged = any(not isinstance(o, Skip) and o.is_abridged for o in self.outcomes)
        self._gists_name = GISTS.entry_of(batch)

    @cached_property
    def gists(self) -> dict[str, Gist]:
        from whywiki.knowledge.gist import Gist, gist_of

        # A command that needed only the gists may have come first.
        cached = Cache(self.project).get(self._gists_name, dict[str, Gist])
        if cached and cached.keys() == {record.id for record in self.records}:
            return cached
        return {one.record.id: gist_of(one, self.project.settings) for one in self.divided}


class Part(NamedTuple):
    """Something that is made from a batch's records, and cached."""

    name: str
    make: Callable[[Loaded], object]  # a module's function, so that a worker can be sent it

    def entry_of(self, batch: Batch) -> str:
        """Name the cache entry that holds this part of a batch."""
        return f"{batch.key}.{self.name}"


def _gists(loaded: Loaded) -> object:
    return loaded.gists


# Each part imports its own libraries, which a command that finds it cached never pays for.
def _citable(loaded: Loaded) -> object:
    from whywiki.knowledge.cited.reduction import citable

    return {one.record.id: citable(one, loaded.project.settings) for one in loaded.divided}


def _readable(loaded: Loaded) -> object:
    from whywiki.knowledge.readings.unread import readable_in

    return {record.id: readable_in(record, loaded.project.settings) for record in loaded.records}


class Revision(NamedTuple):
    """What to index in place of a record's own title and gist, once a decision is hidden."""

    title: str
    gist: Gist


def revised_segment(revisions: Mapping[str, Revision]) -> Part:
    """Return the part that holds a batch's segment, with these records revised."""
    if not revisions:
        return SEGMENT
    return Part(f"{SEGMENT.name}-{cache_key(revisions)}", partial(_segment, revisions=revisions))


def _segment(loaded: Loaded, revisions: Mapping[str, Revision] = {}) -> object:
    from whywiki.knowledge.searchable import record_document
    from whywiki.search.segment import build_segment

    lenses = loaded.project.settings.lenses
    # Notes of one session share an id until they are grouped, and that batch is never searched.
    records, gists = {record.id: record for record in loaded.records}, dict(loaded.gists)
    for key in records.keys() & revisions.keys():
        records[key] = replace(records[key], title=revisions[key].title)
        gists[key] = revisions[key].gist
    return build_segment(record_document(records[key], gists[key], lenses) for key in records)


def _reflections(loaded: Loaded) -> object:
    from whywiki.vault.reflections.model import entries_of

    return [entry for record in loaded.records for entry in entries_of(record)]


class Tie(Struct, tag=True):
    """How a note belongs with others. It holds no text, since the note may yet be withheld."""

    id: str
    session: str | None  # the id that its children know it by, which `same_as` may have replaced
    parents: list[str]  # it is withheld when one of these is
    start: str | None  # the id that an unreadable note's name gives: that of its session's start
    is_imported: bool
    # These are as in `TiedRecord`.
    names: list[int]
    reflections: list[str]
    hidden_reflections: list[str]
    owners: list[str]
    has_spans: bool


def _ties(loaded: Loaded) -> object:
    return [_tie(item) if isinstance(item, Record) else item for item in loaded.outcomes]


def _cards(loaded: Loaded) -> object:
    return {n: _card(item) for n, item in enumerate(loaded.outcomes) if isinstance(item, Record)}


TIES = Part("ties", _ties)  # per group, its tie or why it is skipped
CARDS = Part("cards", _cards)  # the records without their turns, by the number of their group
GISTS = Part("gists", _gists)
CITABLE = Part("citable", _citable)  # each record, reduced to all that a page could cite
READABLE = Part("readable", _readable)  # each record's blocks, and whether they have been read
SEGMENT = Part("segment", _segment)  # of the search index
REFLECTIONS = Part("reflections", _reflections)
_OF_RECORDS_ALONE = {TIES, CARDS, GISTS, SEGMENT, REFLECTIONS}  # they never ask whose view it is


def load_group(project: Project, group: Group) -> TiedRecord | Skip:
    """Load the record of some notes or of a day's reflections, or say why it is left out."""
    loaded = _read_group(project, group)
    if isinstance(loaded, Record):
        _completed(loaded, project, group)
    return loaded


def _read_group(project: Project, group: Group) -> TiedRecord | Skip:
    if not isinstance(first := group[0], NoteFile):
        from whywiki.vault.reflections.load import load_day

        return load_day(first, project)
    from whywiki.vault.load import load

    return load(project.vault, [entry.path for entry in group], project, first.around)


def _completed(record: Record, project: Project, group: Group) -> Divided:
    """Give the record of some notes its title, and what a model read in it."""
    from whywiki.knowledge.divided import Divided

    divided = Divided(record)
    if isinstance(first := group[0], NoteFile):
        divided.retitle()
        if first.readings:
            from whywiki.vault.readings.load import add_reading

            add_reading(record, project, [entry.path for entry in first.readings])
    return divided


def derive(project: Project, batch: Batch, parts: Sequence[Part]) -> None:
    """Put a batch's ties, cards and `parts` in the cache."""
    if not gc.isenabled():  # the last batch's exchanges refer to each other, and hold its text
        gc.collect(0)
    cache = Cache(project)
    loaded = Loaded(project, batch)
    if any(map(partial(has_changed, project), batch.groups, loaded.outcomes)):
        cache.put(f"{batch.key}.{SUSPECT}", True)
    elif project.is_public and not project.is_filtered and not loaded.is_abridged:
        cache.put(f"{batch.key}.{_WHOLE}", True)
    for part in dict.fromkeys([*parts, CARDS, TIES]):
        cache.put(part.entry_of(batch), part.make(loaded))


def borrow(project: Project, batch: Batch, parts: Sequence[Part]) -> None:
    """Copy to the owner's cache those parts that a build has made from the very same records.

    Nothing ever goes the other way.
    """
    published, own = Cache(project.for_publishing()), Cache(project)
    if project.is_public or not published.has(f"{batch.key}.{_WHOLE}"):
        return
    for part in _OF_RECORDS_ALONE.intersection([*parts, CARDS, TIES]):
        value = published.get(part.entry_of(batch), Raw)
        if value is not None and not published.has(f"{batch.key}.{SUSPECT}"):
            own.put(part.entry_of(batch), value)


def _card(record: TiedRecord) -> Record:
    record = replace(record, reading=None)
    return replace(record, turns=[], names=[], reflections=[], hidden_reflections=[], owners=[])


def _tie(record: TiedRecord) -> Tie:
    return Tie(
        id=record.id,
        session=record.session_id and record_id(record.session_id),
        parents=list(filter(None, (record.parent_id, *record.shared_with))),
        start=record.session_id and record_id(record.session_id[:8]),
        is_imported=record.is_imported,
        names=record.names,
        reflections=record.reflections,
        hidden_reflections=record.hidden_reflections,
        owners=record.owners,
        has_spans=record.has_spans,
    )


def cached_part(project: Project, batch: Batch, part: Part, shape: type[T]) -> T:
    """Return a part of a batch, and make it first if the cache lacks it."""
    cache, name = Cache(project), part.entry_of(batch)
    for _ in range(_ATTEMPTS):  # another command may be clearing the cache
        if (value := cache.get(name, shape)) is not None:
            return value
        derive(project, batch, [part])
    raise WhywikiError("The vault changed while it was being read. Run again.")


def derive_all(
    project: Project, jobs: list[tuple[Batch, Sequence[Part]]], pool: Executor | None
) -> None:
    """Derive the parts of many batches, the largest first, in workers where that pays."""
    from concurrent.futures import as_completed

    from whywiki.store.pool import pool_for

    jobs = sorted(jobs, key=lambda job: -job[0].size)
    size = sum(batch.size for batch, _ in jobs) if len(jobs) > 1 else 0
    with nullcontext(pool) if pool else pool_for(size) as workers:
        futures = [workers.submit(derive, project, *job) for job in jobs]
        for future in track(as_completed(futures), len(futures), "Reading the vault"):
            future.result()
