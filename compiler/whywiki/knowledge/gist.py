"""What compiled pages need from a record, small enough to hold for the whole vault."""

from msgspec import Struct

from whywiki.config import Settings
from whywiki.knowledge.decisions.extract import findings_of
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.links import link_targets
from whywiki.knowledge.phrases import Phrase, phrases_of
from whywiki.knowledge.quotes import Quote, quotes_of
from whywiki.model import Record


class Gist(Struct, array_like=True):
    phrases: dict[str, Phrase]
    quotes: list[Quote]  # the best first
    links: list[str]
    findings: list[Finding]


def gist_of(record: Record, settings: Settings) -> Gist:
    in_why, in_outcome = record.kind in settings.lenses.why, record.kind in settings.lenses.outcome
    # A kind under neither lens may hold either, as `unknown` does.
    why = quotes_of(record, "why") if in_why or not in_outcome else []
    outcome = quotes_of(record, "outcome") if in_outcome or not in_why else []
    best: dict[str, Quote] = {}
    for quote in sorted(why + outcome, key=lambda quote: -quote.score):
        best.setdefault(quote.text, quote)
    findings = findings_of(record, settings.zone)
    return Gist(phrases_of(record), list(best.values()), link_targets(record), findings)
