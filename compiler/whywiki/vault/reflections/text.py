"""A reflection as the Markdown of one turn."""

from whywiki.locales import labels_for
from whywiki.vault.reflections.model import Reflection


def number_text(number: float) -> str:
    return f"{number:,.10g}" if abs(number) < 1e10 else f"{number:,.0f}"


def entry_text(entry: Reflection, language: str) -> str:
    """Write a reflection as a list of its fields, named in the interface's language."""

    def word(key: str) -> str:
        return labels_for(language)[f"reflection:{key}"]

    metrics = (
        f"{metric.name} = {number_text(metric.value)}"
        + (word("estimate") if metric.measured is False else "")
        for metric in entry.metrics
    )
    fields = {
        "hypothesis": entry.hypothesis,
        "outcome": entry.outcome,
        "verdict": word(entry.verdict) if entry.verdict else "",
        "root_cause": entry.root_cause,
        "lesson": entry.lesson,
        "next_action": entry.next_action,
        "metrics": ", ".join(metrics),
        "settles": ", ".join(entry.settles),
    }
    rows = [(word(key), value) for key, value in fields.items() if value] + list(entry.others)
    cost = "" if entry.cost_usd is None else f"${number_text(entry.cost_usd)}"
    facts = " · ".join(filter(None, (entry.task_id, entry.status, entry.project, cost)))
    lines = [f"# {' '.join(entry.title.split())}"] if entry.title else []
    if facts:
        lines += [facts, ""]
    lines += [f"- **{key}:** " + value.replace("\n", "\n  ") for key, value in rows]
    return "\n".join(lines).strip() or entry.id
