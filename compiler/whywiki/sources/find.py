"""Finding logs in folders, zips and databases."""

import os
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, cast

import msgspec

from whywiki.errors import SkipFile
from whywiki.files import TEMPORARY_PREFIX
from whywiki.model import Skip
from whywiki.sources import cursor_store, openclaw_store, opencode_store
from whywiki.sources.antigravity_home import has_fuller_copy
from whywiki.sources.codex_home import thread_name
from whywiki.sources.compression import zstd
from whywiki.sources.database import has_table, opened
from whywiki.sources.log import BESIDE_FILE, Entry, Log
from whywiki.sources.table import READERS
from whywiki.sources.zips import zipped_logs

# What one bad file can raise. An encrypted zip gives RuntimeError; a field of the wrong type, the
# last three.
READ_ERRORS = (
    *(SkipFile, OSError, EOFError, RuntimeError, sqlite3.Error),
    *(zipfile.BadZipFile, zlib.error, zstd.ZstdError, AttributeError, TypeError, ValueError),
)
# What agents and exports keep beside their logs.
_COMPANION = re.compile(
    r"""(^|/)(
        (tool-results|__MACOSX|dalle-generations)/.*|memory/.{0,250}\.md|\.[^/]*|file[-_][\w-][^/]*(?<!json)(?<!jsonl)
        |(users?|projects|memories|sessions|sessions-index|shared_conversations|export_manifest
          |message_feedback|model_comparisons|conversation_asset_file_names)\.json
        |chat\.html|(journal|session_index)\.jsonl
        |[^/]*\.(meta\.json|trajectory(\.jsonl|-path\.json)|checkpoint\.[\w-]{0,99}\.?jsonl
          |bak(\.\d[\dTZ.-]{0,30})?|lock|tmp|(sqlite|db|vscdb)-(wal|shm|journal))
        |audit\.jsonl|local_[\w-]{1,99}\.json|workspace\.(json|yaml)
    )$""",
    re.X,
)
_OWN_FOLDER = re.compile(rf"(\.git|node_modules)\Z|{re.escape(TEMPORARY_PREFIX)}")
# Each agent's database, by a table that it has.
_DATABASES = {
    "transcript_events": openclaw_store.stored_sessions,
    "cursorDiskKV": cursor_store.stored_sessions,
    "session_message": opencode_store.stored_sessions,
    "part": opencode_store.stored_sessions,
}
_ZSTD = b"\x28\xb5\x2f\xfd"


def usual_logs() -> dict[str, list[Path]]:
    """The files in each agent's own folders, by source."""
    found: dict[str, set[Path]] = {}
    for reader in READERS:
        for folder, pattern in reader.usual_places():
            files = (file for file in folder.glob(pattern) if not _is_companion(file, folder))
            found.setdefault(reader.source, set()).update(files)
    return {source: sorted(files) for source, files in found.items()}


def find_logs(path: Path) -> Iterator[Log | Skip]:
    if not path.is_dir():
        yield from _logs_in_file(path)
        return
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders[:] = sorted(name for name in subfolders if not _OWN_FOLDER.match(name))
        for link in filter(Path.is_symlink, (Path(folder, name) for name in subfolders)):
            yield Skip(str(link), "symbolic link to a folder, not followed")
        for file in (Path(folder, name) for name in sorted(names)):
            if not _is_companion(file, path):
                yield from _logs_in_file(file)
    yield from (failure(error.filename, error) for error in errors)


def failure(name: object, error: Exception) -> Skip:
    reason = getattr(error, "strerror", None) or str(error)
    return Skip(str(name), reason, broken=getattr(error, "broken", True))


def _is_companion(file: Path, folder: Path) -> bool:
    is_listed = _COMPANION.search(file.relative_to(folder).as_posix())
    return bool(is_listed) or has_fuller_copy(file) or opencode_store.is_piece(file)


def _stored_logs(file: Path) -> list[Log]:
    with opened(file) as database:
        for table, stored_sessions in _DATABASES.items():
            if has_table(database, table):
                return list(stored_sessions(file, database))
    raise SkipFile("a database with no sessions in a known format")


def _logs_in_file(file: Path) -> Iterator[Log | Skip]:
    try:
        status = file.stat()
        if not file.is_file():
            raise SkipFile("not a regular file")
        with file.open("rb") as stream:
            magic = stream.read(16)
        if magic.startswith(b"PK\x03\x04"):
            yield from zipped_logs(file, _COMPANION.search)
        elif magic.startswith(b"SQLite format 3"):
            yield from _stored_logs(file)
        elif filed := opencode_store.filed_session(file):
            yield filed
        else:
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            stamp += thread_name(file) or ""  # Codex renames a thread without touching its log
            is_packed = magic.startswith(_ZSTD)
            facts = _kept_facts(file.with_name(BESIDE_FILE)) if is_packed else None
            yield Log(file, "", stamp, partial(_open_file, file, is_packed), facts)
    except READ_ERRORS as error:
        yield failure(file, error)


def _kept_facts(file: Path) -> Entry | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Entry)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise SkipFile(f"{file} is damaged; delete it to read the log alone", broken=True) from None


def _open_file(file: Path, is_packed: bool) -> IO[bytes]:
    return cast(IO[bytes], zstd.ZstdFile(file)) if is_packed else file.open("rb")
