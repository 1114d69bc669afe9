"""OpenCode's database and its older file store, presented as one log for each session.

A log holds the messages as an export does. What changes about a session, such as its title, goes
into the log's facts, so that a longer log still begins with the shorter one.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from whywiki.sources.database import UNREADABLE, as_log, has_table, json_object, opened, rows_by
from whywiki.sources.log import Entry, Log
from whywiki.sources.places import optional_json
from whywiki.sources.values import amount, dig, digest

_Messages = Callable[[], Iterator[Entry | bytes]]
_DESCRIPTION = ("id", "directory", "title", "parentID", "revert", "time")


def stored_sessions(file: Path, database: sqlite3.Connection) -> Iterator[Log]:
    """Yield a log for each session. Release 2 copies the sessions of release 1 to new tables."""
    migrated = rows_by("id", database, "session_v2")
    parted, flat = _changes(database, "message"), _changes(database, "session_message")
    parts = _changes(database, "part")
    for name, row in (rows_by("id", database, "session") | migrated).items():
        is_flat = name in flat and (name in migrated or name not in parted)
        if not is_flat and name not in parted:
            continue
        info = row | {
            "parentID": row.get("parent_id"),
            "revert": json_object(row.get("revert")),
            "time": {"updated": row.get("time_updated")},
        }
        messages = partial(_flat_messages if is_flat else _parted_messages, file, name)
        changes = parted.get(name), parts.get(name), flat.get(name)
        yield _log(file, f"{name}.jsonl", info, changes, messages)


def filed_session(file: Path) -> Log | None:
    """Return the log of `storage/session/<project>/<id>.json`, or None for any other file."""
    sessions = file.absolute().parent.parent
    if sessions.name != "session" or file.suffix != ".json":
        return None
    info = optional_json(file)
    if not (isinstance(dig(info, "id"), str) and dig(info, "projectID")):
        return None
    storage = sessions.parent
    changes = [each.stat().st_mtime_ns for each in _files(storage / "message", info["id"])]
    return _log(file, "", info, changes, partial(_filed_messages, storage, info["id"]))


def is_piece(file: Path) -> bool:
    """Tell whether a file is a message or a part, which is read with its session."""
    kind = file.parent.parent
    return kind.name in ("message", "part") and kind.with_name("session").is_dir()


def _log(file: Path, member: str, info: Entry, changes: object, messages: _Messages) -> Log:
    facts = {"info": {key: info.get(key) for key in _DESCRIPTION}}
    return Log(file, member, digest(facts, changes), partial(as_log, file, messages), facts)


def _heading(session_id: str) -> Entry:
    return {"info": {"id": session_id}, "messages": []}


def _changes(database: sqlite3.Connection, table: str) -> dict[str, tuple[object, ...]]:
    """Return, for each session, values that change with its rows in a table."""
    if not has_table(database, table):
        return {}
    query = f"SELECT session_id, count(*), max(time_updated) FROM {table} GROUP BY session_id"
    return {row[0]: tuple(row) for row in database.execute(query)}


def _flat_messages(file: Path, session_id: str) -> Iterator[Entry | bytes]:
    yield _heading(session_id)
    query = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
    with opened(file) as database:
        for name, kind, data in database.execute(query, [session_id]):
            message = json_object(data)
            yield message | {"id": name, "type": kind} if message else UNREADABLE


def _parted_messages(file: Path, session_id: str) -> Iterator[Entry | bytes]:
    yield _heading(session_id)
    with opened(file) as database:
        parts = defaultdict(list)
        query = "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id"
        for name, data in database.execute(query, [session_id]):
            parts[name].append(data)
        query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
        for name, data in database.execute(query, [session_id]):
            yield from _message(name, json_object(data), list(map(json_object, parts[name])))


def _filed_messages(storage: Path, session_id: str) -> Iterator[Entry | bytes]:
    yield _heading(session_id)
    messages = [json_object(file.read_bytes()) for file in _files(storage / "message", session_id)]
    for info in sorted(messages, key=lambda info: amount(dig(info, "time", "created"))):
        name = str(info.get("id"))
        parts = [json_object(file.read_bytes()) for file in _files(storage / "part", name)]
        yield from _message(name, info, parts)


def _message(name: str, info: Entry, parts: list[Entry]) -> Iterator[Entry | bytes]:
    yield from (UNREADABLE for piece in (info, *parts) if not piece)
    if info:
        yield {"info": info | {"id": name}, "parts": list(filter(None, parts))}


def _files(folder: Path, owner: str) -> list[Path]:
    """An id comes from a file's content, so it must not lead out of the store."""
    return sorted((folder / owner).glob("[!.]*.json")) if re.fullmatch(r"[\w-]+", owner) else []
