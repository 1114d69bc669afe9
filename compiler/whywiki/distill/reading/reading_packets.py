"""Readings as a kind of packet: which turns go together, and in what order."""

from collections import defaultdict, deque
from collections.abc import Iterator, Set
from itertools import islice
from typing import NamedTuple

import msgspec

from whywiki.distill.packets import Outdated, Packet, Refused, Scope, decoded
from whywiki.distill.reading import prompt
from whywiki.distill.reading.answer import ReadingAnswer, drop_unsound, faults_in
from whywiki.distill.reading.sheet import SessionSheet
from whywiki.distill.reading.storing import store
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.readings.unread import Readable
from whywiki.model import Record
from whywiki.store.deriving import READABLE
from whywiki.text.tokens import count_tokens
from whywiki.vault.readings.stored import parts_of
from whywiki.wiki import Wiki

_TOKENS_OF_TOPICS = 300
_MAX_SESSIONS = 12  # in one packet: a model grows careless over a longer answer
_LOOK_AHEAD = 30  # records among which to find one that still fits


class _Memo(msgspec.Struct):
    keys: dict[str, list[str]]  # the blocks, by record
    digest: str  # of the sheet
    known: list[str]  # the marks of the known decisions
    is_forced: bool


class _Waiting(NamedTuple):
    record: Record
    blocks: list[Readable]


class ReadingPackets:
    name = "reading"

    def due(self, wiki: Wiki, scope: Scope, taken: Set[str]) -> Iterator[Packet]:
        """Yield packets of one project each, the newest sessions first."""
        fixed = count_tokens(prompt.INSTRUCTIONS) + _TOKENS_OF_TOPICS
        room = int((scope.size - fixed) / (1 + prompt.KNOWN_SHARE))
        waiting = _waiting(wiki, scope, taken)
        queues: defaultdict[str | None, deque[_Waiting]] = defaultdict(deque)
        for one in waiting:
            queues[one.record.value("project")].append(one)
        for one in waiting:
            while one.blocks:
                keys = _fill(queues[one.record.value("project")], room)
                yield self._packet(wiki, keys, scope)

    def accept(self, wiki: Wiki, memo: str, answer: str, writer: str) -> str:
        """Store a part of a reading for each session, if the whole answer passes."""
        asked = msgspec.json.decode(memo, type=_Memo)
        is_there = asked.keys.keys() <= wiki.by_id.keys()
        if not is_there or (sheet := _sheet(wiki, asked.keys)).digest != asked.digest:
            raise Outdated("A record in this packet has since been changed or withheld.")
        for session in sheet.sessions:
            read = {key for part in parts_of(session.record) for key in part.read}
            if not asked.is_forced and read.intersection(asked.keys[session.record.id]):
                raise Outdated("Another agent has since read a part of this packet.")
        given = decoded(answer, ReadingAnswer)
        if faults := list(faults_in(given, sheet, len(asked.known))):
            raise Refused(faults)
        drop_unsound(given, sheet)
        store(given, sheet, asked.known, writer, wiki.project)
        episodes = sum(len(entry.episodes) for entry in given.sessions)
        decisions = sum(len(entry.decisions) for entry in given.sessions)
        return f"sessions: {len(given.sessions)}, episodes: {episodes}, decisions: {decisions}"

    def _packet(self, wiki: Wiki, keys: dict[str, list[str]], scope: Scope) -> Packet:
        graph = wiki.graph
        oldest_first = sorted(keys, key=lambda key: _moments(graph.by_id[key], graph)[0])
        keys = {key: keys[key] for key in oldest_first}
        sheet = _sheet(wiki, keys)
        newest = sheet.sessions[-1].record
        project = newest.value("project")
        known = prompt.known_decisions(sheet, graph)
        memo = _Memo(keys, sheet.digest, [d.finding.mark for d in known], scope.is_forced)
        return Packet(
            kind=self.name,
            project=project,
            subject=" ".join(filter(None, (project, newest.date))) or "notes",
            claims=[_claim(record, key) for record in keys for key in keys[record]],
            memo=msgspec.json.encode(memo).decode(),
            prompt=prompt.prompt_for(sheet, known, prompt.known_topics(project, graph)),
        )


def _claim(record_id: str, key: str) -> str:
    return f"{record_id}#{key}"


def _sheet(wiki: Wiki, keys: dict[str, list[str]]) -> SessionSheet:
    sheet = SessionSheet()
    for record_id, own in keys.items():
        record = wiki.load(record_id)
        sheet.add(record, own, wiki.graph.episodes_of(record))
    return sheet


def _waiting(wiki: Wiki, scope: Scope, taken: Set[str]) -> list[_Waiting]:
    """List what is to be read, the most urgent first."""
    graph, waiting = wiki.graph, []
    for record_id, blocks in wiki.by_record(READABLE, dict[str, list[Readable]]).items():
        record = wiki.by_id[record_id]
        due = [block for block in blocks if scope.is_forced or not block.is_read]
        due = [block for block in due if _claim(record_id, block.key) not in taken]
        if not (due and scope.has_project(record.value("project"))):
            continue
        if any(scope.has_day(moment[:10]) for moment in _moments(record, graph)):
            waiting.append(_Waiting(record, due))
    return sorted(waiting, key=lambda one: _urgency(one.record, graph), reverse=True)


def _moments(record: Record, graph: Graph) -> list[str]:
    """When a session was worked on, in order."""
    episodes = graph.episodes_of(record)
    moments = sorted(visit.moment for visit in graph.visits[record.id]) or [record.date or ""]
    started = episodes[0].started if episodes else None
    return [f"{moments[0]} {started}" if started else moments[0], *moments[1:]]


def _urgency(record: Record, graph: Graph) -> tuple[bool, str, int, str]:
    """Rank people's sessions before sub-agents', then by day, then by how much they settle."""
    is_sub_agent = bool(record.parent_id) and record.kind == "agent_work"
    weight = sum(not finding.is_doubtful for finding in graph.gists[record.id].findings)
    weight += sum(len(episode.commits) for episode in graph.episodes_of(record))
    return not is_sub_agent, _moments(record, graph)[-1][:10], weight, record.id


def _fill(queue: deque[_Waiting], room: int) -> dict[str, list[str]]:
    """Take the first record or a part of it, and then any of the next that fit whole."""
    keys: dict[str, list[str]] = {}
    for record, blocks in islice(queue, _LOOK_AHEAD):
        count = _fitting(blocks, room)
        if not blocks or (keys and count < len(blocks)):
            continue
        count = max(count, 1)
        keys[record.id] = [block.key for block in blocks[:count]]
        room -= sum(block.tokens for block in blocks[:count])
        del blocks[:count]
        if len(keys) == _MAX_SESSIONS:
            break
    while queue and not queue[0].blocks:
        queue.popleft()
    return keys


def _fitting(blocks: list[Readable], room: int) -> int:
    """Count the blocks that fit. If not all do, end before a prompt in the second half."""
    used, cut = 0, 0
    for count, block in enumerate(blocks):
        if block.is_prompt and used > room / 2:
            cut = count
        used += block.tokens
        if used > room:
            return cut or count
    return len(blocks)
