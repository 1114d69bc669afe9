"""How the whole vault uses its words, as columns with a row for each word of each record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from whywiki.knowledge.topics.phrases import Phrases
from whywiki.knowledge.topics.word_tally import LANGUAGE, NAME, NUMBERED, SPELT, TAG, TITLE
from whywiki.knowledge.topics.words import number_of

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_MIN_REPEATS = 3  # of a common word outside the title


class Usage:
    def __init__(self, phrases: Sequence[Phrases]) -> None:
        rows = np.frombuffer(b"".join([own.rows for own in phrases]), np.uint64)
        self.record_count = len(phrases)
        self.record = np.repeat(np.arange(len(phrases)), [len(own.rows) // 8 for own in phrases])
        self._numbers, self.word = np.unique(rows >> 16, return_inverse=True)
        self.count, self.uses = (rows >> 8).astype(np.uint8), rows.astype(np.uint8)
        self.is_session = np.array([own.is_session for own in phrases], bool)
        self._spellings = "".join([own.spellings for own in phrases])

    def used_as(self, uses: int) -> Flags:
        return self.uses & uses > 0

    def records_with(self, rows: Flags | slice) -> Ints:
        """For each word, how many of these rows it has."""
        return np.bincount(self.word[rows], minlength=len(self._numbers))

    def mostly_in_sessions(self) -> Flags:
        """For each word, whether most of the records that use it are sessions."""
        return 2 * self.records_with(self.is_session[self.record]) > self.records_with(slice(None))

    def among(self, names: Iterable[str]) -> Flags:
        """For each word, whether it is one of these."""
        return np.isin(self._numbers, np.array(list(map(number_of, names)), np.uint64))

    def spellings(self, words: Flags, is_proper: Flags) -> dict[int, str]:
        """The commonest spelling of each. A common word takes the plainest that is in use."""
        rows = np.flatnonzero(self.used_as(SPELT))
        lines, places = self._spellings.split("\n"), np.flatnonzero(words[self.word[rows]])
        rows = rows[places]
        names = [lines[place] for place in places.tolist()]
        # A record that dwells on the word knows best, and a name's capitals count for more.
        weights = np.minimum(5, self.count[rows]) + 1 + 2 * self.used_as(NAME)[rows]
        votes: defaultdict[tuple[int, str], int] = defaultdict(int)
        for word, name, weight in zip(
            self.word[rows].tolist(), names, weights.tolist(), strict=True
        ):
            votes[word, name] += 1 if name.isupper() and len(name) > 4 else weight  # shouting

        def rank(vote: tuple[int, str]) -> tuple[bool, bool, int, str]:
            word, name = vote
            is_common = not is_proper[word]
            is_plain = is_common and not name.istitle() and votes[vote] > 2
            return is_plain, is_plain and not name.endswith("s"), votes[vote], name

        return dict(sorted(votes, key=rank))

    def subjects(self) -> tuple[Flags, Flags, Flags]:
        """For each word, whether it is a shared tag, a proper name, or a common subject."""
        count, tally = self.count, self.records_with
        titled, coded = self.used_as(TITLE), self.used_as(LANGUAGE)
        named = self.used_as(NAME)
        users, titles = tally((count > 0) | self.used_as(SPELT)), tally(titled)
        # Some records are about it, unlike a person who is thanked in passing.
        is_name = (tally(named | coded) >= np.maximum(2, 0.35 * users)) & (
            (titles >= 2) | (tally(coded | (named & (count >= 2))) >= 4)
        )
        # People put a subject in titles and then repeat it. A filler is only ever passing.
        is_dwelt_on = (titles >= np.maximum(2, 0.05 * users)) & (
            (tally(count >= _MIN_REPEATS) >= np.maximum(2, 0.2 * users))
            | (tally(titled & (count >= 2)) == titles)
        )
        is_word = tally(self.used_as(NUMBERED)) < 0.8 * users  # and no label, as in Rec 04
        is_tag = (tally(self.used_as(TAG)) > 0) & (users > 1)
        return is_tag, is_name & is_word, is_dwelt_on & is_word
