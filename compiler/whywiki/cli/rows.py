"""What `--json` says of a record and of a decision."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whywiki.knowledge.decisions.model import Decision
    from whywiki.knowledge.episodes.model import Episode
    from whywiki.model import Record, Turn
    from whywiki.search.engine import Results
    from whywiki.search.hit import Hit


def record_row(record: Record) -> dict[str, Any]:
    return {
        "id": record.id,
        "path": record.path,
        "url": record.url,
        "title": record.title,
        "date": record.date,
        "source": record.source,
        "session_id": record.session_id,
        "record_kind": record.kind,
        "rule": record.rule,
        "tags": record.tags,
    }


def turn_rows(record: Record, turns: list[Turn]) -> dict[str, Any]:
    has_preface = record.is_transcript and turns[0].role == "note"
    spoken = turns[1:] if has_preface else turns
    rows = [
        {
            "role": "user" if turn.role == "note" else turn.role,
            "text": turn.text,
            "anchor": turn.anchor,
            "time": turn.time,
            "label": turn.label,
            "facts": _plain(turn.facts),
        }
        for turn in spoken
    ]
    preface = turns[0].text if has_preface else None
    return {"properties": record.properties, "preface": preface, "turns": rows}


def results_row(results: Results, records: Mapping[int, Record]) -> dict[str, Any]:
    """Describe what a search found among `records`."""

    def hit_row(hit: Hit) -> dict[str, Any]:
        record = records[hit.document]
        return record_row(record) | {
            "url": hit.url,
            "project": record.value("project"),
            "episode": hit.episode,
            "title_written_by": hit.title_written_by,
            "snippet": hit.snippet,
            "role": hit.role,
        }

    return {
        "total": results.total,
        "counts": results.counts,
        "hits": [hit_row(hit) for hit in results.hits],
        "pages": [_page_row(page) for page in results.pages],
        "changes": [hit_row(hit) for hit in results.changes],
        "unknown_words": results.unknown_words,
        "unknown_filters": results.unknown_filters,
    }


def _page_row(page: Hit) -> dict[str, Any]:
    from whywiki.knowledge.decisions.standing import IN_DOUBT

    return {
        "url": page.url,
        "title": page.title,
        "title_written_by": page.title_written_by,
        "snippet": page.snippet,
        "status": page.kind and page.kind.removesuffix(IN_DOUBT),
        "may_be_replaced": page.kind and page.kind.endswith(IN_DOUBT),
    }


def episode_row(episode: Episode, record: Record) -> dict[str, Any]:
    return {
        "id": episode.id,
        "url": episode.url,
        "path": record.path,
        "session_id": record.session_id,
        "project": record.value("project"),
        "title": episode.title,
        "title_written_by": episode.written_by or None,
        "first": episode.first,
        "last": episode.last,
        "started": episode.started,
        "request": episode.request and episode.request.text,
        "result": episode.result and episode.result.text,
        "commits": [_plain(made.commit) for made in episode.commits],
        "pull_requests": [_plain(o.pull_request) for o in episode.pull_requests],
        "files": episode.files,
        "checks": _plain(episode.checks),
    }


def decision_row(decision: Decision) -> dict[str, Any]:
    from whywiki.knowledge.decisions.telling import told

    finding = decision.finding
    own = {part: words.text for part, words in decision.own_words.items()}
    parts = {"choice": "choice", "reason": "reasons", "rejected": "rejected", "outcome": "outcome"}
    return {
        "id": decision.id,
        "url": decision.url,
        "path": decision.record.path,
        "session_id": decision.record.session_id,
        "date": decision.date,
        "status": decision.status,
        "title": decision.title,
        "project": decision.project,
        "settled_by": finding.settled_by,
        "rule": finding.rule,
        "confirmed": decision.is_confirmed,
        "question": finding.question and finding.question.text,
        **{key: [line.text for line in told(decision, part)] for key, part in parts.items()},
        "own_reason": own.get("reasons"),
        "own_outcome": own.get("outcome"),
        "sources": [f"{source.record.url}#{source.anchor}" for source in decision.sources],
        "superseded_by": decision.successor and decision.successor.id,
        "may_be_replaced_by": [other.id for other in decision.may_be_replaced_by],
        "weight": decision.weight,
        "title_written_by": decision.title_written_by,
        "related": [other.id for other in decision.related],
    }


def _plain(value: object) -> Any:
    from msgspec import to_builtins  # `--help` imports this module, and no library

    return to_builtins(value)
