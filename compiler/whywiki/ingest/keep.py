"""Keeping raw logs, compressed, after the agents delete them."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from whywiki.files import TEMPORARY_PREFIX, remove_abandoned, write_atomically
from whywiki.ingest.data_folder import data_path, make_private
from whywiki.model import Skip, record_id
from whywiki.sources.compression import zstd
from whywiki.sources.find import READ_ERRORS, failure
from whywiki.sources.log import BESIDE_FILE, Log
from whywiki.sources.session import Session
from whywiki.store.pool import Inline
from whywiki.workers import worker_pool

KEPT_LOGS = "logs"
_LOCK_FILE = "logs.lock"
_CHUNK = 1 << 20
_VERSION = re.compile(r"(\d+)-[0-9a-f]{16}")

Keep = Callable[[Log, Session], None]


@contextmanager
def keeping(failures: list[Skip], *, in_background: bool) -> Iterator[Keep]:
    """Give a function that keeps each log once. By the end, all are kept or among `failures`."""
    jobs: dict[str, Future[Skip | None]] = {}
    # One worker, since a session's later log replaces its earlier one.
    with worker_pool(1) if in_background else Inline() as worker:

        def keep(log: Log, session: Session) -> None:
            if str(log) not in jobs:
                jobs[str(log)] = worker.submit(_try_to_keep, log, session.id, session.beside)

        yield keep
        failures += filter(None, (job.result() for job in jobs.values()))


def _try_to_keep(log: Log, session_id: str, beside: Mapping[str, object]) -> Skip | None:
    try:
        _keep(log, session_id, beside)
    except READ_ERRORS as error:
        return failure(log, error)
    return None


def _keep(log: Log, session_id: str, beside: Mapping[str, object]) -> None:
    """Store the log as `logs/<id>/<size>-<hash>/<name>.zst`. Only its own beginnings go."""
    folder = make_private(data_path(KEPT_LOGS, record_id(session_id)))
    remove_abandoned(folder.iterdir())
    sizes = {int(found[1]) for old in folder.iterdir() if (found := _VERSION.fullmatch(old.name))}
    new = Path(tempfile.mkdtemp(dir=folder, prefix=TEMPORARY_PREFIX))
    try:
        *beginnings, whole = _pack(log, new, sizes)
        version = folder / whole
        # Every wiki shares the kept logs, and an import's own lock covers only its vault.
        with FileLock(data_path(_LOCK_FILE)):
            if not version.exists():
                new.rename(version)
            replaced = [old for old in folder.iterdir() if old.name in beginnings]
            _keep_beside(log, beside, version, replaced)
            for old in replaced:
                shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def _pack(log: Log, folder: Path, sizes: set[int]) -> list[str]:
    """Compress the log into `folder`. Name its beginnings of these sizes, and last the whole."""
    name = re.sub(r"[^\w.-]", "_", log.path.name.removesuffix(".zst"))[-80:].lstrip(".")
    file = folder / f"{name}.zst"
    file.touch(0o600)
    versions, size, checksum = [], 0, hashlib.sha256()
    with log.open() as stream, zstd.open(file, "wb") as packed:
        while chunk := stream.read(min([_CHUNK, *(n - size for n in sizes if n > size)])):
            if size in sizes:
                versions.append(f"{size}-{checksum.hexdigest()[:16]}")
            packed.write(chunk)
            checksum.update(chunk)
            size += len(chunk)
    return [*versions, f"{size}-{checksum.hexdigest()[:16]}"]


def kept_under(log: Log) -> str | None:
    """Return the id of the record that a kept log is filed under, or None for any other log."""
    folder = log.file.absolute().parent
    return folder.parent.name if _VERSION.fullmatch(folder.name) else None


def _keep_beside(
    log: Log, beside: Mapping[str, object], version: Path, replaced: list[Path]
) -> None:
    """A copy of the log that was moved from its folder knows less, and takes nothing away."""
    facts: dict[str, object] = {}
    for folder in (*replaced, version):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            facts |= msgspec.json.decode((folder / BESIDE_FILE).read_bytes(), type=dict)
    facts |= {name: value for name, value in beside.items() if value}
    # What a reader finds beside a kept log is only the data folder.
    if facts and (log.facts or not kept_under(log)):
        write_atomically(version / BESIDE_FILE, msgspec.json.encode(facts), durable=False)
