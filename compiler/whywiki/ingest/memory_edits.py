"""`whywiki memory`: reading the user's own memory files, and writing the edits they accept."""

import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from whywiki.config import Project
from whywiki.errors import SkipFile, WhywikiError
from whywiki.files import remove_abandoned, write_atomically
from whywiki.knowledge.memory.editable_file import Edit, EditableFile
from whywiki.knowledge.memory.proposals import Daily, Proposal, propose, why_due
from whywiki.model import Record, Skip
from whywiki.store.cache import Cache
from whywiki.vault.dates import day_in_name
from whywiki.vault.load import PRIVATE, load
from whywiki.vault.note import read_text
from whywiki.vault.scan import scan_memory
from whywiki.vault.workspaces import Workspace, outside_file, role_of, workspaces


class MemoryPlan(NamedTuple):
    """What one workspace needs."""

    workspace: str
    notes: list[Daily]  # that wait to be distilled
    due: str | None
    proposals: list[Proposal]
    skips: list[Skip]


def plan_upkeep(project: Project, today: date) -> Iterator[MemoryPlan]:
    for workspace in workspaces(project):
        found = scan_memory(project, workspace)
        skips = [skip for skip in found.skips if skip.broken and role_of(skip.path) != "skill"]
        drafts = []
        for path in (note.path for note in found.notes if role_of(note.path) != "skill"):
            try:
                drafts.append(EditableFile(path, read_text(_file(project, path))))
            except SkipFile as skip:
                skips.append(Skip(path, str(skip), broken=True))
        if drafts or skips:
            yield _plan(project, workspace, drafts, skips, today)


def _plan(
    project: Project,
    workspace: Workspace,
    drafts: list[EditableFile],
    skips: list[Skip],
    today: date,
) -> MemoryPlan:
    files = [draft for draft in drafts if role_of(draft.path) == "memory"]
    files.sort(key=lambda draft: not draft.path.endswith("MEMORY.md"))
    usual = workspace.path_of("MEMORY.md", project)
    if not files and workspace.is_whole and all(skip.path != usual for skip in skips):
        files = [EditableFile(usual, "")]
    secrecy = _secrecy(project, files[0].path) if files and files[0].text.strip() else 0
    notes = []
    for draft in (draft for draft in drafts if role_of(draft.path) == "daily"):
        if not (day := day_in_name(draft.path.rpartition("/")[2])):
            skips.append(Skip(draft.path, "its name is no day of the calendar", broken=True))
        elif Daily(draft, day, False).new_lines:
            notes.append(Daily(draft, day, _secrecy(project, draft.path) <= secrecy))
    proposals = propose(files, notes, today, project.settings.memory.review_days)
    return MemoryPlan(workspace.name, notes, why_due(notes, today), proposals, skips)


def _secrecy(project: Project, path: str) -> int:
    """0 if it is published, 1 if a filter or the like keeps it in, 2 if it is private."""
    loaded = load(project.vault, [path], project.for_publishing())
    return 0 if isinstance(loaded, Record) else 2 if loaded.reason == PRIVATE else 1


def _file(project: Project, path: str) -> Path:
    return outside_file(project, path) or project.vault / path


def apply(project: Project, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """Yield each as it is written.

    Memory files go first. A daily note is thus never marked as distilled while a lesson that was
    accepted from it is unwritten, wherever the run ends.
    """
    edits: defaultdict[EditableFile, list[Edit]] = defaultdict(list)
    for proposal in proposals:
        edits[proposal.draft] += proposal.edits
    Cache(project).prepare()
    with FileLock(project.cache_dir / "memory.lock"):
        for draft in sorted(edits, key=lambda draft: role_of(draft.path) == "daily"):
            _write(_file(project, draft.path), draft, draft.edited(edits[draft]))
            yield from (proposal for proposal in proposals if proposal.draft is draft)


def _write(file: Path, draft: EditableFile, text: str) -> None:
    hidden = set(map(str.strip, draft.lines)) - set(map(str.strip, draft.shown))
    if not hidden.isdisjoint(map(str.strip, EditableFile(draft.path, text).shown)):
        raise WhywikiError(f"{draft.path}: the edit would uncover hidden text; make it by hand")
    mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else 0o600
    if not mode & stat.S_IWUSR:
        raise WhywikiError(f"{draft.path} is read-only, and was left as it is")
    remove_abandoned(file.parent.iterdir())

    def is_unchanged() -> bool:
        return (file.read_bytes() if file.exists() else b"") == draft.text.encode()

    if not write_atomically(file, text.encode(), mode=mode, only_if=is_unchanged):
        raise WhywikiError(
            f"{draft.path} was changed by another program meanwhile, and was left as it is. "
            "Run `whywiki memory` again."
        )
