"""The hook cannot print, so its failures wait in a file for the next command."""

import time
from contextlib import suppress

from whywiki.ingest.data_folder import data_path, make_private

_UNSHOWN, SHOWN = "hook-failures.new", "hook-failures.log"


def log_failure(message: str) -> None:
    file = make_private(data_path()) / _UNSHOWN
    with file.open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{time.strftime('%Y-%m-%d %H:%M')} {' '.join(message.split())}\n")


def take_failures() -> list[str]:
    """Return the failures that nobody has seen, and file them as seen."""
    with suppress(OSError):
        taken = data_path(_UNSHOWN).replace(data_path(f"{_UNSHOWN}.taken"))
        text = taken.read_text(encoding="utf-8", errors="replace")
        with data_path(SHOWN).open("a", encoding="utf-8") as log:
            log.write(text)
        taken.unlink()
        return text.splitlines()
    return []
