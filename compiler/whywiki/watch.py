"""Rebuilding under `mkdocs serve` when the vault changes."""

import contextlib
import os
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.vault.introductions import introduction_files
from whywiki.vault.scan import ATTACHMENT, scan

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

_MIN_PAUSE_SECONDS = 0.2


def watch_vault(server: "LiveReloadServer", project: Project) -> None:
    """Have the server watch one signal file, and touch it when a scan of the vault differs.

    Watching the vault itself would rebuild for Obsidian's own files, and without end for a wiki
    that sits inside the vault.
    """
    signal = project.cache_dir / "vault-changed"
    signal.touch()
    server.watch(str(signal))
    threading.Thread(target=_poll, args=(project, signal), daemon=True).start()


def _poll(project: Project, signal: Path) -> None:
    known = _state(project)
    while True:
        started = time.monotonic()
        if (state := _state(project)) != known:
            known = state
            with contextlib.suppress(OSError):
                signal.touch()
        # A large vault is scanned less often, to leave the processor mostly idle.
        time.sleep(max(_MIN_PAUSE_SECONDS, 5 * (time.monotonic() - started)))


def _state(project: Project) -> object:
    try:
        notes, skips = scan(project)
        attachments = [project.vault / skip.path for skip in skips if skip.reason == ATTACHMENT]
        curation = [file for file in [project.curation_file] if file.exists()]
        return notes, {
            file: os.stat(file).st_mtime_ns
            for file in attachments + curation + introduction_files(project.introduction_folders)
        }
    except (WhywikiError, OSError):
        return None
