"""The reflections that travel with an export."""

import json

from whywiki.model import Record
from whywiki.vault.findings import VERSION, VERSION_KEY
from whywiki.vault.reflections.model import Reflection, entries_of
from whywiki.vault.reflections.parse import TEXTS, Row


def exported_lines(record: Record) -> list[str]:
    """Write a record's entries as JSON lines that read back as the same entries."""
    mark = {VERSION_KEY: VERSION} if record.findings else {}
    return [json.dumps(_row(entry) | mark, ensure_ascii=False) for entry in entries_of(record)]


def _row(entry: Reflection) -> Row:
    metrics = {m.name: {"value": m.value, "measured": m.measured} for m in entry.metrics}
    row = {
        "ts": entry.time or entry.day,
        **{field: getattr(entry, field) for field in TEXTS},
        "hypothesis_verdict": entry.verdict,
        **{field: getattr(entry, field) for field in ("cost_usd", "worry", "settles", "tags")},
        "metrics": {
            name: metric["value"] if metric["measured"] is None else metric
            for name, metric in metrics.items()
        },
        "reflection_id": entry.id,
    }
    return dict(entry.others) | {k: v for k, v in row.items() if v not in (None, "", (), {})}
