"""A record cut down to the passages that pages cite, with its findings stored beside them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from pathlib import PurePosixPath
from typing import NamedTuple

from whywiki.config import Settings
from whywiki.knowledge.cited.stored_findings import stored
from whywiki.knowledge.decisions.committed import with_commits
from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.divided import Divided
from whywiki.knowledge.gist import gist_of
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.model import Record, Turn
from whywiki.text.excerpt import Excerpt
from whywiki.text.markup import without_links
from whywiki.text.sentences import sentences_of
from whywiki.vault.dates import local_time
from whywiki.vault.findings import PASSAGE_LISTS, SINGLE_PASSAGES, StoredEpisode, encode, letters
from whywiki.vault.write import NUMBER_KEYS

_NOTHING_CITED = "…"
# What filters, project pages and the timeline's totals are made from.
_KEPT_PROPERTIES = ("project", "projects", "author", "authors", "topics", *NUMBER_KEYS)


class Cited(NamedTuple):
    """What pages take from one record."""

    findings: Sequence[Finding]
    quotes: Sequence[Quote]
    prompt_count: int
    episodes: Sequence[StoredEpisode] = ()
    passages: Sequence[Excerpt] = ()  # those that a model's articles cite


def citable(divided: Divided, settings: Settings) -> Record:
    """The record reduced to all that a page could cite, which depends on no other record."""
    record, gist = divided.record, gist_of(divided, settings)
    findings = with_commits(gist.findings, gist.episodes, record, settings.zone)
    return reduced(record, Cited(findings, gist.quotes, gist.prompt_count), settings.zone)


def reduced(record: Record, cited: Cited, zone: tzinfo) -> Record:
    """Keep only the cited words. It can be applied to its own result, with fewer citations."""
    findings = cited.findings
    by_anchor = {turn.anchor: turn for turn in record.turns}
    passages: defaultdict[str, list[str]] = defaultdict(list)
    for finding in findings:
        passages.setdefault(finding.anchor, [])
        for excerpt in _excerpts(finding):
            # A link would lead to an attachment, or embed a note, that no page shows.
            passages[excerpt.anchor].append(without_links(excerpt.text))
    for quote in cited.quotes:
        passages[quote.anchor].append(_as_written(quote, by_anchor[quote.anchor]))
    for episode in cited.episodes:
        for anchor in (episode.first, episode.last):
            passages.setdefault(anchor, [])
        if episode.result:
            passages[episode.result.anchor].append(without_links(episode.result.text))
    for passage in cited.passages:
        passages[passage.anchor].append(passage.text)
    for turn in _ends(record):
        passages.setdefault(turn.anchor, [])
    turns = [
        Turn(turn.role, _joined(passages[turn.anchor], turn), turn.anchor, turn.time)
        for turn in record.turns
        if turn.anchor in passages
    ]
    result = with_only(record, turns, zone)
    # A correction adds its decision anew in every wiki that reads it.
    found = [finding for finding in findings if finding.rule != "added"]
    kept = stored(found, cited.quotes, cited.prompt_count)
    kept.episodes = list(cited.episodes)
    result.findings = encode(kept)
    if any(finding.rule == "record" for finding in findings):
        # A decision record is named after its decision, and the others refer to it by that name.
        result.title, result.shown_path = record.title, record.shown_path
    return result


def with_only(record: Record, turns: list[Turn], zone: tzinfo) -> Record:
    """A new record of these turns. Each field is named, so that a later one stays in by default."""
    path = PurePosixPath(record.shown_path)
    if path.suffix.lower() in (".md", ".markdown"):
        path = path.with_name(f"{record.date or 'undated'}_{record.id}.md")
    return Record(
        id=record.id,
        shown_path=path.as_posix(),
        title=_title(record, turns, zone),
        date=record.date,
        source=record.source,
        session_id=record.session_id,
        kind=record.kind,
        rule=record.rule,
        tags=record.tags,
        properties={k: v for k, v in record.properties.items() if k in _KEPT_PROPERTIES},
        parent_id=record.parent_id,
        shared_with=record.shared_with,
        repository=record.repository,
        former_project=record.former_project,
        is_transcript=record.is_transcript,
        is_imported=record.is_imported,
        warnings=record.warnings,
        turns=turns,
    )


def _title(record: Record, turns: list[Turn], zone: tzinfo) -> str:
    """Title a record by where and when, since a title of its own is often the first prompt."""
    time = next((turn.time for turn in turns if turn.time), None)
    begun = local_time(time, zone) if time else None
    when = f"{begun:%Y-%m-%d %H:%M}" if begun else record.date
    return " · ".join(filter(None, (record.value("project"), record.source, when))) or record.id


def _ends(record: Record) -> list[Turn]:
    """The turns that keep a session a session, and tell date filters which days it spans."""
    turns = [turn for turn in record.turns if turn.role in ("user", "assistant")]
    timed = [turn for turn in turns if turn.time]
    if not timed:
        return (turns or record.turns)[:1]
    first, last = timed[0], timed[-1]
    return [first] if str(first.time)[:10] == str(last.time)[:10] else [first, last]


def _excerpts(finding: Finding) -> Iterator[Excerpt]:
    for part in PASSAGE_LISTS:
        yield from getattr(finding, part)
    yield from filter(None, (getattr(finding, part) for part in SINGLE_PASSAGES))


def _as_written(quote: Quote, turn: Turn) -> str:
    """Find a quote in its turn with its Markdown marks, without which code would not stay code."""
    wanted = letters(quote.text)
    run: list[str] = []
    matched = ""
    for sentence in sentences_of(turn):
        text = without_links(sentence.text)
        if not wanted.startswith(matched + letters(text)):
            run, matched = [], ""
        if letters(text) and wanted.startswith(matched + letters(text)):
            run.append(text)
            matched += letters(text)
        if run and matched == wanted:
            return " ".join(run)
    return quote.text


def _joined(passages: Iterable[str], turn: Turn) -> str:
    """Make a paragraph of each passage, in the turn's order. Drop one that is part of another."""
    kept: dict[str, str] = {}
    for text in sorted(passages, key=lambda text: -len(letters(text))):
        key = letters(text)
        if not any(key in longer for longer in kept):
            kept[key] = text
    whole = letters(without_links(turn.text))
    return "\n\n".join(kept[key] for key in sorted(kept, key=whole.find)) or _NOTHING_CITED
