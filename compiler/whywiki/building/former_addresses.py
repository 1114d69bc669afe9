"""The lists by which the "not found" page takes a former decision's address to its turn."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from whywiki.knowledge.decisions.former_ids import SHELVES, FormerIds, ids_in, shelved
from whywiki.site.pages.decision_log import LOG_URL
from whywiki.wiki import Wiki
from whywiki.wiki.former_ids import FORMER_IDS


def former_address_files(wiki: Wiki) -> dict[str, Callable[[], bytes]]:
    """Return what makes each list, by its URL."""
    by_record = cache(lambda: list(_shown_ids(wiki)))

    def make(shelf: str) -> bytes:
        return "\n".join(lines[shelf] for lines in by_record() if shelf in lines).encode()

    return {f"{LOG_URL}former/{shelf}.txt": partial(make, shelf) for shelf in SHELVES}


def _shown_ids(wiki: Wiki) -> Iterator[FormerIds]:
    """A hidden decision's address leads nowhere, as if there had never been one."""
    log = wiki.graph.decision_log
    hidden_ids = {name for source in log.hidden.decisions for name in source.finding.ids}
    touched = {source.record.id for source in log.hidden.decisions}
    touched.update(passage.record_id for passage in log.hidden.unfound)
    cached = wiki.by_record(FORMER_IDS, dict[str, FormerIds])
    for record_id in sorted(wiki.by_id.keys() - log.unread):
        if record_id in touched:
            record, findings = wiki.load(record_id), wiki.graph.gists[record_id].findings
            anchors = ids_in(record, findings, partial(log.hidden.covers, record))
            yield shelved(record_id, {k: v for k, v in anchors.items() if k not in hidden_ids})
        else:
            yield cached[record_id]
