"""One build of the site, from the vault to the finished folder."""

import contextlib
import gc
import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import msgspec
from filelock import FileLock

from whywiki.building import site_files as builder
from whywiki.building.edition import Edition, Shell
from whywiki.building.output import Ledger, Output, check_site_dir
from whywiki.building.site_files import File, Frames, Sheet
from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.locales import labels_for
from whywiki.site.pages.page import Page
from whywiki.site.render.record_html import RecordSheet
from whywiki.site.render.references import references_in
from whywiki.site.render.turns_html import Body
from whywiki.store.batches import Batch
from whywiki.store.cache import LASTING, Cache, cache_key
from whywiki.store.deriving import cached_part
from whywiki.store.indexing import HALVES, IndexSources, index_half
from whywiki.store.pool import Inline, pool_for
from whywiki.vault.privacy.last_scan import checked_attachment
from whywiki.vault.scan import scan_sources
from whywiki.wiki import FOR_SITE, FOR_TOPICS, Wiki
from whywiki.wiki.former_ids import FORMER_IDS
from whywiki.wiki.rendered import BODIES
from whywiki.wiki.search_index import index_key, index_sources

_LEDGER = f"{LASTING}.site"
_PAGES_PER_JOB = 16
# Reading triples a worker's memory. A vault this large is read by workers that then end.
_OWN_READERS_FROM_BYTES = 150_000_000


class Build:
    """A context in which the theme builds into `theme_dir`. Only `publish` touches the site.

    The vault is being read from the moment it is entered.
    """

    def __init__(self, project: Project, *, is_lazy: bool = False) -> None:
        self.project, self._is_lazy = project, is_lazy
        self.stage = project.cache_dir / "stage"
        self.theme_dir = self.stage / "theme"
        self._cache = Cache(project)

    def __enter__(self) -> "Build":
        project = self.project
        check_site_dir(project)
        self._cache.prepare()
        with contextlib.ExitStack() as stack:
            stack.enter_context(FileLock(project.cache_dir / "build.lock"))
            shutil.rmtree(self.stage, ignore_errors=True)
            stack.callback(shutil.rmtree, self.stage, ignore_errors=True)
            gc.disable()  # it would walk millions of small objects again and again, to free none
            stack.callback(gc.enable)
            found = scan_sources(project)
            reader = stack.enter_context(ThreadPoolExecutor(1))
            # A lazy build renders on request, and has workers only while it reads many notes.
            size = 0 if self._is_lazy else sum(note.size for note in found.notes)
            self._pool = stack.enter_context(pool_for(size))
            if not isinstance(self._pool, Inline):  # a collection would only delay the exit
                stack.callback(gc.freeze)
            earlier = self._cache.get(_LEDGER, Ledger) or {}
            self._is_rebuild = bool(earlier) and project.site_dir.exists()
            self._output = Output(project, self.stage / "site", self._pool, earlier)
            parts = (*FOR_SITE, FORMER_IDS)
            if self._is_lazy:
                self._wiki = reader.submit(Wiki, project, FOR_TOPICS, found)
            elif size < _OWN_READERS_FROM_BYTES:
                self._wiki = reader.submit(Wiki, project, parts, found, self._pool)
            else:  # its workers are forked before MkDocs begins to import in this thread
                self._wiki = Inline().submit(Wiki, project, parts, found)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *failure: object) -> None:
        self._cleanup.__exit__(*failure)  # type: ignore[arg-type]

    @cached_property
    def edition(self) -> Edition:
        """The site's pages. Asking for it waits until the vault is read."""
        wiki = self._wiki.result()
        site = self.project.site_dir
        if (
            wiki.is_empty
            and self.project.is_public
            and any(site.glob("records/????????????/index.html"))
        ):
            raise WhywikiError(
                f"The vault {self.project.vault} has no records, so the site was left as it is. "
                f"To build an empty one, delete {site} first."
            )
        return Edition(wiki)

    def publish(self, authored: Mapping[str, Path], site_name: str, site_url: str | None) -> None:
        """Add the compiled files to what the theme built, and replace the site."""
        edition, output = self.edition, self._output
        frames = builder.take_frames(self.theme_dir, edition.placeholders)
        edition.shell = Shell(frames, authored, site_name, site_url)
        if not self._is_lazy:
            key = self._key_of(edition)
            # The owner's pages tell what is overdue today.
            if not (self.project.is_public and output.reuses_all(key)):
                self._add_compiled(edition)
                output.seal(key)
        output.add(builder.theme_files(self.theme_dir))
        ledger = output.replace_site()
        if not self._is_lazy:
            self._cache.put(_LEDGER, ledger)

    def _key_of(self, edition: Edition) -> str:
        shell, has_own_list = edition.shell, (self.project.docs_dir / "llms.txt").exists()
        theme = shell.frames, shell.site_name, shell.site_url, has_own_list
        return cache_key(edition.wiki.pages_key, theme, index_key(edition.wiki, shell.authored))

    def _add_compiled(self, edition: Edition) -> None:
        """Make the compiled files, in an order that keeps the workers busy to the end."""
        wiki, output, shell = edition.wiki, self._output, edition.shell
        look = cache_key(self.project.settings, self.project.language, shell.frames)
        if self._is_rebuild:  # few record pages change, and the index takes longest
            self._start_index(wiki, shell)
        for batch, records in wiki.batched_records():
            references = self._references_of(batch)
            sheets = msgspec.msgpack.encode(
                [edition.record_sheet(record, references[record.id]) for record in records]
            )
            key = cache_key(look, batch.key, sheets)
            output.run(key, _record_files, self.project, batch, sheets, shell.frames)

        if not self._is_rebuild:
            self._start_index(wiki, shell)

        for part in edition.parts:
            for group in _groups(edition.pages_of(part)):
                sheets = msgspec.msgpack.encode(list(map(edition.sheet, group)))
                output.run(cache_key(look, sheets), _page_files, sheets, shell.frames)
        output.add((name, make()) for name, make in edition.single_files.items())
        attachments = wiki.references.attachments
        output.add((url, checked_attachment(file)) for url, file in attachments.items())

    def _references_of(self, batch: Batch) -> dict[str, list[str]]:
        """Return the references in each record's turns. Cached apart, they spare reading those."""
        name = f"{batch.key}.references"
        if (references := self._cache.get(name, dict[str, list[str]])) is None:
            bodies = cached_part(self.project, batch, BODIES, dict[str, Body])
            references = {key: references_in(body.html) for key, body in bodies.items()}
            self._cache.put(name, references)
        return references

    def _start_index(self, wiki: Wiki, shell: Shell) -> None:
        output = self._output
        index_keys = {cache_key(index_key(wiki, shell.authored), half): half for half in HALVES}
        if not all(map(output.reuses, index_keys)):
            sources = index_sources(wiki, shell.authored, self._pool)
            for key, half in index_keys.items():
                output.run(key, _index_files, sources, half)


def _groups(pages: Mapping[str, Page]) -> list[list[Page]]:
    """Group pages by a hash of their URL, so that a new page changes one group."""
    count = 1 << (len(pages) // _PAGES_PER_JOB).bit_length()
    groups = defaultdict(list)
    for url, page in pages.items():
        groups[zlib.crc32(url.encode()) % count].append(page)
    return list(groups.values())


def _record_files(project: Project, batch: Batch, sheets: bytes, frames: Frames) -> Iterator[File]:
    bodies = cached_part(project, batch, BODIES, dict[str, Body])
    labels = labels_for(project.language)
    for sheet in msgspec.msgpack.decode(sheets, type=list[RecordSheet]):
        yield from builder.record_files(sheet, bodies[sheet.record.id], frames, labels)


def _page_files(sheets: bytes, frames: Frames) -> Iterator[File]:
    for sheet in msgspec.msgpack.decode(sheets, type=list[Sheet]):
        yield from builder.page_files(sheet, frames)


def _index_files(sources: IndexSources, half: str) -> Iterator[File]:
    return ((builder.INDEX_URL + name, data) for name, data in index_half(sources, half))
