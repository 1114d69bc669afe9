"""The episodes of one record."""

import hashlib

from whywiki.knowledge.episodes.cutting import is_prompt, stretches_of
from whywiki.knowledge.episodes.handoffs import given_in, taken_with
from whywiki.knowledge.episodes.model import Episode, MadeCommit, OpenedPullRequest
from whywiki.knowledge.episodes.parts import opening_passage, request_turn, result_turn
from whywiki.knowledge.episodes.titles import title_of
from whywiki.model import Record, Turn
from whywiki.vault.speech.injected import is_command


def episodes_of(record: Record) -> list[Episode]:
    """Divide a transcript into episodes, in order. A plain note has none."""
    stretches = stretches_of(turn for turn in record.turns if turn.role != "note")
    return [_episode(turns, record, is_first=not n) for n, turns in enumerate(stretches)]


def _episode(turns: list[Turn], record: Record, *, is_first: bool) -> Episode:
    title, title_source = title_of(turns, record, is_first=is_first)
    times = [turn.time for turn in turns if turn.time]
    episode = Episode(
        id=hashlib.sha256(f"{record.id} {turns[0].anchor}".encode()).hexdigest()[:10],
        record_id=record.id,
        title=title,
        title_source=title_source,
        first=turns[0].anchor,
        last=turns[-1].anchor,
        started=times[0] if times else None,
        ended=times[-1] if times else None,
        request=opening_passage(request_turn(turns)),
        result=opening_passage(result_turn(turns)),
    )
    _add_work(episode, turns)
    episode.given = given_in(turns, record)
    if prompt := next((t for t in turns if is_prompt(t) and not is_command(t.text)), None):
        episode.taken, episode.asked = taken_with(prompt.text), prompt.time
    return episode


def _add_work(episode: Episode, turns: list[Turn]) -> None:
    checks = {}
    for turn in turns:
        if not turn.facts:
            continue
        episode.files += turn.facts.files
        checks.update({check.kind: check for check in turn.facts.checks})
        for commit in turn.facts.commits:
            episode.commits.append(MadeCommit(commit, turn.anchor, turn.time))
        for request in turn.facts.pull_requests:
            episode.pull_requests.append(OpenedPullRequest(request, turn.anchor, turn.time))
    episode.files = list(dict.fromkeys(episode.files))
    episode.checks = list(checks.values())
