"""The records of a search's hits, read without all the others."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from msgspec import Struct

from whywiki.knowledge.projects import rename
from whywiki.model import Record
from whywiki.wiki import Wiki


class _Overview(Struct):
    """What only the whole vault tells of a record."""

    starts: list[int]  # the number of each batch's first record
    renames: dict[str, str]
    titles: list[str]  # a hidden decision may have changed one


def records_at(wiki: Wiki, numbers: Iterable[int]) -> dict[int, Record]:
    """Return these of `wiki.records`, by their numbers."""
    catalog = wiki.catalog
    overview = wiki.remembered("overview", _Overview, lambda: _overview(wiki))
    cards: dict[int, list[Record]] = {}
    found = {}
    for number in set(numbers):
        batch = bisect_right(overview.starts, number) - 1
        if batch not in cards:
            cards[batch] = list(catalog.cards_of(catalog.batches[batch]).values())
        record = found[number] = cards[batch][number - overview.starts[batch]]
        rename(record, overview.renames)
        record.title = overview.titles[number]
    return found


def _overview(wiki: Wiki) -> _Overview:
    sizes = (len(records) for _, records in wiki.batched_records())
    titles = [record.title for record in wiki.titled_records]
    return _Overview([0, *accumulate(sizes)], dict(wiki.catalog.renames), titles)
