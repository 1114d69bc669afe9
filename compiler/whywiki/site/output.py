"""Replacing a built site. Nothing in it changes until every new file has been written."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from whywiki.config import Project
from whywiki.errors import WhywikiError

MARKER = ".whywiki-site"

Files = Iterable[tuple[str, bytes | memoryview]]


def check_site_dir(project: Project) -> None:
    site = project.site_dir
    if project.vault.is_relative_to(site):
        raise WhywikiError(f"site_dir {site} holds the vault, and a build would empty it.")
    if site.exists() and not (site / MARKER).exists() and any(_visible(site)):
        raise WhywikiError(
            f"site_dir {site} holds files that whywiki did not write, and a build would delete "
            "them. Empty it, or choose another folder."
        )


def write_site(files: Files, stage: Path, site: Path) -> None:
    """Add `files` to what MkDocs put in `stage`, then make `site` equal to the whole."""
    present = set(_walk(site))
    unchanged = set()
    folders = {""}
    for name, data in files:
        if name in present and _holds(f"{site}/{name}", data):
            unchanged.add(name)
            with contextlib.suppress(FileNotFoundError):
                os.unlink(f"{stage}/{name}")  # a placeholder that MkDocs built
            continue
        if (folder := name.rpartition("/")[0]) not in folders:
            folders.add(folder)
            _make_folder(f"{stage}/{folder}")
        with open(f"{stage}/{name}", "wb") as file:
            file.write(data)

    site.mkdir(parents=True, exist_ok=True)
    (site / MARKER).touch()
    staged = set(_walk(stage)) if present else set()
    # Removals come first: a file system that ignores case may take a new name for an old one.
    for name in present - unchanged - staged:
        os.unlink(site / name)
        with contextlib.suppress(OSError):  # it still holds other files
            os.removedirs((site / name).parent)
    _move_into(str(stage), str(site))


def _make_folder(folder: str) -> None:
    try:
        os.mkdir(folder)
    except OSError:
        os.makedirs(folder, exist_ok=True)


def _holds(path: str, data: bytes | memoryview) -> bool:
    with open(path, "rb", buffering=0) as file:
        return file.read() == (data if isinstance(data, bytes) else data.tobytes())


def _move_into(source: str, target: str) -> None:
    for entry in list(os.scandir(source)):
        destination = os.path.join(target, entry.name)
        if entry.is_dir() and os.path.isdir(destination):
            _move_into(entry.path, destination)
        else:
            shutil.move(entry.path, destination)


def _visible(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """As in MkDocs, hidden entries at the top, such as `.git`, are not ours."""
    return (entry for entry in os.scandir(folder) if not entry.name.startswith("."))


def _walk(root: Path) -> Iterator[str]:
    pending = [("", list(_visible(root)))] if root.is_dir() else []
    while pending:
        prefix, entries = pending.pop()
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append((f"{prefix}{entry.name}/", list(os.scandir(entry))))
            else:
                yield prefix + entry.name
