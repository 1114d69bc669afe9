"""A decision as a Markdown Architectural Decision Record (MADR)."""

import yaml

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.telling import told
from whywiki.locales import Labels
from whywiki.site.pages.decision_page import cautions
from whywiki.site.render.markdown_page import escaped
from whywiki.text.markup import plain


def madr(decision: Decision, labels: Labels) -> str:
    """The headings are the format's own, so they stay in English."""
    finding, successor = decision.finding, decision.successor

    def listed(part: str) -> list[str]:
        return [f"* {escaped(plain(line.text))}" for line in told(decision, part)]

    fields = {
        "status": f"superseded by {successor.title}" if successor else decision.status,
        "date": decision.date,
        "decision-makers": finding.settled_by != "agent" and decision.record.value("author"),
    }
    question = [escaped(plain(finding.question.text))] if finding.question else []
    sources = [
        f"* {escaped(s.record.title)}: `{s.record.url}#{s.anchor}`" for s in decision.sources
    ]
    remarks = [labels[f"by:{finding.settled_by}"], *map(escaped, cautions(decision, labels))]
    sections = {
        "## Context and Problem Statement": question or [escaped(decision.record.title)],
        "## Decision Drivers": listed("reasons") or [labels["decision:no_reason"]],
        "## Considered Options": [f"* {escaped(decision.title)}", *listed("rejected")],
        "## Decision Outcome": [
            f'Chosen option: "{escaped(decision.title)}"',
            "",
            *listed("choice"),
        ],
        "### Consequences": listed("outcome"),
        "## More Information": [" · ".join(remarks), "", *sources],
    }
    head = yaml.safe_dump(
        {k: v for k, v in fields.items() if v}, allow_unicode=True, sort_keys=False
    )
    blocks = [f"---\n{head}---", f"# {escaped(decision.title)}"]
    blocks += ["\n".join([heading, "", *lines]) for heading, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"
