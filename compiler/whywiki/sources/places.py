"""Where programs keep their files, and what a path or an address there tells."""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from whywiki.sources.values import dig

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SLASH_BEFORE_DRIVE = re.compile(r"\A/(?=[A-Za-z]:)")


def configured(variable: str, default: str) -> Path:
    """Return the folder that an environment variable names, or else the default."""
    return Path(os.environ.get(variable) or default).expanduser()


def application_folders(name: str) -> list[Path]:
    """Return a desktop application's own folder as Linux, macOS and Windows place it."""
    return [
        configured("XDG_CONFIG_HOME", "~/.config") / name,
        Path.home() / "Library/Application Support" / name,
        configured("APPDATA", "~/AppData/Roaming") / name,
    ]


def optional_json(file: Path) -> Any:
    """Read a file that only adds to a log. One that is missing or damaged gives None."""
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None


def path_of(uri: Any) -> str | None:
    """Return the path in an editor's address, which is a string or an object of its parts."""
    path = unquote(urlsplit(uri).path) if isinstance(uri, str) else dig(uri, "path")
    path = path or dig(uri, "fsPath")
    return _SLASH_BEFORE_DRIVE.sub("", path) if isinstance(path, str) else None


def workspace_folder(storage: Path) -> str | None:
    """Return the folder that one entry of an editor's `workspaceStorage` belongs to."""
    workspace = optional_json(storage / "workspace.json")
    if listing := path_of(dig(workspace, "workspace")):  # a file that lists several folders
        return listing.rpartition("/")[0] if listing.endswith(".code-workspace") else None
    return path_of(dig(workspace, "folder"))
