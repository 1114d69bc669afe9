"""Which whywiki a shared wiki's pipeline installs, and whether that one can read our exports."""

import re
import shlex
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from whywiki.config import load_project
from whywiki.errors import WhywikiError
from whywiki.starter import pipeline
from whywiki.starter.source import (
    EXPORT_VERSION,
    EXPORT_VERSION_FILE,
    THIS_INSTALLATION,
    is_recent,
    version_in,
)
from whywiki.vault.git import git, repository_of

_REQUIREMENTS = f"{pipeline.OWN_FOLDER}/requirements.txt"
_COMMENT = re.compile(r"(?:^|\s)#.*")
_WHEEL = re.compile(r"(?i)(?:.*[/\\])?whywiki-[^/\\]*\.whl")


def check_pin(folder: Path, contents: Iterable[str]) -> None:
    """Refuse to export to `folder` if a pipeline would build it with a whywiki that is too old.

    `contents` names the things in the export that an older whywiki would misread.
    """
    named = " and ".join(sorted(set(contents)))
    if not named:
        return
    for root in _wikis_building(folder):
        if fault := _fault(root):
            raise WhywikiError(
                f"Nothing was written. The export holds {named}, which whywiki reads from "
                f"version {EXPORT_VERSION} on, and the pipeline of {root} {fault}"
            )


def _wikis_building(folder: Path) -> Iterator[Path]:
    """Yield the wikis with a pipeline that stand above the folder, or have it in their vault."""
    repository = repository_of(folder)
    for root in (folder, *folder.parents):
        if (root / _REQUIREMENTS).is_file():
            yield root
        if root == repository:
            break
    if not repository:
        return
    listed = git(repository, "ls-files", "-z", "--cached", "--others", f"*/{_REQUIREMENTS}") or ""
    for name in filter(None, listed.split("\0")):
        root = (repository / name).parents[1]
        if not folder.is_relative_to(root) and _may_build(root, folder):
            yield root


def _may_build(root: Path, folder: Path) -> bool:
    try:
        return folder.is_relative_to(load_project(root).vault)
    except WhywikiError:
        return True


def _fault(root: Path) -> str | None:
    """What is wrong with the pinned whywiki, and how to mend it."""
    text = (root / _REQUIREMENTS).read_text("utf-8-sig", "replace")
    lines = [_COMMENT.sub("", line).strip() for line in text.splitlines()]
    renew = shlex.join(["whywiki", "init", str(root), *pipeline.options_of(root)])
    replace = f"{renew} --install-from {THIS_INSTALLATION}"
    for line in filter(pipeline.is_our_requirement, lines):
        version = version_in(line)
        if _WHEEL.fullmatch(line) and "://" not in line:
            if (version and not is_recent(version)) or not _holds_recent_code(root / line):
                return (
                    f"installs {line}, which is older or cannot be opened. "
                    f"Upgrade it, then commit {pipeline.OWN_FOLDER}:\n  {renew}"
                )
        elif version and not is_recent(version):
            return (
                f"installs version {version}. Upgrade it, then commit {pipeline.OWN_FOLDER}:\n"
                f"  {replace}\nIn place of `{THIS_INSTALLATION}`, you can give a newer URL."
            )
        elif not version and not pipeline.insists_on_export_version(root):
            return (
                "installs from a source that does not tell its version. This makes the pipeline "
                f"install a copy of your whywiki; then commit {pipeline.OWN_FOLDER}:\n  {replace}\n"
                "To keep a URL that is recent enough, leave out `--install-from "
                f"{THIS_INSTALLATION}`. The pipeline then stops if it gets an older version."
            )
    return None


def _holds_recent_code(wheel: Path) -> bool:
    """Tell whether a wheel's code reads our exports. Its name may give another version."""
    try:
        with zipfile.ZipFile(wheel) as packed:
            return is_recent(packed.read(EXPORT_VERSION_FILE).decode(errors="replace"))
    except (OSError, KeyError, zipfile.BadZipFile):
        return False
