"""Which files of docs_dir belong to the wiki. Builds, queries and reports all ask here."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from whywiki.config import Project, read_config
from whywiki.errors import SkipFile, WhywikiError
from whywiki.model import url_of
from whywiki.vault.frontmatter import read_block
from whywiki.vault.note import Note
from whywiki.vault.privacy.private_marks import is_private

DRAFT = "in draft_docs"
_PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # as in MkDocs
_BUILT_IN_PATTERNS = {"exclude_docs": [".*", "/templates/"], "draft_docs": []}  # MkDocs's own


class Exclusions:
    """The rules that keep a file out: `exclude_docs`, `draft_docs` and a page's private mark."""

    def __init__(self, project: Project) -> None:
        from pathspec import GitIgnoreSpec

        file = project.config_file
        config = read_config(file) if file.is_file() else {}  # MkDocs can also read from stdin
        self._specs = {}
        for key, built_in in _BUILT_IN_PATTERNS.items():
            written = config.get(key) or ""
            if not isinstance(written, str):
                raise WhywikiError(f"{file}: write `{key}: |`, and under it one pattern a line")
            try:
                self._specs[key] = GitIgnoreSpec.from_lines([*built_in, *written.splitlines()])
            except ValueError as error:
                raise WhywikiError(f"{file}: {key}: {error}") from None

    def reason(self, name: str, file: Path) -> str | None:
        """Say why a file is left out, if it is. `name` is its path from docs_dir."""
        if self._specs["exclude_docs"].match_file(name):
            return "in exclude_docs"
        if name.endswith(_PAGE_ENDINGS) and _is_private(file):
            return "marked private"
        return DRAFT if self._specs["draft_docs"].match_file(name) else None


def own_files(project: Project) -> Iterator[tuple[str, str | None]]:
    """Yield each file's name, and why it is left out if it is."""
    exclusions = Exclusions(project)
    for name, file in _files_in(project.docs_dir).items():
        yield name, exclusions.reason(name, file)


def authored_pages(project: Project) -> dict[str, Path]:
    """Return by URL the pages that people wrote and that a build publishes."""
    pages = page_files(project)
    if not pages:
        return {}
    exclusions = Exclusions(project)
    # The names are sorted, so `index.md` replaces a `README.md` beside it, as in MkDocs.
    return {
        url_of(name.rpartition(".")[0]): file
        for name, file in pages.items()
        if not exclusions.reason(name, file)
    }


def page_files(project: Project) -> dict[str, Path]:
    """Return by name every Markdown file of docs_dir, whether or not it is left out."""
    files = _files_in(project.docs_dir)
    return {name: file for name, file in files.items() if name.endswith(_PAGE_ENDINGS)}


def _files_in(docs_dir: Path) -> dict[str, Path]:
    walk = os.walk(docs_dir, followlinks=True)
    files = (Path(folder, name) for folder, _, names in walk for name in names)
    named = {file.relative_to(docs_dir).as_posix(): file for file in files if file.is_file()}
    return dict(sorted(named.items()))


def _is_private(page: Path) -> bool:
    text = page.read_text("utf-8-sig", "replace")
    with contextlib.suppress(SkipFile):  # what is no note may still be a page
        return Note(page.name, text).is_private
    return is_private(text, read_block(text))
