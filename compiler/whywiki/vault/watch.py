"""Learning from Linux that nothing in a large vault has changed, without looking at each file.

The kernel queues an event before the call that made the change returns. So an empty queue is
proof, where a watcher with a thread of its own might only be late.
"""

import os
import re
import select
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock

from whywiki.config import Project
from whywiki.vault.scan import walk

_MIN_NOTES = 4000  # fewer are listed in about the time that an answer takes
_SHARE_OF_LIMIT = 0.25  # editors and sync tools draw on the same allowance of watches
_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_MOUNTS = Path("/proc/self/mounts")
# On any other file system, such as a network drive, a change may bypass this kernel.
_LOCAL = {"btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}
_OCTAL = re.compile(rb"\\([0-7]{3})")


class Watch:
    """Covers every file as well as every folder, since a file may be edited by another name."""

    def __init__(self, project: Project) -> None:
        """Raises `OSError` if the vault cannot be watched whole, or another process watches it."""
        from inotify_simple import INotify, flags

        self._vault = project.vault
        self._place = _place_of(self._vault)
        changes = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.DONT_FOLLOW
        changes |= flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF | flags.DELETE_SELF
        changes |= flags.CLOSE_WRITE  # the only sign of a write through mapped memory
        with ExitStack() as stack:
            lock = FileLock(project.cache_dir / "watch.lock", timeout=0, thread_local=False)
            stack.enter_context(lock)
            events = stack.enter_context(INotify())
            events.add_watch(self._vault, changes)
            room = _SHARE_OF_LIMIT * int(_LIMIT.read_text())
            for count, item in enumerate(walk(project)):
                if count > room:
                    raise OSError("too many files to watch")
                events.add_watch(item.path, changes)
            self._queue = select.poll()
            self._queue.register(events, select.POLLIN)
            self.close = stack.pop_all().close

    def is_quiet(self) -> bool:
        """Tell whether the vault is untouched since the watch began."""
        with suppress(OSError):
            return not self._queue.poll(0) and _place_of(self._vault) == self._place
        return False


def start_watch(project: Project, note_count: int) -> Watch | None:
    """Watch the vault, if that is both reliable and worth it."""
    if sys.platform == "linux" and note_count >= _MIN_NOTES:
        with suppress(OSError):
            if _is_local(project.vault):
                return Watch(project)
    return None


def _place_of(vault: Path) -> object:
    """Identify the vault's folder and the mounts: no event tells that one above was replaced."""
    status = vault.stat()
    return status.st_dev, status.st_ino, _MOUNTS.read_bytes()


def _is_local(vault: Path) -> bool:
    kinds = {}
    for line in _MOUNTS.read_bytes().splitlines():
        _, written, kind, *_ = line.split(b" ")
        folder = _OCTAL.sub(lambda code: bytes([int(code[1], 8)]), written)
        kinds[Path(os.fsdecode(folder))] = os.fsdecode(kind)
    own = next((kinds[folder] for folder in (vault, *vault.parents) if folder in kinds), None)
    within = {kind for folder, kind in kinds.items() if folder.is_relative_to(vault)}
    return {own, *within} <= _LOCAL
