"""Cutting a document into passages: the text that is indexed, and the pieces that snippets read."""

from collections.abc import Iterator
from typing import NamedTuple

from whywiki.search.analysis import PASSAGE, PASSAGES_PER_PIECE, searchable, with_case
from whywiki.search.document import ANSWERS, Document, SearchedText

_OVERLAP = 60  # so that a match at the end of a passage is shown whole
_FENCE = "```"


class Stored(NamedTuple):
    """A passage as a piece holds it."""

    anchor: str
    role: str
    text: str
    episode: int  # as in `Entry`
    is_in_code: bool = False  # it begins inside a fenced block
    is_signpost: bool = False  # other words were indexed in its place


class Outline(NamedTuple):
    """Where the episodes of a document lie. Passages are numbered from its heading."""

    episodes: list[int]  # per passage
    answers: list[int]  # per passage
    leads: list[dict[str, int]]  # per episode: the passage that each lens falls back on


class Layout:
    """A document's passages: its heading, what was said in each episode, then the quiet rest."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.folded: list[str] = []  # padded to whole passages
        self.cased: list[str] = []  # the same, with its capitals
        self.passages: list[Stored] = []
        self._outline = Outline([], [], [])
        self._first_passages: dict[str, int] = {}  # by anchor
        opening = [*document.entries, *document.quiet_entries][0]
        self._add(opening._replace(answers=0, signpost=document.heading), limit=PASSAGE - 1)
        self.cuts: list[int] = []  # where each episode but the first begins
        self.lengths = [len(document.heading)]  # the characters said in each episode
        for entry in sorted(document.entries, key=lambda entry: entry.episode):
            while entry.episode > len(self.cuts):
                self.cuts.append(len(self.passages))
                self.lengths.append(0)
            self.lengths[-1] += len(entry.signpost or entry.turn.text)
            self._add(entry)
        said_count = len(self.passages)
        for entry in document.quiet_entries:
            self._add(entry)
        self.quiet_count = len(self.passages) - said_count
        for lead in document.episodes:
            anchors = zip(ANSWERS, (lead.request, lead.result), strict=True)
            self._outline.leads.append({lens: self._first_passages[a] for lens, a in anchors if a})

    def pieces(self) -> Iterator[object]:
        """Yield the passages a few at a time. Only the first piece has the outline."""
        card = (*self._document.card, self._document.title_written_by)
        captions = self._document.captions
        episodes = self._document.episodes
        outline = self._outline if episodes else None
        for start in range(0, len(self.passages), PASSAGES_PER_PIECE):
            held = self.passages[start : start + PASSAGES_PER_PIECE]
            titles = {p.episode: episodes[p.episode].title for p in held if p.episode >= 0}
            yield card, held, captions, titles, None if start else outline

    def _add(self, entry: SearchedText, limit: int | None = None) -> None:
        turn, episode = entry.turn, entry.episode
        cased = with_case(turn.text if entry.signpost is None else entry.signpost)
        folded = cased.casefold()[:limit]
        count = len(folded) // PASSAGE + 1
        self.folded.append(folded.ljust(count * PASSAGE))
        self.cased.append((cased if len(cased) == len(folded) else folded).ljust(count * PASSAGE))

        if entry.signpost is None:
            self._first_passages.setdefault(turn.anchor, len(self.passages))
            is_in_code = False
            for start, end in _cuts(turn.text, len(folded)):
                text = turn.text[start : end + _OVERLAP]
                self.passages.append(Stored(turn.anchor, turn.role, text, episode, is_in_code))
                # A fence that the cut divides belongs to the passage where it begins.
                is_in_code ^= turn.text.count(_FENCE, start, end + len(_FENCE) - 1) % 2 == 1
        else:
            shown = Stored(turn.anchor, turn.role, turn.text[:PASSAGE], episode, is_signpost=True)
            self.passages += [shown] * count
        self._outline.episodes.extend([episode] * count)
        self._outline.answers.extend([entry.answers] * count)


def _cuts(text: str, folded_length: int) -> Iterator[tuple[int, int]]:
    """Yield the spans of the text as written that match the passages of its folded form."""
    start = done = 0
    for target in range(PASSAGE, folded_length + 1, PASSAGE):
        end = start + PASSAGE
        if folded_length != len(text):
            for _ in range(4):
                if not (excess := done + len(searchable(text[start:end])) - target):
                    break
                end = max(start, end - excess)
            done += len(searchable(text[start:end]))
        yield start, end
        start = end
    yield start, len(text)
