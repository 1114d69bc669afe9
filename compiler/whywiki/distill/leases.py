"""Who has which packet in hand. Each lease is a file beside the cache."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from whywiki.files import write_atomically

LEASE_MINUTES = 30
_FORGOTTEN_AFTER_SECONDS = 7 * 24 * 3600


class Lease(msgspec.Struct, kw_only=True):
    packet: str
    kind: str
    project: str | None
    claims: list[str]
    memo: str
    is_unpublished: bool  # the view in which the packet was made
    expires: float
    run: str = ""  # of an unattended run, whose leases last exactly as long as it does


class Leases:
    """The leases in one folder. Read and change them only inside `locked`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other process hands out a packet or stores an answer."""
        with FileLock(self._lock_file("queue")):
            yield

    @contextmanager
    def running(self) -> Iterator[str]:
        """Name an unattended run. The system frees its lock even if the run is killed."""
        name = f"run-{os.urandom(6).hex()}"
        with FileLock(self._lock_file(name)):
            yield name
        self._lock_file(name).unlink(missing_ok=True)

    def get(self, packet: str) -> Lease | None:
        """Return a packet's lease, even an expired one: a late answer may still be of use."""
        return next((lease for lease in self._all() if lease.packet == packet), None)

    def live(self) -> list[Lease]:
        """Return the leases that still hold, and forget those that ended long ago."""
        held = []
        for lease in self._all():
            holds = self._is_running(lease.run) if lease.run else time.time() < lease.expires
            if holds:
                held.append(lease)
            elif lease.run or time.time() > lease.expires + _FORGOTTEN_AFTER_SECONDS:
                self.end(lease)
        return held

    def put(self, lease: Lease) -> None:
        write_atomically(self._file(lease), msgspec.json.encode(lease), durable=False)

    def end(self, lease: Lease) -> None:
        self._file(lease).unlink(missing_ok=True)

    def _all(self) -> Iterator[Lease]:
        for file in sorted(self._folder.glob("*.json")):
            with suppress(OSError, msgspec.DecodeError):  # its work is handed out again
                yield msgspec.json.decode(file.read_bytes(), type=Lease)

    def _is_running(self, run: str) -> bool:
        try:
            with FileLock(self._lock_file(run), blocking=False):
                pass
        except Timeout:
            return True
        self._lock_file(run).unlink(missing_ok=True)
        return False

    def _file(self, lease: Lease) -> Path:
        return self._folder / f"{lease.packet}.json"

    def _lock_file(self, name: str) -> Path:
        return self._folder / f"{name}.lock"


def expiry(minutes: int = LEASE_MINUTES) -> float:
    """Return when a lease that is given now ends."""
    return time.time() + 60 * minutes
