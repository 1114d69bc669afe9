"""Reading an agent's SQLite database while the agent runs, and making logs of its rows."""

import json
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

from whywiki.sources.log import Entry, too_large, unpacking_limit

UNREADABLE = b"unreadable"  # stands for a damaged row, which is then counted as a broken line


@contextmanager
def opened(file: Path) -> Iterator[sqlite3.Connection]:
    """Open a database read-only. Every query sees the same moment, its write-ahead log included."""
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.text_factory = lambda text: text.decode(errors="surrogateescape")
        database.execute("BEGIN")
        yield database


def has_table(database: sqlite3.Connection, table: str) -> bool:
    """Tell whether the database has this table."""
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone())


def rows_by(column: str, database: sqlite3.Connection, table: str) -> dict[Any, Entry]:
    """Return a table's rows by one column. Schemas change, so the table may be missing."""
    rows = database.execute(f"SELECT * FROM {table}") if has_table(database, table) else ()
    return {row.get(column): row for row in map(dict, rows)}


def json_object(cell: Any) -> Entry:
    """Return the object that a cell holds as JSON, or an empty one if it holds none."""
    try:
        value = json.loads(cell)
    except (TypeError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def line_of(value: Entry | str | bytes) -> bytes:
    """Make one line of an object, or of a cell that holds one."""
    if isinstance(value, dict):
        return json.dumps(value).encode()
    data = value if isinstance(value, bytes) else value.encode(errors="surrogateescape")
    return data.replace(b"\n", b" ")


@contextmanager
def as_log(file: Path, entries: Callable[[], Iterable[Entry | str | bytes]]) -> Iterator[IO[bytes]]:
    """Give one session's entries as JSON lines. `file` is let go before they are read."""
    limit = unpacking_limit(file)
    with tempfile.TemporaryFile() as lines:
        for entry in entries():
            lines.write(line_of(entry) + b"\n")
            if lines.tell() > limit:
                raise too_large(limit)
        lines.seek(0)
        yield lines
