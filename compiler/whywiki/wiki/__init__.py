"""What the command line and the MkDocs plugin share: an up-to-date view of one wiki.

Heavy modules are imported where they are used, so that a query pays only for what it needs.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.knowledge.projects import rename
from whywiki.model import Record, Skip
from whywiki.store.batches import Batch
from whywiki.store.cache import cache_key
from whywiki.store.catalog import Catalog
from whywiki.store.deriving import load_group
from whywiki.store.indexing import IndexKey, IndexSources, StoredIndex, page_segment
from whywiki.store.reduced import ReducedCatalog
from whywiki.vault.introductions import read_introductions
from whywiki.vault.own_files import authored_pages
from whywiki.vault.scan import ATTACHMENT, Scan, scan_sources
from whywiki.vault.state import glance, input_state
from whywiki.vault.summaries import Summary, read_summaries

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from whywiki.knowledge.gist import Gist
    from whywiki.knowledge.graph import Graph
    from whywiki.knowledge.memory.model import Memory
    from whywiki.site.pages.compose import Composer
    from whywiki.site.pages.page import Page
    from whywiki.site.render.markdown_turns import Turns
    from whywiki.site.render.references import References
    from whywiki.site.render.turns_html import Body
    from whywiki.vault.reflections.model import Reflection
    from whywiki.wiki.corrections import Corrections

T = TypeVar("T")

FOR_TOPICS = ("gists",)
FOR_SEARCH = (*FOR_TOPICS, "segment")
FOR_SITE = (*FOR_SEARCH, "bodies")


class Wiki:
    def __init__(
        self,
        project: Project,
        purpose: Sequence[str] = (),
        found: Scan | None = None,
        pool: Executor | None = None,
        draft: Catalog | None = None,
    ) -> None:
        """With `draft`, it shows that catalog as it is, and leaves the cache's upkeep alone."""
        self.project = project
        found = found or scan_sources(project)
        self.state = input_state(project, found)
        self._notes = found.notes
        self._seen: object = None  # a glance at which it was current
        self._whole: Wiki | None = None  # the wiki whose cited passages this one holds
        if draft or not project.is_cited_only:
            catalog = draft or Catalog(project, found, purpose, pool)
        else:
            from whywiki.wiki.cited import open_cited

            self._whole, catalog = open_cited(project, found, pool)
        self._catalog = catalog
        self.records, self.skips = catalog.records, catalog.skips
        self.by_id = {record.id: record for record in self.records}
        self.pages_of = cache(self._compose)
        self._vault_key = cache_key([batch.key for batch in catalog.batches])
        if draft:
            return
        catalog.cache.keep_only({*catalog.cache_names, self._vault_key, "lint", "memory"})
        if catalog.is_changed:  # the other view may not be opened again for weeks
            catalog.cache.keep_only({*catalog.cache_names, self._vault_key}, in_other_view=True)
        catalog.prepare(purpose, pool)

    @property
    def is_empty(self) -> bool:
        """Whether the vault has no records at all, as against none that this view may show."""
        return not self.records and not any(skip.withheld_ids for skip in self.skips)

    def is_current(self) -> bool:
        """Whether opening the wiki again would give the same."""
        seen = glance(self.project)
        if seen != self._seen and input_state(self.project) != self.state:
            return False
        self._seen = seen
        return True

    def problems(self) -> list[str]:
        """What the owner would want to mend, a line each."""
        skips = [*self.skips, *(s for s in self.summaries.values() if isinstance(s, Skip))]
        lines = [f"{skip.path}: skipped: {skip.reason}" for skip in skips if skip.broken]
        lines += [f"{r.path}: {warning}" for r in self.records for warning in r.warnings]
        return self.stale_curation() + lines

    def stale_curation(self) -> list[str]:
        if self._whole:  # what it hides is not here to be found
            return self._whole.stale_curation()
        stale = self.graph.decision_log.stale if self.corrections else []
        name = self.project.curation_file.name
        return [
            f"{name}: line {line}: {cause}" for line, cause in stale
        ] + self.corrections.problems

    @cached_property
    def corrections(self) -> Corrections:
        from whywiki.wiki.corrections import Corrections

        catalog = self._catalog
        files = catalog.whole if isinstance(catalog, ReducedCatalog) else catalog
        return Corrections(files, self._notes)

    def topic_advice(self) -> Iterator[str]:
        found = {topic.key for topic in self.graph.topics}
        for key, note in self.graph.introductions.items():
            if key not in found:
                yield f"{note.shown_path}: no topic is called {note.title!r}; add it to topics: pin"
        generated = self.project.vault / "_generated/wiki/topics"
        is_used = generated in self.project.introduction_folders
        if not is_used and (notes := list(read_introductions([generated], self.project))):
            yield (
                f"{len(notes)} topic pages in the vault could introduce their topics. To use them, "
                f"add {generated} to topics: introductions"
            )

    @cached_property
    def _introductions(self) -> list[Record]:
        return list(read_introductions(self.project.introduction_folders, self.project, self.skips))

    def load(self, record_id: str) -> Record:
        """Read a record with its turns."""
        if isinstance(self._catalog, ReducedCatalog):
            cited = replace(self._catalog.reduced[record_id], path=self.by_id[record_id].path)
            rename(cited, self._catalog.renames)
            return cited
        group = self._catalog.groups[record_id]
        record = load_group(self.project, group)
        if not isinstance(record, Record):
            raise WhywikiError(f"{group[0].path}: {record.reason}")
        record.path = group[0].path
        rename(record, self._catalog.renames)
        return record

    @cached_property
    def reflections(self) -> list[Reflection]:
        """Oldest first."""
        from whywiki.vault.reflections.model import Reflection, in_order

        catalog = self._catalog
        parts = (
            catalog.part(b, "reflections", list[Reflection]) for b in catalog.reflection_batches
        )
        return in_order(entry for part in parts for entry in part)

    @cached_property
    def graph(self) -> Graph:
        from whywiki.knowledge.graph import Graph

        catalog, settings = self._catalog, self.project.settings
        days = {batch.key for batch in catalog.reflection_batches}
        graph = Graph(
            self.records,
            lambda: self._gists([batch for batch in catalog.batches if batch.key not in days]),
            lambda: self._gists([batch for batch in catalog.batches if batch.key in days]),
            [skip.path for skip in self.skips if skip.reason == ATTACHMENT],
            self.corrections.curation(self.load),
            settings,
            self._introductions,
            [skip.path for skip in self.skips if skip.withheld_ids],
        )
        graph.hide_in_titles()
        return graph

    def _gists(self, batches: list[Batch]) -> dict[str, Gist]:
        from whywiki.knowledge.gist import Gist

        self._catalog.prepare(FOR_TOPICS, batches=batches)
        parts = (self._catalog.part(batch, "gists", dict[str, Gist]) for batch in batches)
        return {record_id: gist for part in parts for record_id, gist in part.items()}

    @cached_property
    def composer(self) -> Composer:
        from whywiki.locales import labels_for
        from whywiki.site.pages.compose import Composer

        return Composer(self.graph, labels_for(self.project.language))

    @property
    def pages(self) -> list[Page]:
        """Every compiled page but the records' own."""
        from whywiki.wiki.parts import PARTS

        return [page for part in PARTS for page in self.pages_of(part)]

    def _compose(self, part: str) -> list[Page]:
        from whywiki.wiki.parts import compose

        return compose(self, part)

    @cached_property
    def memory(self) -> Memory:
        from whywiki.knowledge.memory.model import Memory
        from whywiki.store.memory import read_memory

        if self.project.is_cited_only:  # its pages would show the files nearly whole
            return Memory()
        return read_memory(self.project, self.skips)

    @cached_property
    def summaries(self) -> dict[str, Summary | Skip]:
        return dict(read_summaries(self.project))

    @cached_property
    def references(self) -> References:
        from whywiki.site.render.references import References

        return References(self.graph, self.project, self.load)

    def batched_records(self) -> Iterator[tuple[Batch, list[Record]]]:
        return ((batch, self._catalog.records_of[batch.key]) for batch in self._catalog.batches)

    def bodies(self) -> Iterator[tuple[Record, Body]]:
        from whywiki.site.render.turns_html import Body

        for batch, records in self.batched_records():
            bodies = self._catalog.part(batch, "bodies", dict[str, Body])
            yield from ((record, bodies[record.id]) for record in records)

    def by_record(self, part: str, shape: type[dict[str, T]]) -> dict[str, T]:
        """Return a cached part of every record, by the record's id."""
        self._catalog.prepare([part])
        parts = (self._catalog.part(batch, part, shape) for batch in self._catalog.batches)
        return {record_id: value for one in parts for record_id, value in one.items()}

    def markdown_turns(self) -> dict[str, Turns]:
        """Return each record's turns as Markdown, by the record's id."""
        from whywiki.site.render.markdown_turns import Turns

        self._catalog.prepare(["markdown"])
        turns: dict[str, Turns] = {}
        for batch in self._catalog.batches:
            turns |= self._catalog.part(batch, "markdown", dict[str, Turns])
        return turns

    def index_files(self, authored: Mapping[str, Path] | None = None) -> StoredIndex:
        """`authored` maps URLs to the pages that people wrote; by default, those published."""
        pages = authored_pages(self.project) if authored is None else authored
        return StoredIndex(self.project, self.index_key(pages), lambda: self.index_sources(pages))

    def index_key(self, authored: Mapping[str, Path]) -> IndexKey:
        texts = [(url, file.read_bytes()) for url, file in sorted(authored.items())]
        return IndexKey(
            self._vault_key,
            cache_key(self._vault_key, texts, self.corrections.key, self._introductions),
        )

    def index_sources(
        self, authored: Mapping[str, Path], pool: Executor | None = None
    ) -> IndexSources:
        from whywiki.search.writer import legend_of
        from whywiki.site.pages.search_documents import page_documents
        from whywiki.store.pool import Inline

        self._catalog.prepare(FOR_SEARCH, pool)
        graph, submit = self.graph, (pool or Inline()).submit
        # Each part is indexed while the next is composed.
        parts = page_documents(self.pages_of, self.composer, authored)
        jobs = [submit(page_segment, documents) for documents in parts]
        numbers = {record.id: number for number, record in enumerate(self.records)}
        legend = legend_of(
            self.records,
            {record.id: [t.name for t in graph.topics_of[record.id]] for record in self.records},
            self.project.settings.lenses,
            [numbers[decision.record.id] for decision in graph.decisions],
        )
        segments = [job.result() for job in jobs]
        key, batches = self.index_key(authored), self._catalog.batches
        return IndexSources(self.project, key, batches, segments, legend)
