"""The folders of the Markdown wiki. Every build renews them, so none keeps what is withheld."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from whywiki.building.markdown_wiki import MarkdownWiki
from whywiki.config import Project
from whywiki.files import write_atomically
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki
from whywiki.wiki.rendered import markdown_of

_LIST_NAME = "markdown-folders.json"


class _Entry(msgspec.Struct):
    folder: str
    # Another file of settings beside this one shares the cache, and may publish more.
    config_file: str
    vault: str


def write_markdown_folders(wiki: Wiki, asked: Path | None = None) -> Iterator[str]:
    """Write `asked` and the folders that were asked for before. Yield a line about each."""
    project = wiki.project
    entries = [entry for entry in _entries(project) if any(Path(entry.folder).glob("index*.md"))]
    if asked:
        folder = str(asked.resolve())
        entries = [entry for entry in entries if entry.folder != folder]
        entries.append(_Entry(folder, str(project.config_file), str(project.vault)))
        write_atomically(project.cache_dir / _LIST_NAME, msgspec.json.encode(entries))
    for entry in entries:
        if (entry.config_file, entry.vault) == (str(project.config_file), str(project.vault)):
            pages = MarkdownWiki(wiki.pages, markdown_of(wiki), wiki.composer, wiki.references)
            yield pages.write(
                Path(entry.folder), project.cache_dir / "edited", masker_of(wiki.project.settings)
            )


def _entries(project: Project) -> list[_Entry]:
    try:
        return msgspec.json.decode((project.cache_dir / _LIST_NAME).read_bytes(), type=list[_Entry])
    except (FileNotFoundError, msgspec.DecodeError):
        return []
