"""Counting the words of one record, and marking how it uses each."""

from array import array
from collections.abc import Iterable

from whywiki.knowledge.topics.words import word_number

# How a record uses a word. A tag is anything by which a person filed the record, a name is written
# as one in running text, a language is that of a code block, and a host is that of a link.
TITLE, TAG, NAME, LANGUAGE, LEAD, HOST, TITLE_PART, NUMBERED = (1 << bit for bit in range(8))
SPELT = TITLE | TAG | NAME | LANGUAGE  # the uses that could make a topic

_MAX_PLAIN_WORDS = 80


class WordTally:
    def __init__(self) -> None:
        self.counts: dict[int, int] = {}
        self.uses: dict[int, int] = {}
        self.spellings: dict[int, str] = {}

    def count(self, counted: Iterable[tuple[str, int]]) -> None:
        counts, spellings = self.counts, self.spellings
        for word, count in counted:
            if (number := word_number(word)) in counts:
                counts[number] += count
            else:
                counts[number], spellings[number] = count, word

    def mark(self, use: int, numbers: Iterable[int]) -> None:
        uses = self.uses
        for number in numbers:
            uses[number] = uses.get(number, 0) | use

    def name(self, use: int, name: str, number: int, count: int = 0) -> None:
        self.uses[number] = self.uses.get(number, 0) | use
        self.spellings.setdefault(number, name)
        self.counts[number] = max(0, self.counts.get(number, 0)) or count

    def packed(self, inner: set[int]) -> tuple[bytes, str]:
        """The rows and spellings of `Phrases`. `inner` words stand only within longer ones."""
        counts = {n: c if c < 255 else 255 for n, c in self.counts.items() if n and c > 0}
        uses = self.uses
        uses.pop(0, None)
        plain = [n << 16 | count << 8 for n, count in counts.items() if n not in uses]
        plain += [n << 16 for n in sorted(inner - counts.keys() - uses.keys())]
        rows = [n << 16 | counts.get(n, 0) << 8 | use for n, use in uses.items()]
        return (
            array("Q", rows + plain[:_MAX_PLAIN_WORDS]).tobytes(),
            "".join([f"{self.spellings[n]}\n" for n, use in uses.items() if use & SPELT]),
        )
