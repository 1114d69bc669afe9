"""A cheap fingerprint of everything that a wiki is compiled from."""

import os
from pathlib import Path

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.vault.introductions import introduction_files
from whywiki.vault.own_files import page_files
from whywiki.vault.readings.files import reading_paths
from whywiki.vault.reflections.files import reflection_files
from whywiki.vault.scan import ATTACHMENT, Scan, listing, scan_memory, scan_sources
from whywiki.vault.shared_corrections import corrections_files
from whywiki.vault.summaries import summary_files
from whywiki.vault.workspaces import workspaces


def input_state(project: Project, found: Scan | None = None) -> object:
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
    files += [f"{vault}/{path}" for path in corrections_files(skips) + reading_paths(skips)]
    return notes, skips, [(file, _stamp(file)) for file in files]


def glance(project: Project) -> object:
    """Return a cheaper `input_state`, which sometimes changes when nothing has."""
    try:
        outside = [scan_memory(project, workspace) for workspace in workspaces(project)[1:]]
        return listing(project), outside, input_state(project, Scan([], []))
    except (WhywikiError, OSError):
        return object()


def _stamp(file: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
