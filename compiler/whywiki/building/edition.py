"""A wiki as a site: which pages and files it has, each made only when it is asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from whywiki.building import site_files as builder
from whywiki.building.former_addresses import former_address_files
from whywiki.building.llms_txt import llms_file
from whywiki.building.site_files import File, Frames, Sheet
from whywiki.building.twin_files import twin_introduction
from whywiki.errors import WhywikiError
from whywiki.locales import labels_for
from whywiki.model import Record
from whywiki.site.pages.decision_hints import with_hints
from whywiki.site.pages.list_pages import skipped_page
from whywiki.site.pages.page import Link, Page
from whywiki.site.render.feed import FEED_URL, feed_file
from whywiki.site.render.formulas import FONT_FILES
from whywiki.site.render.record_html import RecordSheet, property_references
from whywiki.site.render.references import references_in
from whywiki.site.render.turns_html import Body, render_note
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki
from whywiki.wiki.parts import PARTS, parts_at
from whywiki.wiki.problems import problems_of, topic_advice

_MAX_REPORTED = 20


class Shell(NamedTuple):
    """What MkDocs or Zensical has made of the theme and of people's own pages."""

    frames: Frames
    authored: Mapping[str, Path]  # by URL
    site_name: str
    site_url: str | None


class Edition:
    shell: Shell

    def __init__(self, wiki: Wiki) -> None:
        self.wiki = wiki
        self.pages_of = cache(self._pages_of)

    @cached_property
    def sections(self) -> list[str]:
        """The tabs."""
        return self.wiki.remembered("sections", list[str], self._sections, self.wiki.pages_key)

    def _sections(self) -> list[str]:
        optional = ("projects", "memory")
        return [s for s in builder.SECTIONS if s not in optional or self.pages_of(s)]

    @property
    def placeholders(self) -> dict[str, str]:
        return builder.placeholder_titles(self.sections, labels_for(self.wiki.project.language))

    @property
    def parts(self) -> list[str]:
        return [*PARTS, *self._local_parts]

    @property
    def _local_parts(self) -> list[str]:
        """The pages that only the owner's preview has, each at `records/<name>/`."""
        if self.wiki.project.is_public:
            return []
        return ["skipped", "lint"] if self.wiki.skips else ["lint"]

    def _pages_of(self, part: str) -> dict[str, Page]:
        wiki, labels = self.wiki, self.wiki.composer.labels
        if part == "lint":
            from whywiki.lint.page import lint_page

            pages = [lint_page(wiki)]
        elif part == "skipped":
            mask = masker_of(wiki.project.settings)
            skips = [replace(s, path=mask(s.path), reason=mask(s.reason)) for s in wiki.skips]
            pages = [skipped_page(skips, labels)]
        else:
            pages = list(wiki.pages_of(part))
        if part == "decisions" and not wiki.project.is_public:
            file = str(wiki.project.curation_file)
            pages = list(with_hints(pages, wiki.graph.decisions, file, labels))
        if part == "records":
            local = [Link(labels[name], f"records/{name}/") for name in self._local_parts]
            pages[0] = replace(pages[0], pager=pages[0].pager + local)
        return {page.url: page for page in pages}

    def page_at(self, url: str) -> Page | None:
        parts = [name for name in self._local_parts if url == f"records/{name}/"] or parts_at(url)
        return next(filter(None, (self.pages_of(part).get(url) for part in parts)), None)

    def record_at(self, url: str) -> Record | None:
        record = self.wiki.by_id.get(url.removeprefix("records/").removesuffix("/"))
        return record if record and record.url == url else None

    def has(self, url: str) -> bool:
        """Tell whether a compiled page or a record has this URL."""
        return bool(self.record_at(url) or self.page_at(url))

    def check_addresses(self, authored: Mapping[str, Path]) -> None:
        """Refuse a person's page that has the URL of a compiled one."""
        for url, file in sorted(authored.items()):
            if url and url[:-1] not in self.sections and self.has(url):
                raise WhywikiError(
                    f"{file} has the address of a compiled page. "
                    "A topic's introduction goes in content/topics."
                )

    def report(self) -> list[str]:
        """Return the lines that end a build: what was read, and what to mend."""
        wiki = self.wiki
        return wiki.remembered("report", list[str], lambda: list(self._report()), wiki.pages_key)

    def _report(self) -> Iterator[str]:
        wiki = self.wiki
        yield (
            f"{len(wiki.records) + len(wiki.skips)} files: {len(wiki.records)} records and "
            f"{len(wiki.skips)} skipped (see `whywiki skipped`); {len(wiki.graph.topics)} topics"
        )
        problems = [*topic_advice(wiki), *problems_of(wiki)]
        yield from map(masker_of(wiki.project.settings), problems[:_MAX_REPORTED])
        if len(problems) > _MAX_REPORTED:
            yield f"and {len(problems) - _MAX_REPORTED} more"

    def sheet(self, page: Page) -> Sheet:
        """Gather all that a worker needs to render a page."""
        sheet = Sheet(page, with_title=page.url not in self.shell.authored)
        if note := page.introduction:
            references = self.wiki.references
            sheet.introduction = references.fill(
                render_note(note, self.wiki.project.language), note
            )
            sheet.twin_introduction = twin_introduction(page, references)
        return sheet

    def record_sheet(self, record: Record, references: Sequence[str]) -> RecordSheet:
        """Gather all that a worker needs to render a record, given the references in its turns."""
        wiki = self.wiki
        pieces = [*property_references(record, wiki.composer.labels), *references]
        filled = wiki.references.fill_each(pieces, record)
        return RecordSheet(replace(record, path=""), wiki.composer.record(record), filled)

    def record_files(self, record: Record, body: Body) -> list[File]:
        """Return a record's pages."""
        sheet = self.record_sheet(record, references_in(body.html))
        return builder.record_files(sheet, body, self.shell.frames, self.wiki.composer.labels)

    @cached_property
    def single_files(self) -> dict[str, Callable[[], bytes]]:
        """By name, the files that belong to no page."""
        shell, wiki = self.shell, self.wiki
        labels = wiki.composer.labels

        @cache
        def sitemap() -> dict[str, bytes]:
            urls = {url for part in PARTS for url in self.pages_of(part)} | set(shell.authored)
            return dict(builder.sitemap_files(shell.site_url, urls | {r.url for r in wiki.records}))

        files = {
            **builder.asset_files(labels),
            **{url: file.read_bytes for url, file in FONT_FILES.items()},
            **former_address_files(wiki),
            "search/index.html": lambda: builder.search_page(shell.frames, labels),
            FEED_URL: lambda: feed_file(
                wiki.graph.decisions,
                labels,
                wiki.project.settings.zone,
                shell.site_name,
                shell.site_url,
            ),
            "sitemap.xml": lambda: sitemap()["sitemap.xml"],
            "sitemap.xml.gz": lambda: sitemap()["sitemap.xml.gz"],
        }
        if not (wiki.project.docs_dir / "llms.txt").exists():
            files["llms.txt"] = lambda: llms_file(
                wiki.pages, wiki.composer, shell.site_name, shell.site_url
            )
        return files
