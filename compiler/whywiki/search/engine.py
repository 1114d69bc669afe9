"""Answering a query from the index. `assets/search-engine.js` is its twin."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whywiki.search.analysis import PASSAGE_BITS, searchable
from whywiki.search.document import FILE_CLOSES, FILE_OPENS
from whywiki.search.filters import meeting, of_kinds, unknown_filters
from whywiki.search.hit import Found, Hit, hit_at, hit_in
from whywiki.search.index import Index
from whywiki.search.query import Spelling, Term, parse
from whywiki.search.ranking import rounded, score
from whywiki.search.scope import named_projects, with_light_names
from whywiki.search.spelling import nearest_spelling
from whywiki.search.varint import Numbers

LEAN_BOOST = 1.5
PROJECT_BOOST = 1.3
MAX_PAGES = 3
PAGE_SHARE = 0.3
# A question's record holds at least this much of what the fullest one holds of its telling words.
COVERAGE_SHARE = 0.35
# An episode that only planned the work says less of its outcome than one that did it.
RESULT_BOOST = 1.2
DECISION_SHARE = 0.2  # of its best decision's score, which a record gains under Why

_PATH = re.compile(r"(?:\.?/)?([^ \"]*[./][^ \"]*[^ \"./?])")


class Results(NamedTuple):
    total: int
    counts: dict[str, int]  # per lens
    hits: list[Hit]
    pages: list[Hit]
    changes: list[Hit]  # if the query is a file's path: the episodes that changed it, newest first
    change_count: int
    unknown_words: dict[str, str | None]  # those that nothing has, with their nearest spellings
    unknown_filters: list[str]  # such as `project:shpo`, if no record has that value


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
    """Find the records and pages that match a query, and the turn to open in each."""
    records, found = index.record_count, _find(index, text)
    query, scores = found.query, found.scores
    conditions = query.filters + [(name, searchable(value), True) for name, value in filters]
    meets = meeting(index, conditions)
    matches = scores.matches & bool(query.terms or conditions)
    for term in query.excluded:
        matches[index.owners(index.positions(term))] = False
    if query.is_question:
        fullest = scores.coverage[:records][matches[:records] & meets].max(initial=0)
        matches &= scores.coverage >= COVERAGE_SHARE * fullest
    allowed = matches[:records] & meets
    lenses = {"all": np.full(records, True)} | {
        name: of_kinds(index, kinds) for name, kinds in index.manifest["lenses"].items()
    }
    aim = query.lean if lens == "all" else lens
    _favour(index, found, aim, lenses)

    hits = _ranked(np.flatnonzero(allowed & lenses[lens]), found)
    if sort == "date" or not query.terms:
        hits.sort(key=index.facets["dates"].__getitem__, reverse=True)
    pages = _ranked(np.flatnonzero(matches[records:]) + records, found)
    # A question matches nearly anything a little. A page must be a near rival of the best record.
    floor = PAGE_SHARE * max(scores.documents[hits], default=0) if query.is_question else 0
    pages = [page for page in pages if scores.documents[page] >= floor]
    homes = index.manifest["decisionOf"]
    decisions = [p for p in pages if p - records < len(homes) and meets[homes[p - records]]]
    if lens != "all" or conditions:
        pages = decisions if lens != "outcome" else []
    elif query.lean == "why":
        pages = list(dict.fromkeys(decisions + pages))
    changes = _changes(index, query.words, meets & lenses[lens])
    return Results(
        total=len(hits),
        counts={name: int((allowed & members).sum()) for name, members in lenses.items()},
        hits=[hit_in(index, document, found, aim) for document in hits[:limit]],
        pages=[hit_in(index, document, found) for document in pages[:page_limit]],
        changes=[hit_at(index, document, place, []) for document, place in changes[:limit]],
        change_count=len(changes),
        unknown_words={
            term.word: nearest_spelling(index, term.word)
            for term, positions in zip(query.terms, found.positions, strict=True)
            if term.word and not len(positions)
        },
        unknown_filters=unknown_filters(index, conditions),
    )


def _find(index: Index, text: str) -> Found:
    """A sentence that matches nothing word for word is tried again as a question."""
    wording = index.manifest["wording"]
    for as_question in (False, True):
        query = parse(text, wording, as_question=as_question)
        query = with_light_names(query, index.manifest["projects"])
        positions = [index.positions(term) for term in query.terms]
        scores = score(index, query.terms, positions)
        is_sentence = re.search(wording["sentence"], query.words)
        if query.is_question or scores.matches.any() or not is_sentence:
            break
    return Found(query, positions, scores)


def _favour(index: Index, found: Found, aim: str | None, lenses: dict[str, Numbers]) -> None:
    """Raise the scores of the records that suit the lens, and those of a project that is named."""
    records, scores = index.record_count, found.scores.documents
    homes, projects = np.array(index.manifest["decisionOf"], np.int64), index.manifest["projects"]
    if named := named_projects(found.query, projects):
        is_own = np.isin(projects, named)[index.manifest["projectOf"]]
        is_own = np.concatenate((is_own, is_own[homes]))  # the decisions follow the records
        scores[: len(is_own)] *= np.where(is_own, PROJECT_BOOST, 1.0)
    if aim == "why":
        decided = np.zeros(records)
        np.maximum.at(decided, homes, scores[records : records + len(homes)])
        scores[:records] += DECISION_SHARE * decided
    elif aim == "outcome":
        scores[:records] *= np.where(index.manifest["results"][:records], RESULT_BOOST, 1.0)
    if lean := found.query.lean:
        scores[:records] *= np.where(lenses[lean], LEAN_BOOST, 1.0)


def _ranked(documents: Numbers, found: Found) -> list[int]:
    scores = found.scores.documents.tolist()
    return sorted(documents.tolist(), key=lambda document: -rounded(scores[document]))


def _changes(index: Index, words: str, allowed: Numbers) -> list[tuple[int, int]]:
    """Return the document and passage of each edit of the file that `words` names, newest first."""
    if not (path := _PATH.fullmatch(words)):
        return []
    spellings = (Spelling(f"{before}{path[1]}{FILE_CLOSES}") for before in (FILE_OPENS, "/"))
    positions = index.positions(Term(tuple(spellings)))
    documents = index.owners(positions)
    places = (positions >> PASSAGE_BITS) - index.starts[documents]
    edits = zip(documents.tolist(), places.tolist(), strict=True)
    changes = [(d, place) for d, place in edits if d < index.record_count and allowed[d]]
    return sorted(changes, key=lambda edit: (index.facets["dates"][edit[0]], edit), reverse=True)
