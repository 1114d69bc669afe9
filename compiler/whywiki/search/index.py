"""Reading the index's files. `assets/search-index.js` is its twin."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from whywiki.search import varint
from whywiki.search.analysis import PASSAGE_BITS, PASSAGES_PER_PIECE
from whywiki.search.document import Title
from whywiki.search.passages import Outline, Stored
from whywiki.search.query import Spelling, Term, probes
from whywiki.search.shelf import NOWHERE, Files, Shelf, union
from whywiki.search.varint import Numbers

_COLUMNS = ("passages", "quiet", "results", "cuts", "roots")  # by document or by episode


class Passage(NamedTuple):
    url: str
    title: Title
    kind: str | None
    caption: str
    episode: Title | None
    stored: Stored


class Index:
    """Shelves laid end to end. The last one's legend speaks for all."""

    def __init__(self, shelves: Sequence[Files]) -> None:
        self._shelves = [Shelf(files) for files in shelves]
        manifests = [shelf.manifest for shelf in self._shelves]
        self.manifest = manifests[-1] | {
            column: list(chain.from_iterable(own[column] for own in manifests))
            for column in _COLUMNS
        }
        sizes = np.array([len(own["passages"]) for own in manifests], np.int64)
        self._shelf_starts = varint.starts_of(sizes)
        self.record_count = len(self.manifest["kindOf"])
        counts = np.array(self.manifest["passages"], np.int64)
        self.starts = varint.starts_of(counts)  # each document's first passage, its heading
        self.quiet_starts = self.starts[1:] - self.manifest["quiet"]
        cuts = self.manifest["cuts"]
        self.first_sections = varint.starts_of(np.array([1 + len(own) for own in cuts], np.int64))
        headings = zip(self.starts.tolist(), cuts, strict=False)
        self.section_starts = np.array([at + cut for at, own in headings for cut in (0, *own)], int)
        self.section_lengths = np.array(self.manifest["roots"], np.float64) ** 2
        self._range = lru_cache(4096)(self._read_range)

    @cached_property
    def facets(self) -> Any:
        return self._shelves[-1].read("facets")

    def positions(self, term: Term) -> Numbers:
        return union([self._spelled(spelling) for spelling in term.spellings])

    def vocabulary(self, letter: str) -> list[str]:
        """Return the words that begin with a letter of a to z, in order."""
        name = f"v{ord(letter) - ord('a')}"
        return sorted({word for shelf in self._shelves for word in shelf.read(name)})

    def owners(self, positions: Numbers) -> Numbers:
        """Return the document of each position."""
        return self.starts.searchsorted(positions >> PASSAGE_BITS, "right") - 1

    def is_said(self, document: int, place: int) -> bool:
        """Tell a document's speech from its tool output and injected text."""
        return bool(self.starts[document] + place < self.quiet_starts[document])

    def passage(self, document: int, place: int) -> Passage:
        """Return the passage that stands `place` after a document's heading."""
        piece, slot = divmod(place, PASSAGES_PER_PIECE)
        (url, title, _, kind, _, model), passages, captions, titles, _ = self._piece(
            document, piece
        )
        stored = Stored(*passages[slot])
        caption = captions.get(stored.anchor, "")
        episode = Title(*titles[str(stored.episode)]) if stored.episode >= 0 else None
        return Passage(url, Title(title, model), kind, caption, episode, stored)

    def outline(self, document: int) -> Outline | None:
        """Return where a document's episodes lie, if it has any."""
        outline = self._piece(document, 0)[-1]
        return Outline(*outline) if outline else None

    def _piece(self, document: int, piece: int) -> Any:
        number = int(self._shelf_starts.searchsorted(document, "right")) - 1
        return self._shelves[number].piece(document - int(self._shelf_starts[number]), piece)

    def _read_range(self, low: int, high: int) -> Numbers:
        offsets = self.starts[self._shelf_starts] << PASSAGE_BITS
        placed = zip(self._shelves, offsets, strict=False)
        return np.concatenate([shelf.positions(low, high) + offset for shelf, offset in placed])

    def _spelled(self, spelling: Spelling) -> Numbers:
        lists = [self._range(low, high) - offset for offset, low, high in probes(spelling)]
        return reduce(_intersection, sorted(lists, key=len)) if lists else NOWHERE


def _intersection(short: Numbers, long: Numbers) -> Numbers:
    if not len(short):
        return short
    nearest = long[np.minimum(long.searchsorted(short), len(long) - 1)]
    return short[np.flatnonzero(nearest == short)]
