"""What git knows: who the author is, which repository a folder is, what would be committed."""

import os
import subprocess
from pathlib import Path

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.vault.scan import RECORDS_FOLDER

_TIMEOUT_SECONDS = 20


def git(folder: Path, *arguments: str) -> str | None:
    """Return the command's output, or None if it fails or git is not installed."""
    # Inside one of git's own hooks, these would point every command at that repository.
    environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, capture_output=True, env=environment, timeout=_TIMEOUT_SECONDS, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()


def author_of(project: Project) -> str | None:
    return project.settings.recording.author or git(project.root, "config", "user.name")


def repository_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None)


def refuse_committed_vault(project: Project) -> None:
    """Fail if git would commit unmasked records, unless the vault is declared shared."""
    vault = project.vault
    repository = repository_of(vault)
    if not repository or project.settings.recording.shared_vault:
        return
    probe = (vault / RECORDS_FOLDER / "source/month/record.md").relative_to(repository)
    if git(repository, "check-ignore", "--quiet", "--", probe.as_posix()) is None:
        folder = (vault / RECORDS_FOLDER).relative_to(repository).as_posix()
        raise WhywikiError(
            f"Records are not masked, and git would commit the vault {vault}. "
            f"Add /{folder}/ to {repository / '.gitignore'}, or declare the vault shared: "
            "`recording: {shared_vault: true}` under `whywiki:` in mkdocs.yml."
        )
