"""Adding missing frontmatter to notes, leaving every other byte as it is."""

import difflib
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.files import write_atomically
from whywiki.ingest.origins import Origins
from whywiki.model import Skip
from whywiki.store.memory import memory_paths
from whywiki.vault.classify import WRITTEN, Verdict, classify
from whywiki.vault.note import Note, read_text
from whywiki.vault.origin import canonical_source
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.scan import NoteFile
from whywiki.vault.write import with_values

NOT_WRITTEN = "not written"
_INSTRUCTIONS = ("SKILL.md", "CLAUDE.md", "GEMINI.md")


class Plan(NamedTuple):
    """What backfill would do to one note."""

    path: str
    source: str | None
    verdict: Verdict
    values: dict[str, str]
    old: str
    new: str

    def diff(self) -> str:
        old, new = self.old.splitlines(keepends=True), self.new.splitlines(keepends=True)
        lines = difflib.unified_diff(
            old[:500], new[: 500 + len(new) - len(old)], self.path, self.path, n=1
        )
        return "".join(line.rstrip("\r\n") + "\n" for line in lines)


def plan_backfill(
    project: Project, notes: Iterable[NoteFile], origins: Origins, sources: Collection[str] = ()
) -> Iterator[Plan | Skip]:
    """Plan one note at a time, so that each is written just after it was read."""
    vault = project.vault
    wanted = {(canonical_source(source) or "unknown").casefold() for source in sources}
    memory = memory_paths(project)
    for entry in notes:
        if entry.path in memory or entry.path.rpartition("/")[2] in _INSTRUCTIONS:
            continue  # agents load these as they are
        try:
            text = read_text(vault / entry.path)
            note = Note(entry.path, text)
            if wanted and (note.source or "unknown").casefold() not in wanted:
                continue
            verdict = classify(origins.evidence(note), project.settings.rules)
            values = _missing_values(note, text, verdict, project)
            new = with_values(text, values) if values else text
            if values and note.is_private and not Note(entry.path, new).is_private:
                raise SkipFile("put its private mark between two --- lines first", broken=True)
            yield Plan(entry.path, note.source, verdict, values, text, new)
        except SkipFile as skip:
            yield Skip(entry.path, str(skip), broken=skip.broken)


def apply(vault: Path, plan: Plan) -> Skip | None:
    """Write a plan, or say why not."""
    file = vault / plan.path
    try:
        mode = stat.S_IMODE(file.stat().st_mode)
        if not mode & stat.S_IWUSR:
            return Skip(plan.path, "read-only file", broken=True)
        if write_atomically(
            file,
            plan.new.encode(),
            mode=mode,
            only_if=lambda: file.read_bytes() == plan.old.encode(),
        ):
            return None
    except OSError as error:
        return Skip(plan.path, f"{NOT_WRITTEN}: {error.strerror}", broken=True)
    return Skip(plan.path, "another program changed it meanwhile; run again", broken=True)


def _missing_values(note: Note, text: str, verdict: Verdict, project: Project) -> dict[str, str]:
    # Cut from unmasked text, a title could hold a piece of a secret that masking no longer knows.
    mask = masker_of(project.settings)
    title = None if note.field("title") else Note(note.path, text, clean=mask).inferred_title()
    inferred = {
        "date": note.day(project.settings.zone),
        "title": title,
        "source": note.source,
    }
    values = {key: value for key, value in inferred.items() if value and not note.field(key)}
    written_kind = (note.field("record_kind") or "").lower()
    if verdict.rule != WRITTEN and not written_kind == verdict.kind == "unknown":
        ours = {"record_kind": verdict.kind, "record_kind_auto": verdict.auto}
        values |= {key: value for key, value in ours.items() if note.field(key) != value}
    return values
