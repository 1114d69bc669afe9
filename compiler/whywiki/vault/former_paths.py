"""Where a note may have stood before it was renamed or moved."""

import posixpath
from collections.abc import Collection
from pathlib import Path

from whywiki.model import Record
from whywiki.vault.git import git

_MAX_GUESSES = 200  # of each kind, since each is tried with every note
_GONE = ("--name-status", "-z", "--relative", "--find-renames", "--diff-filter=DR")


class FormerPaths:
    """What git remembers, and what the vault's folders and a note's other names suggest."""

    def __init__(self, vault: Path, paths: Collection[str]) -> None:
        self._present = set(paths)
        folders = {posixpath.dirname(path) for path in paths}
        folders |= {"", *map(posixpath.dirname, folders)}
        self._folders = sorted(folders, key=lambda name: (name.count("/"), name))[:_MAX_GUESSES]
        self._renamed_from: dict[str, str] = {}
        gone = []
        for command in (("diff", "HEAD"), ("log", "--format=")):  # the latest first
            fields = iter((git(vault, *command, *_GONE, "--", "*.md") or "").split("\0"))
            for status in fields:
                old = next(fields, "")
                gone.append(old)
                if status.strip().startswith("R"):
                    self._renamed_from.setdefault(next(fields, ""), old)
        self.deleted = [path for path in dict.fromkeys(gone) if path][:_MAX_GUESSES]

    def of(self, record: Record) -> list[str]:
        """List the paths at which no note stands now, and this one may have."""
        paths = [record.path]
        while (earlier := self._renamed_from.get(paths[-1])) and earlier not in paths:
            paths.append(earlier)
        folder, name = posixpath.split(record.path)
        paths += [posixpath.join(other, name) for other in self._folders]
        stems = (record.written_title or record.title, *record.aliases)
        paths += [posixpath.join(folder, f"{stem}.md") for stem in stems]
        return [path for path in paths if path not in self._present]
