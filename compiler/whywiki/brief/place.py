"""The project that a brief is for."""

from pathlib import Path
from typing import NamedTuple

from whywiki.brief.digest import Digest
from whywiki.errors import WhywikiError
from whywiki.ingest.projects import is_in_checkout, project_of
from whywiki.knowledge.projects import names_of, project_key
from whywiki.sources.session import Session
from whywiki.wiki import Wiki

EVERY_PROJECT = "*"


class Place(NamedTuple):
    """With no name, it is the whole wiki."""

    name: str | None = None
    keys: frozenset[str] = frozenset()  # all of its names; none if nothing of it is recorded

    def owns(self, project: str | None) -> bool:
        """Tell whether something filed under `project` is this place's own."""
        return not self.name or project_key(project) in self.keys

    def admits(self, project: str | None) -> bool:
        """Tell whether something is its own, or belongs to no project."""
        return not project or self.owns(project)


def place_of(wiki: Wiki, digest: Digest, named: str | None, folder: Path) -> Place:
    """Return the project that was named, or else the one that a session in `folder` would get."""
    if named == EVERY_PROJECT:
        return Place()
    known = {*digest.projects, *(project_key(entry.project) for entry in wiki.reflections)}
    known.discard("")
    name = named or project_of(Session("", "", cwd=str(folder)), wiki.project.settings.recording)
    renames = digest.renames
    keys = frozenset(names_of(name, renames))
    if keys & known:
        return Place(renames.get(project_key(name), project_key(name)), keys)
    if named:
        choices = ", ".join([*sorted(known), f"{EVERY_PROJECT} for all"])
        raise WhywikiError(f"No project is called {named!r}. Choose from {choices}.")
    homes = (wiki.project.root.resolve(), wiki.project.vault.resolve())
    is_at_home = any(folder.resolve().is_relative_to(home) for home in homes)
    return Place(name) if known and is_in_checkout(folder) and not is_at_home else Place()
