"""A wiki under examination, with the marks of its files. Only changed files are read again."""

import contextlib
import os
import re
from datetime import date
from functools import cached_property

from whywiki.lint.file_facts import Marks, digest, marks_of
from whywiki.progress import track
from whywiki.store.cache import Cache, cache_key
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.reflections.files import reflection_files
from whywiki.vault.reflections.model import is_reflections
from whywiki.vault.scan import MAX_NOTE_BYTES
from whywiki.vault.workspaces import outside_file
from whywiki.wiki import Wiki

_CACHE_NAME = "lint"
# Other files that could hold a secret. A hidden folder is some tool's own.
_TEXT_FILE = re.compile(
    r"(?!(.*/)?(\.[^/]*|_generated)/)"
    r".*\.(md|markdown|txt|jsonl?|ya?ml|toml|ini|csv|canvas|log|sh|py|pem|key|env(\.\w+)?)",
    re.I,
)


class ExaminedWiki:
    def __init__(self, wiki: Wiki, today: date) -> None:
        self.wiki, self.today = wiki, today
        self._vault = str(wiki.project.vault)

    @cached_property
    def marks(self) -> dict[str, Marks]:
        """What each file of text holds, by its path."""
        wiki, cache = self.wiki, Cache(self.wiki.project)
        notes = {record.path for record in wiki.records if not is_reflections(record)}
        notes |= {skip.path for skip in wiki.skips if skip.reason.startswith("same session as")}
        others = {s.path for s in wiki.skips if not s.broken and _TEXT_FILE.fullmatch(s.path)}
        paths = sorted(notes | others | {record.path for record in wiki.records})

        version = cache_key(wiki.project.settings)
        cached = cache.get(_CACHE_NAME, tuple[str, dict[str, Marks]])
        known = cached[1] if cached and cached[0] == version else {}
        found, current = {}, {}
        for path in track(paths, len(paths), "Checking the vault"):
            with contextlib.suppress(OSError):  # gone since the scan, or none of ours to read
                status = os.stat(self._file(path))
                if status.st_size > MAX_NOTE_BYTES:
                    continue
                times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
                stamp = digest(f"{path} {path in notes} {status.st_size} {times}")
                marks = known.get(stamp) or marks_of(
                    path, self.text(path), masker_of(wiki.project.settings), is_note=path in notes
                )
                found[path] = current[stamp] = marks
        if current.keys() != known.keys():
            cache.put(_CACHE_NAME, (version, current))
        return found

    def key_line(self, path: str, *keys: str) -> int:
        """The line of the first of these frontmatter keys that the note has."""
        lines = self.marks.get(path, Marks()).keys
        return next((lines[key] for key in keys if key in lines), 1)

    def text(self, path: str) -> str:
        with open(self._file(path), encoding="utf-8-sig", errors="replace") as file:
            return file.read()

    def _file(self, path: str) -> str:
        project = self.wiki.project
        if path.startswith("@") and (
            outside := reflection_files(project).get(path) or outside_file(project, path)
        ):
            return str(outside)
        return f"{self._vault}/{path}"
