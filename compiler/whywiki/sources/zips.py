"""An export's zip, presented as one log for each file of conversations. Nothing is unpacked."""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from whywiki.errors import SkipFile
from whywiki.sources.log import Log, too_large, unpacking_limit

_LOG = re.compile(r"(?i)\.json(?:l(?:\.[^/]*)?)?\Z")
# OpenAI's privacy portal wraps the usual export in another zip.
_INNER_ZIP = re.compile(r"(?i)(?:\A|/)conversations[^/]{0,200}\.zip\Z")


def zipped_logs(file: Path, is_companion: Callable[[str], object]) -> Iterator[Log]:
    status = file.stat()
    stamp, limit, size = (status.st_size, status.st_mtime_ns), unpacking_limit(file), 0
    logs, archives = [], [""]
    for inner in archives:
        for member in _archive(file, inner, stamp, os.getpid()).infolist():
            name = member.filename.replace("\\", "/")  # as Windows PowerShell writes them
            is_archive = not inner and _INNER_ZIP.search(name)
            if is_companion(name) or not (is_archive or _LOG.search(name)):
                continue
            # zipfile stops at the size that a member declares, but only for these two methods.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise SkipFile("a zip that is not packed with Deflate; unpack it", broken=True)
            if (size := size + member.file_size) > limit:
                raise too_large(limit)
            if is_archive:
                archives.append(member.filename)
                continue
            opener = partial(_open, file, inner, stamp, member)
            place = f"{inner}/{name}" if inner else name
            logs.append(Log(file, place, f"{member.file_size} {member.CRC}", opener))
    if not logs:
        raise SkipFile("a zip with no conversations in it")
    yield from logs


def members_beside(log: Log) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    """Yield the name of each file in the zip that holds `log`, with a way to open it."""
    status = log.file.stat()
    stamp = status.st_size, status.st_mtime_ns
    outer = _archive(log.file, "", stamp, os.getpid()).namelist()
    inner = next((name for name in outer if log.member.startswith(f"{name}/")), "")
    for member in _archive(log.file, inner, stamp, os.getpid()).infolist():
        if member.compress_type in (ZIP_STORED, ZIP_DEFLATED):
            name = member.filename.replace("\\", "/").rpartition("/")[2]
            yield name, partial(_open, log.file, inner, stamp, member)


def _open(file: Path, inner: str, stamp: object, member: ZipInfo) -> IO[bytes]:
    return _archive(file, inner, stamp, os.getpid()).open(member)


@lru_cache(2)
def _archive(file: Path, inner: str, stamp: object, process: int) -> ZipFile:
    """Opening reads the whole directory. A forked worker must not share its parent's handle."""
    return ZipFile(_archive(file, "", stamp, process).open(inner) if inner else file)
