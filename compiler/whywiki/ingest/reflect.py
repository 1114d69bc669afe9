"""Checking one reflection, and appending it while other runs do the same."""

import json
import os
from contextlib import suppress
from datetime import datetime, timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.ingest import reflection_schema
from whywiki.knowledge.learning.certainty import doubt
from whywiki.store.cache import Cache
from whywiki.vault.reflections.files import FILE_NAME, reflection_files
from whywiki.vault.reflections.model import Reflection
from whywiki.vault.reflections.parse import reflection_of, row_of
from whywiki.vault.reflections.spellings import FIELDS, fields_of, verdict_of, words_for

_LOCK_SECONDS = 60
_EXPECTED = {
    "ts": "a time such as 2026-04-08T09:00:00+09:00",
    "hypothesis_verdict": "held, refuted or undecided",
}
_WARNINGS = {
    "no_outcome": "The verdict has no outcome, so the ledger flags it. Say what you observed.",
    "guess": "The outcome reads as a guess, so the ledger flags the verdict. Measure it.",
}


class Appended(msgspec.Struct):
    id: str
    path: str
    ts: str
    warnings: list[str]


def reflect(project: Project, entry: dict[str, Any], file: Path | None = None) -> Appended:
    """`file` is one that the wiki reads. By default it is the one in the vault's root."""
    path, file = _target(project, file)
    line, reflection = checked(entry, project)
    Cache(project).prepare()
    with FileLock(project.cache_dir / "reflect.lock", timeout=_LOCK_SECONDS):
        _append(file, line)
    doubted = reflection.verdict in ("held", "refuted") and doubt(reflection)
    warnings = [_WARNINGS[doubted]] if doubted else []
    return Appended(reflection.id, path, str(reflection.time or reflection.day), warnings)


def checked(entry: dict[str, Any], project: Project) -> tuple[bytes, Reflection]:
    """The line to store, with our names for the fields, and how it will be read."""
    keys = fields_of(tuple(entry))
    others = {key: value for key, value in entry.items() if key not in keys.values()}
    for key in others:
        if not fields_of((key,)) and (meant := get_close_matches(key.lower(), FIELDS, 1, 0.85)):
            raise WhywikiError(f"There is no field {key!r}. Did you mean {meant[0]}?")
    zone = project.settings.zone
    row = {"ts": None} | {field: entry[keys[field]] for field in FIELDS if field in keys} | others
    row["ts"] = row["ts"] or datetime.now(zone).isoformat(timespec="milliseconds")
    try:
        msgspec.convert(row, reflection_schema.Reflection)
        word = row.get("hypothesis_verdict")
        if word and (verdict := verdict_of(word)) and word not in words_for(verdict):
            row["hypothesis_verdict"] = verdict
        line = json.dumps(row, ensure_ascii=False, allow_nan=False).encode(errors="replace")
        for separator in "\x85\u2028\u2029":  # readers that use splitlines() would cut there
            line = line.replace(separator.encode(), rb"\u%04x" % ord(separator))
        reflection, unread = reflection_of(row_of(line := line + b"\n"), zone)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise WhywikiError(f"The reflection is not valid: {error}") from None
    if unread:
        raise WhywikiError(f"{unread[0]} must be {_EXPECTED.get(unread[0], 'numbers by name')}.")
    if not any(getattr(reflection, field) for field in reflection_schema.SUBSTANCE):
        raise WhywikiError(f"A reflection needs one of {', '.join(reflection_schema.SUBSTANCE)}.")
    # Pages take the newest reflection for today. Tomorrow may be today in another time zone.
    if (reflection.day or "") > str(datetime.now(zone).date() + timedelta(days=1)):
        raise WhywikiError(f"ts is in the future: {reflection.day}. Leave it out to mean now.")
    _check_settles(reflection, project)
    return line, reflection


def _check_settles(reflection: Reflection, project: Project) -> None:
    if reflection.settles:
        from whywiki.wiki import Wiki

        known = {name for entry in Wiki(project).reflections for name in (entry.id, entry.task_id)}
        if unknown := [name for name in reflection.settles if name not in known]:
            raise WhywikiError(f"settles: no reflection has the task_id or id {unknown[0]!r}.")


def _target(project: Project, file: Path | None) -> tuple[str, Path]:
    vault, named = project.vault, reflection_files(project)
    if not vault.is_dir():
        raise WhywikiError(f"The vault {vault} is not a folder. Set `vault` in mkdocs.yml.")
    file = (file or vault / FILE_NAME).resolve()
    if file.is_relative_to(vault) and file.name == FILE_NAME:
        named[file.relative_to(vault).as_posix()] = file
    if not (paths := [path for path, known in named.items() if known == file]):
        raise WhywikiError(f"The wiki does not read {file}. Add it to `reflections: files`.")
    return paths[0], file


def _append(file: Path, line: bytes) -> None:
    """One write, so that a program that takes no lock cannot get between its bytes."""
    with open(file, "a+b", buffering=0, opener=lambda p, flags: os.open(p, flags, 0o600)) as log:
        log.seek(0)
        if b"\0" in log.read(4):
            raise WhywikiError(f"{file} is not UTF-8. Save it as UTF-8, and run again.")
        size = log.seek(0, os.SEEK_END)
        log.seek(max(0, size - 1))
        # A line that a crash cut short must not swallow this one.
        data = line if log.read(1) in (b"", b"\n") else b"\n" + line
        try:
            written = 0
            while written < len(data):  # only a full disk writes less, and then says so
                written += log.write(data[written:])
            os.fsync(log.fileno())
        except BaseException as error:
            with suppress(OSError):
                log.seek(size)
                if data.startswith(log.read()):  # never another program's line
                    log.truncate(size)
            if isinstance(error, OSError):
                raise WhywikiError(f"{file}: {error.strerror}. Nothing was added.") from None
            raise
