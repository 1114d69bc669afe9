"""The catalog's view of the reflections: their days, in batches, and their bad lines."""

from pathlib import Path
from typing import NamedTuple

from whywiki.config import Project
from whywiki.model import Skip
from whywiki.store.cache import Cache, cache_key
from whywiki.vault.reflections.days import Day, Split, split

_BATCH_BYTES = 250_000  # a new line derives one batch again


class Days(NamedTuple):
    batches: list[list[Day]]
    skips: list[Skip]
    cache_names: set[str]


def reflection_days(project: Project, files: dict[str, Path], cache: Cache) -> Days:
    """Cut the files of reflections into batches of days, with the cache's help."""
    found = Days([], [], set())
    for path, file in files.items():
        name = f"{cache_key(path, project.settings.timezone)}.days"
        found.cache_names.add(name)
        known = cache.get(name, Split)
        before = known and (known.size, known.checksum)
        try:
            lines = split(file, project.settings.zone, known)
        except OSError as error:
            found.skips.append(Skip(path, f"unreadable: {error.strerror}", broken=True))
            continue
        if (lines.size, lines.checksum) != before:
            cache.put(name, lines)
        found.skips.extend(Skip(path, reason, broken=True) for reason in lines.reasons())
        found.skips.extend([] if lines.days or lines.faults else [Skip(path, "empty file")])
        filled = _BATCH_BYTES
        for day in lines.parts(path, str(file) if path.startswith("@") else path):
            if filled >= _BATCH_BYTES:
                found.batches.append([])
                filled = 0
            found.batches[-1].append(day)
            filled += day.size
    return found
