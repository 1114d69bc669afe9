"""Writing files so that a reader, or a crash, sees them wholly old or wholly new."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

TEMPORARY_PREFIX = ".tmp-whywiki-"
_ABANDONED_SECONDS = 600
# Windows refuses to replace a file while a build, an editor or a virus scanner has it open.
_WAITS = (0.01, 0.05, 0.2, 0.5, 1.0) if os.name == "nt" else ()


def write_atomically(
    path: Path,
    data: bytes | bytearray,
    *,
    mode: int = 0o600,
    durable: bool = True,
    only_if: Callable[[], bool] = lambda: True,
) -> bool:
    """Replace `path` with `data`. `only_if` is asked at the last moment and may call it off."""
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=TEMPORARY_PREFIX)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(handle)
        with suppress(OSError):  # FAT and some network drives have no modes
            os.chmod(temporary, mode)
        return _replace(temporary, path, only_if)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the temporary name
    finally:
        Path(temporary).unlink(missing_ok=True)


def remove_abandoned(paths: Iterable[Path]) -> None:
    """Remove those of `paths` that a killed command left behind: they are copies of users' text."""
    for path in paths:
        with suppress(OSError):  # another process is at the same job
            if not path.name.startswith(TEMPORARY_PREFIX):
                continue
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                remove = shutil.rmtree if path.is_dir() else os.unlink
                remove(path)


def _replace(temporary: str, path: Path, only_if: Callable[[], bool]) -> bool:
    waits = list(_WAITS)
    while only_if():
        try:
            os.replace(temporary, path)
            return True
        except PermissionError:
            if not waits:
                raise
            time.sleep(waits.pop(0))
    return False
