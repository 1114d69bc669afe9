"""A cheap fingerprint of everything that a wiki is compiled from."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.vault.articles import article_paths
from whywiki.vault.docs_files import page_files
from whywiki.vault.introductions import introduction_files
from whywiki.vault.readings.files import reading_paths
from whywiki.vault.reflections.files import reflection_files
from whywiki.vault.scan import ATTACHMENT, Scan, listing, scan_memory, scan_sources, stamp_of
from whywiki.vault.shared_corrections import corrections_files
from whywiki.vault.summaries import summary_files
from whywiki.vault.workspaces import workspaces

if TYPE_CHECKING:
    from whywiki.vault.watch import Watch


class State(NamedTuple):
    found: Scan
    others: list[tuple[str | Path, object]]  # each input that is no note, with its stamp


def input_state(project: Project, found: Scan | None = None) -> State | None:
    """Return a value that changes whenever anything that the wiki is compiled from does."""
    try:
        notes, skips = found or scan_sources(project)
        reflections = reflection_files(project).values()  # those in the vault are among the skips
    except WhywikiError:
        return None
    files: list[str | Path] = [project.config_file, project.curation_file]
    files += introduction_files(project.introduction_folders)
    files += [*summary_files(project), *reflections]
    files += page_files(project).values()
    vault = project.vault
    files += [f"{vault}/{skip.path}" for skip in skips if skip.reason == ATTACHMENT]
    generated = reading_paths(skips) + article_paths(skips)
    files += [f"{vault}/{path}" for path in corrections_files(skips) + generated]
    return State(Scan(notes, skips), [(file, _stamp(file)) for file in files])


class Freshness:
    """Tells again and again, each time in the cheapest sure way, whether the inputs still stand."""

    def __init__(self, project: Project, found: Scan) -> None:
        self._project, self._note_count = project, len(found.notes)
        self.state = input_state(project, found)
        self._seen: object = None  # a glance at which they stood
        self._watch: Watch | None = None
        self._beside: object = None  # what the watch does not cover, as it was when it began
        self._may_watch = True

    def holds(self) -> bool:
        """Tell whether every input is as it was."""
        if self._watch:
            if self._watch.is_quiet() and _beside_vault(self._project) == self._beside:
                return True
            self._watch.close()
            self._watch = None
        if not self._looks_the_same():
            return False
        if not self._may_watch:
            return True
        from whywiki.vault.watch import start_watch

        watch = start_watch(self._project, self._note_count)
        if not watch:
            self._may_watch = False
            return True
        self._beside = _beside_vault(self._project)
        if not self._looks_the_same():  # something changed before the watch covered it
            watch.close()
            return False
        self._watch = watch
        return True

    def _looks_the_same(self) -> bool:
        """Compare the cheap listing of files, and `input_state` only if that has changed."""
        try:
            seen = listing(self._project), _beside_vault(self._project)
        except OSError:
            return input_state(self._project) == self.state
        if seen != self._seen and input_state(self._project) != self.state:
            return False
        self._seen = seen
        return True


def _beside_vault(project: Project) -> object:
    try:
        outside = [scan_memory(project, workspace) for workspace in workspaces(project)[1:]]
        return outside, input_state(project, Scan([], []))
    except (WhywikiError, OSError):
        return object()


def _stamp(file: str | Path) -> object:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, stamp_of(status)
