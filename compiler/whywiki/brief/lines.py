"""Choosing what a brief could say, from reflections, long-term memory and decisions."""

from __future__ import annotations

from datetime import date, timedelta
from functools import cached_property

from whywiki.brief import line_kinds
from whywiki.brief.digest import Digest, Settled
from whywiki.brief.place import Place
from whywiki.brief.sheet import Line
from whywiki.knowledge.learning.certainty import has_failed
from whywiki.knowledge.learning.hypotheses import gather
from whywiki.knowledge.learning.ideas import by_idea, spelt_out
from whywiki.knowledge.learning.playbook import Play, compile_playbook
from whywiki.knowledge.learning.selection import of_general_use, searchable, with_context
from whywiki.knowledge.learning.strategy import review
from whywiki.knowledge.memory.model import MemoryEntry
from whywiki.locales import Labels
from whywiki.store.memory import read_memory
from whywiki.vault.reflections.model import Reflection, without_texts
from whywiki.wiki import Wiki

_COMPILED = 150  # of the reflections that bear on the task, the best of each verdict
_NAMED_PROBLEMS = 3
# In a brief without a task:
_LATEST_DECISIONS, _PROJECT_DECISIONS, _DECISIONS_WEIGHED, _RECENT_WORK = 3, 5, 15, 3
_MEMORY_LESSON_SCORE = 1.5  # someone chose it, so it outranks the lesson of a single run

Scored = list[tuple[float, Line]]


class Lines:
    def __init__(
        self, wiki: Wiki, digest: Digest, task: str, place: Place, today: date, labels: Labels
    ) -> None:
        self._wiki, self._task, self._today, self._labels = wiki, task, today, labels
        self._digest, self._place, self._memory = digest, place, read_memory(wiki.project)
        # An agent may file its runs under names of its own, which no working folder has.
        entries = [e for e in wiki.reflections if not place.keys or place.admits(e.project)]
        self._entries = without_texts(entries, digest.hidden_texts)
        self._lessons = self._remembered("lesson") + self._remembered("other")

    def _remembered(self, kind: str) -> list[MemoryEntry]:
        """Leave out what states a hidden decision. Hard rules bind whatever is hidden."""
        return [e for e in self._memory.current(kind) if e.text not in self._digest.hidden_texts]

    def sections(self) -> dict[str, list[Line]]:
        """Return each section's lines, the most needed first."""
        tomorrow = str(self._today + timedelta(1))  # it may be today in another time zone
        past = [entry for entry in self._entries if (entry.day or "") <= tomorrow]
        last = next((entry for entry in reversed(past) if entry.next_action), None)
        entries, lessons, decisions = self._scores()
        refuted, learned, undecided = self._plays(entries)
        learned += [
            (score, line_kinds.remembered(self._lessons[n])) for n, score in lessons.items()
        ]
        return {
            "state": list(map(line_kinds.remembered, self._remembered("checkpoint"))),
            "hard_rules": list(map(line_kinds.remembered, self._memory.current("rule"))),
            "next_action": [line_kinds.reflected(last.next_action, last)] if last else [],
            "strategy": self._strategy(),
            "refuted": _best_first(refuted),
            "lessons": _best_first(learned),
            "decisions": [self._decisions[n].line for n in decisions],
            "articles": self._overviews(),
            "recent": self._recent_work(),
            "perspectives": self._perspectives(),
            "undecided": _best_first(undecided),
        }

    def warnings(self) -> list[str]:
        """Name what is private or unreadable, since it may hold a hard rule or a failure."""
        places = [f"{problem.path}: {problem.message}" for problem in self._memory.problems]
        unread = line_kinds.unread_reflections(self._wiki.skips, self._wiki.project)
        places += unread[:_NAMED_PROBLEMS]
        withheld = [self._labels["brief:private"].format(path) for path in self._memory.withheld]
        return [*withheld, *(self._labels["brief:unread"].format(place) for place in places)]

    @cached_property
    def _decisions(self) -> list[Settled]:
        # One of no project may bear on a task, but would only pad a project's own brief.
        belongs = self._place.admits if self._task or not self._place.keys else self._place.owns
        return [decision for decision in self._digest.decisions if belongs(decision.project)]

    def _leading_decisions(self) -> list[int]:
        """Return the places of the newest major decisions, or else of the best of the newest."""
        places = [n for n, d in enumerate(self._decisions) if d.weight != "minor"]
        major = [n for n in places if self._decisions[n].weight == "major"]
        recent = dict.fromkeys(major[:_DECISIONS_WEIGHED] + places[:_DECISIONS_WEIGHED])
        best = sorted(recent, key=lambda n: -self._decisions[n].score)
        return best[: _PROJECT_DECISIONS if self._place.keys else _LATEST_DECISIONS]

    def _overviews(self) -> list[Line]:
        """Say how the topics of a task stand. With no task, say how the project does."""
        place, every = self._place, self._digest.overviews
        if not (self._task and every):
            return [one.line for one in every if one.is_project and place.owns(one.name)]
        from whywiki.knowledge.learning.recall import rank

        near = [one for one in every if all(map(place.admits, one.projects))]
        [scores] = rank(spelt_out(self._task), [[(one.name, one.line.text) for one in near]])
        return [near[number].line for number in scores]

    def _recent_work(self) -> list[Line]:
        """With no task, say what the project delivered last."""
        if self._task or not self._place.keys:
            return []
        work = [line for project, line in self._digest.work if self._place.owns(project)]
        return work[: -_RECENT_WORK - 1 : -1]

    def _scores(self) -> tuple[dict[Reflection, float], dict[int, float], dict[int, float]]:
        """Score the reflections, and by their positions the memory's lessons and the decisions."""
        if not self._task:
            lessons = {
                n: _MEMORY_LESSON_SCORE if e.kind == "lesson" else 0
                for n, e in enumerate(self._lessons)
            }
            decisions = dict.fromkeys(self._leading_decisions(), 1.0)
            return dict.fromkeys(of_general_use(self._entries), 1), lessons, decisions
        from whywiki.knowledge.learning.recall import rank

        lists = (
            [searchable(entry) for entry in self._entries],
            [(lesson.text, lesson.heading) for lesson in self._lessons],
            [decision.searchable for decision in self._decisions],
        )
        entries, lessons, decisions = rank(spelt_out(self._task), lists)
        return {self._entries[n]: score for n, score in entries.items()}, lessons, decisions

    def _plays(self, scores: dict[Reflection, float]) -> tuple[Scored, Scored, Scored]:
        """Return the scored lines of warnings, of lessons and of ideas still to try."""
        chosen: dict[object, list[Reflection]] = {}
        for entry in scores:
            chosen.setdefault((entry.verdict, has_failed(entry)), []).append(entry)
        best = [entry for same in chosen.values() for entry in same[:_COMPILED]]
        entries = with_context(best if self._task else list(scores), self._entries)
        hypotheses, _ = gather(entries)
        playbook = compile_playbook(entries, hypotheses, self._wiki.project.settings.strategy)
        opposed = {clash.later: clash.earlier for clash in playbook.contradictions}
        opposed |= {earlier: later for later, earlier in opposed.items()}
        for hypothesis in hypotheses:  # an entry that only settles another has none of its words
            if score := max(scores.get(entry, 0) for entry in hypothesis.entries):
                scores[hypothesis.evidence] = score

        def scored(plays: list[Play]) -> Scored:
            found = []
            for play in plays:
                if own := [scores[entry] for entry in play.entries if entry in scores]:
                    score = max(own) if self._task else len(play.entries)
                    shown = _told_by_best_run(play, scores)
                    found.append((score, line_kinds.played(shown, opposed, self._labels)))
            return found

        def scored_once(same: list[Play]) -> Scored:
            same = sorted(same, key=lambda play: play.entries[-1].day or "", reverse=True)
            found = scored(same)
            if len(found) <= 1:
                return found
            line = line_kinds.repeated([line for _, line in found], same, self._labels)
            return [(max(score for score, _ in found) if self._task else line.count, line)]

        warnings = by_idea([play for play in playbook.plays if _is_warning(play)])
        lessons = [play for play in playbook.plays if not _is_warning(play)]
        refuted = [pair for same in warnings for pair in scored_once(same)]
        return refuted, scored(lessons), scored(playbook.to_try)

    def _strategy(self) -> list[Line]:
        project = self._wiki.project
        if not project.settings.strategy:
            return []
        reviewed = review(project.settings.strategy, self._wiki.reflections, self._today)
        return [line_kinds.strategy(reviewed, project, self._labels)]

    def _perspectives(self) -> list[Line]:
        if not (self._task and self._memory.perspectives):
            return []
        from whywiki.knowledge.memory.routing import route

        picked = (pick.perspective for pick in route(self._task, self._memory))
        return [Line(f"{p.title}: {p.lens}".rstrip(": "), p.path, p.url) for p in picked]


def _is_warning(play: Play) -> bool:
    return play.news == "bad" or play.result == "refuted"


def _told_by_best_run(play: Play, scores: dict[Reflection, float]) -> Play:
    """Put last the run that best matches the task, since a line tells of the last run."""
    if play.hypothesis:
        return play
    entries = sorted(play.entries, key=lambda entry: scores.get(entry, 0))
    return play._replace(text=entries[-1].lesson or play.text, entries=entries)


def _best_first(scored: Scored) -> list[Line]:
    return [line for _, line in sorted(scored, key=lambda x: (x[0], x[1].date or ""), reverse=True)]
