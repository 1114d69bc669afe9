"""The findings as a page of the local site."""

import re
from datetime import datetime

from whywiki.lint import lint
from whywiki.lint.finding import Finding, by_fix, grouped
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.wiki import Wiki

_URL = "records/lint/"
_FIXES_SHOWN = 10  # for each check
_ROWS_OPEN = 5
_ROWS_SHOWN = 100  # for each fix
_LABELS = {
    "fix": ("Fix: {}", "直し方: {}"),
    "local": (
        "Only the local preview has this page",
        "このページはローカルのプレビューにだけあります",
    ),
    "clean": ("Nothing to mend.", "直すところはありません。"),
    "rest": ("{:,} more: whywiki lint --all", "残り {:,}件: whywiki lint --all"),
    "more": ("More", "続き"),
    "where": ("File and line", "ファイルと行"),
    "what": ("Finding", "内容"),
    "error": ("Errors: {:,}", "エラー {:,}件"),
    "warning": ("Warnings: {:,}", "警告 {:,}件"),
    "info": ("Suggestions: {:,}", "提案 {:,}件"),
}


def lint_page(wiki: Wiki) -> Page:
    project = wiki.project
    labels = {key: pair[project.language == "ja"] for key, pair in _LABELS.items()}
    findings = lint(wiki, datetime.now(project.settings.zone).date(), language=project.language)
    sections, columns = [], [labels["where"], labels["what"]]
    for (severity, check), group in grouped(findings).items():
        title = f"{check} · {labels[severity].format(len(group))}"
        own, rest = [], len(group)
        for fix, same in by_fix(group)[:_FIXES_SHOWN]:
            rows = list(map(_row, same[:_ROWS_SHOWN]))
            more = Section("", labels["more"], "table", rows[_ROWS_OPEN:], columns=columns)
            own += [
                _line(labels["fix"].format(fix)),
                Section("", "", "table", rows[:_ROWS_OPEN], [more], columns),
            ]
            rest -= len(rows)
        own[0].key, own[0].title = f"{severity}-{check}", title
        sections += [*own, _line(labels["rest"].format(rest))] if rest else own
    notice = None if findings else labels["clean"]
    return Page(_URL, wiki.composer.labels["lint"], [labels["local"]], sections, notice=notice)


def _line(text: str) -> Section:
    return Section(
        "", "", "quotes", [Item(Link("", ""), quote=Link(re.sub("`(.*?)`", r"“\1”", text), ""))]
    )


def _row(finding: Finding) -> Item:
    return Item(Link(f"{finding.path}:{finding.line}", finding.url or ""), [finding.message])
