"""The findings as a page of the local site."""

import re
from datetime import datetime

from whywiki.lint import lint
from whywiki.lint.fault import WordedFault, by_fix, grouped
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.wiki import Wiki

_URL = "records/lint/"
_FIXES_SHOWN = 10  # for each check
_ROWS_OPEN = 5
_ROWS_SHOWN = 100  # for each fix


def lint_page(wiki: Wiki) -> Page:
    project = wiki.project
    labels = wiki.composer.labels
    findings = lint(wiki, datetime.now(project.settings.zone).date(), language=project.language)
    sections, columns = [], [labels["lint:where"], labels["lint:what"]]
    for (severity, check), group in grouped(findings).items():
        title = f"{check} · {labels[f'lint:{severity}'].format(len(group))}"
        own, rest = [], len(group)
        for fix, same in by_fix(group)[:_FIXES_SHOWN]:
            rows = list(map(_row, same[:_ROWS_SHOWN]))
            more = Section("", labels["lint:more"], "table", rows[_ROWS_OPEN:], columns=columns)
            own += [
                _line(labels["lint:fix"].format(fix)),
                Section("", "", "table", rows[:_ROWS_OPEN], [more], columns),
            ]
            rest -= len(rows)
        own[0].key, own[0].title = f"{severity}-{check}", title
        sections += own
        if rest:
            sections.append(_line(labels["lint:rest"].format(rest)))
    notice = None if findings else labels["lint:clean"]
    return Page(_URL, labels["lint"], [labels["lint:local"]], sections, notice=notice)


def _line(text: str) -> Section:
    return Section(
        "", "", "quotes", [Item(Link("", ""), quote=Link(re.sub("`(.*?)`", r"“\1”", text), ""))]
    )


def _row(finding: WordedFault) -> Item:
    return Item(Link(f"{finding.path}:{finding.line}", finding.url or ""), [finding.message])
