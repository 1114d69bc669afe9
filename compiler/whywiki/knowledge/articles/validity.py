"""Whether all that an article drew on is still there to be read.

Any source may have shaped any sentence, cited or not. So one that is gone hides the article.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from whywiki.knowledge.articles.entries import decision_mark
from whywiki.knowledge.graph import Graph
from whywiki.model import Record, Turn
from whywiki.text.markup import plain, without_links
from whywiki.text.sentences import split_sentences
from whywiki.vault.articles import Article, Source
from whywiki.vault.findings import PASSAGE_LISTS, letters
from whywiki.vault.readings.stored import parts_of

_RECORDS_IN_MEMORY = 64


class Validity:
    """Checks articles. A record is loaded only for words that the graph no longer holds."""

    def __init__(self, graph: Graph, load: Callable[[str], Record]) -> None:
        self._graph, self._load = graph, lru_cache(_RECORDS_IN_MEMORY)(load)
        self._hidden = graph.decision_log.hidden
        self._hidden_marks = set(map(decision_mark, self._hidden.decisions))
        self._with_hidden = {decision.record.id for decision in self._hidden.decisions}
        self._known = cache(self._words_in_graph)
        self._is_there = cache(self._find)

    def holds(self, article: Article) -> bool:
        """Tell whether no record of it is withheld, no decision hidden and no quotation changed."""
        return (
            all(record in self._graph.by_id for record in article.records)
            and self._hidden_marks.isdisjoint(article.decisions)
            and all(map(self._is_there, article.sources))
        )

    def _find(self, source: Source) -> bool:
        if self._hidden.covers(self._graph.by_id[source.record], source.anchor, source.text):
            return False
        if source.title and not self._has_title(source):
            return False
        if (source.anchor, letters(source.text)) in self._known(source.record):
            return True
        turns = (turn for turn in self._load(source.record).turns if turn.anchor == source.anchor)
        return any(_says(turn, source.text) for turn in turns)

    def _has_title(self, source: Source) -> bool:
        """Tell whether a model's title for a source is still shown.

        A model's title may draw on anything that it read, and goes when its reading does.
        """
        if not source.decision and source.record in self._with_hidden:
            return False  # an episode's title may retell the hidden decision
        gist = self._graph.gists[source.record]
        if source.title in [x.title for x in gist.findings] + [x.title for x in gist.episodes]:
            return True
        parts = parts_of(self._load(source.record))
        return any(source.title == episode.title for part in parts for episode in part.episodes)

    def _words_in_graph(self, record_id: str) -> set[tuple[str, str]]:
        gist = self._graph.gists[record_id]
        said = [e for f in gist.findings for part in PASSAGE_LISTS for e in getattr(f, part)]
        said += [e for episode in gist.episodes for e in (episode.request, episode.result) if e]
        said += [finding.question for finding in gist.findings if finding.question]
        pairs = [(excerpt.anchor, excerpt.text) for excerpt in (*said, *gist.quotes)]
        pairs += [(made.anchor, made.commit.subject) for e in gist.episodes for made in e.commits]
        return {(anchor, letters(plain(text))) for anchor, text in pairs}


def _says(turn: Turn, quotation: str) -> bool:
    """Tell whether a turn holds a quotation.

    A quotation may join sentences that stand apart, and has lost its Markdown marks.
    """
    commits = turn.facts.commits if turn.facts else []
    text = "\n".join([turn.text, *(f"{commit.subject}\n{commit.body}" for commit in commits)])
    said = f"{letters(text)} {letters(without_links(text))}"
    return all(letters(sentence) in said for sentence in split_sentences(quotation))
