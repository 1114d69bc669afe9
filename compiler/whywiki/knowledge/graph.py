"""The whole vault at once: its records, their topics, and the links between them."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, partial
from itertools import chain

from msgspec.structs import replace

from whywiki.config import Settings, TopicSettings, listed
from whywiki.knowledge.changelog.log import Changelog
from whywiki.knowledge.decisions.committed import with_commits
from whywiki.knowledge.decisions.curate import Curation
from whywiki.knowledge.decisions.hiding import Hidden
from whywiki.knowledge.decisions.log import DecisionLog, compile_log
from whywiki.knowledge.decisions.model import Decision, Finding
from whywiki.knowledge.episodes.handoffs import HandOff, HandOffs, find_handoffs
from whywiki.knowledge.episodes.hiding import shown_title, without_hidden
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.gist import Gist
from whywiki.knowledge.links import Resolver
from whywiki.knowledge.present import Present, present_of
from whywiki.knowledge.projects import former_names
from whywiki.knowledge.readings.findings import with_topics
from whywiki.knowledge.timeline import Visit, visits_of
from whywiki.knowledge.topics.discovery import Topic, find_topics
from whywiki.knowledge.topics.names import topic_key
from whywiki.knowledge.topics.phrases import phrases_of
from whywiki.knowledge.topics.relevance import episodes_about, has_a_say
from whywiki.model import Record
from whywiki.vault.dates import parse_day
from whywiki.vault.reflections.model import is_reflections

_SHORT_SESSION_PROMPTS = 4


class Graph:
    """Each view is worked out when it is first asked for."""

    def __init__(
        self,
        records: list[Record],
        note_gists: Callable[[], Mapping[str, Gist]],
        reflection_gists: Callable[[], Mapping[str, Gist]],
        attachments: Iterable[str],
        curation: Curation,
        settings: Settings,
        introductions: Iterable[Record],
        withheld_paths: Iterable[str],
        summed_up: Iterable[str],
    ) -> None:
        """`summed_up` names the topics that have a stored summary."""
        self._withheld_paths, self._summed_up = withheld_paths, summed_up
        self.records = sorted(records, key=lambda record: record.date or "", reverse=True)
        self.by_id = {record.id: record for record in self.records}
        self.by_path = {record.path: record for record in records}
        self._note_gists, self._reflection_gists = cache(note_gists), reflection_gists
        self._attachments, self._curation = attachments, curation
        self._settings, self._zone, self._introductions = settings, settings.zone, introductions
        self._episodes: dict[str, list[Episode]] = {}
        self._retitled: set[str] = set()
        self._decision_topics: dict[Decision, list[Topic]] = {}

    @cached_property
    def gists(self) -> Mapping[str, Gist]:
        gists = {**self._note_gists(), **self._reflection_gists()}
        if self.hidden:
            return {r.id: self._without_hidden(r, gists[r.id]) for r in self.records}
        return {record_id: gists[record_id] for record_id in self.by_id}

    @cached_property
    def hidden(self) -> Hidden:
        """What hides cover. A wiki with no corrections need not compile its log to know."""
        return self.decision_log.hidden if self._curation.corrections else Hidden()

    def _without_hidden(self, record: Record, gist: Gist) -> Gist:
        """Take out of a gist the words of hidden decisions, and a model's words for them."""
        covers = self.hidden.covers
        quotes = [
            replace(quote, context="") if covers(record, "", quote.context) else quote
            for quote in gist.quotes
            if not covers(record, quote.anchor, quote.text)
        ]
        gist = replace(gist, quotes=quotes)
        if gist.is_read and record.id in self._with_hidden_decisions and self._curation.load:
            gist.topics = [name for f in self._shown_findings(record) for name in f.topics]
            whole = with_topics(self._curation.load(record.id), gist.topics)
            renamed = self._settings.topics.renamed
            gist.phrases = phrases_of(whole, gist.links, renamed, self.episodes_of(record))
        return gist

    def _shown_findings(self, record: Record) -> list[Finding]:
        findings = self._note_gists()[record.id].findings
        hidden_marks = self._with_hidden_decisions.get(record.id, ())
        return [finding for finding in findings if finding.mark not in hidden_marks]

    @cached_property
    def revised_gists(self) -> Mapping[str, Gist]:
        """By id, what to index of each record whose titles or findings a hide has changed."""
        revised = {}
        gists = self._note_gists() if self.hidden else {}
        for record in (record for record in self.records if record.id in gists):
            gist = gists[record.id]
            findings, episodes = self._shown_findings(record), self.episodes_of(record)
            is_changed = findings != gist.findings or episodes != gist.episodes
            if is_changed or record.id in self._retitled:
                revised[record.id] = replace(gist, findings=findings, episodes=episodes)
        return revised

    @cached_property
    def topics(self) -> list[Topic]:
        phrases = {record_id: gist.phrases for record_id, gist in self.gists.items()}
        projects = {n.strip("[]") for r in self.records for n in r.properties.get("project", ())}
        withheld = {posixpath.splitext(posixpath.basename(p))[0] for p in self._withheld_paths}
        filed = (n for r in self.records for n in (*r.tags, *r.properties.get("topics", ())))
        tags = {topic_key(name.strip("[]")) for name in set(filed)} if withheld else set()
        withheld = {name for name in withheld if topic_key(name) not in tags}
        find = partial(
            find_topics,
            phrases,
            self._topic_settings(),
            projects,
            withheld,
            lambda topic, key: has_a_say(topic, self.by_id[key], self.gists[key]),
        )
        topics = find()
        # A summary needs its page, though the rules may have changed since it was written.
        found = {spelling for topic in topics for spelling in topic.spellings}
        lost = {name for name in self._summed_up if topic_key(name) not in found}
        return find(lost) if lost else topics

    @cached_property
    def former_projects(self) -> Mapping[str, str]:
        """Each name that a renamed project has in its notes, with its present name."""
        return former_names(self.records)

    def _topic_settings(self) -> TopicSettings:
        """Return the settings, with each project's former names among its topic's aliases."""
        settings = self._settings.topics
        aliases = dict(settings.aliases)
        for old, new in self.former_projects.items():
            if old not in settings.renamed:
                name = settings.renamed.get(new, new)
                aliases[name] = (*listed(aliases.get(name)), old)
        return replace(settings, aliases=aliases)

    @cached_property
    def topics_of(self) -> Mapping[str, list[Topic]]:
        found = defaultdict(list)
        for topic in self.topics:
            for record_id in topic.record_ids:
                found[record_id].append(topic)
        return found

    @cached_property
    def introductions(self) -> Mapping[str, Record]:
        """By the topic that its file or its title names."""
        keys = {spelling: topic.key for topic in self.topics for spelling in topic.spellings}
        found: dict[str, Record] = {}
        for note in self._introductions:
            named = [topic_key(note.shown_path.removesuffix(".md")), topic_key(note.title)]
            found.setdefault(next((keys[name] for name in named if name in keys), named[1]), note)
        return found

    def episodes_of(self, record: Record) -> list[Episode]:
        """Return a record's episodes, in order, without the words of hidden decisions."""
        if record.id not in self._episodes:
            found = self._written_episodes(record)
            if self.hidden:
                found = [without_hidden(episode, record, self.hidden) for episode in found]
            self._episodes[record.id] = found
        return self._episodes[record.id]

    def _written_episodes(self, record: Record) -> list[Episode]:
        gist = self._note_gists().get(record.id)
        episodes = gist.episodes if gist else []
        if record.id in self._with_hidden_decisions:  # a model may have retold one in any words
            return [episode.by_rules or episode for episode in episodes]
        return episodes

    @cached_property
    def _with_hidden_decisions(self) -> Mapping[str, set[str]]:
        """The marks of the hidden decisions, by their record's id."""
        marks = defaultdict(set)
        for decision in self.hidden.decisions:
            marks[decision.record.id].add(decision.finding.mark)
        return dict(marks)

    def hide_in_titles(self) -> None:
        """Change each record's title that says the words of a hidden decision."""
        for record in self.records if self.hidden else ():
            episodes = [e.by_rules or e for e in self._written_episodes(record)]
            if (title := shown_title(record, episodes, self.hidden)) != record.title:
                record.title = title
                self._retitled.add(record.id)

    def day_of(self, episode: Episode) -> str | None:
        """Return the day on which an episode began, or else its record's."""
        day = episode.started and parse_day(episode.started, self._zone)
        return day or self.by_id[episode.record_id].date

    @cached_property
    def handoffs(self) -> HandOffs:
        """The work that episodes handed on to other sessions."""
        return find_handoffs(self.records, self.episodes_of)

    def decisions_during(self, episode: Episode) -> list[Decision]:
        """Return the decisions that were made or repeated in an episode, in order."""
        turns = {(episode.record_id, anchor) for anchor in episode.anchors}
        return [
            decision
            for decision in self.decisions_of.get(episode.record_id, [])
            if any((source.record.id, source.anchor) in turns for source in decision.sources)
        ]

    def work_after(self, decision: Decision) -> list[HandOff]:
        """Return the work that a decision's episode handed on after it."""
        sources = decision.sources
        return [h for s in sources for h in self.handoffs.after(s.record.id, s.finding.time)]

    @cached_property
    def episodes(self) -> list[Episode]:
        """Every episode: the newest record's first, and each record's in order."""
        return [episode for record in self.records for episode in self.episodes_of(record)]

    @cached_property
    def decision_log(self) -> DecisionLog:
        gists = self._note_gists()
        episodes = {key: gists[key].episodes for key in self.by_id if key in gists}
        findings: dict[str, list[Finding]] = {key: [] for key in self.by_id}
        for key, own in episodes.items():
            findings[key] = with_commits(gists[key].findings, own, self.by_id[key], self._zone)
        return compile_log(self.by_id, findings, episodes, lambda: self.resolver, self._curation)

    @cached_property
    def decisions(self) -> list[Decision]:
        """Newest first, each with the work that it handed on."""
        for decision in self.decision_log.decisions:
            episodes = {
                (h.target.record_id, h.target.id): h.target for h in self.work_after(decision)
            }
            decision.handed_on = [(self.by_id[e.record_id], e) for e in episodes.values()]
        return self.decision_log.decisions

    @cached_property
    def decisions_of(self) -> Mapping[str, list[Decision]]:
        """By the id of each record that states or repeats them, in the order they were made."""
        found = defaultdict(list)
        for decision in reversed(self.decisions):
            for record_id in dict.fromkeys(source.record.id for source in decision.sources):
                found[record_id].append(decision)
        return found

    @cached_property
    def resolver(self) -> Resolver:
        aliases = ((alias, record.path) for record in self.records for alias in record.aliases)
        return Resolver([*self.by_path, *self._attachments], aliases)

    @cached_property
    def backlinks(self) -> Mapping[str, list[Record]]:
        sources = defaultdict(list)
        for record in self.records:
            links = self.gists[record.id].links
            for path in dict.fromkeys(self.resolver.resolve(to, record.path)[0] for to in links):
                if path in self.by_path and path != record.path:
                    sources[self.by_path[path].id].append(record)
        return sources

    @cached_property
    def children(self) -> Mapping[str | None, list[Record]]:
        found = defaultdict(list)
        for record in self.records:
            found[record.parent_id].append(record)
        return found

    @cached_property
    def visits(self) -> Mapping[str, list[Visit]]:
        return {r.id: visits_of(r, self.gists[r.id].turns_at) for r in self.records}

    @cached_property
    def history(self) -> list[Visit]:
        """Every visit, newest first."""
        return sorted(chain(*self.visits.values()), key=lambda visit: visit.moment, reverse=True)

    @cached_property
    def present(self) -> Present:
        """What pages take for today."""
        return present_of(self.history)

    def members(self, topic: Topic) -> list[Record]:
        return [self.by_id[record_id] for record_id in topic.record_ids]

    def topics_among(self, records: Iterable[Record]) -> list[tuple[Topic, int]]:
        """The topics of these records, with how many of them each has, most first."""
        return Counter([t for record in records for t in self.topics_of[record.id]]).most_common()

    @cached_property
    def changelog(self) -> Changelog:
        """What happened, as the pages tell it."""
        return Changelog(self, self._zone)

    def is_wholly_about(self, topic: Topic, record: Record) -> bool:
        """Tell whether a record with no episodes is about its title or tag throughout."""
        if record.id not in topic.filed:
            return False
        prompts = self.gists[record.id].prompt_count
        is_short = prompts <= _SHORT_SESSION_PROMPTS and not is_reflections(record)
        return is_short or len(self.topics_of[record.id]) == 1

    def topics_of_decision(self, decision: Decision) -> list[Topic]:
        """Return those of its record's topics that it names, or that its episode is about."""
        if decision not in self._decision_topics:
            finding = decision.finding
            stated = [*finding.choice, *finding.reasons, *filter(None, [finding.question])]
            words = "\n".join([decision.title, *finding.topics, *(e.text for e in stated)])
            self._decision_topics[decision] = [
                topic
                for topic in self.topics_of[decision.record.id]
                if topic.is_project or topic.is_named_in(words) or self._is_under(topic, decision)
            ]
        return self._decision_topics[decision]

    def _is_under(self, topic: Topic, decision: Decision) -> bool:
        record = decision.record
        if decision.finding.topics:  # a model has said what it is about
            return False
        if record.findings or not (episodes := self.episodes_of(record)):
            return self.is_wholly_about(topic, record)
        return any(decision.anchor in e.anchors for e in episodes_about(topic, record, episodes))
