"""The folder of a Markdown wiki, which may hold other people's files too."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from whywiki.files import write_atomically
from whywiki.own_folder import OwnFolder, folded
from whywiki.vault.note import GENERATED_MARK
from whywiki.vault.privacy.last_scan import check_output
from whywiki.vault.privacy.masking import Masker

# A file names itself, so that a copy which someone made to write in is theirs.
_HEAD = f"---\n{GENERATED_MARK}\nfile: {{}}\n"
_CHECKSUM = re.compile(r"^checksum: (\w+)\n", re.M)  # of the rest, to tell that it was edited
_HEAD_OF_EARLIER_RELEASES = f"---\n{GENERATED_MARK}\n---\n\n"
# Where case is ignored, agents would take a topic of this name for their instructions.
_INSTRUCTIONS = ("/agents.md", "/claude.md", "/gemini.md")


class MarkdownFolder:
    """Each page says in its frontmatter that it is ours, so there is no list to lose."""

    def __init__(self, root: Path, edits_dir: Path, masker: Masker) -> None:
        """A page that someone edited is copied to `edits_dir` before it is replaced or deleted."""
        self._root, self._edits_dir, self._masker = root, edits_dir, masker
        ours = (name for name, entry in _entries(root) if _is_ours(name, entry))
        self._folder = OwnFolder(root, ours)
        self.saved: list[Path] = []
        self.displaced: list[str] = []  # the names that were asked for, and are someone else's

    def free_name(self, wanted: str) -> str:
        """Return `wanted`, or a name beside it if that one is not ours to write."""
        if self._folder.is_taken(wanted):
            self.displaced.append(wanted)
        elif not wanted.endswith(_INSTRUCTIONS):
            return wanted
        stem = wanted.removesuffix(".md")
        others = (f"{stem}.whywiki{number or ''}.md" for number in count())
        return next(name for name in others if not self._folder.is_taken(name))

    def keep_only(self, names: Collection[str]) -> None:
        """Remove our other pages."""
        for name in self._folder.ours.difference(names):
            self._save_if_edited(name)
        self._folder.keep_only(names)

    def write(self, name: str, markdown: str) -> None:
        """Write a page under a name from `free_name`. Sync tools see only those that changed."""
        head, rest = _HEAD.format(name), f"---\n\n{markdown}"
        data = f"{head}checksum: {_checksum(head + rest)}\n{rest}".encode()
        exists = name in self._folder.ours
        if exists and (self._root / name).read_bytes() == data:
            return
        check_output(name, data, self._masker)
        if exists:
            self._save_if_edited(name)
        self._folder.write(name, data)

    def _save_if_edited(self, name: str) -> None:
        """The copy leaves the folder, where it could go on showing what has been withheld."""
        file = self._root / name
        text = file.read_text("utf-8-sig", "replace")
        written = _CHECKSUM.search(text)
        if not written:
            return
        actual = _checksum(text.replace(written[0], "", 1))
        if actual != written[1]:
            copy = self._edits_dir / f"{name.removesuffix('.md')}.{actual}.md"
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(copy, file.read_bytes())
            self.saved.append(copy)


def _checksum(text: str) -> str:
    """The same after git or an editor has changed the line endings. YAML reads it as a word."""
    return "c" + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]


def _entries(root: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The two levels at which pages stand."""
    if not root.exists():
        return
    for entry in os.scandir(root):
        yield entry.name, entry
        if entry.name.isalpha() and entry.is_dir() and os.access(entry, os.R_OK):
            yield from ((f"{entry.name}/{inner.name}", inner) for inner in os.scandir(entry))


def _is_ours(name: str, entry: os.DirEntry[str]) -> bool:
    if not (
        name.endswith(".md") and entry.is_file(follow_symlinks=False) and os.access(entry, os.R_OK)
    ):
        return False
    # Read as text, since git or an editor may have changed the line endings.
    with open(entry, encoding="utf-8-sig", errors="replace") as text:
        head = folded(text.read(2 * len(_HEAD + name)))
    return head.startswith((folded(_HEAD.format(name)), _HEAD_OF_EARLIER_RELEASES))
