"""A folder that holds an export, perhaps among other people's files."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from whywiki.errors import WhywikiError
from whywiki.files import remove_abandoned, write_atomically
from whywiki.model import record_id
from whywiki.own_folder import OwnFolder
from whywiki.sharing.marks import is_private, with_marks_of

FINDINGS = "findings"


class Shared(NamedTuple):
    content: bytes | Path
    origin: str = ""  # its id in the vault that it came from
    needs: str = ""  # what it holds that an older whywiki would misread, such as "findings"

    def read(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


class Change(NamedTuple):
    path: str
    status: Literal["new", "updated", "unchanged", "removed", "marked private"]


class ExportFolder:
    """One author's files, with a list of them. No other file is written or removed."""

    def __init__(self, folder: Path, author: str) -> None:
        self._folder = folder
        self._list = folder / f".whywiki-export-{record_id(author)}.json"
        try:
            data = self._list.read_bytes().removeprefix(BOM_UTF8)
            self._ours = msgspec.json.decode(data, type=dict[str, str])
        except FileNotFoundError:
            self._ours = {}
        except msgspec.DecodeError as error:
            raise WhywikiError(f"{self._list}: {error}. Restore it from git.") from None
        self._files = OwnFolder(folder, self._ours)
        self.record_ids = set(filter(None, self._ours.values()))

    def update(self, files: Mapping[str, Shared], *, writing: bool) -> list[Change]:
        """Return how the folder differs from `files`. If `writing`, make it hold just those."""
        stale = sorted(self._ours.keys() - files.keys())
        for name in (*files, *stale):
            # The list comes back through git, so it may name anything.
            file = self._folder / name
            if file.resolve() != file or Path(name).is_absolute():
                raise WhywikiError(f"{file} leads out of the folder, or through a link.")
        files = self._with_marks(files, stale)
        changes = [self._change(name, shared) for name, shared in sorted(files.items())]
        changes += [Change(name, "removed") for name in stale]
        if writing:
            self._apply(changes, files)
        return changes

    def _with_marks(self, files: Mapping[str, Shared], stale: list[str]) -> dict[str, Shared]:
        """Give each note the private marks of its earlier copy, even if it has a new name."""
        old_names = {self._ours[name]: name for name in stale}
        result = dict(files)
        for name, shared in files.items():
            if shared.origin and name.endswith(".md"):
                copy = self._folder / old_names.get(shared.origin, name)
                marked = with_marks_of(copy, shared.read().decode())
                result[name] = shared._replace(content=marked.encode())
        return result

    def _change(self, name: str, shared: Shared) -> Change:
        file = self._folder / name
        if self._files.is_taken(name):
            raise WhywikiError(
                f"{file} is not from your export, so nothing was written. "
                "Give each person a folder of their own."
            )
        if not file.exists():
            return Change(name, "new")
        old, new = file.read_bytes(), shared.read()
        # A copy stays as its marker left it, unless it may hold more than the cited passages.
        if shared.needs != FINDINGS and name in self._ours and is_private(file):
            return Change(name, "marked private")
        if new in (old, old.replace(b"\r\n", b"\n")):  # git on Windows changes line endings
            return Change(name, "unchanged" if name in self._ours else "updated")
        return Change(name, "updated")

    def _apply(self, changes: list[Change], files: Mapping[str, Shared]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        remove_abandoned(self._folder.rglob(".tmp-*"))
        listed = {name: shared.origin for name, shared in files.items()}
        self._save(self._ours | listed)  # first, so that an interrupted run can be repeated
        self._files.keep_only(files)
        for change in changes:
            if change.status in ("new", "updated"):
                self._files.write(change.path, files[change.path].read())
        self._save(listed)

    def _save(self, listed: dict[str, str]) -> None:
        if listed != self._ours or not self._list.exists():
            data = msgspec.json.format(msgspec.json.encode(listed, order="sorted"), indent=1)
            write_atomically(self._list, data + b"\n", mode=0o644)
        self._ours = listed
