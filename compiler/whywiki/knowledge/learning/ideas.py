"""Telling that several failed tries were one idea in different words."""

import re
from collections.abc import Sequence

from whywiki.knowledge.learning.claim_words import claim_of
from whywiki.knowledge.learning.playbook import Play
from whywiki.knowledge.learning.task_terms import task_terms
from whywiki.search.analysis import fold
from whywiki.text.cues import Cue

_READ_CHARS = 300
_LEAST_TERMS = 2
_PREDICTS = Cue("ideas.predicts", whole_words=True)
_NUMBER = re.compile(r"\d+")
_X = Cue("ideas.x_the_network", flags=0)

Idea = tuple[str, bool, frozenset[str]]  # a project, whether it is denied, and its meanings


def by_idea(plays: Sequence[Play]) -> list[list[Play]]:
    """Group the plays that tried the same thing, whatever each hoped for. Order is kept.

    Every word must have its like in the other wording, so tries that differ by one stay apart.
    """
    groups: dict[Idea | int, list[Play]] = {}
    for place, play in enumerate(plays):
        groups.setdefault(_idea(play) or place, []).append(play)
    return list(groups.values())


def _idea(play: Play) -> Idea | None:
    """Return what a refuted hypothesis says was to be done, without what was to come of it."""
    if not play.hypothesis or play.result != "refuted":
        return None
    tried = _PREDICTS.split(play.hypothesis.text[:_READ_CHARS])[0]
    meanings = _meanings(tried) | frozenset(_NUMBER.findall(tried))
    if len(meanings) < _LEAST_TERMS:
        return None
    return play.entries[-1].project, claim_of(tried).is_negated, meanings


def spelt_out(text: str) -> str:
    """Give the social network X a name that the thesaurus can hold."""
    return _X.sub("twitter", text) if "X" in text or "Ｘ" in text else text


def _meanings(text: str) -> frozenset[str]:
    """Return a text's terms. A word of the thesaurus stands for the last group that it is in."""
    terms = task_terms(fold(spelt_out(text)))
    return frozenset(term.synonyms[-1] if term.synonyms else term.word for term in terms)
