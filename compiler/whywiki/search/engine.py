"""Answering a query from the index. `assets/search-engine.js` is its twin."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whywiki.model import SPOKEN
from whywiki.search.analysis import PASSAGE_BITS, fold
from whywiki.search.index import Index
from whywiki.search.query import Query, parse
from whywiki.search.ranking import Scores, score
from whywiki.search.snippet import snippet
from whywiki.search.varint import Numbers

LEAN_BOOST = 1.5
MAX_PAGES = 3
PAGE_SHARE = 0.3


class Hit(NamedTuple):
    document: int
    url: str  # with the turn's anchor
    title: str
    role: str
    snippet: str  # on a compiled page, after the name of its section
    kind: str | None  # a record's kind, or a decision's status


class Results(NamedTuple):
    total: int
    counts: dict[str, int]  # per lens
    hits: list[Hit]
    pages: list[Hit]


def search(
    index: Index,
    text: str,
    *,
    limit: int = 10,
    lens: str = "all",
    filters: Sequence[tuple[str, str]] = (),
    sort: str = "relevance",
    page_limit: int = MAX_PAGES,
) -> Results:
    wording, records = index.manifest["wording"], index.record_count
    for as_question in (False, True):
        query = parse(text, wording, as_question=as_question)
        found = [index.positions(term) for term in query.terms]
        scores = score(index, query.terms, found)
        if (
            query.is_question
            or scores.matches.any()
            or not re.search(wording["sentence"], fold(text))
        ):
            break
    conditions = query.filters + [(name, fold(value), True) for name, value in filters]
    matches = scores.matches & bool(query.terms or conditions)
    for term in query.excluded:
        matches[index.starts.searchsorted(index.positions(term) >> PASSAGE_BITS, "right") - 1] = (
            False
        )
    meets = _meeting(index, conditions)
    allowed = matches[:records] & meets
    lenses = {"all": np.full(records, True)} | {
        name: _of_kinds(index, kinds) for name, kinds in index.manifest["lenses"].items()
    }
    if query.lean:
        scores.documents[:records] *= np.where(lenses[query.lean], LEAN_BOOST, 1.0)

    def ranked(documents: Numbers) -> list[int]:
        # Rounding keeps the last bit of a logarithm from ordering the two readers differently.
        order = np.argsort(-np.floor(scores.documents[documents] * 1e6 + 0.5), kind="stable")
        return list(documents[order].tolist())

    hits = ranked(np.flatnonzero(allowed & lenses[lens]))
    if sort == "date" or not query.terms:
        hits.sort(key=index.facets["dates"].__getitem__, reverse=True)
    pages = ranked(np.flatnonzero(matches[records:]) + records)
    # A question matches nearly anything a little. A page must be a near rival of the best record.
    floor = PAGE_SHARE * max(scores.documents[hits], default=0) if query.is_question else 0
    pages = [page for page in pages if scores.documents[page] >= floor]
    homes = index.manifest["decisionOf"]
    decisions = [p for p in pages if p - records < len(homes) and meets[homes[p - records]]]
    if lens != "all" or conditions:
        pages = decisions if lens != "outcome" else []
    elif query.lean == "why":
        pages = list(dict.fromkeys(decisions + pages))
    return Results(
        total=len(hits),
        counts={name: int((allowed & members).sum()) for name, members in lenses.items()},
        hits=[_hit(index, document, query, found, scores) for document in hits[:limit]],
        pages=[_hit(index, document, query, found, scores) for document in pages[:page_limit]],
    )


def _of_kinds(index: Index, kinds: Sequence[str]) -> Numbers:
    wanted = [fold(kind) in map(fold, kinds) for kind in index.manifest["kinds"]]
    return np.array(wanted, bool)[np.array(index.manifest["kindOf"], np.int64)]


def _meeting(index: Index, conditions: list[tuple[str, str, bool]]) -> Numbers:
    """Values of one filter are alternatives. Different filters must all hold."""
    allowed = np.full(index.record_count, True)
    wanted: dict[str, Numbers] = {}
    for name, value, must_hold in conditions:
        members = _members(index, name, value)
        if must_hold:
            wanted[name] = wanted.get(name, members) | members
        else:
            allowed &= ~members
    for members in wanted.values():
        allowed &= members
    return allowed


def _members(index: Index, name: str, value: str) -> Numbers:
    if name == "kind":
        return _of_kinds(index, [value])
    if name in ("from", "to"):
        # `2026-04` and `2026/4` stand for the whole month.
        limit = "-".join(part.zfill(2) for part in re.findall(r"[0-9]+", value))
        if not re.match("[0-9]{4}", limit):  # what is no date matches nothing
            return np.full(index.record_count, False)
        cut = [day[: len(limit)] for day in index.facets["dates"]]
        return np.array(
            [d != "" and (d >= limit if name == "from" else d <= limit) for d in cut], bool
        )
    for former, present in index.facets["formerProjects"].items():
        if name in ("project", "topic") and _plain(fold(former)) == _plain(value):
            value = fold(present)
    members = np.full(index.record_count, False)
    for written, documents in index.facets["values"].get(name, {}).items():
        if _plain(fold(written)) == _plain(value):
            members[documents] = True
    return members


def _plain(name: str) -> str:
    return re.sub(r"^#|[ _-]", "", name)


def _hit(index: Index, document: int, query: Query, found: list[Numbers], scores: Scores) -> Hit:
    heading, end = index.starts[document : document + 2].tolist()
    span = ((heading + 1) << PASSAGE_BITS, end << PASSAGE_BITS)
    matches = sorted(
        (position, number)
        for number, (term, positions) in enumerate(zip(query.terms, found, strict=True))
        if term.is_shown
        for position in positions[slice(*positions.searchsorted(span))].tolist()
    )
    holders = dict.fromkeys(position >> PASSAGE_BITS for position, _ in matches)
    best = max(holders, key=lambda p: int(scores.passages[p] * 1e6 + 0.5), default=heading)
    passage = index.passage(document, best)
    base = best << PASSAGE_BITS
    within = [(at - base, term) for at, term in matches if at >> PASSAGE_BITS == best]
    url = passage.url + (f"#{passage.anchor}" if passage.anchor else "")
    # Tool text has no marks, and a compiled page's quotations have lost theirs.
    is_markdown = passage.role in SPOKEN and not passage.caption
    words = snippet(passage.text, within, is_markdown=is_markdown)
    if passage.caption:
        words = f"{passage.caption}: {words}"
    return Hit(document, url, passage.title, passage.role, words, passage.kind)
