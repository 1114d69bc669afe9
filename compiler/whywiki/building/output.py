"""Replacing a built site. Nothing in it changes until every new file has been written."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVarTuple

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.own_folder import OwnFolder
from whywiki.vault.privacy.last_scan import check_output
from whywiki.vault.privacy.masking import masker_of

MARKER = ".whywiki-site"
_MOVERS = 4  # replacing a file mostly waits for the disk to free the old one
_MAX_WAITING = 32  # jobs, each of which holds its pages in memory

Arguments = TypeVarTuple("Arguments")
Files = Iterable[tuple[str, bytes]]
Stamps = dict[str, tuple[int, int]]  # by name, each file's size and time
Ledger = dict[str, Stamps]  # by key, what each job wrote


def check_site_dir(project: Project) -> None:
    """Refuse a site_dir that holds anything which a build did not write."""
    site = project.site_dir
    if project.vault.is_relative_to(site):
        raise WhywikiError(f"site_dir {site} holds the vault, and a build would empty it.")
    if site.exists() and not (site / MARKER).exists() and any(_visible(site)):
        raise WhywikiError(
            f"site_dir {site} holds files that whywiki did not write, and a build would delete "
            "them. Empty it, or choose another folder."
        )


class Output:
    """Runs the jobs that make a site's files, but not those whose files are still in place."""

    def __init__(self, project: Project, stage: Path, pool: Executor, earlier: Ledger) -> None:
        self._stage = _Stage(project, str(stage), project.site_dir.exists())
        self._pool, self._earlier = pool, earlier
        self._present = pool.submit(_survey, project.site_dir)
        self._jobs: dict[str, Future[Stamps] | Stamps] = {}
        self._waiting: set[Future[Stamps]] = set()
        self._others: Stamps = {}

    def reuses(self, key: str) -> bool:
        """Keep the files of the job with this key, if nobody has touched them since."""
        known = self._earlier.get(key)
        if known is None or not known.items() <= self._present.result().items():
            return False
        self._jobs[key] = known
        return True

    def reuses_all(self, key: str) -> bool:
        """Keep every file of the last build, if it was sealed with this key and is untouched."""
        if key in self._earlier and all(map(self.reuses, self._earlier)):
            return True
        self._jobs.clear()
        return False

    def seal(self, key: str) -> None:
        """Name all the files so far. `key` must change with anything that they depend on."""
        self._jobs[key] = dict(self._others)

    def run(self, key: str, job: Callable[[*Arguments], Files], *arguments: *Arguments) -> None:
        """Start a job. `key` must change with anything that the job's files depend on."""
        if self.reuses(key):
            return
        if len(self._waiting) >= _MAX_WAITING:
            self._waiting = wait(self._waiting, return_when=FIRST_COMPLETED).not_done
        self._jobs[key] = started = self._pool.submit(self._stage.run, partial(job, *arguments))
        self._waiting.add(started)

    def written_by(self, key: str) -> Stamps:
        """Wait for a job, and return its files."""
        job = self._jobs[key]
        return job if isinstance(job, dict) else job.result()

    def add(self, files: Files) -> None:
        """Stage files that no job makes."""
        self._others |= self._stage.write(files)

    def replace_site(self) -> Ledger:
        """Move the staged files into the site, and remove those that are no longer made."""
        ledger = {key: self.written_by(key) for key in self._jobs}
        site = self._stage.project.site_dir
        site.mkdir(parents=True, exist_ok=True)
        (site / MARKER).touch()
        kept = set(self._others).union(*ledger.values())
        OwnFolder(site, self._present.result()).keep_only(kept)
        if os.path.isdir(self._stage.folder):
            moves = list(_moves(self._stage.folder, str(site)))
            with ThreadPoolExecutor(_MOVERS) as movers:
                list(movers.map(_move, (moves[n::_MOVERS] for n in range(_MOVERS))))
        return ledger


class _Stage(NamedTuple):
    project: Project
    folder: str
    has_site: bool

    def run(self, job: Callable[[], Files]) -> Stamps:
        return self.write(job())

    def write(self, files: Files) -> Stamps:
        """Stage the files that differ from the site's."""
        stamps, folders, site = {}, set(), str(self.project.site_dir)
        masker = masker_of(self.project.settings)
        for name, data in files:
            check_output(name, data, masker)
            path = f"{site}/{name}"
            if not (self.has_site and _holds(path, data)):
                path = f"{self.folder}/{name}"
                folder = path.rpartition("/")[0]
                if folder not in folders:
                    folders.add(folder)
                    _make_folder(folder)
                with open(path, "wb") as file:
                    file.write(data)
            stamps[name] = _stamp(os.stat(path))
        return stamps


def _make_folder(folder: str) -> None:
    try:
        os.mkdir(folder)  # a third of the cost of the general case
    except OSError:
        os.makedirs(folder, exist_ok=True)


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def _holds(path: str, data: bytes) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read() == data
    except OSError:
        return False


def _moves(source: str, target: str) -> Iterator[tuple[str, str]]:
    for entry in list(os.scandir(source)):
        destination = os.path.join(target, entry.name)
        if entry.is_dir() and os.path.isdir(destination):
            yield from _moves(entry.path, destination)
        else:
            yield entry.path, destination


def _move(moves: list[tuple[str, str]]) -> None:
    for source, destination in moves:
        try:
            os.replace(source, destination)
        except OSError:  # site_dir is on another drive
            shutil.move(source, destination)


def _visible(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """As in MkDocs, hidden entries at the top, such as `.git`, are not ours."""
    return (entry for entry in os.scandir(folder) if not entry.name.startswith("."))


def _survey(root: Path) -> Stamps:
    found = {}
    pending = [("", list(_visible(root)))] if root.is_dir() else []
    while pending:
        prefix, entries = pending.pop()
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append((f"{prefix}{entry.name}/", list(os.scandir(entry))))
            else:
                found[prefix + entry.name] = _stamp(entry.stat(follow_symlinks=False))
    return found
