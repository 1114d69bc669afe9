"""What git says about one checkout. Only revisions that git itself named are passed on to it."""

import re
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from whywiki.errors import WhywikiError
from whywiki.vault.git import git

_MAX_LISTED_COMMITS = 1000
_FORMAT = "--format=%x00%x00%H%x00%P%x00%at%x00%ct%x00%B"
_COMMIT = re.compile(r"\0\0(\w{40,64})\0([\w ]*)\0(\d+)\0(\d+)\0([^\0]*)((?:\0[^\0]+)*)")
# A person's own settings must not change what a log holds, or start another program.
_LOG = ("-c", "log.follow=false", "-c", "log.showRoot=true", "--literal-pathspecs", "log")
_PLAIN = ("-z", "--no-show-signature", "--no-relative", "--encoding=UTF-8", _FORMAT)
_FILES = ("--name-only", "--no-renames")
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ \d+", re.M)
_IGNORED_REVISIONS = ".git-blame-ignore-revs"


@dataclass(frozen=True)
class GitCommit:
    sha: str
    parents: tuple[str, ...]
    authored: int  # seconds since 1970; a rebase keeps it
    committed: int
    subject: str
    body: str
    files: tuple[str, ...]


class Repository:
    """A checkout, or a worktree of one."""

    def __init__(self, top: Path) -> None:
        self.top = top

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        """Open the checkout that holds a folder, which may have been deleted."""
        if not shutil.which("git"):
            raise WhywikiError("git was not found. Install it, or add it to PATH.")
        existing = next(each for each in (folder, *folder.parents) if each.is_dir())
        if not (top := git(existing, "rev-parse", "--show-toplevel")):
            raise WhywikiError(f"{folder} is not inside a git repository that git can open.")
        return cls(Path(top).resolve())

    @cached_property
    def remote(self) -> list[str]:
        """The parts of the address of `origin`, which end with its owner and its name."""
        address = self._git("config", "--get", "remote.origin.url") or ""
        return re.split(r"[/:\\]", address.lower().rstrip("/").removesuffix(".git"))

    @cached_property
    def name(self) -> str:
        """The name that a session in this checkout is recorded under."""
        if name := self.remote[-1].strip("."):
            return name
        common = (self.top / (self._git("rev-parse", "--git-common-dir") or ".git")).resolve()
        return (common.parent if common.name == ".git" else self.top).name.lower()

    @cached_property
    def cut_off(self) -> frozenset[str]:
        """The oldest commits of a shallow clone, which seem to add every file."""
        file = self.top / (self._git("rev-parse", "--git-path", "shallow") or "")
        return frozenset(file.read_text("ascii").split() if file.is_file() else ())

    def commit(self, revision: str) -> GitCommit | None:
        """Return the commit that a hash, a branch, a tag or `HEAD~2` names."""
        if revision.startswith(("-", "^")) or ":" in revision:
            return None
        sha = self._git("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        return next(iter(self._log("-1", *_FILES, sha, "--")), None) if sha else None

    def before(self, commit: GitCommit, since: int) -> list[GitCommit]:
        """Return a commit's ancestors from a time on, newest first."""
        if not commit.parents:
            return []
        limits = (f"-{_MAX_LISTED_COMMITS}", f"--max-age={max(since, 0)}")
        return self._log(*limits, *_FILES, *commit.parents, "--")

    def merged_by(self, merge: GitCommit) -> list[GitCommit]:
        """Return the commits that a merge brought in, newest first."""
        first, *others = merge.parents
        return self._log(f"-{_MAX_LISTED_COMMITS}", *_FILES, *others, f"^{first}", "--")

    def history(self, since: int) -> list[GitCommit]:
        """Return the commits of every branch from a time on, without their files."""
        return self._log("--all", f"--max-age={max(since, 0)}", "--")

    def mentioning(self, number: int) -> list[GitCommit]:
        """Return the commits of every branch whose message has a pull request's number."""
        return self._log("--all", "-E", f"--grep=[#!]{number}([^0-9]|$)", *_FILES, "--")

    def history_of(self, path: str) -> list[GitCommit]:
        """Return the commits that changed a file, newest first, each with its name at the time."""
        return self._log(f"-{_MAX_LISTED_COMMITS}", "--follow", "--name-only", "--", path)

    def blame(self, path: str, first: int, last: int) -> list[str] | None:
        """Return the hashes that last changed these lines. An uncommitted line's is all zeros."""
        options = ["--porcelain", "--no-textconv", "-w", "-M", "-C", f"-L{first},{last}"]
        if (self.top / _IGNORED_REVISIONS).is_file():
            options.append(f"--ignore-revs-file={_IGNORED_REVISIONS}")
        printed = self._git("blame", *options, "--", path)
        return list(dict.fromkeys(_BLAMED.findall(printed))) if printed else None

    def _log(self, *arguments: str) -> list[GitCommit]:
        printed = self._git(*_LOG, *_PLAIN, *arguments) or ""
        return [_parsed(*fields) for fields in _COMMIT.findall(printed)]

    def _git(self, *arguments: str) -> str | None:
        return git(self.top, *arguments)


def _parsed(
    sha: str, parents: str, authored: str, committed: str, message: str, names: str
) -> GitCommit:
    subject, _, body = message.strip().partition("\n")
    files = tuple(name.strip("\n") for name in names.split("\0") if name.strip("\n"))
    times = int(authored), int(committed)
    return GitCommit(sha, tuple(parents.split()), *times, subject.strip(), body.strip(), files)
