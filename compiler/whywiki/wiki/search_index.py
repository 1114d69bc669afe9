"""What a wiki's search index is made from: its records, its compiled pages and people's pages."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from whywiki.store.cache import cache_key
from whywiki.store.indexing import IndexKey, IndexSources, StoredIndex, page_segment
from whywiki.vault.own_files import authored_pages
from whywiki.wiki import FOR_SEARCH, Wiki

if TYPE_CHECKING:
    from concurrent.futures import Executor


def index_files(wiki: Wiki, authored: Mapping[str, Path] | None = None) -> StoredIndex:
    """Open the index. `authored` maps URLs to people's pages; by default, those published."""
    pages = authored_pages(wiki.project) if authored is None else authored
    return StoredIndex(wiki.project, index_key(wiki, pages), lambda: index_sources(wiki, pages))


def index_key(wiki: Wiki, authored: Mapping[str, Path]) -> IndexKey:
    """Name the index after all that it is made from."""
    texts = [(url, file.read_bytes()) for url, file in sorted(authored.items())]
    return IndexKey(
        wiki.vault_key,
        cache_key(wiki.vault_key, texts, wiki.corrections.key, wiki.introductions),
    )


def index_sources(
    wiki: Wiki, authored: Mapping[str, Path], pool: Executor | None = None
) -> IndexSources:
    """Gather all that a worker needs to write the index."""
    from whywiki.knowledge.searchable import title_of
    from whywiki.search.writer import legend_of
    from whywiki.site.pages.search_documents import page_documents
    from whywiki.store.pool import Inline

    wiki.catalog.prepare(FOR_SEARCH, pool)
    graph, submit = wiki.graph, (pool or Inline()).submit
    # Each part is indexed while the next is composed.
    parts = page_documents(wiki.pages_of, wiki.composer, authored)
    jobs = [submit(page_segment, documents) for documents in parts]
    numbers = {record.id: number for number, record in enumerate(wiki.records)}
    # Segments are made before any decision is hidden, and a title may hold the words of one.
    retitled = {}
    for number, record in enumerate(wiki.records):
        titles = list(map(title_of, graph.episodes_of(record)))
        if titles != list(map(title_of, graph.gists[record.id].episodes)):
            retitled[number] = titles
    legend = legend_of(
        wiki.records,
        {record.id: [t.name for t in graph.topics_of[record.id]] for record in wiki.records},
        wiki.project.settings.lenses,
        [numbers[decision.record.id] for decision in graph.decisions],
        retitled,
    )
    segments = [job.result() for job in jobs]
    key, batches = index_key(wiki, authored), wiki.catalog.batches
    return IndexSources(wiki.project, key, batches, segments, legend)
