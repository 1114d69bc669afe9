"""When distilling is due, and the moves to propose: keep, archive, promote or replace."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from whywiki.knowledge.memory import edits
from whywiki.knowledge.memory.editable_file import Edit, EditableFile
from whywiki.knowledge.memory.entry_spans import EntrySpan
from whywiki.knowledge.memory.flags import doubt
from whywiki.knowledge.memory.moves import is_detail, is_lesson, most_overturned, wording_of
from whywiki.knowledge.memory.outline import plain
from whywiki.knowledge.memory.shown_file import entry_of
from whywiki.knowledge.memory.stamps import read_dates
from whywiki.text.words import terms_of

MOVES = ("promote", "replace", "archive", "keep")
DUE_DAYS, DUE_LINES = 7, 300
_RULE_AT_STAKE = "a hard rule is at stake"
_UNCHECKED = "only you can tell whether it still holds"
_CANDIDATES = 50  # for each term, the last in the file; this keeps the work in step with it


class Daily(NamedTuple):
    draft: EditableFile
    day: str
    may_be_quoted: bool  # the memory file is withheld wherever this note is

    @property
    def new_lines(self) -> int:
        lines = self.draft.lines[edits.undistilled_from(self.draft) :]
        return len(lines) if any(map(str.strip, lines)) else 0


class Proposal(NamedTuple):
    move: str
    path: str  # where its words stand
    line: int
    text: str
    why: str
    draft: EditableFile  # the one file that it changes
    edits: list[Edit]
    covers: Sequence[str] = ()  # the entries that a keep leaves as they are
    needs_id: str = ""  # why `all` and the name of its move do not take it in

    @property
    def id(self) -> str:
        """A hash of the words taken and given, so that it cannot come to mean another edit."""
        changed = [self.draft.lines[edit.start : edit.end] for edit in self.edits]
        identity = repr((self.move, self.path, self.text, changed, self.covers))
        return hashlib.sha256(identity.encode()).hexdigest()[:8]


def why_due(notes: Sequence[Daily], today: date) -> str | None:
    """Say why the notes with new lines are due for distilling, if they are."""
    if (lines := sum(note.new_lines for note in notes)) >= DUE_LINES:
        return f"{lines:,} lines wait"
    oldest = min((date.fromisoformat(note.day) for note in notes), default=today)
    age = (today - oldest).days
    return f"the oldest is {age} days old" if age >= DUE_DAYS else None


def propose(
    files: Sequence[EditableFile], notes: Sequence[Daily], today: date, review_days: int
) -> list[Proposal]:
    """List the moves for the daily notes. Lessons go to the first of the memory `files`."""
    proposer = _Proposer(files[0] if files else None, str(today))
    # The newest word on a subject is the one that counts.
    by_note = [list(proposer.of(note)) for note in sorted(notes, key=lambda n: n.day, reverse=True)]
    proposals = [proposal for own in reversed(by_note) for proposal in own]
    for file in files:
        for passage in file.passages:
            entry = entry_of(passage, {"path": file.path, "line": 0, "url": ""})
            is_free = passage.block.form != "code" and id(passage) not in proposer.replaced
            if is_free and doubt(entry, today, review_days):
                why = f"last reviewed on {entry.reviewed}" if entry.reviewed else "it has no date"
                made = edits.review(file, passage, str(today))
                review = _proposal("keep", file, passage, why, file, made)
                proposals.append(review._replace(needs_id=_UNCHECKED))
    return sorted(proposals, key=lambda proposal: MOVES.index(proposal.move))


class _Proposer:
    def __init__(self, memory: EditableFile | None, today: str) -> None:
        self._memory, self._today = memory, today
        passages = memory.passages if memory else []
        self._known = {wording_of(passage.dated.text) for passage in passages}
        self._beliefs = defaultdict(list)  # by each of their terms
        for passage in (p for p in passages if memory and _is_replaceable(p, memory)):
            for term in terms_of(passage.text):
                self._beliefs[term].append(passage)
        self.replaced: set[int] = set()

    def of(self, note: Daily) -> Iterator[Proposal]:
        draft, start = note.draft, edits.undistilled_from(note.draft)
        new = [p for p in draft.jottings if p.block.start >= start and _is_movable(p)]
        moves = [self._taken_up(note, p) or self._archived(draft, p) for p in reversed(new)]
        yield from filter(None, reversed(moves))
        why = "the rest stays as it is, and is not proposed again"
        if not note.may_be_quoted:
            why += "; nothing is copied from a withheld note"
        covers = sorted(passage.dated.text for passage in draft.passages)
        made = edits.mark_distilled(draft, self._today)
        # Marking the note would end the offer to replace a rule.
        needs_id = _RULE_AT_STAKE if any(move.needs_id for move in moves if move) else ""
        yield Proposal("keep", draft.path, start + 1, note.day, why, draft, made, covers, needs_id)

    def _taken_up(self, note: Daily, passage: EntrySpan) -> Proposal | None:
        """A promotion or a replacement, unless the memory file says as much already."""
        memory, words = self._memory, edits.words_of(note.draft, passage)
        text = read_dates(plain(words)).text
        if not (memory and note.may_be_quoted and text):
            return None
        related = (b for term in sorted(terms_of(text)) for b in self._beliefs[term][-_CANDIDATES:])
        old = most_overturned(passage, (b for b in related if (b.dated.date or "") <= note.day))
        if not (old or is_lesson(passage)) or id(old) in self.replaced:
            return None
        if wording_of(text) in self._known:
            return None
        self._known.add(wording_of(text))
        entry = edits.new_entry(words, note.day, self._today)
        if not old:
            made = edits.promote(memory, entry, note.day)
            return _proposal("promote", note.draft, passage, "it reads as a lesson", memory, made)
        self.replaced.add(id(old))
        place = f"{memory.path}:{old.block.start + 1}"
        why, needs_id = f"it overturns {place}", ""
        if old.kind == "rule":
            why, needs_id = f"it overturns the hard rule at {place}", _RULE_AT_STAKE
        made = edits.replace(memory, old, entry, note.day, self._today)
        proposal = _proposal("replace", note.draft, passage, why, memory, made)
        return proposal._replace(needs_id=needs_id)

    def _archived(self, note: EditableFile, passage: EntrySpan) -> Proposal | None:
        block = passage.block
        is_free = block.form != "heading" and note.is_in_plain_sight(block)
        if not (is_free and is_detail(passage, note.lines[block.start : block.end])):
            return None
        made = edits.archive(note, passage, self._today)
        return _proposal("archive", note, passage, "a one-off detail", note, made)


def _proposal(
    move: str,
    source: EditableFile,
    passage: EntrySpan,
    why: str,
    target: EditableFile,
    made: list[Edit],
) -> Proposal:
    return Proposal(move, source.path, passage.block.start + 1, passage.text, why, target, made)


def _is_movable(passage: EntrySpan) -> bool:
    is_settled = {"archived", "replaced"} & passage.dated.stamps.keys()
    return passage.block.form not in ("code", "row") and not is_settled


def _is_replaceable(passage: EntrySpan, memory: EditableFile) -> bool:
    """Tell whether an entry is a belief that may be overturned. A checkpoint stays true."""
    return (
        passage.kind in ("lesson", "rule", "inventory", "other")
        and _is_movable(passage)
        and not passage.is_remark
        and memory.is_in_plain_sight(passage.block)
        and "~~" not in passage.text
    )
