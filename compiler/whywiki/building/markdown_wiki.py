"""The wiki as plain Markdown files, for Obsidian, GitHub and agents."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote

from whywiki.building.markdown_folder import MarkdownFolder
from whywiki.knowledge.links import WIKILINK
from whywiki.model import Record
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.contents import LOG_URL, index_page, log_page
from whywiki.site.pages.page import Page, file_of
from whywiki.site.render.markdown_page import PageWriter, escaped
from whywiki.site.render.markdown_turns import Turns, note_markdown, shared_anchor, with_links
from whywiki.site.render.references import References
from whywiki.vault.privacy.masking import Masker


class MarkdownWiki:
    def __init__(
        self,
        pages: Iterable[Page],
        turns: Mapping[str, Turns],
        composer: Composer,
        references: References,
    ) -> None:
        """`turns` holds each record's, by its id."""
        self._turns, self._composer, self._references = turns, composer, references
        self._records = composer.graph.records
        self._anchors = {record.url: set(turns[record.id].anchors) for record in self._records}
        self._pages = {page.url: page for page in pages}
        self._pages |= {"": index_page(self._pages, composer), LOG_URL: log_page(composer)}

    def write(self, root: Path, edits_dir: Path, masker: Masker) -> str:
        """Make `root` hold this wiki and nothing of an earlier one. Return a line that says so."""
        folder = MarkdownFolder(root, edits_dir, masker)
        wanted = {url: file_of(url) for url in (*self._pages, *self._anchors)} | {LOG_URL: "log.md"}
        names = {url: folder.free_name(name) for url, name in wanted.items()}
        folder.keep_only(names.values())  # first, so that a failure leaves nothing withheld
        # Without the dot, Obsidian would look at the vault's root first.
        top, inner = (PageWriter(partial(self._address, names, up)) for up in ("./", "../"))
        for url, page in self._pages.items():
            writer = inner if "/" in names[url] else top
            note = page.introduction
            body = [self._linked(note_markdown(note), note, writer)] if note else []
            folder.write(names[url], writer.page(page, body))
        for record in self._records:
            properties = "\n".join(self._properties(record, inner))
            # Without the heading, the list would run on from that of the episodes.
            body = [f"## {self._composer.labels['details']}", properties] if properties else []
            body.append(self._linked(self._turns[record.id].markdown, record, inner))
            folder.write(names[record.url], inner.page(self._composer.record(record), body))
        report = f"{len(names)} Markdown files are in {root}. Start at {names['']}."
        if taken := folder.displaced:
            report += (
                f" Files that whywiki did not write have {len(taken)} of the names, such as "
                f"{taken[0]}, so those pages stand beside them as *.whywiki.md."
            )
        if folder.saved:
            report += (
                f" {len(folder.saved)} of the pages had been edited. Those versions are kept in "
                f"{edits_dir}."
            )
        return report

    def _address(self, names: Mapping[str, str], up: str, url: str) -> str | None:
        path, _, anchor = url.partition("#")
        if path not in names:
            return None
        anchor = shared_anchor(anchor)
        is_found = anchor in self._anchors.get(path, ())
        return up + quote(names[path]) + (f"#{quote(anchor)}" if is_found else "")

    def _properties(self, record: Record, writer: PageWriter) -> Iterator[str]:
        def shown(value: str) -> str:
            if not (link := WIKILINK.fullmatch(value)):
                return escaped(value)
            target, label = self._references.target(link[1], record), escaped(link[2] or link[1])
            address = target and writer.address_of(target.url)
            return f"[{label}]({address})" if address else label

        for key, values in record.properties.items():
            yield f"- {escaped(key)}: {', '.join(map(shown, values))}"

    def _linked(self, markdown: str, note: Record, writer: PageWriter) -> str:
        def address_of(reference: str) -> str | None:
            target = self._references.target(reference, note)
            return target and writer.address_of(target.url)

        return with_links(markdown, address_of)
