"""Loading a batch of notes once, and caching whichever parts of it are wanted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.model import Record, Skip, record_id
from whywiki.progress import track
from whywiki.store.batches import SUSPECT, Batch, Group, has_changed
from whywiki.store.cache import Cache
from whywiki.vault.scan import Entry

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from whywiki.knowledge.gist import Gist
    from whywiki.vault.privacy.mentions import TiedRecord


T = TypeVar("T")


class _Loaded:
    """A batch's records, and their gists, which more than one part is made from."""

    def __init__(self, project: Project, batch: Batch, records: list[Record]) -> None:
        self.project, self.records = project, records
        self._gists_name = f"{batch.key}.gists"

    @cached_property
    def gists(self) -> dict[str, Gist]:
        from whywiki.knowledge.gist import Gist, gist_of

        # A command that needed only the gists may have come first.
        cached = Cache(self.project).get(self._gists_name, dict[str, Gist])
        if cached and cached.keys() == {record.id for record in self.records}:
            return cached
        return {record.id: gist_of(record, self.project.settings) for record in self.records}


# Each part imports its own libraries, which a command that finds it cached never pays for.
def _citable(loaded: _Loaded) -> object:
    from whywiki.knowledge.cited.reduction import citable

    return {record.id: citable(record, loaded.project.settings) for record in loaded.records}


def _readable(loaded: _Loaded) -> object:
    from whywiki.knowledge.readings.unread import readable_in

    return {record.id: readable_in(record, loaded.project.settings) for record in loaded.records}


def _segment(loaded: _Loaded) -> object:
    from whywiki.knowledge.searchable import record_document
    from whywiki.search.segment import build_segment

    lenses = loaded.project.settings.lenses
    # Notes of one session share an id until they are grouped, and that batch is never searched.
    records = {record.id: record for record in loaded.records}.values()
    return build_segment(record_document(r, loaded.gists[r.id], lenses) for r in records)


def _bodies(loaded: _Loaded) -> object:
    from whywiki.site.render.turns_html import render_body

    return {record.id: render_body(record, loaded.project) for record in loaded.records}


def _markdown(loaded: _Loaded) -> object:
    from whywiki.site.render.markdown_turns import markdown_turns

    return {record.id: markdown_turns(record) for record in loaded.records}


def _reflections(loaded: _Loaded) -> object:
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


TIES = "ties"  # per group, its tie or why it is skipped
CARDS = "cards"  # the records without their turns, by the number of their group
PARTS: dict[str, Callable[[_Loaded], object]] = {
    "gists": lambda loaded: loaded.gists,
    "citable": _citable,
    "readable": _readable,
    "segment": _segment,
    "bodies": _bodies,
    "markdown": _markdown,
    "reflections": _reflections,
}


def load_group(project: Project, group: Group) -> TiedRecord | Skip:
    if not isinstance(first := group[0], Entry):
        from whywiki.vault.reflections.load import load_day

        return load_day(first, project)
    from whywiki.knowledge.episodes.extract import retitle
    from whywiki.vault.load import load

    loaded = load(project.vault, [entry.path for entry in group], project, first.around)
    if isinstance(loaded, Record):
        retitle(loaded)
        if first.readings:
            from whywiki.vault.readings.load import add_reading

            add_reading(loaded, project, [entry.path for entry in first.readings])
    return loaded


def derive(project: Project, batch: Batch, parts: Sequence[str]) -> None:
    """Put a batch's ties, cards and `parts` in the cache."""
    cache = Cache(project)
    loaded = [load_group(project, group) for group in batch.groups]
    records = {number: item for number, item in enumerate(loaded) if isinstance(item, Record)}
    if any(map(partial(has_changed, project), batch.groups, loaded)):
        cache.put(f"{batch.key}.{SUSPECT}", True)
    source = _Loaded(project, batch, [*records.values(), *batch.records])
    for part in filter(PARTS.__contains__, parts):
        cache.put(f"{batch.key}.{part}", PARTS[part](source))
    cache.put(f"{batch.key}.{CARDS}", {n: _card(r) for n, r in records.items()})
    cache.put(f"{batch.key}.{TIES}", [_tie(x) if isinstance(x, Record) else x for x in loaded])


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


def cached_part(project: Project, batch: Batch, part: str, shape: type[T]) -> T:
    cache, name = Cache(project), f"{batch.key}.{part}"
    for _ in range(3):  # another command may be clearing the cache
        if (value := cache.get(name, shape)) is not None:
            return value
        derive(project, batch, [part])
    raise WhywikiError("The vault changed while it was being read. Run again.")


def derive_all(
    project: Project, jobs: list[tuple[Batch, Sequence[str]]], pool: Executor | None
) -> None:
    from concurrent.futures import as_completed

    from whywiki.store.pool import pool_for

    jobs = sorted(jobs, key=lambda job: -job[0].size)
    size = sum(batch.size for batch, _ in jobs) if len(jobs) > 1 else 0
    with nullcontext(pool) if pool else pool_for(size) as workers:
        futures = [workers.submit(derive, project, *job) for job in jobs]
        for future in track(as_completed(futures), len(futures), "Reading the vault"):
            future.result()
