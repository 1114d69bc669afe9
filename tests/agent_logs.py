"""What the tests of the coding agents' readers share."""

import json
import shutil
import sqlite3

from import_logs import records, snapshot
from whywiki.ingest.data_folder import data_path

START = 1772388000000  # 18:00 UTC on 1 March 2026, in milliseconds
COMMIT = 'git add -A && git commit -m "Use linen" -m "Cotton sags."'
MADE = [("Use linen", "Cotton sags.")]


def iso(minute):
    return f"2026-03-01T18:{minute:02}:00.000Z"


def live_database(file, schema):
    """A database in WAL mode, whose rows are only in the log for as long as it stays open."""
    file.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(file, isolation_level=None)
    database.executescript(f"PRAGMA journal_mode=WAL; {schema}")
    return database


def insert(database, table, *cells):
    values = [json.dumps(cell) if isinstance(cell, dict) else cell for cell in cells]
    database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(cells))})", values)


def deeds(wiki, record):
    """The edited files and the commits that `show --json` gives for a record."""
    facts = [turn.get("facts") or {} for turn in wiki.rows("show", record.id)[0]["turns"]]
    files = [file for each in facts for file in each.get("files", ())]
    commits = [commit for each in facts for commit in each.get("commits", ())]
    return files, [(commit["subject"], commit["body"]) for commit in commits]


def taken_back(record):
    return [turn.text for turn in record.turns if turn.is_taken_back]


def assert_lasts(wiki):
    """Reading the logs again changes nothing, and the kept logs alone give the same records."""

    def contents():
        return {
            name: (r.source, r.title, r.kind, r.parent_id, r.date, r.value("cwd"), r.turns)
            for name, r in records(wiki).items()
        }

    notes, before = snapshot(wiki.vault / "Sessions"), contents()
    wiki.run("import", "--restore")
    assert snapshot(wiki.vault / "Sessions") == notes
    shutil.rmtree(wiki.vault)
    wiki.vault.mkdir()
    wiki.run("import", "--restore", data_path("logs"))
    assert contents() == before
