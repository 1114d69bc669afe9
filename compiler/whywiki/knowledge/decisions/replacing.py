"""Going through the decisions in time, and letting each replace what it names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from whywiki.knowledge.decisions.committed import COMMIT_RULE, Deliveries, reverted_subject
from whywiki.knowledge.decisions.comparing import Verdict, verdict_on
from whywiki.knowledge.decisions.dialogs import without_question
from whywiki.knowledge.decisions.history import moment_of
from whywiki.knowledge.decisions.model import Decision, Finding
from whywiki.knowledge.decisions.swaps import Turning, names_in, turning_of
from whywiki.knowledge.episodes.model import Episode
from whywiki.text.sentences import cues_in
from whywiki.text.words import likeness, root, terms_of

_LATEST = 20  # decisions with each term are looked at, so that the time stays linear
_COMPARED = 12  # of those, the ones that share the most terms
_GIVEN_UP_COUNTS = 3  # times as much as another term
_MAX_NAMED = 2  # words that fit more decisions than this replace none for sure
_MAX_DOUBTS = 3  # that one decision raises, or has
_REVERSED = 0.6  # the likeness at which "we reversed the decision to…" names a decision
_SAME_CHANGE = 0.4  # the likeness of a decision and a commit that carries it out
_SAME_QUESTION = 0.8
_ANY_PROJECT = "*"

Verdicts = dict[Decision, Verdict]


def follow_replacements(
    decisions: Sequence[Decision],
    commits: Iterable[Decision],
    episodes: Mapping[str, Sequence[Episode]],
) -> list[Decision]:
    """Link each decision to what replaced it, and return the log, oldest first.

    The log gains the commits that replace something, and what was decided anew after it had been
    replaced. It loses what only recalls a reversal.
    """
    walk = _Walk(decisions, Deliveries(episodes, decisions))
    heads = {source: decision for decision in decisions for source in decision.sources}
    renewed: dict[Decision, Decision] = {}
    for source in sorted([*heads, *commits], key=moment_of):
        if source not in heads:
            walk.meet_commit(source)
        elif heads[source] is source:
            walk.meet(source)
        elif not source.is_merged:
            first = heads[source]
            latest = renewed.get(first, first)
            if latest in walk.replaced:
                first.repeats.remove(source)
                source.repeats, renewed[first] = [], source
                walk.meet(source)
            elif latest is not first:
                first.repeats.remove(source)
                latest.repeats.append(source)
    return list(walk.log)


class _Walk:
    def __init__(self, decisions: Sequence[Decision], deliveries: Deliveries) -> None:
        self._deliveries = deliveries
        self._turning = cache(turning_in)
        self._counts: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        for decision in decisions:
            if decision.finding.rule != COMMIT_RULE:
                self._counts[decision.project].update(self._turning(decision).terms)
        self._holders: defaultdict[tuple[str | None, str], list[Decision]] = defaultdict(list)
        self._in_record: defaultdict[str, list[Decision]] = defaultdict(list)
        self.replaced: set[Decision] = set()
        self.log: dict[Decision, None] = {}

    def meet(self, decision: Decision) -> None:
        near = self._near(decision, self._turning(decision))
        verdicts = self._verdicts(decision, near)
        if reversed_one := _reversed_by(decision, near):
            if reversed_one.successor and decision.finding.reversals == decision.finding.choice:
                reversed_one.successor.repeats += decision.sources
                return
            verdicts[reversed_one] = "replaces"
        linked = self._link(decision, verdicts)
        if decision.finding.rule == COMMIT_RULE:
            _note_links(decision, linked)
        self._keep(decision)

    def meet_commit(self, commit: Decision) -> None:
        """A commit speaks for the decision that it carries out, or else for itself."""
        verdicts = self._verdicts(commit, self._near(commit, self._turning(commit)))
        later = commit
        for decision in self._in_record[commit.record.id][-_LATEST:]:
            if decision not in verdicts and likeness(decision.terms, commit.terms) >= _SAME_CHANGE:
                later = decision
        if later is commit and "replaces" not in verdicts.values():
            return
        linked = self._link(later, verdicts)
        _note_links(later, linked)
        if linked and later is commit:
            self._keep(commit)

    def _keep(self, decision: Decision) -> None:
        for term in self._turning(decision).terms:
            self._holders[decision.project, term].append(decision)
            self._holders[_ANY_PROJECT, term].append(decision)
        self._in_record[decision.record.id].append(decision)
        self.log[decision] = None

    def _near(self, later: Decision, turning: Turning) -> list[Decision]:
        """Return the earlier decisions with the most of its terms, in its project or in none."""
        projects = (later.project, None) if later.project else (_ANY_PROJECT,)
        given_up = turning.given_up | names_in(_reversal_in(later))
        shared: Counter[Decision] = Counter()
        for term in sorted(turning.terms | given_up):
            for project in projects:
                latest = self._holders.get((project, term), [])[: -_LATEST - 1 : -1]
                shared.update(latest * _GIVEN_UP_COUNTS if term in given_up else latest)
        return [decision for decision, _ in shared.most_common(_COMPARED)]

    def _verdicts(self, later: Decision, near: list[Decision]) -> Verdicts:
        subject = later.finding.rule == COMMIT_RULE and reverted_subject(
            later.finding.choice[0].text
        )
        if subject and (undone := self._undone(subject, later)):
            return undone
        turning = self._turning(later)
        verdicts: Verdicts = {}
        for earlier in near:
            if earlier.status != "superseded" and is_comparable(earlier, later):
                counts = self._counts[earlier.project]
                if verdict := verdict_on(self._turning(earlier), turning, counts):
                    verdicts[earlier] = verdict
        sure = [earlier for earlier in verdicts if verdicts[earlier] == "replaces"]
        for earlier in sure:
            if len(sure) > _MAX_NAMED or earlier.finding.rule == "record":
                verdicts[earlier] = "may replace"
        for earlier in self._in_record[later.record.id][-_LATEST:] if turning.swaps else ():
            if _is_part_of_dropped(earlier, turning) and is_comparable(earlier, later):
                verdicts.setdefault(earlier, "may replace")
        if turning.is_second_thought and not verdicts:  # "actually, Postgres"
            for earlier in self._in_record[later.record.id][-1:]:
                if is_comparable(earlier, later) and len(turning.kept) <= 2 and not turning.scope:
                    verdicts[earlier] = "may replace"
        return verdicts

    def _undone(self, subject: str, revert: Decision) -> Verdicts:
        """A revert replaces what the commit that it names carried out."""
        carried = [d for d in self._deliveries.before(subject, revert) if d in self.log]
        for near in self._near(revert, turning_of([subject])):
            if near not in carried and near.finding.choice[0].text == subject:
                carried.append(near)
        return {
            decision: "replaces"
            if len(carried) == 1 or likeness(decision.terms, terms_of(subject)) >= _SAME_CHANGE
            else "may replace"
            for decision in carried
        }

    def _link(self, later: Decision, verdicts: Verdicts) -> list[Decision]:
        """Return the decisions that were linked."""
        linked: list[Decision] = []
        for earlier, verdict in verdicts.items():
            if earlier is later or earlier.status == "superseded" or earlier.outlasts(later):
                continue
            doubts = earlier.may_be_replaced_by
            if verdict == "replaces":
                if later.supersede(earlier):
                    self.replaced.add(earlier)
                    linked.append(earlier)
            elif later not in doubts and max(len(doubts), len(linked)) < _MAX_DOUBTS:
                doubts.append(later)
                linked.append(earlier)
        return linked


def _is_part_of_dropped(earlier: Decision, later: Turning) -> bool:
    """A plan's details go with it, though the words that drop the plan name none of them."""
    finding = earlier.finding
    whole = finding.title.replace(finding.own_title, " ").lower()
    dropped = (swap.old for swap in later.swaps if swap.form == "leaving")
    return any(len(old) > 1 and all(root(term) in whole for term in old) for old in dropped)


def _note_links(later: Decision, linked: list[Decision]) -> None:
    """Name them in the finding, since a note of cited passages has no commits to tell by."""
    finding = later.finding
    sure = [earlier.finding.mark for earlier in linked if earlier.successor is later]
    unsure = [earlier.finding.mark for earlier in linked if earlier.successor is not later]
    later.finding = replace(
        finding,
        replaces_marks=list(dict.fromkeys(finding.replaces_marks + sure)),
        may_replace_marks=list(dict.fromkeys(finding.may_replace_marks + unsure)),
    )


def turning_in(decision: Decision) -> Turning:
    """Read what a decision takes up and gives up."""
    finding = decision.finding
    if finding.rule == "record":  # its Decision section also discusses what was not chosen
        return turning_of([finding.title])
    stated = finding.choice[:1] if finding.rule in ("dialog", "plan") else finding.choice[:2]
    sentences = [without_question(excerpt.text) for excerpt in stated]
    if finding.rule in ("reading", "acceptance"):
        sentences.append(finding.own_title)
    context = "\n".join([finding.own_title, *(excerpt.text for excerpt in finding.choice)])
    turning = turning_of(sentences, context)
    return turning.refusing() if finding.status == "rejected" else turning


def is_comparable(earlier: Decision, later: Decision) -> bool:
    """One exchange does not undo itself. Models and decision records name their own successors."""
    ours, theirs = earlier.finding, later.finding
    if ours.rule == theirs.rule and ours.rule in ("reading", "record"):
        return False
    if theirs.status == "proposed":
        return False
    if theirs.rule == "dialog" and earlier.record is later.record and not _asks_again(ours, theirs):
        return False  # a run of questions goes ever deeper into one subject
    if earlier.record is later.record and (ours.rule, theirs.rule) == ("dialog", "plan"):
        return False  # the plan is made of the answers
    if earlier.record is later.record:
        return ours.anchor != theirs.anchor or ours.date != theirs.date
    # Two notes of one day, or of none, are in no known order.
    is_timed = ours.time and theirs.time and ours.time != theirs.time
    return bool(is_timed or (ours.date and theirs.date and ours.date != theirs.date))


def _asks_again(ours: Finding, theirs: Finding) -> bool:
    asked = [terms_of(f.question.text) if f.question else frozenset() for f in (ours, theirs)]
    return ours.rule != "dialog" or likeness(*asked) >= _SAME_QUESTION


def _reversal_in(decision: Decision) -> str:
    texts = (excerpt.text for excerpt in decision.finding.reversals)
    return " ".join(text for text in texts if "reversal" in cues_in(text))


def _reversed_by(decision: Decision, near: list[Decision]) -> Decision | None:
    """Return the one decision that a sentence such as "we reversed the decision to…" names."""
    terms = terms_of(_reversal_in(decision))
    if not terms:
        return None
    fits = {earlier: likeness(terms, earlier.terms) for earlier in near}
    best = [earlier for earlier in near if fits[earlier] == max(fits.values()) >= _REVERSED]
    standing = [earlier for earlier in best if not earlier.successor] or best
    return standing[0] if len(standing) == 1 else None
