"""What the command line and the MkDocs plugin share: an up-to-date view of one wiki.

Heavy modules are imported where they are used, so that a query pays only for what it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeVar

from msgspec import Raw, msgpack
from msgspec.structs import replace

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.knowledge.projects import rename
from whywiki.model import Record, Skip
from whywiki.store.batches import Batch
from whywiki.store.cache import cache_key
from whywiki.store.catalog import Catalog
from whywiki.store.deriving import GISTS, REFLECTIONS, SEGMENT, Part, load_group
from whywiki.store.reduced import ReducedCatalog
from whywiki.store.shelves import shelves_of
from whywiki.vault.articles import ArticleFile, article_stamps, read_articles
from whywiki.vault.introductions import read_introductions
from whywiki.vault.scan import ATTACHMENT, Scan, scan_sources
from whywiki.vault.state import Freshness
from whywiki.vault.summaries import Summary, read_summaries, topic_of
from whywiki.wiki.rendered import BODIES

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from whywiki.knowledge.gist import Gist
    from whywiki.knowledge.graph import Graph
    from whywiki.knowledge.memory.model import Memory
    from whywiki.site.pages.compose import Composer
    from whywiki.site.pages.page import Page
    from whywiki.site.render.references import References
    from whywiki.vault.reflections.model import Reflection
    from whywiki.wiki.articles import Articles
    from whywiki.wiki.corrections import Corrections

T = TypeVar("T")

FOR_TOPICS = (GISTS,)
FOR_SEARCH = (*FOR_TOPICS, SEGMENT)
FOR_SITE = (*FOR_SEARCH, BODIES)


class Wiki:
    def __init__(
        self,
        project: Project,
        purpose: Sequence[Part] = (),
        found: Scan | None = None,
        pool: Executor | None = None,
        draft: Catalog | None = None,
    ) -> None:
        """With `draft`, it shows that catalog as it is, and leaves the cache's upkeep alone."""
        self.project = project
        found = found or scan_sources(project)
        self._freshness = Freshness(project, found)
        self.state = self._freshness.state
        self._notes = found.notes
        self.whole: Wiki | None = None  # the wiki whose cited passages this one holds
        if draft or not project.is_cited_only:
            catalog = draft or Catalog(project, found, purpose, pool)
        else:
            from whywiki.wiki.cited import open_cited

            self.whole, catalog = open_cited(project, found, pool)
        self.catalog = catalog
        self.skips = catalog.skips
        self.pages_of = cache(self._compose)
        self.vault_key = cache_key([batch.key for batch in catalog.batches])
        if draft:
            return
        names = {*catalog.cache_names, *shelves_of(catalog.batches), self.vault_key}
        catalog.cache.keep_only({*names, "lint", "memory"})
        if catalog.is_changed:  # the other view may not be opened again for weeks
            catalog.cache.keep_only(names, in_other_view=True)
        catalog.prepare(purpose, pool)

    @property
    def records(self) -> list[Record]:
        """The records, without their turns."""
        return self.catalog.records

    @cached_property
    def titled_records(self) -> list[Record]:
        """The same, once the words of hidden decisions have been taken out of their titles."""
        return [self.graph.by_id[record.id] for record in self.records]

    @cached_property
    def by_id(self) -> dict[str, Record]:
        return {record.id: record for record in self.records}

    @property
    def is_empty(self) -> bool:
        """Whether the vault has no records at all, as against none that this view may show."""
        return not self.records and not any(skip.withheld_ids for skip in self.skips)

    def is_current(self) -> bool:
        """Whether opening the wiki again would give the same."""
        return self._freshness.holds()

    @cached_property
    def corrections(self) -> Corrections:
        from whywiki.wiki.corrections import Corrections

        catalog = self.catalog
        files = catalog.whole if isinstance(catalog, ReducedCatalog) else catalog
        return Corrections(files, self._notes)

    @cached_property
    def introductions(self) -> list[Record]:
        return list(read_introductions(self.project.introduction_folders, self.project, self.skips))

    def load(self, record_id: str) -> Record:
        """Read a record with its turns."""
        if isinstance(self.catalog, ReducedCatalog):
            cited = replace(self.catalog.reduced[record_id], path=self.by_id[record_id].path)
            rename(cited, self.catalog.renames)
            return cited
        group = self.catalog.groups[record_id]
        record = load_group(self.project, group)
        if not isinstance(record, Record):
            raise WhywikiError(f"{group[0].path}: {record.reason}")
        record.path = group[0].path
        rename(record, self.catalog.renames)
        return record

    @cached_property
    def reflections(self) -> list[Reflection]:
        """Every reflection, oldest first."""
        from whywiki.vault.reflections.model import Reflection, in_order

        catalog = self.catalog
        parts = (catalog.part(b, REFLECTIONS, list[Reflection]) for b in catalog.reflection_batches)
        return in_order(entry for part in parts for entry in part)

    @cached_property
    def graph(self) -> Graph:
        from whywiki.knowledge.graph import Graph

        catalog, settings = self.catalog, self.project.settings
        days = {batch.key for batch in catalog.reflection_batches}
        graph = Graph(
            self.records,
            lambda: self._gists([batch for batch in catalog.batches if batch.key not in days]),
            lambda: self._gists([batch for batch in catalog.batches if batch.key in days]),
            self._attachments,
            self.corrections.curation(self.load),
            settings,
            self.introductions,
            self._withheld_paths,
            [name for name, ids in self._summary_sources if all(i in self.by_id for i in ids)],
        )
        graph.hide_in_titles()
        return graph

    @property
    def _attachments(self) -> list[str]:
        return [skip.path for skip in self.skips if skip.reason == ATTACHMENT]

    @property
    def _withheld_paths(self) -> list[str]:
        return [skip.path for skip in self.skips if skip.withheld_ids]

    @cached_property
    def _summary_sources(self) -> list[tuple[str, list[str]]]:
        """For each summary of a topic, the topic's name and the ids of the records it quotes."""
        return [
            (name, [source.as_source().record for source in summary.sources])
            for path, summary in self.summaries.items()
            if (name := topic_of(path)) and isinstance(summary, Summary)
        ]

    def _gists(self, batches: list[Batch]) -> dict[str, Gist]:
        from whywiki.knowledge.gist import Gist

        self.catalog.prepare(FOR_TOPICS, batches=batches)
        parts = (self.catalog.part(batch, GISTS, dict[str, Gist]) for batch in batches)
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
        from whywiki.wiki.parts import PARTS

        return [self.with_article(page) for page in PARTS[part].compose(self)]

    def with_article(self, page: Page) -> Page:
        """Put what a model wrote on a page before its other sections."""
        return self.articles.on_page(page) if self.article_files or self.summaries else page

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
    def article_files(self) -> list[ArticleFile]:
        return list(read_articles(self.project, self.skips))

    @cached_property
    def articles_key(self) -> str:
        """Changes with any article's file."""
        return ascii(article_stamps(self.project, self.skips))

    def unreadable_prose(self) -> list[Skip]:
        """List the files of articles and summaries that are damaged, or of another version."""
        stored = (*self.summaries.values(), *(file.article for file in self.article_files))
        return [one for one in stored if isinstance(one, Skip)]

    @cached_property
    def articles(self) -> Articles:
        from whywiki.wiki.articles import Articles

        return Articles(self)

    @cached_property
    def references(self) -> References:
        from whywiki.site.render.references import References

        return References(self.graph, self.project, self.load)

    @cached_property
    def pages_key(self) -> str:
        """Changes with anything that a compiled page or a record's page is made from."""
        from whywiki.store.memory import with_tags

        project = self.project
        files = ascii((self.skips, self.state and self.state.others))  # a name may be no UTF-8
        whole = self.whole and self.whole.vault_key
        memory = with_tags(self.memory, project)
        return cache_key(project.settings, project.language, self.vault_key, whole, files, memory)

    def remembered(self, name: str, shape: type[T], make: Callable[[], T], also: str = "") -> T:
        """Return something small, and cache it. `also` keys what it needs beside the graph."""
        project, cache, entry = self.project, self.catalog.cache, f"{self.vault_key}.{name}"
        inputs = self._attachments, self._withheld_paths, self.corrections.key, self.introductions
        stamp = cache_key(project.settings, project.language, inputs, self._summary_sources, also)
        stored = cache.get(entry, tuple[str, Raw])
        if stored and stored[0] == stamp:
            return msgpack.decode(stored[1], type=shape)
        value = make()
        cache.put(entry, (stamp, value))
        return value

    def batched_records(self) -> Iterator[tuple[Batch, list[Record]]]:
        return ((batch, self.catalog.records_of[batch.key]) for batch in self.catalog.batches)

    def by_record(self, part: Part, shape: type[dict[str, T]]) -> dict[str, T]:
        """Return a cached part of every record, by the record's id."""
        self.catalog.prepare([part])
        parts = (self.catalog.part(batch, part, shape) for batch in self.catalog.batches)
        return {record_id: value for one in parts for record_id, value in one.items()}
