"""The hypothesis ledger: each hypothesis under its verdict, with its evidence."""

from collections import defaultdict

from whywiki.config.learning import Strategy
from whywiki.knowledge.learning.hypotheses import Hypothesis
from whywiki.knowledge.learning.ledger import HypothesisLedger, LedgerFlag
from whywiki.knowledge.learning.news import News, news_of
from whywiki.knowledge.learning.playbook import result_of
from whywiki.locales import Labels
from whywiki.site.pages.learning_parts import badge, citations, cited, quoted
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.vault.reflections.model import VERDICTS

LEDGER_URL = "memory/ledger/"


def ledger_page(ledger: HypothesisLedger, strategy: Strategy | None, labels: Labels) -> Page:
    kinds = defaultdict(list)
    for flag in ledger.flags:
        kinds[flag.entry].append(flag.kind)
    items: dict[str, list[Item]] = {"flags": [_flag(flag, labels) for flag in ledger.flags]}
    items |= {verdict: [] for verdict in reversed(VERDICTS)}
    for hypothesis in ledger.hypotheses:
        flagged = dict.fromkeys(k for entry in hypothesis.entries for k in kinds.get(entry, ()))
        news = news_of(hypothesis, strategy)
        items[hypothesis.verdict].append(_hypothesis(hypothesis, news, list(flagged), labels))
    facts = [
        labels[f"tally:{key}"].format(len(items[key])) for key in (*VERDICTS, "flags") if items[key]
    ]
    sections = [
        Section(key, labels[f"learning:{key}"], "decisions", own) for key, own in items.items()
    ]
    return Page(LEDGER_URL, labels["ledger"], facts, sections)


def _hypothesis(
    hypothesis: Hypothesis, news: News | None, flags: list[str], labels: Labels
) -> Item:
    evidence = hypothesis.evidence
    facts: list[Fact] = [badge(f"result:{result_of(hypothesis)}", labels, news)]
    facts += [badge(f"flag:{kind}", labels) for kind in flags]
    seen = " — ".join(filter(None, (evidence.outcome, evidence.root_cause)))
    return Item(
        quoted(hypothesis.text, hypothesis.entries[0]),
        facts + citations(hypothesis.entries, labels),
        quoted(seen or labels["no_outcome_recorded"], evidence),
    )


def _flag(flag: LedgerFlag, labels: Labels) -> Item:
    entry, earlier = flag.entry, flag.earlier
    facts: list[Fact] = [badge(f"flag:{flag.kind}", labels), cited(entry, labels)]
    if earlier:
        facts.append(Link(labels["refuted_on"].format(cited(earlier, labels).text), earlier.url))
    source = earlier or entry
    quote = quoted(source.outcome, source) if source.outcome else None
    return Item(quoted(entry.hypothesis or entry.name, entry), facts, quote)
