"""What a wiki's search index is made from: its records, its compiled pages and people's pages."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from whywiki.store.batches import Batch
from whywiki.store.cache import cache_key
from whywiki.store.deriving import Part, Revision, revised_segment
from whywiki.store.indexing import IndexKey, IndexSources, StoredIndex, page_segment
from whywiki.store.shelves import shelves_of
from whywiki.vault.docs_files import authored_pages
from whywiki.wiki import FOR_SEARCH, Wiki

if TYPE_CHECKING:
    from concurrent.futures import Executor


def index_files(wiki: Wiki, authored: Mapping[str, Path]) -> StoredIndex:
    """Open the index as a browser reads it. `authored` maps URLs to people's pages."""
    key = index_key(wiki, authored)
    return StoredIndex(wiki.project, key, lambda: index_sources(wiki, authored))


def index_shelves(wiki: Wiki) -> list[StoredIndex]:
    """Open the same index in shelves: the records' own, then that of the pages."""
    project, authored = wiki.project, authored_pages(wiki.project)

    def name_revised() -> dict[str, str]:
        return {key: part.name for key, part in _revised_segments(wiki).items()}

    revised = wiki.remembered("revised", dict[str, str], name_revised) if wiki.corrections else {}

    def of_records(name: str, batches: list[Batch]) -> StoredIndex:
        key = IndexKey(name, cache_key(name, [revised.get(batch.key) for batch in batches]))
        return StoredIndex(project, key, lambda: _shelf_sources(wiki, batches))

    shelves = shelves_of(wiki.catalog.batches)
    of_pages = IndexKey(f"{wiki.vault_key}.pages", index_key(wiki, authored).stamp)

    def page_sources() -> IndexSources:
        return index_sources(wiki, authored)._replace(batches=[])

    return [
        *(of_records(name, batches) for name, batches in shelves.items()),
        StoredIndex(project, of_pages, page_sources),
    ]


def _shelf_sources(wiki: Wiki, batches: list[Batch]) -> IndexSources:
    from whywiki.search.writer import Legend

    wiki.catalog.prepare(FOR_SEARCH)
    return IndexSources(wiki.project, batches, [], Legend({}, b""), _revised_segments(wiki))


def _revised_segments(wiki: Wiki) -> dict[str, Part]:
    """Segments are made before any decision is hidden, so a hide may call for others."""
    if not (wiki.corrections and (gists := wiki.graph.revised_gists)):
        return {}
    parts = {}
    for batch, records in wiki.batched_records():
        if revisions := {r.id: Revision(r.title, gists[r.id]) for r in records if r.id in gists}:
            parts[batch.key] = revised_segment(revisions)
    return parts


def index_key(wiki: Wiki, authored: Mapping[str, Path]) -> IndexKey:
    """Name the index after all that it is made from."""
    texts = [(url, file.read_bytes()) for url, file in sorted(authored.items())]
    written = texts, wiki.introductions, wiki.articles_key, wiki.summaries
    return IndexKey(wiki.vault_key, cache_key(wiki.vault_key, wiki.corrections.key, written))


def index_sources(
    wiki: Wiki, authored: Mapping[str, Path], pool: Executor | None = None
) -> IndexSources:
    """Gather all that a worker needs to write the index."""
    from whywiki.search.writer import legend_of
    from whywiki.site.pages.search_documents import page_documents
    from whywiki.store.pool import Inline
    from whywiki.vault.privacy.masking import masker_of

    wiki.catalog.prepare(FOR_SEARCH, pool)
    graph, submit = wiki.graph, (pool or Inline()).submit
    # Each part is indexed while the next is composed.
    mask = masker_of(wiki.project.settings)
    parts = page_documents(wiki.pages_of, wiki.with_article, wiki.composer, authored, mask)
    jobs = [submit(page_segment, documents) for documents in parts]
    numbers = {record.id: number for number, record in enumerate(wiki.records)}
    legend = legend_of(
        wiki.records,
        {record.id: [t.name for t in graph.topics_of[record.id]] for record in wiki.records},
        wiki.project.settings.lenses,
        [numbers[decision.record.id] for decision in graph.decisions],
    )
    segments = [job.result() for job in jobs]
    revised = _revised_segments(wiki)
    return IndexSources(wiki.project, wiki.catalog.batches, segments, legend, revised)
