"""Fitting a brief's lines to its budget, and writing it out."""

from itertools import zip_longest
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from whywiki.locales import Labels
from whywiki.text.tokens import count_tokens, within_tokens

DEFAULT_BUDGET = 2000
# In the order shown, with how many lines each may have under the default budget.
SECTIONS = {
    "state": 3,
    "hard_rules": 0,  # all of them, always
    "next_action": 1,
    "strategy": 1,
    "refuted": 8,
    "lessons": 8,
    "decisions": 5,
    "articles": 2,
    "recent": 3,
    "perspectives": 3,
    "undecided": 3,
}
# When room is short, each of these gets a line in turn.
_URGENCY = (
    *("next_action", "refuted", "strategy", "state", "lessons", "decisions", "articles"),
    *("recent", "perspectives", "undecided"),
)
_OF_TASK = ("refuted", "lessons", "decisions", "articles", "perspectives", "undecided")
_LINE_TOKENS = 200
_LONG_LINES_PER_BUDGET = 10


class Line(Struct):
    text: str
    source: str  # such as reflections.jsonl:12
    url: str
    date: str | None = None
    id: str | None = None  # what `settles` or `whywiki decisions` knows it by
    result: str | None = None  # a key, such as `refuted`, `relief` or `withdraw`
    count: int = 1

    def markdown(self) -> str:
        """Write it on one line, so that no recorded text can pass for a heading or a rule."""
        unsettled = self.id if self.result in ("undecided", "unproven") else None
        times = f"×{self.count}" if self.count > 1 else None
        source = ", ".join(filter(None, (times, self.date, self.source, unsettled)))
        return " ".join(f"- {self.text} ({source})".split())


class Brief(Struct):
    markdown: str
    sections: dict[str, list[Line]]
    budget: int
    omitted: int  # lines that the budget had no room for
    warnings: list[str]
    project: str | None

    def as_json(self) -> dict[str, Any]:
        sections = to_builtins(self.sections)
        return {
            **sections,
            **{key: next(iter(sections[key]), None) for key in ("next_action", "strategy")},
            "project": self.project,
            "tokens": count_tokens(self.markdown),
            "budget": self.budget,
            "omitted": self.omitted,
            "warnings": self.warnings,
        }


def fit(
    found: dict[str, list[Line]],
    warnings: list[str],
    budget: int,
    labels: Labels,
    has_task: bool,
    project: str | None,
) -> Brief:
    """Keep the lines that the budget has room for. `found` lists the most needed first."""
    title = f"{labels['brief']}: {project}" if project else labels["brief"]
    rules = found["hard_rules"]
    kept: dict[str, list[Line]] = {key: [] for key in SECTIONS} | {"hard_rules": rules}
    queues = [[(key, line) for line in found[key][: _limit(key, budget)]] for key in _URGENCY]
    waiting = [pair for turn in zip_longest(*queues) for pair in turn if pair]
    if has_task and not any(found[key] for key in _OF_TASK):
        warnings = [*warnings, labels["brief:unmatched"]]
    elif not (rules or waiting or warnings):
        warnings = [labels["brief:empty"]]
    left = budget - count_tokens(_markdown(title, kept, warnings, len(waiting), labels))
    if left < 0 and rules:
        files = ", ".join(dict.fromkeys(rule.source.rpartition(":")[0] for rule in rules))
        warnings = [labels["brief:over"].format(budget, len(rules), files), *warnings]
    omitted, full_sections = 0, set()
    for key, line in waiting:
        line = replace(
            line, text=within_tokens(line.text, max(_LINE_TOKENS, budget // _LONG_LINES_PER_BUDGET))
        )
        heading = "" if kept[key] else _heading(key, labels)
        cost = count_tokens(f"{line.markdown()}\n{heading}")
        if cost <= left and key not in full_sections:
            kept[key].append(line)
            left -= cost
        else:  # a lesser line must not take the place of a better one
            omitted += 1
            full_sections.add(key)
    markdown = _markdown(title, kept, warnings, omitted, labels)
    return Brief(markdown, kept, budget, omitted, warnings, project)


def _limit(key: str, budget: int) -> int:
    return max(SECTIONS[key], SECTIONS[key] * budget // DEFAULT_BUDGET)


def _heading(key: str, labels: Labels) -> str:
    return f"## {labels[f'brief:{key}']}\n"


def _markdown(
    title: str, kept: dict[str, list[Line]], warnings: list[str], omitted: int, labels: Labels
) -> str:
    blocks = [" ".join(line.split()) for line in (f"# {title}", *warnings)]
    for key, lines in kept.items():
        if lines:
            blocks.append(_heading(key, labels) + "\n".join(line.markdown() for line in lines))
    if omitted:
        blocks.append(labels["brief:omitted"].format(omitted))
    return "\n\n".join(blocks) + "\n"
