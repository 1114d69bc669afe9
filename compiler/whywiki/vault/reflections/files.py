"""Where the files of reflections are."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from whywiki.config import Project, listed
from whywiki.errors import WhywikiError
from whywiki.model import Skip
from whywiki.vault.scan import ATTACHMENT
from whywiki.vault.workspaces import Workspace, outside_file, workspaces

FILE_NAME = "reflections.jsonl"
# What sync tools put after a file's name: a remark, a number, or the name of the computer.
_COPY_MARK = r"(?:.*(?i:conflict|競合).*| ?\(.+\)| \d+|-[A-Z].*)"
_COPY_ADVICE = "looks like a sync tool's conflict copy: move its new lines to {}, then delete it"


def reflection_files(project: Project, skips: Iterable[Skip] = ()) -> dict[str, Path]:
    """Find the files of reflections, by their paths in the wiki. `skips` are a scan's."""
    vault = project.vault
    found = {
        outside_file(project, skip.path) or vault / skip.path: skip.path
        for skip in skips
        if skip.reason == ATTACHMENT and skip.path.rpartition("/")[2].lower() == FILE_NAME
    }
    for workspace in workspaces(project)[1:]:
        for name in (FILE_NAME, f"state/{FILE_NAME}"):
            file = workspace.folder / name
            if workspace.is_whole and file.is_file() and not file.is_symlink():
                found.setdefault(file, workspace.path_of(name, project))
    for number, name in enumerate(listed(project.settings.reflections.files), 1):
        file = (project.root / os.path.expanduser(name)).resolve()
        if file.is_relative_to(project.docs_dir):
            raise WhywikiError(f"reflections: {file} is in docs_dir, which is published unmasked.")
        place = Workspace("reflections", file.parent, False)
        if place.path_of(file.name, project) in found.values():
            place = place._replace(name=f"reflections-{number}")
        found.setdefault(file, place.path_of(file.name, project))
    return dict(sorted((path, file) for file, path in found.items()))


def conflict_copies(files: dict[str, Path]) -> list[Skip]:
    """Name the copies that a sync tool left beside these files.

    They are not read, since a copy may still hold an entry that was since deleted or made private.
    """
    copies = []
    for path, file in files.items():
        pattern = re.compile(re.escape(file.stem) + _COPY_MARK + re.escape(file.suffix))
        for other in sorted(file.parent.glob(f"*{file.suffix}")):
            if pattern.fullmatch(other.name) and other not in files.values():
                place = posixpath.join(posixpath.dirname(path), other.name)
                copies.append(Skip(place, _COPY_ADVICE.format(file.name), broken=True))
    return copies
