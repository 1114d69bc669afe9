"""Finding the words behind an id that no decision has any more.

An id is a hash, so this hashes the passages of every note, withheld ones too, until one fits.
The words stay in memory: the cache holds only hashes, and which note to read for each.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

import msgspec

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.files import write_atomically
from whywiki.knowledge.decisions.locating import Recovered
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.naming import (
    PRIVATE_SPAN,
    Name,
    Passage,
    decision_id,
    mark_of,
    nameable_words,
)
from whywiki.model import SPOKEN, Turn, record_id
from whywiki.store.batches import Batch
from whywiki.store.cache import Cache
from whywiki.vault.former_paths import FormerPaths
from whywiki.vault.note import Note, read_text
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.privacy.mentions import in_every_view
from whywiki.vault.scan import NoteFile
from whywiki.vault.workspaces import outside_file


class _Searched(msgspec.Struct):
    hashes: set[str]
    holders: list[int]  # the batch's notes in which any of them was found


class Recovery:
    def __init__(
        self, project: Project, batches: Sequence[Batch], notes: Sequence[NoteFile]
    ) -> None:
        self._project, self._batches, self._notes = project, batches, notes
        self._marks_file = project.cache_dir / "marks.json"

    def __call__(
        self, lost: Collection[Name], known: Mapping[Name, str], found: Sequence[Decision]
    ) -> dict[Name, Recovered]:
        """Prefer the words in their own record. Failing that, find the same words elsewhere."""
        remembered = self._remembered()
        marks = {name: name.mark or remembered.get(name.id, "") for name in lost}
        passages = self._search({*(name.id for name in lost), *marks.values()} - {""})
        unmarked = {name.id for name in lost if not marks[name] and not passages[name.id]}
        moved = self._marks_by_former_paths(unmarked, found) if unmarked else {}
        recovered, lasting = {}, dict(known)
        for name in lost:
            mark = marks[name] or moved.get(name.id, "")
            if own := passages[name.id]:
                recovered[name] = Recovered(own, "")
                lasting[name] = mark or mark_of(own[0].project, own[0].text)
            else:
                same = [p for p in passages[mark] if name.record_id in ("", p.record_id)]
                recovered[name], lasting[name] = Recovered(same, mark), mark
        learned = {name.id: mark for name, mark in lasting.items() if mark and not name.mark}
        if learned != remembered:
            write_atomically(self._marks_file, msgspec.json.encode(learned, order="sorted"))
        return recovered

    def _remembered(self) -> dict[str, str]:
        """The marks of ids that carry none, from when they last matched."""
        try:
            return msgspec.json.decode(self._marks_file.read_bytes(), type=dict[str, str])
        except (OSError, msgspec.DecodeError):
            return {}

    def _search(self, hashes: set[str]) -> defaultdict[str, list[Passage]]:
        found: defaultdict[str, list[Passage]] = defaultdict(list)
        if not hashes:
            return found

        def holds_any(note: NoteFile) -> bool:
            matches = list(self._matches(note.path, hashes))
            for digest, passage in matches:
                found[digest].append(passage)
            return bool(matches)

        cache, unbatched = Cache(self._project), {note.path: note for note in self._notes}
        for batch in self._batches:
            notes = [note for group in batch.groups for note in group if isinstance(note, NoteFile)]
            name = f"{batch.key}.searched"
            searched = cache.get(name, _Searched)
            if searched and hashes <= searched.hashes:
                for number in searched.holders:
                    holds_any(notes[number])
            else:
                holders = [number for number, note in enumerate(notes) if holds_any(note)]
                cache.put(name, _Searched(hashes, holders))
            for note in notes:
                unbatched.pop(note.path, None)
        for note in unbatched.values():  # withheld with their parents
            holds_any(note)
        return found

    def _matches(self, path: str, hashes: set[str]) -> Iterator[tuple[str, Passage]]:
        mask = masker_of(self._project.settings)
        try:
            text = read_text(outside_file(self._project, path) or self._project.vault / path)
            # The id may have been made before a secret in its words was known as one.
            notes = [Note(path, text, clean=mask), Note(path, text)]
        except SkipFile:
            return
        home, project = notes[0].id, mask(notes[0].field("project") or "") or None
        if (whole := decision_id(home, "")) in hashes:  # a decision record
            title = notes[0].field("title") or notes[0].inferred_title() or ""
            yield whole, Passage(home, project, "", title)
        seen: set[tuple[str, str]] = set()
        for note in notes:
            turns = [turn for turn in note.turns if turn.role in SPOKEN]
            turns += [Turn("note", span.text, PRIVATE_SPAN) for span in note.hidden]
            for turn in (turn for turn in turns if (turn.anchor, turn.text) not in seen):
                seen.add((turn.anchor, turn.text))
                wordings = chain.from_iterable(map(in_every_view, nameable_words(turn)))
                for words in dict.fromkeys(wordings):
                    for digest in hashes & {decision_id(home, words), mark_of(project, words)}:
                        around = _exchange_of(turn, turns)
                        yield digest, Passage(home, project, turn.anchor, mask(words), around)

    def _marks_by_former_paths(self, ids: set[str], found: Sequence[Decision]) -> dict[str, str]:
        """Try each decision in a note under the paths that the note may have had."""
        in_notes = [decision for decision in found if not decision.record.session_id]
        if not in_notes:
            return {}
        former_paths = FormerPaths(self._project.vault, [note.path for note in self._notes])
        marks = {}
        for decision in in_notes:
            record, finding = decision.record, decision.finding
            words = "" if finding.rule == "record" else finding.choice[0].text
            # The id of a decision record has no words to prove that a deleted note was this one.
            paths = former_paths.of(record) + (former_paths.deleted if words else [])
            for matched in ids.intersection(decision_id(record_id(p), words) for p in paths):
                marks[matched] = finding.mark
        return marks


def _exchange_of(turn: Turn, turns: list[Turn]) -> frozenset[str]:
    """Return the anchors of a turn's prompt and of the replies to it. A note has none."""
    exchange: list[Turn] = []
    for other in turns:
        if other.role != "assistant":
            if any(said is turn for said in exchange):
                break
            exchange = []
        exchange.append(other)
    return frozenset(other.anchor for other in exchange if other.role != "note")
