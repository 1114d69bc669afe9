"""OpenClaw's SQLite database, presented as one log for each session."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import pyzstd

from whywiki.errors import SkipFile
from whywiki.sources.log import MAX_ENTRY_CHARS, Entry, Log, too_large, unpacking_limit

_LISTED = ("session_key", "created_via", "label")


def stored_sessions(file: Path) -> Iterator[Log]:
    with closing(_connect(file)) as database:
        if not _has(database, "transcript_events"):
            raise SkipFile("a database with no OpenClaw transcripts")
        windows = _by("session_id", database, "session_windows")
        nodes = _by("session_key", database, "session_nodes")
        sessions = database.execute(
            "SELECT session_id, count(*), max(seq) FROM transcript_events GROUP BY session_id"
        ).fetchall()
    id_of_key = {window.get("session_key"): key for key, window in windows.items()}
    for session_id, count, last in sessions:
        window = windows.get(session_id, {})
        row = nodes.get(window.get("session_key"), {}) | window
        listing = {key: row[key] for key in _LISTED if isinstance(row.get(key), str)}
        listing["parent"] = id_of_key.get(window.get("spawned_by") or "")
        facts = {"id": session_id, "listing": listing}
        opener = partial(_events, file, session_id)
        yield Log(file, f"{session_id}.jsonl", f"{count} {last}", opener, facts)


def _connect(file: Path) -> sqlite3.Connection:
    database = sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)
    database.row_factory = sqlite3.Row
    return database


def _has(database: sqlite3.Connection, table: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone())


def _by(column: str, database: sqlite3.Connection, table: str) -> dict[object, Entry]:
    """The schema changes often, so no table or column is taken for granted."""
    rows = database.execute(f"SELECT * FROM {table}") if _has(database, table) else ()
    return {row.get(column): row for row in map(dict, rows)}


@contextmanager
def _events(file: Path, session_id: object) -> Iterator[IO[bytes]]:
    query = "SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq"
    limit = unpacking_limit(file)
    with closing(_connect(file)) as database, tempfile.TemporaryFile() as lines:
        database.text_factory = bytes
        for row in map(dict, database.execute(query, [session_id])):
            event = row.get("event_json") or _unpacked(row.get("event_zstd") or b"")
            lines.write(event.replace(b"\n", b" ") + b"\n")
            if lines.tell() > limit:
                raise too_large(limit)
        lines.seek(0)
        yield lines


def _unpacked(packed: bytes) -> bytes:
    try:
        return pyzstd.ZstdDecompressor().decompress(packed, MAX_ENTRY_CHARS)
    except pyzstd.ZstdError:
        return b"unreadable"  # counted as a broken line
