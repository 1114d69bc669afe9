"""Naming the repository that a session worked on, alike in every worktree and on every machine."""

import os
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from whywiki.config import Recording
from whywiki.sources.session import Session
from whywiki.vault.checkouts import repository_name
from whywiki.vault.classify import is_under
from whywiki.vault.git import git


def project_of(session: Session, settings: Recording) -> str | None:
    name = (_repository(session) or "").lower() or None  # a clone and its remote may differ in case
    aliases = settings.project_aliases.items()
    return next((alias for pattern, alias in aliases if _matches(pattern, name, session)), name)


def is_in_checkout(folder: Path) -> bool:
    """Tell whether a folder lies in a git repository."""
    return bool(_main_worktree(str(folder)))


def is_excluded(session: Session, settings: Recording) -> bool:
    if session.folder_slug and not session.cwd:
        return any(_may_name(pattern, session.folder_slug) for pattern in settings.exclude_projects)
    return any(
        _matches(pattern, name, session)
        for pattern in settings.exclude_projects
        for name in (_repository(session), project_of(session, settings))
    )


def _may_name(pattern: str, slug: str) -> bool:
    """A slug does not show where a folder's name ends, so any run of its words may be one."""
    words = re.findall(r"[a-z0-9*?]+", os.path.expanduser(pattern).lower())
    return fnmatchcase(f"-{slug}-", f"*-{'-'.join(words)}-*")


def _matches(pattern: str, name: str | None, session: Session) -> bool:
    """A pattern is a project's name or a folder, and may be a glob."""
    cwd = str(session.cwd or "")
    folders = (cwd, _main_worktree(cwd) or cwd)
    return is_under((name or "").casefold(), pattern.casefold()) or any(
        is_under(folder, os.path.expanduser(pattern)) for folder in folders
    )


def _repository(session: Session) -> str | None:
    cwd = str(session.cwd or "")
    remote = str(session.repository or _remote(cwd) or "").rstrip("/").removesuffix(".git")
    if name := re.split(r"[/:\\]", remote)[-1].strip("."):
        return name
    return repository_name(_main_worktree(cwd) or cwd)


@cache
def _remote(cwd: str) -> str | None:
    main = _main_worktree(cwd)
    return git(Path(main), "config", "--get", "remote.origin.url") if main else None


@cache
def _main_worktree(cwd: str) -> str | None:
    # A network path from a log is never opened.
    if not os.path.isabs(cwd) or cwd.startswith(("//", "\\\\")):
        return None
    folders = (Path(cwd), *Path(cwd).parents)
    top = next((folder for folder in folders if os.path.exists(folder / ".git")), None)
    if not top or top == Path.home():  # dotfiles in git do not make all of home one project
        return None
    common = (top / (git(top, "rev-parse", "--git-common-dir") or ".git")).resolve()
    return str(common.parent if common.name == ".git" else top)
