"""A record as a document for the search index, with each turn in its episode and its part."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from whywiki.config import Lenses
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.episodes.parts import parts_of
from whywiki.knowledge.gist import Gist
from whywiki.model import SPOKEN, Record, Turn
from whywiki.search.document import (
    ANSWERS,
    FILE_CLOSES,
    FILE_OPENS,
    Document,
    EpisodeLead,
    SearchedText,
    Title,
)

_WHY, _OUTCOME = ANSWERS["why"], ANSWERS["outcome"]


def record_document(record: Record, gist: Gist, lenses: Lenses) -> Document:
    """Lay out a record's speech, its commit messages, titles and edited files, and the rest."""
    placed = {turn.anchor: SearchedText(turn) for turn in record.turns}
    places = {anchor: place for place, anchor in enumerate(placed)}
    leads = []
    for number, episode in enumerate(gist.episodes):
        span = record.turns[places[episode.first] : places[episode.last] + 1]
        turns = [turn for turn in span if turn.role != "note"]
        answers = _answers(turns, gist, reports_work=record.kind in lenses.outcome)
        placed |= {turn.anchor: SearchedText(turn, number, answers[turn.anchor]) for turn in turns}
        leads.append(_lead(episode, answers))

    entries = [placed[turn.anchor]._replace(turn=turn) for turn in record.turns]
    said = [said for entry in entries for said in _speech(entry)]
    said += _properties(record)
    for episode, lead in zip(gist.episodes, leads, strict=True):
        opening = placed[lead.request or episode.first]
        if episode.written_by or episode.title_source != "record":  # the heading has that one
            said.append(opening._replace(answers=0, signpost=episode.title))
        said += [_edited_file(path, opening) for path in episode.files]
    said += _search_phrases(gist.findings, placed)
    return Document(
        card=(record.url, record.title, record.date, record.kind, record.source),
        heading=" · ".join([record.title, *record.aliases, *record.tags]),
        entries=said,
        quiet_entries=[
            SearchedText(e.turn, e.episode) for e in entries if e.turn.role not in SPOKEN
        ],
        episodes=leads,
        has_result=any(episode.result or episode.commits for episode in gist.episodes),
    )


def _answers(turns: list[Turn], gist: Gist, *, reports_work: bool) -> dict[str, int]:
    """Say by anchor whether each turn of an episode tells why, what came of it, or both."""
    findings = (finding for finding in gist.findings if not finding.is_doubtful)
    reasons = {excerpt.anchor for finding in findings for excerpt in finding.reasons}
    parts = parts_of(turns)
    told = [(turn, part) for turn, part in zip(turns, parts, strict=True) if _is_told(turn)]
    results = {turn.anchor for turn, part in told if part == "result"}
    if not results and reports_work:
        # Nothing was edited, so what came of it is in the replies or in a person's report.
        results = {t.anchor for t, part in told if t.role == "assistant" and part == "discussion"}
        results |= {q.anchor for q in gist.quotes if q.aspect in ("outcome", "failure") and q.score}
    answers = dict.fromkeys((turn.anchor for turn in turns), 0)
    for turn, part in told:
        if part == "discussion" or turn.anchor in reasons:
            answers[turn.anchor] |= _WHY
        if turn.anchor in results:
            answers[turn.anchor] |= _OUTCOME
    return answers


def _is_told(turn: Turn) -> bool:
    return turn.role in SPOKEN or bool(_messages(turn))


def _lead(episode: Episode, answers: dict[str, int]) -> EpisodeLead:
    discussion = [anchor for anchor, bits in answers.items() if bits & _WHY]
    results = [anchor for anchor, bits in answers.items() if bits & _OUTCOME]
    request = episode.request.anchor if episode.request else next(iter(discussion), None)
    result = episode.result.anchor if episode.result else next(reversed(results), None)
    return EpisodeLead(Title(episode.title, episode.written_by), request, result)


def _speech(entry: SearchedText) -> Iterator[SearchedText]:
    """Yield what a person or the agent said in a turn. A commit's message is speech too."""
    if entry.turn.role in SPOKEN:
        yield entry
    for message in _messages(entry.turn):
        yield entry._replace(turn=replace(entry.turn, text=message))


def _messages(turn: Turn) -> list[str]:
    if not turn.facts:
        return []
    messages = [f"{commit.subject}\n\n{commit.body}" for commit in turn.facts.commits]
    messages += [f"{request.title}\n\n{request.body}" for request in turn.facts.pull_requests]
    return [message.strip() for message in messages if message.strip()]


def _properties(record: Record) -> list[SearchedText]:
    """In a note, the properties are often the content."""
    if record.is_transcript or not record.properties:
        return []
    lines = (f"{key}: {', '.join(values)}" for key, values in record.properties.items())
    return [SearchedText(Turn("note", "\n".join(lines), record.turns[0].anchor))]


def _edited_file(path: str, opening: SearchedText) -> SearchedText:
    turn = Turn("tool", f"{FILE_OPENS}{path}{FILE_CLOSES}", opening.turn.anchor)
    return SearchedText(turn, opening.episode)


def _search_phrases(
    findings: Iterable[Finding], placed: dict[str, SearchedText]
) -> list[SearchedText]:
    """The phrases of one turn share a passage, so that they rank together."""
    by_anchor: dict[str, list[str]] = {}
    for finding in findings:
        if finding.phrases and finding.anchor in placed:
            by_anchor.setdefault(finding.anchor, []).extend(finding.phrases)
    return [
        placed[anchor]._replace(answers=placed[anchor].answers | _WHY, signpost="\n".join(own))
        for anchor, own in by_anchor.items()
    ]
