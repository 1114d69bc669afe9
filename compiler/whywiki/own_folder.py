"""A folder in which whywiki changes only its own files, perhaps among other people's."""

import contextlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from whywiki.files import write_atomically


class OwnFolder:
    """Names are paths from the root, with forward slashes."""

    def __init__(self, root: Path, ours: Iterable[str]) -> None:
        """`ours` names the files that whywiki wrote there earlier."""
        self.root, self.ours = root, set(ours)
        self._by_folded_name = {folded(name): name for name in self.ours}
        self._listing = cache(self._list)  # as it was before anything was written

    def is_taken(self, name: str) -> bool:
        """Tell whether someone else's file has this name, in any letter case."""
        found = [""]
        for part in folded(name).split("/"):
            found = [entry for folder in found for entry in self._listing(folder).get(part, ())]
        return not all(map(self._is_ours, found))

    def keep_only(self, names: Iterable[str]) -> None:
        """Remove our other files, and the folders that this leaves empty.

        Call it before writing: a file system that ignores case may take a new name for an old one.
        """
        for name in self.ours.difference(names):
            (self.root / name).unlink(missing_ok=True)
            self.ours.remove(name)
            with contextlib.suppress(OSError):  # it still holds other files
                for parent in Path(name).parents[:-1]:
                    (self.root / parent).rmdir()

    def write(self, name: str, data: bytes) -> None:
        """Write one of our files, under a name that is not taken."""
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, data, mode=0o644, durable=False)
        self.ours.add(name)

    def _is_ours(self, name: str) -> bool:
        if name in self.ours:
            return True
        # The file system may spell one of ours in another way.
        twin = self._by_folded_name.get(folded(name))
        with contextlib.suppress(OSError):
            return twin is not None and (self.root / twin).samefile(self.root / name)
        return False

    def _list(self, folder: str) -> dict[str, list[str]]:
        """Return the names of a folder's entries, by their last part, folded."""
        entries = defaultdict(list)
        with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            for entry in os.listdir(self.root / folder):
                entries[folded(entry)].append(f"{folder}/{entry}" if folder else entry)
        return entries


def folded(name: str) -> str:
    """Fold a name as the file systems do on which `SQLite.md` and `sqlite.md` are one file."""
    return unicodedata.normalize("NFC", name).casefold()
