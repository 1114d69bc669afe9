"""The episodes of one record."""

import hashlib
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from whywiki.knowledge.episodes.cutting import as_exported, is_prompt, stretches_of
from whywiki.knowledge.episodes.handoffs import given_in, taken_with
from whywiki.knowledge.episodes.headlines import stands_alone
from whywiki.knowledge.episodes.model import SUMMARIES, Episode, MadeCommit, OpenedPullRequest
from whywiki.knowledge.episodes.passages import reports_in, request_of, result_of
from whywiki.knowledge.episodes.record_titles import prompt_in_title, whole_opening
from whywiki.knowledge.episodes.titles import Setting, title_of
from whywiki.model import Record, Turn
from whywiki.text.markup import without_links
from whywiki.vault.findings import letters
from whywiki.vault.speech.injected import is_command

_ID_CHARS = 10
_NAMING_CHARS = 200


def retitle(record: Record, episodes: Iterator[Episode]) -> None:
    """Give a session that is named only after its first prompt a title that makes sense alone."""
    if not record.is_transcript or record.findings or not (repeated := prompt_in_title(record)):
        return
    is_clear = repeated == "whole" and stands_alone(record.title)
    title = None
    if not any(turn.facts or turn.label for turn in record.turns):
        # A plain chat holds no summary, so a clear opening is the best that it has.
        title = record.title if is_clear else whole_opening(record)
    if not title and (first := next(episodes, None)):
        title = record.title if is_clear and first.title_source not in SUMMARIES else first.title
    if title and letters(title).lower() != letters(record.title).lower():
        record.written_title, record.title = record.title, title


def each_episode(record: Record) -> Iterator[Episode]:
    """Divide a transcript into episodes, in order. A plain note has none."""
    stretches = stretches_of(as_exported(turn) for turn in record.turns if turn.role != "note")
    if not (first := next(stretches, None)):
        return
    name = (
        (record.authors_id or record.id) if record.session_id else _name_by_content(record, first)
    )
    is_prompt_title = record.written_title or prompt_in_title(record)
    setting = Setting(None if is_prompt_title else record.title, has_earlier_commits=False)
    for turns in chain([first], stretches):
        episode = _episode(turns, record, name, setting)
        yield episode
        has_commits = setting.has_earlier_commits or bool(episode.commits)
        setting = Setting(None, has_commits and not episode.pull_requests)


def _name_by_content(record: Record, turns: list[Turn]) -> str:
    """A note with no session id gets another record id when it is renamed or exported."""
    spoken = [turn.text for turn in turns if turn.role in ("user", "assistant")][:2]
    # An export has only the label of a link to a note that is held back.
    return " ".join([record.date or "", *(without_links(text)[:_NAMING_CHARS] for text in spoken)])


def _episode(turns: list[Turn], record: Record, name: str, setting: Setting) -> Episode:
    times = [turn.time for turn in turns if turn.time]
    episode = Episode(
        id=hashlib.sha256(f"{name} {turns[0].anchor}".encode()).hexdigest()[:_ID_CHARS],
        record_id=record.id,
        title="",
        title_source="record",
        first=turns[0].anchor,
        last=turns[-1].anchor,
        anchors=[turn.anchor for turn in turns],
        started=times[0] if times else None,
        ended=times[-1] if times else None,
        request=request_of(turns),
        given=given_in(turns, record),
    )
    _add_work(episode, turns)
    reports = reports_in(turns)
    title = title_of(episode, turns, reports, setting)
    episode.title = title.words or record.written_title or record.title
    episode.title_source, episode.title_anchor = title.source, title.anchor
    episode.result = result_of(turns, reports, episode.title, title.summary)
    prompt = next((t for t in turns if is_prompt(t) and not is_command(t.text)), None)
    if prompt and prompt.time:
        episode.taken, episode.asked = taken_with(prompt.text), prompt.time
    return episode


def _without_repeats(commits: list[MadeCommit]) -> list[MadeCommit]:
    """A commit that was amended, or made again with the same subject, shows as it ended."""
    kept: dict[str, MadeCommit] = {}
    for made in commits:
        commit = made.commit
        earlier = kept.pop(commit.subject, None)
        if not earlier and commit.is_amend and kept:
            _, earlier = kept.popitem()
        if earlier:
            made.former = [*earlier.former, earlier.commit]
            if not commit.body and commit.subject == earlier.commit.subject:
                made.commit = replace(commit, body=earlier.commit.body)
        kept[commit.subject] = made
    return list(kept.values())


def _add_work(episode: Episode, turns: list[Turn]) -> None:
    checks = {}
    for turn in turns:
        if not turn.facts:
            continue
        episode.files += turn.facts.files
        for path in turn.facts.files if turn.time else ():
            episode.edit_times.setdefault(path, []).append(str(turn.time))
        checks.update({check.kind: check for check in turn.facts.checks})
        for commit in turn.facts.commits:
            episode.commits.append(MadeCommit(commit, turn.anchor, turn.time))
        for request in turn.facts.pull_requests:
            episode.pull_requests.append(OpenedPullRequest(request, turn.anchor, turn.time))
    episode.commits = _without_repeats(episode.commits)
    episode.files = list(dict.fromkeys(episode.files))
    episode.checks = list(checks.values())
