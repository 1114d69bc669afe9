"""Telling from a path alone which repository it is in, for folders that are gone or elsewhere."""

import posixpath
import re
from functools import lru_cache

# Each matches up to a checkout's top folder, and captures the repository's name. First match wins.
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        r"/\.codex/worktrees/[^/]+/([^/]+)",
        r"/conductor/workspaces/([^/]+)(?:/[^/]+)?",
        r"/([^/]+)/(?:\.claude/worktrees|\.worktrees)/[^/]*",
        r"/([^/]+)(?:\.|-|__)worktrees/[^/]*",
        r"/\.[^/]+/worktrees/([^/]+)/[^/]*",
        r"/(?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/([^/]+)",
        r"/([^/]+)/worktrees/[^/]*",
    )
]
_HOME = re.compile(r"(?:(?:\w:)?/(?:Users|home)/[^/]+|/root)?/?")
_ABSOLUTE = re.compile(r"[/~]|\w:/")


def repository_name(folder: str) -> str | None:
    """Name the repository that a working folder belongs to. A home folder is none."""
    folder = folder.replace("\\", "/")
    if _HOME.fullmatch(folder):
        return None
    layout = _layout(folder)
    return layout[1] if layout else posixpath.basename(folder.rstrip("/"))


class Checkout:
    """The checkout that a session worked in, known by its working folder and its project."""

    def __init__(self, cwd: str | None, project: str | None) -> None:
        self._cwd = (cwd or "").replace("\\", "/").rstrip("/")
        self._names = {name.lower() for name in (project, repository_name(self._cwd)) if name}
        self._top = self._top_folder()

    def relative(self, path: str) -> str | None:
        """Return a file's path within the repository, or None if it lies outside."""
        path = path.strip().replace("\\", "/")
        if not _ABSOLUTE.match(path):
            path = posixpath.join(self._cwd, path)
        path = posixpath.normpath(path)
        if not self._cwd:
            return None if _ABSOLUTE.match(path) or path.startswith("..") else path
        layout = _layout(posixpath.dirname(path))
        if layout and layout[1].lower() in self._names:  # perhaps another worktree of it
            return path[layout.end() + 1 :]
        if self._top and path.startswith(f"{self._top}/") and "/.git/" not in path:
            return path[len(self._top) + 1 :]
        return None

    def _top_folder(self) -> str | None:
        if _HOME.fullmatch(self._cwd):
            return None
        if layout := _layout(self._cwd):
            return self._cwd[: layout.end()]
        folders = self._cwd.split("/")
        own = folders[-1].lower()
        # The session may have begun in a subfolder, whose name is then not the project's.
        project = next(iter(self._names - {own}), own)
        for count in range(len(folders), 0, -1):
            top = "/".join(folders[:count])
            if folders[count - 1].lower() == project and not _HOME.fullmatch(top):
                return top
        return self._cwd


@lru_cache(1000)  # call after call edits the same folders
def _layout(folder: str) -> re.Match[str] | None:
    for layout in _LAYOUTS:
        if found := layout.search(folder):
            return found
    return None
