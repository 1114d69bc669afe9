"""Where agents keep their memory: the vault's root, and the places that the settings name.

A file outside the vault has the path `@name/…`, so that no page tells where it is.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from whywiki.config import Project, listed
from whywiki.config.memory import Places
from whywiki.errors import WhywikiError

Role = Literal["memory", "daily", "skill"]

_DAILY = r"\d{4}-\d\d-\d\d\.md"
_WANTED_FILE = re.compile(rf"MEMORY\.md|memory\.md|memory/{_DAILY}|skills/.*(?<=/)(?i:skill\.md)")
_WANTED_FOLDER = re.compile(r"memory|skills(?:/(?!node_modules\b)[^./][^/]*){0,3}")


class Workspace(NamedTuple):
    name: str  # empty for the vault's root
    folder: Path
    is_whole: bool  # else only the `named` files are read
    named: tuple[str, ...] = ()

    def path_of(self, name: str, project: Project) -> str:
        """The path that records know a file of this workspace by."""
        file, vault = self.folder / name, project.vault
        if file.is_relative_to(vault):
            return file.relative_to(vault).as_posix()
        return f"@{self.name}/{name}"


def workspaces(project: Project) -> list[Workspace]:
    """List the places that hold agents' memory, the vault's root first."""
    settings, vault = project.settings.memory, project.vault
    found = {vault: Workspace("", vault, True)}

    def add(name: str | None, folder: Path) -> Workspace:
        if folder.is_relative_to(project.docs_dir):
            raise WhywikiError(f"memory: {folder} is in docs_dir, which is published unmasked.")
        # A home folder is called after its owner.
        if not name:
            name = "home" if folder == Path.home() else folder.name
        name = stem = name.replace("/", "-")
        taken, number = {workspace.name for workspace in found.values()}, 1
        while name in taken or (vault / f"@{name}").exists():
            number += 1
            name = f"{stem}-{number}"
        return found.setdefault(folder, Workspace(name, folder, False))

    for name, folder in _places(settings.workspaces, project):
        found[folder] = add(name, folder)._replace(is_whole=True)
    for name, file in _places(settings.files, project):
        above = (w for w in found.values() if w.is_whole and file.is_relative_to(w.folder))
        holder = max(above, key=lambda w: len(w.folder.parts), default=None)
        holder = holder or add(name, file.parent)
        within = file.relative_to(holder.folder).as_posix()
        found[holder.folder] = holder._replace(named=(*holder.named, within))
    return list(found.values())


def _places(given: Places | None, project: Project) -> Iterator[tuple[str | None, Path]]:
    named = given.items() if isinstance(given, dict) else [(None, p) for p in listed(given)]
    for name, place in named:
        yield name, (project.root / os.path.expanduser(place)).resolve()


def outside_file(project: Project, path: str) -> Path | None:
    """The file that a path like `@name/MEMORY.md` stands for."""
    head, _, name = path.partition("/")
    named = workspaces(project)[1:] if head.startswith("@") else ()
    return next((w.folder / name for w in named if f"@{w.name}" == head), None)


def role_of(path: str) -> Role:
    """Tell whether a path from `memory_files` is a memory file, a daily note or a skill."""
    name = path.rpartition("/")[2]
    if name.lower() == "skill.md":
        return "skill"
    return "daily" if re.fullmatch(_DAILY, name) else "memory"


def memory_files(workspace: Workspace) -> Iterator[tuple[str, os.DirEntry[str] | str]]:
    """Yield the name of each file of memory, with the file or why it cannot be reached."""
    missing = set(workspace.named)
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            items = list(os.scandir(workspace.folder / prefix))
        except OSError as error:
            yield prefix, f"unreadable: {error.strerror}"
            missing = {name for name in missing if not name.startswith(prefix)}
            continue
        for item in items:
            name = prefix + item.name
            is_way = workspace.is_whole and _WANTED_FOLDER.fullmatch(name)
            if name in missing or (workspace.is_whole and _WANTED_FILE.fullmatch(name)):
                missing.discard(name)
                yield name, item
            elif (is_way or any(n.startswith(f"{name}/") for n in missing)) and item.is_dir():
                if item.is_symlink():
                    yield name, item
                else:
                    pending.append(f"{name}/")
    yield from ((name, "no such file") for name in sorted(missing))
