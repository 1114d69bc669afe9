"""What topics and the timeline take from a day of reflections. Its fields need no guessing."""

from collections import Counter
from collections.abc import Iterator
from datetime import tzinfo

from msgspec.structs import replace

from whywiki.knowledge.learning.certainty import doubt, has_failed
from whywiki.knowledge.learning.news import declared_news
from whywiki.knowledge.learning.tally import Tally
from whywiki.knowledge.quotations.aspects import Aspect
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.knowledge.timeline import moment_of
from whywiki.model import Record, Turn
from whywiki.text.fitting import shortened
from whywiki.vault.reflections.model import Reflection, entries_of

_QUOTED_CHARS = 260
_QUOTED_PER_MOMENT = 3  # of each aspect
# As the cues for the same aspects score a sentence.
_SCORES: dict[Aspect, float] = {"lesson": 9, "failure": 7, "open": 5, "outcome": 4.5}


def tallies_of(record: Record, zone: tzinfo) -> dict[str, Tally]:
    """Count a day's verdicts and cost at each moment of the timeline."""
    tallies: dict[str, Tally] = {}
    for entry in entries_of(record):
        if moment := moment_of(entry.time, zone) or entry.day:
            tally = tallies.setdefault(moment, Tally())
            tally.count += 1
            tally.cost_usd += entry.cost_usd or 0
            if verdict := entry.verdict or ("undecided" if entry.hypothesis else None):
                setattr(tally, verdict, getattr(tally, verdict) + 1)
    return tallies


def subject_matter(record: Record) -> Record:
    """The record with all its titles and without the fields' names, which are no subjects."""
    entries = entries_of(record)
    texts = ("\n".join((e.title, e.hypothesis, e.outcome, e.root_cause, e.lesson)) for e in entries)
    titles = " / ".join(dict.fromkeys(entry.title for entry in entries))
    return replace(record, title=titles, turns=[Turn("assistant", text) for text in texts])


def reflection_quotes(record: Record, zone: tzinfo) -> list[Quote]:
    quotes = []
    taken: Counter[object] = Counter()
    for place, entry in reversed(list(enumerate(entries_of(record)))):
        moment = moment_of(entry.time, zone)
        for aspect, text in _lines(entry):
            if text and taken[moment, aspect] < _QUOTED_PER_MOMENT:
                taken[moment, aspect] += 1
                text = shortened(" ".join(text.split()), _QUOTED_CHARS)
                quote = Quote(aspect, text, entry.id, _SCORES[aspect], moment, entry.time, place)
                quotes.append(replace(quote, context=entry.title, subject=entry.hypothesis))
    return sorted(quotes, key=lambda quote: -quote.score)


def _lines(entry: Reflection) -> Iterator[tuple[Aspect, str]]:
    yield "lesson", entry.lesson
    if entry.verdict == "undecided":
        yield "open", entry.hypothesis
    elif not doubt(entry):
        is_bad = has_failed(entry) or declared_news(entry.verdict, entry.worry) == "bad"
        yield "failure" if is_bad else "outcome", entry.outcome
