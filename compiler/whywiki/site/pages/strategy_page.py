"""The strategy: what the measurements say, by which rule, and where they come from."""

from whywiki.knowledge.learning.strategy import RULES, MeasuredValue, Review
from whywiki.locales import Labels
from whywiki.site.pages.learning_parts import badge, quoted
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.vault.reflections.text import number_text

STRATEGY_URL = "memory/strategy/"
_CHARTED_DAYS, _LISTED = 120, 20


def goal_of(review: Review, labels: Labels) -> str:
    strategy = review.strategy
    goal = labels[f"goal:{strategy.better}"]
    return goal.format(strategy.metric, number_text(strategy.target))


def strategy_page(review: Review, labels: Labels) -> Page:
    strategy, measurements = review.strategy, review.measurements
    facts: list[Fact] = [badge(f"advice:{review.advice}", labels), goal_of(review, labels)]
    for key, reading in (("latest", review.latest), ("baseline", review.baseline)):
        if reading:
            text = f"{labels[f'strategy:{key}']} {number_text(reading.value)} ({reading.day})"
            facts.append(Link(text, reading.entry.url))
    facts += [labels["strategy:window"].format(strategy.review_days, review.end)] * bool(review.end)
    by_day = list({reading.day: reading for reading in measurements}.values())[-_CHARTED_DAYS:]
    points = [_point(Link(r.day, r.entry.url), r.value) for r in by_day]
    points += [_point(Link(labels["strategy:target"], ""), strategy.target)] if points else []
    rules = [
        Item(
            Link(labels[f"review:{rule}"], ""),
            [badge(f"advice:{advice}", labels), labels["strategy:applies"] * (rule == review.rule)],
        )
        for rule, advice in RULES.items()
    ]
    columns = [labels[f"strategy:{key}"] for key in ("if", "then", "now")]
    sections = [
        Section("measurements", labels["strategy:chart"], "trend", points),
        Section("rule", labels["strategy:rule"], "table", rules, columns=columns),
        Section("", "", "list", [Item(Link(labels["strategy:baseline_is"], ""))]),
        _readings("readings", measurements, labels),
        _readings("ignored", review.ignored, labels),
    ]
    notice = labels["strategy:focus"].format(strategy.focus)
    return Page(STRATEGY_URL, labels["strategy"], facts, sections, notice=notice)


def _point(link: Link, value: float) -> Item:
    return Item(link, [number_text(value)], value=value)


def _readings(key: str, readings: list[MeasuredValue], labels: Labels) -> Section:
    items = [
        Item(quoted(r.entry.name, r.entry), [r.day or labels["undated"], number_text(r.value)])
        for r in reversed(readings[-_LISTED:])
    ]
    return Section(key, labels[f"strategy:{key}"], "list", items)
