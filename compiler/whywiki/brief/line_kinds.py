"""Each kind of line in a brief. All but the labels is quoted from its source."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from whywiki.brief.sheet import Line
from whywiki.knowledge.decisions.telling import told
from whywiki.knowledge.learning.certainty import has_failed
from whywiki.knowledge.learning.playbook import Play
from whywiki.knowledge.learning.strategy import Review
from whywiki.locales import Labels
from whywiki.text.tokens import within_tokens
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.reflections.model import Reflection
from whywiki.vault.reflections.text import number_text

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.knowledge.decisions.model import Decision
    from whywiki.knowledge.episodes.model import Episode
    from whywiki.knowledge.memory.model import MemoryEntry
    from whywiki.model import Skip

_WORDING_TOKENS = 30
_PART_TOKENS = 60  # so that a long hypothesis leaves room for the lesson


def remembered(entry: MemoryEntry) -> Line:
    """Make a line of an entry in long-term memory."""
    return Line(entry.text, f"{entry.path}:{entry.line}", entry.url, entry.date)


def reflected(text: str, entry: Reflection, result: str | None = None, count: int = 1) -> Line:
    """Make a line that cites a reflection."""
    return Line(text, f"{entry.path}:{entry.line}", entry.url, entry.day, entry.id, result, count)


def played(play: Play, opposed: Mapping[Reflection, Reflection], labels: Labels) -> Line:
    """Make a line that tells what was tried, what came of it and what was learned."""
    last = play.entries[-1]
    tried = play.hypothesis.text if play.hypothesis else last.title
    badges = [labels.get(f"result:{play.result}", "")]
    if play.result in ("held", "refuted") and has_failed(last):
        badges.append(labels["result:failed"])
    if other := opposed.get(last):
        badges.append(labels["brief:contradicted"].format(other.day or labels["undated"]))
    badge = "; ".join(filter(None, badges))
    seen = (tried, last.outcome, "" if last.lesson else last.root_cause)
    story = " → ".join(within_tokens(part, _PART_TOKENS) for part in seen if part)
    lesson = play.text if play.text not in seen else ""
    parts = (badge and f"[{badge}]", story, lesson and story and labels["lesson_is"], lesson)
    return reflected(" ".join(filter(None, parts)), last, play.result, len(play.entries))


def repeated(lines: list[Line], plays: list[Play], labels: Labels) -> Line:
    """Make one line of several refuted tries at an idea. The first line tells of the latest."""
    wordings = dict.fromkeys(play.hypothesis.text for play in plays[1:] if play.hypothesis)
    others = " / ".join(within_tokens(text, _WORDING_TOKENS) for text in wordings)
    count = sum(line.count for line in lines)
    text = f"{labels['brief:repeated'].format(count)} {lines[0].text}"
    return replace(
        lines[0], text=f"{text} {labels['brief:also_tried'].format(others)}", count=count
    )


def delivered(episode: Episode, day: str | None, labels: Labels) -> Line:
    """Make a line of work that ended in a commit or a pull request."""
    mark = f"[{labels['brief:model_title']}] " if episode.written_by else ""
    return Line(mark + episode.title, episode.url, episode.url, day, episode.id)


def strategy(review: Review, project: Project, labels: Labels) -> Line:
    """Make a line of the strategy, with its goal and the advice on it."""
    declared, latest = review.strategy, review.latest
    goal = labels[f"goal:{declared.better}"].format(declared.metric, number_text(declared.target))
    mask = masker_of(project.settings)
    parts = [mask(declared.focus), mask(goal), labels[f"review:{review.rule}"]]
    source, day = project.config_file.name, None
    if latest:
        parts.append(f"{labels['strategy:latest']} {number_text(latest.value)}")
        source, day = f"{latest.entry.path}:{latest.entry.line}", latest.day
    text = f"[{labels[f'advice:{review.advice}']}] {' · '.join(parts)}"
    return Line(text, source, "memory/strategy/", day, result=review.advice)


def searchable(decision: Decision) -> tuple[str, str]:
    """Return a decision's titles and text, with those it replaced: a task may bring one back."""
    quoted = (
        e.text for part in ("choice", "reasons", "rejected") for _, e in decision.quoted(part)
    )
    return "\n".join(d.title for d in (decision, *decision.predecessors)), "\n".join(quoted)


def decided(decision: Decision, labels: Labels) -> Line:
    """Make a line of a decision, with its first reason and rejected option."""
    badge = labels[f"status:{decision.status}"]
    if decision.title_written_by:
        badge += "; " + labels["brief:model_title"]
    for later in decision.may_be_replaced_by[:1]:
        badge += "; " + labels["brief:may_be_replaced"].format(later.title)
    parts = [f"[{badge}] {decision.title}"]
    for part in ("reasons", "rejected"):
        for line in told(decision, part)[:1]:
            parts.append(f"{labels[f'decision:{part}']}: {within_tokens(line.text, _PART_TOKENS)}")
    return Line(
        " · ".join(parts), decision.url, decision.url, decision.date, decision.id, decision.status
    )


def unread_reflections(skips: Iterable[Skip], project: Project) -> list[str]:
    mask = masker_of(project.settings)
    broken = (skip for skip in skips if skip.broken and skip.path.endswith(".jsonl"))
    return [mask(f"{skip.path}: {skip.reason}") for skip in broken]
