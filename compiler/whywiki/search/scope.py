"""The projects that a question names. `assets/search-scope.js` is its twin.

"In loom" says where to look. As a word to match, it would favour whichever record says it most.
"""

import re
from collections.abc import Sequence

from whywiki.search.analysis import searchable
from whywiki.search.query import Query

NAME_WEIGHT = 0.25

_UNIT = re.compile(r"[a-z0-9_-]+|[^\x00-\x7f]")


def named_projects(query: Query, projects: Sequence[str]) -> list[str]:
    """Return those of these projects that a question names."""
    if not query.is_question:
        return []
    return [name for name in projects if _is_within(searchable(name), query.words)]


def with_light_names(query: Query, projects: Sequence[str]) -> Query:
    """Make the words of the named projects count for less."""
    names = [searchable(name) for name in named_projects(query, projects)]
    names += [re.sub("[_-]", " ", name) for name in names]
    terms = []
    for term in query.terms:
        if any(_is_within(term.spellings[0].text, name) for name in names):
            term = term._replace(weight=term.weight * NAME_WEIGHT)
        terms.append(term)
    return query._replace(terms=terms)


def _is_within(part: str, whole: str) -> bool:
    """Compare whole words. `night-sky` is a name, but "night sky" may be meant as it is said."""
    words = " ".join(_UNIT.findall(part))
    return bool(words) and f" {words} " in f" {' '.join(_UNIT.findall(whole))} "
