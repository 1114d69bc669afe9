"""Reading many logs, on several cores where that pays, into a spool."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from typing import NamedTuple

from whywiki.model import Skip
from whywiki.progress import track
from whywiki.sources.find import READ_ERRORS, failure
from whywiki.sources.log import Log
from whywiki.sources.spool import Spool
from whywiki.sources.table import read_log
from whywiki.workers import cores, worker_pool

_MAX_WORKERS = 8
_LOGS_PER_WORKER = 16
_BYTES_PER_WORKER = 8_000_000


class Spooled(NamedTuple):
    """Sorts a parent first: a fork shares its times until it goes its own way, which is later."""

    is_abridged: bool  # such a log waits for the full one
    started: float
    times: "array[float]"
    reader: str
    place: str


class ReadLog(NamedTuple):
    log: Log
    sessions: list[Spooled]
    faults: Counter[str]
    failure: Skip | None


def workers_for(logs: Sequence[Log]) -> int:
    """Return how many processes these logs would keep busy."""
    size = 0
    for file in {log.file for log in logs}:
        with suppress(OSError):  # reading it will say why
            size += file.stat().st_size
    wanted = max(len(logs) // _LOGS_PER_WORKER, size // _BYTES_PER_WORKER)
    return min(_MAX_WORKERS, cores(), len(logs), wanted)


def read_logs(logs: Sequence[Log], spool: Spool) -> Iterator[ReadLog]:
    if (workers := workers_for(logs)) < 2:
        yield from track(map(_read, logs, repeat(spool)), len(logs), "Reading logs")
        return
    with worker_pool(workers) as pool:
        yield from track(pool.map(_read, logs, repeat(spool)), len(logs), "Reading logs")


def _read(log: Log, spool: Spool) -> ReadLog:
    reading = ReadLog(log, [], Counter(), None)
    try:
        for reader, session in read_log(log, spool, reading.faults):
            times = array("d", (message.time or 0 for message in session.messages))
            if session.is_snapshot:  # of several exports, the latest goes first
                times = array("d", [-(session.ended or 0)])
            reading.sessions.append(
                Spooled(
                    session.is_abridged, session.started or 0, times, reader, spool.put(session)
                )
            )
    except READ_ERRORS as error:
        return reading._replace(failure=failure(log, error))
    return reading
