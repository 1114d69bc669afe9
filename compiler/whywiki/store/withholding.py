"""Which notes form one record, and what one note's private mark means for the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import msgspec
from msgspec.structs import replace

from whywiki.config import Project
from whywiki.model import Skip, record_id
from whywiki.store.batches import Group
from whywiki.store.deriving import Tie
from whywiki.vault.conflicts import conflict_copies
from whywiki.vault.privacy.unread import withheld_by
from whywiki.vault.scan import LEDGER_FOLDER, Around, NoteFile

_OF_WITHHELD = "part of a withheld session"
_REFLECTIONS = "reflections of a withheld session, or of one whose note is gone"
_OF_DELETED = (
    "the note of its parent session is gone, and may have been private. "
    "To show it, restore that note or remove parent_session and whywiki_shared_with"
)


class _Account(msgspec.Struct):
    """What a build needs of a session's file in the ledger."""

    reflections: list[str] = []


class Withholding:
    """`groups` maps each single note or day to the group that is loaded in its place, or to None.

    A note that it does not list stands as it is. `skips` are all the files that are left out.
    """

    def __init__(
        self,
        project: Project,
        ties: dict[Group, Tie | Skip],
        skips: list[Skip],
        held_back: Mapping[str, str],
    ) -> None:
        """`held_back` gives the ids of further records to leave out, each with the reason."""
        self._vault, self._held_back = project.vault, held_back
        self.skips = list(skips)
        self.groups: dict[Group, Group | None] = {}
        self._notes: defaultdict[str, list[tuple[NoteFile, Tie]]] = defaultdict(list)
        self._with_spans: defaultdict[str, list[NoteFile]] = defaultdict(list)
        self._sort_out(ties)
        self._ties = [tie for tie in ties.values() if isinstance(tie, Tie)]
        for number, skip in enumerate(self.skips):
            if skip.broken and (ids := withheld_by(self._vault, skip)):
                self.skips[number] = replace(skip, withheld_ids=ids)
        marked = [one for skip in self.skips for one in skip.withheld_ids]
        self._withheld = self._descendants([*marked, *held_back])
        parents = {one for tie in self._ties for one in tie.parents}
        self._orphans = self._descendants(filter(self._is_deleted, parents))
        self._withhold_notes()
        self._group_notes()
        self._withhold_reflections(ties)

    def _sort_out(self, ties: dict[Group, Tie | Skip]) -> None:
        """A sync tool's copy may hold what was since removed. Only its private marks count."""
        notes = {g[0].path: tie for g, tie in ties.items() if isinstance(g[0], NoteFile)}
        copies = conflict_copies(
            {p: t.id if isinstance(t, Tie) else None for p, t in notes.items()}
        )
        for single, tie in ties.items():
            note = single[0]
            original = copies.get(note.path)
            if isinstance(tie, Skip):
                also = [record_id(original)] if original and tie.withheld_ids else []
                self.skips.append(
                    replace(tie, path=note.path, withheld_ids=tie.withheld_ids + also)
                )
            elif isinstance(note, NoteFile) and original:
                reason = f"a conflict copy of {original}; move what you need there, and delete it"
                self.skips.append(Skip(note.path, reason, broken=True))
                self.groups[single] = None
                if tie.has_spans:
                    self._with_spans[tie.session or record_id(original)].append(note)
            elif isinstance(note, NoteFile):
                self._notes[tie.id].append((note, tie))
                if tie.has_spans:
                    self._with_spans[tie.session or tie.id].append(note)

    def _is_deleted(self, session: str) -> bool:
        """Whether it was private can no longer be told, only that it once had a note."""
        if session in self._present or session in self._withheld:
            return False
        return session in self._recorded

    @cached_property
    def _present(self) -> set[str | None]:
        return {one for tie in self._ties for one in (tie.id, tie.session)}

    @cached_property
    def _followers(self) -> dict[str, list[str]]:
        return _followers(self._ties)

    @cached_property
    def _recorded(self) -> set[str]:
        return {file.stem for file in (self._vault / LEDGER_FOLDER).glob("*.json")}

    def _descendants(self, ids: Iterable[str]) -> set[str]:
        """These records, their sub-agents and forks, and the reflections that any of them wrote."""
        pending, found = list(ids), set()
        while pending:
            if (one := pending.pop()) not in found:
                found.add(one)
                pending += self._followers.get(one, ())
        return found

    def _withhold_notes(self) -> None:
        for one in [one for one in self._notes if one in self._withheld or one in self._orphans]:
            reason = _OF_WITHHELD if one in self._withheld else _OF_DELETED
            reason = self._held_back.get(one, reason)
            for note, _ in self._notes.pop(one):
                self.skips.append(Skip(note.path, reason, withheld_ids=[one]))
                self.groups[(note,)] = None

    def _group_notes(self) -> None:
        withheld = _by_name_key(skip.path for skip in self.skips if skip.withheld_ids)
        paths = (note.path for same in self._notes.values() for note, _ in same)
        shown = _by_name_key(paths) if withheld else {}
        spans_near = self._spans_near()
        for one, same in self._notes.items():
            if len(same) == 1 and not (withheld and same[0][1].names) and one not in spans_near:
                continue
            # Another tool's note stays the record's file when ours is written beside it.
            first, *others = (note for note, _ in sorted(same, key=lambda n: n[1].is_imported))
            named = {key for _, tie in same for key in tie.names if key in withheld}
            spans = [note for note in spans_near.get(one, ()) if note not in (first, *others)]
            if not (others or named or spans):
                continue
            around = Around(
                tuple(sorted(path for key in named for path in withheld[key])),
                tuple(sorted(path for key in named for path in shown.get(key, ()))),
                tuple(sorted(spans)),
            )
            self.groups[(first,)] = (first._replace(around=around), *others)
            for note in others:
                self.groups[(note,)] = None
                self.skips.append(
                    Skip(note.path, f"same session as {first.path}, and shown with it")
                )

    def _spans_near(self) -> dict[str, set[NoteFile]]:
        """By record: a session passes words down to its sub-agents, and they report back."""
        near: defaultdict[str, set[NoteFile]] = defaultdict(set)
        for session, notes in self._with_spans.items():
            parents = [one for _, tie in self._notes.get(session, ()) for one in tie.parents]
            for one in (*self._descendants([session]), *parents):
                near[one].update(notes)
        return near

    def _withhold_reflections(self, ties: dict[Group, Tie | Skip]) -> None:
        days = {single: tie for single, tie in ties.items() if isinstance(tie, Tie) and tie.owners}
        if not days:
            return
        deleted = self._recorded - self._present - self._withheld
        out = self._withheld | self._orphans | deleted
        out.update(one for session in deleted for one in self._reflections_of(session))
        out.update(one for tie in self._ties for one in tie.hidden_reflections)
        for single, tie in days.items():
            owners = [one for one in tie.owners if one in out]
            if owners and not isinstance(day := single[0], NoteFile):
                self.groups[single] = (day._replace(withheld=tuple(owners)),)
                self.skips.append(Skip(day.path, f"{_REFLECTIONS} ({day.key})"))

    def _reflections_of(self, session: str) -> list[str]:
        try:
            data = (self._vault / LEDGER_FOLDER / f"{session}.json").read_bytes()
            return msgspec.json.decode(data, type=_Account).reflections
        except (OSError, msgspec.DecodeError):  # an import passes over a damaged one too
            return []


def _followers(ties: Iterable[Tie]) -> dict[str, list[str]]:
    followers = defaultdict(list)
    for tie in ties:
        for followed in filter(None, (*tie.parents, tie.start)):
            followers[followed].append(tie.id)
        if tie.reflections:
            followers[tie.id] += tie.reflections
        if tie.session and tie.session != tie.id:
            followers[tie.id].append(tie.session)
            followers[tie.session].append(tie.id)
    return followers


def _by_name_key(paths: Iterable[str]) -> dict[int, list[str]]:
    from whywiki.vault.privacy.mentions import name_key, without_extension

    found = defaultdict(list)
    for path in paths:
        if (name := without_extension(path)) != path:
            found[name_key(name)].append(path)
    return found
