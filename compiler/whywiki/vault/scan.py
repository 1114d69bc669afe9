"""Finding the files of a vault, and saying why the ones that are not records are left out."""

import os
import re
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.model import Skip
from whywiki.vault.workspaces import Workspace, memory_files, workspaces

MAX_NOTE_BYTES = 64_000_000
RECORDS_FOLDER = "Sessions"  # where `import` writes
LEDGER_FOLDER = ".recorded"  # where it keeps a file for each session that has had a note
ATTACHMENT = "not a Markdown file"
_SF_DATALESS = 0x40000000  # macOS: the content is still in the cloud, and opening it blocks
_RECALL_ON_ACCESS = 0x400000  # the same on Windows, for OneDrive and the like
_JUNCTION = 0xA0000003  # a Windows link that passes for a folder
_TOOL_FOLDERS = {".git", ".hg", LEDGER_FOLDER, ".venv", "node_modules", "__pycache__"}

# Tested against the path within the vault. The first that matches gives the reason.
_NOT_RECORDS = {
    r"(.*/)?\.[^/]*\.icloud$": "not downloaded from iCloud",
    r"(.*/)?\.": "hidden file",
    r"(.*/)?_generated/": "generated file",
    r"(?!.*\.(?i:md|markdown)$)": ATTACHMENT,
    r"(?i:readme\.md)$|plans/": "describes the vault",
    r"(.*/)?(AGENTS|BOOT|BOOTSTRAP|IDENTITY)\.md$": "an agent's instructions",
    r"(.*/)?(?i:(soul|user)\.(md|markdown))$": "an agent's instructions",
}
_NOT_RECORD = re.compile(
    "|".join(f"(?P<r{n}>{pattern})" for n, pattern in enumerate(_NOT_RECORDS)), re.S
)
_REASONS = {f"r{n}": reason for n, reason in enumerate(_NOT_RECORDS.values())}


class Around(NamedTuple):
    """What the rest of the vault withholds, as far as it bears on one record."""

    withheld: tuple[str, ...] = ()  # the paths of withheld notes that it may name
    shown: tuple[str, ...] = ()  # those of shown notes with like names
    spans: tuple[
        "NoteFile", ...
    ] = ()  # notes whose private spans it may repeat, such as its parent

    @classmethod
    def among(cls, skips: Iterable[Skip]) -> "Around | None":
        """Return the withheld notes, for a note that is read apart from the catalog."""
        withheld = tuple(skip.path for skip in skips if skip.withheld_ids)
        return cls(withheld) if withheld else None


class NoteFile(NamedTuple):
    """A note on disk. `stamp` changes whenever its content may have."""

    path: str
    size: int
    stamp: tuple[int, int]
    around: Around | None = None
    readings: tuple["NoteFile", ...] = ()  # the files of what a model read in its record


class Scan(NamedTuple):
    notes: list[NoteFile]
    skips: list[Skip]


def scan(project: Project) -> Scan:
    """List the vault's notes, and its other files with why each is left out."""
    vault = project.vault
    if not vault.is_dir():
        raise WhywikiError(f"The vault {vault} is not a folder. Set `vault` in mkdocs.yml.")
    if vault.is_relative_to(project.docs_dir):
        raise WhywikiError(f"The vault {vault} is in docs_dir, which is published unmasked.")
    own = {str(folder) for folder in project.own_folders}
    found = Scan([], [])
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            items = list(os.scandir(Path(vault, prefix)))
        except OSError as error:
            if not prefix:
                raise WhywikiError(f"The vault {vault}: {error.strerror}") from None
            found.skips.append(Skip(prefix, f"unreadable: {error.strerror}", broken=True))
            continue
        for item in items:
            path = prefix + item.name
            if not item.is_dir(follow_symlinks=False):
                result = _inspect(item, path)
                if isinstance(result, NoteFile):
                    found.notes.append(result)
                else:
                    found.skips.append(result)
            elif os.name == "nt" and getattr(os.lstat(item), "st_reparse_tag", 0) == _JUNCTION:
                found.skips.append(Skip(path, "junction, not followed", broken=True))
            elif item.name in _TOOL_FOLDERS:
                found.skips.append(Skip(f"{path}/", "a tool's own folder"))
            elif item.path not in own:
                pending.append(f"{path}/")
    found.notes.sort(key=attrgetter("path"))
    return found


def walk(project: Project) -> Iterator[os.DirEntry[str]]:
    """Yield every file and folder that `scan` would meet, each folder before it is read."""
    own = {str(folder) for folder in project.own_folders}
    pending = [str(project.vault)]
    while pending:
        for item in list(os.scandir(pending.pop())):
            if item.is_dir(follow_symlinks=False):
                if item.name in _TOOL_FOLDERS or item.path in own:
                    continue
                pending.append(item.path)
            yield item


def listing(project: Project) -> list[object]:
    """Every name that `scan` would meet, with its stamp. It judges none, in half of the time."""
    found: list[object] = []
    for item in walk(project):
        status = item.stat(follow_symlinks=False)
        found += item.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return found


def scan_sources(project: Project) -> Scan:
    """Scan the vault, and the agents' memory outside it."""
    found = scan(project)
    if not (outside := workspaces(project)[1:]):
        return found
    for workspace in outside:
        notes, skips = scan_memory(project, workspace)
        found.notes.extend(note for note in notes if note.path.startswith("@"))
        known = {skip.path for skip in found.skips}
        found.skips.extend(skip for skip in skips if skip.path not in known)
    return Scan(sorted(dict.fromkeys(found.notes)), found.skips)


def scan_memory(project: Project, workspace: Workspace) -> Scan:
    """A workspace's memory files, daily notes and skills."""
    found = Scan([], [])
    for name, item in sorted(memory_files(workspace), key=lambda pair: pair[0]):
        path = workspace.path_of(name, project)
        result = Skip(path, item, broken=True) if isinstance(item, str) else _inspect(item, path)
        if isinstance(result, NoteFile):
            found.notes.append(result)
        else:
            found.skips.append(result)
    return found


def _inspect(item: os.DirEntry[str], path: str) -> NoteFile | Skip:
    if item.is_symlink():
        return Skip(path, "symbolic link, not followed", broken=True)
    if not path.isprintable() and (shown := path.encode(errors="replace").decode()) != path:
        return Skip(shown, "the file's name is not UTF-8", broken=True)
    if match := _NOT_RECORD.match(path):
        return Skip(path, _REASONS[str(match.lastgroup)], broken=path.endswith(".md.icloud"))
    try:
        status = item.stat()
    except OSError as error:
        return Skip(path, f"unreadable: {error.strerror}", broken=True)
    if not item.is_file():
        return Skip(path, "not a regular file", broken=True)
    if getattr(status, "st_flags", 0) & _SF_DATALESS:
        return Skip(path, "not downloaded from iCloud", broken=True)
    if getattr(status, "st_file_attributes", 0) & _RECALL_ON_ACCESS:
        return Skip(path, "not downloaded from the cloud", broken=True)
    if status.st_size > MAX_NOTE_BYTES:
        return Skip(path, f"larger than {MAX_NOTE_BYTES // 10**6} MB", broken=True)
    return NoteFile(path, status.st_size, stamp_of(status))


def stamp_of(status: os.stat_result) -> tuple[int, int]:
    return status.st_mtime_ns, status.st_ctime_ns
