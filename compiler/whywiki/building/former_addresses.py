"""The lists by which the "not found" page takes a former decision's address to its turn."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from whywiki.knowledge.decisions.former_ids import SHELVES, FormerIds, ids_in, shelved
from whywiki.knowledge.divided import Divided
from whywiki.site.pages.decision_log import LOG_URL
from whywiki.wiki import Wiki
from whywiki.wiki.former_ids import FORMER_IDS


def former_address_files(wiki: Wiki) -> dict[str, Callable[[], bytes]]:
    """Return what makes each list, by its URL."""
    shelves = cache(lambda: _shelves(wiki))

    def make(shelf: str) -> bytes:
        return b"\n".join(sorted(shelves()[shelf].splitlines()))

    return {f"{LOG_URL}former/{shelf}.txt": partial(make, shelf) for shelf in SHELVES}


def _shelves(wiki: Wiki) -> dict[str, bytearray]:
    """Return each shelf's lines in one piece, since a large vault has half a million."""
    shelves = {shelf: bytearray() for shelf in SHELVES}
    for lines in _shown_ids(wiki):
        for shelf, line in lines.items():
            shelves[shelf] += f"{line}\n".encode()
    return shelves


def _shown_ids(wiki: Wiki) -> Iterator[FormerIds]:
    """A hidden decision's address leads nowhere, as if there had never been one."""
    log = wiki.graph.decision_log
    hidden_ids = {name for source in log.hidden.decisions for name in source.finding.ids}
    touched = {source.record.id for source in log.hidden.decisions}
    touched.update(passage.record_id for passage in log.hidden.unfound)
    wiki.catalog.prepare([FORMER_IDS])
    for batch, cards in wiki.batched_records():
        cached = wiki.catalog.part(batch, FORMER_IDS, dict[str, FormerIds])
        for record_id in (card.id for card in cards if card.id not in log.unread):
            if record_id not in touched:
                yield cached[record_id]
                continue
            record, findings = wiki.load(record_id), wiki.graph.gists[record_id].findings
            anchors = ids_in(Divided(record), findings, partial(log.hidden.covers, record))
            yield shelved(record_id, {k: v for k, v in anchors.items() if k not in hidden_ids})
