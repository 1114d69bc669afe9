"""OpenClaw's SQLite database, presented as one log for each session."""

import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from whywiki.sources.compression import zstd
from whywiki.sources.database import UNREADABLE, as_log, opened, rows_by
from whywiki.sources.log import MAX_ENTRY_SIZE, Log

_LISTED = ("session_key", "created_via", "label")


def stored_sessions(file: Path, database: sqlite3.Connection) -> Iterator[Log]:
    """Yield a log for each session that has events."""
    windows = rows_by("session_id", database, "session_windows")
    nodes = rows_by("session_key", database, "session_nodes")
    id_of_key = {window.get("session_key"): key for key, window in windows.items()}
    query = "SELECT session_id, count(*), max(seq) FROM transcript_events GROUP BY session_id"
    for session_id, count, last in database.execute(query):
        window = windows.get(session_id, {})
        row = nodes.get(window.get("session_key"), {}) | window
        listing = {key: row[key] for key in _LISTED if isinstance(row.get(key), str)}
        listing["parent"] = id_of_key.get(window.get("spawned_by") or "")
        facts = {"id": session_id, "listing": listing}
        opener = partial(as_log, file, partial(_events, file, session_id))
        yield Log(file, f"{session_id}.jsonl", f"{count} {last}", opener, facts)


def _events(file: Path, session_id: object) -> Iterator[str | bytes]:
    query = "SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq"
    with opened(file) as database:
        for row in map(dict, database.execute(query, [session_id])):
            yield row.get("event_json") or _unpacked(row.get("event_zstd") or b"")


def _unpacked(packed: bytes) -> bytes:
    try:
        return zstd.ZstdDecompressor().decompress(packed, MAX_ENTRY_SIZE)
    except zstd.ZstdError:
        return UNREADABLE
