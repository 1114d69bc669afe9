"""Writing files so that a reader, or a crash, sees them wholly old or wholly new."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

TEMPORARY_PREFIX = ".tmp-whywiki-"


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
        os.chmod(temporary, mode)
        if not only_if():
            return False
        os.replace(temporary, path)
        return True
    finally:
        Path(temporary).unlink(missing_ok=True)
