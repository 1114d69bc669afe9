"""Choosing the passage that a hit shows and opens. `assets/search-hit.js` is its twin."""

from collections.abc import Iterable
from typing import NamedTuple

from whywiki.model import SPOKEN
from whywiki.search.analysis import PASSAGE, PASSAGE_BITS
from whywiki.search.document import ANSWERS
from whywiki.search.index import Index
from whywiki.search.query import Query
from whywiki.search.ranking import Scores, rounded
from whywiki.search.snippet import snippet
from whywiki.search.varint import Numbers

# A passage of the wanted part that matches less well than this, beside the best, is off the point.
RIVAL_SHARE = 0.4


class Hit(NamedTuple):
    document: int
    url: str  # with the turn's anchor
    title: str
    episode: str | None  # the title of that turn's episode
    title_written_by: str | None  # the model, if one wrote that title or a decision's
    role: str
    snippet: str  # on a compiled page, after the name of its section
    kind: str | None  # a record's kind, or a decision's status


class Found(NamedTuple):
    """A query, where each of its terms stands, and the scores that follow."""

    query: Query
    positions: list[Numbers]
    scores: Scores


def hit_in(index: Index, document: int, found: Found, aim: str | None = None) -> Hit:
    """Describe a document by its best passage, or by the best one for the lens `aim`."""
    heading, end = index.starts[document : document + 2].tolist()
    span = ((heading + 1) << PASSAGE_BITS, end << PASSAGE_BITS)
    matches = sorted(
        (position - (heading << PASSAGE_BITS), number)
        for number, term in enumerate(found.query.terms)
        for positions in [found.positions[number]]
        if term.is_shown
        for position in positions[slice(*positions.searchsorted(span))].tolist()
    )
    places = dict.fromkeys(position // PASSAGE for position, _ in matches)
    strengths = {place: rounded(found.scores.passages[heading + place]) for place in places}
    place = _strongest(strengths, strengths) or 0
    if aim:
        place = _aimed(index, document, place, strengths, aim, found.query.is_question)
    within = [(at % PASSAGE, term) for at, term in matches if at // PASSAGE == place]
    return hit_at(index, document, place, within)


def hit_at(index: Index, document: int, place: int, matches: list[tuple[int, int]]) -> Hit:
    """Describe a document by the passage that stands `place` after its heading."""
    url, title, kind, caption, episode, passage = index.passage(document, place)
    # Tool text has no marks, and a compiled page's quotations have lost theirs.
    is_markdown = not caption and (passage.role in SPOKEN or index.is_said(document, place))
    words = snippet(passage, [] if passage.is_signpost else matches, is_markdown=is_markdown)
    if caption:
        words = f"{caption}: {words}"
    if passage.anchor:
        url += f"#{passage.anchor}"
    heading, model = episode or (None, title.model)
    return Hit(document, url, title.text, heading, model or None, passage.role, words, kind)


def _strongest(places: Iterable[int], strengths: dict[int, int]) -> int | None:
    return max(places, key=strengths.__getitem__, default=None)


def _aimed(
    index: Index, document: int, best: int, strengths: dict[int, int], aim: str, is_question: bool
) -> int:
    """Move from the best passage to the part of its episode that answers the lens."""
    outline = index.outline(document)
    if not outline or (episode := outline.episodes[best]) < 0:
        return best
    part = [
        place
        for place, answers in enumerate(outline.answers)
        if answers & ANSWERS[aim] and outline.episodes[place] == episode
    ]
    rival = _strongest((place for place in part if place in strengths), strengths)
    if rival and strengths[rival] >= RIVAL_SHARE * strengths[best]:
        return rival
    if aim == "outcome":
        following = [place for place in part if place > best > 0]
        return following[0] if following else outline.leads[episode].get(aim, best)
    if is_question and best and index.is_said(document, best):
        return best  # the discussion hardly speaks of it, so the reason is likelier here
    return rival or outline.leads[episode].get(aim, best)
