"""Cursor's `state.vscdb`, presented as one log for each chat.

The database also holds the editor's tokens and keys, so a log gets only a chat's messages.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from whywiki.sources.database import UNREADABLE, as_log, json_object, opened, rows_by
from whywiki.sources.log import Entry, Log
from whywiki.sources.places import path_of, workspace_folder
from whywiki.sources.values import blocks, dig, digest

_CHAT = "composerData:"
_VALUE = "SELECT value FROM cursorDiskKV WHERE key = ?"
# A semicolon follows the colon in sort order, so this is every key under `<name>:`, by the index.
_UNDER = "FROM cursorDiskKV WHERE key > :name || ':' AND key < :name || ';'"


def stored_sessions(file: Path, database: sqlite3.Connection) -> Iterator[Log]:
    """Yield a log for each chat that has messages."""
    headers = rows_by("composerId", database, "composerHeaders")
    folders = cache(partial(_folders_of_chats, file.absolute().parent.parent))
    parents: dict[str, str] = {}
    chats: list[tuple[str, str, Entry]] = []
    for key, value in database.execute(f"SELECT key, value {_UNDER}", {"name": "composerData"}):
        name, chat = key.removeprefix(_CHAT), json_object(value)
        if (chat or not value) and not _messages_listed(chat):
            continue
        chat = json_object(dig(headers, name, "value")) | chat
        parents |= dict.fromkeys(map(str, chat.get("subagentComposerIds") or ()), name)
        query = f"SELECT count(*), max(rowid) {_UNDER}"
        changes = tuple(database.execute(query, {"name": f"bubbleId:{name}"}).fetchone())
        description = {
            "title": chat.get("name"),
            "started": chat.get("createdAt"),
            "model": dig(chat, "modelConfig", "modelName"),
            "folder": path_of(dig(chat, "workspaceIdentifier", "uri")) or folders().get(name),
            "parent": dig(chat, "subagentInfo", "parentComposerId"),
        }
        chats.append((name, digest(value, changes), description))
    for name, stamp, description in chats:
        description["parent"] = description["parent"] or parents.get(name)
        opener = partial(as_log, file, partial(_messages, file, name))
        yield Log(file, f"{name}.jsonl", digest(stamp, description), opener, {"chat": description})


def _messages_listed(chat: Entry) -> list[Entry]:
    """Early releases held the messages themselves in the list."""
    return blocks(chat.get("fullConversationHeadersOnly") or chat.get("conversation"))


def _messages(file: Path, name: str) -> Iterator[Entry | str | bytes]:
    yield {"composerId": name, "type": "head"}
    with opened(file) as database:
        row = database.execute(_VALUE, [_CHAT + name]).fetchone()
        if not (chat := json_object(row and row[0])):
            yield UNREADABLE
        for listed in _messages_listed(chat):
            row = database.execute(_VALUE, [f"bubbleId:{name}:{listed.get('bubbleId')}"]).fetchone()
            yield row[0] if row and row[0] else listed


def _folders_of_chats(user: Path) -> dict[object, str | None]:
    """Before release 3, only each workspace's own database knew which chats were its own."""
    folders: dict[object, str | None] = {}
    query = "SELECT value FROM ItemTable WHERE key = 'composer.composerData'"
    for file in sorted(user.glob("workspaceStorage/*/state.vscdb")):
        with suppress(sqlite3.Error), opened(file) as database:
            for (value,) in database.execute(query):
                chats = blocks(json_object(value).get("allComposers"))
                names = (chat.get("composerId") for chat in chats)
                folders |= dict.fromkeys(names, workspace_folder(file.parent))
    return folders
