"""Decisions as people really write them: dated records, tables, odd spaces and typed answers."""

import pytest

from test_decisions import dialog, found

BODY = "## Context\n\nOrders get lost.\n\n## Decision\n\nWe will order by {}.\n"


@pytest.mark.parametrize("day", ["20260203", "2026-02-03", "ADR-20260203", "202602031015"])
def test_decision_records_named_by_their_day(wiki, day):
    old, new = f"{day}-fax.md", f"{day}-email.md"
    wiki.add(old, f"# Fax\n\n- Status: superseded by [email]({new})\n\n" + BODY.format("fax"))
    wiki.add(new, "# Email\n\n- Status: accepted\n\n" + BODY.format("email"))
    rows = {row["title"]: row for row in wiki.rows("decisions")}
    assert [row["rule"] for row in rows.values()] == ["record", "record"]
    assert rows["Fax"]["superseded_by"] == rows["Email"]["id"]


def test_dated_minutes_keep_each_decision(wiki):
    listed = "## Decisions\n\n- Close the shop on Mondays.\n- Lease a second oven.\n"
    wiki.add("2026-02-03 meeting.md", f"Status: done\n\n## Context\n\nWinter.\n\n{listed}")
    assert [row["rule"] for row in wiki.rows("decisions")] == ["section", "section"]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("adr-template", 0),
        ("_template", 0),
        ("YYYYMMDD-adr-template-minimal", 0),
        ("0000-bakery-template", 0),
        ("ADRテンプレート", 0),
        ("0007-email-template", 1),
    ],
)
def test_a_template_is_no_decision(wiki, name, count):
    wiki.add(f"{name}.md", "# Title\n\nStatus: accepted\n\n" + BODY.format("the chosen way"))
    assert [row["rule"] for row in wiki.rows("decisions")] == ["record"] * count


@pytest.mark.parametrize(
    ("table", "status"),
    [
        ("| Status | Date | By |\n|:--|:--|:--|\n| Accepted | 2026-02-03 | Ann |", "accepted"),
        ("| **Date** | **Status** |\n| --- | --- |\n| 2026-02-03 | Rejected |", "rejected"),
        ("| Status | Accepted |\n|---|---|\n| Date | 2026-02-03 |", "accepted"),
        ("| Status | Decided on | Date |\n|-|-|-|\n| Proposed | | 2026-02-03 |", "proposed"),
        ("| 項目 | 内容 |\n|---|---|\n| ステータス | 却下 |\n| 日付 | 2026-02-03 |", "rejected"),
        ("| ステータス | 決定日 |\n|---|---|\n| 提案中 | 2026-02-03 |", "proposed"),
        ("## Status\n\n| Status | Date |\n|---|---|\n| Accepted | 2026-02-03 |", "accepted"),
    ],
)
def test_status_and_date_in_a_table(wiki, table, status):
    wiki.add("001-fax.md", f"# Fax\n\n{table}\n\n" + BODY.format("fax"))
    [decision] = wiki.rows("decisions")
    assert (decision["status"], decision["date"]) == (status, "2026-02-03")


@pytest.mark.parametrize("space", ["\xa0", "\xa0 ", "\u202f", "\u2009", "\u3000", "\t", " \u200b"])
def test_odd_spaces_change_nothing(wiki, space):
    notes = {
        "a.md": "Decision: We lease a second oven because winter is busy.",
        "b.md": "We decided to close the shop on Mondays.",
        "c.md": "## Key decisions\n\n- Order the flour by email.",
        "d.md": "決定: ライ麦パンは五月でやめる。",
        "001-fax.md": "# Fax\n\n- Status: Partly superseded\n\n" + BODY.format("fax"),
    }

    def read(space):
        for path, text in notes.items():
            wiki.add(path, text.replace(" ", space))
        return sorted((row["path"], row["rule"], row["status"]) for row in wiki.rows("decisions"))

    assert len(plain := read(" ")) == len(notes)
    assert read(space) == plain


@pytest.mark.parametrize(
    ("answer", "not_chosen", "has_reason"),
    [
        ("Use parquet, but compress it", ["CSV"], True),
        ("Parquet instead of CSV", ["CSV"], True),
        ("CSVではなくParquetでお願いします", ["CSV"], True),
        ("go with option 2", ["Parquet"], True),
        ("Parquet for archives and CSV for accountants", [], False),
        ("CSV breaks dates, write JSON lines", ["Parquet"], False),
        ("Newline-delimited JSON", ["Parquet", "CSV"], False),
    ],
)
def test_a_typed_answer_that_names_an_option(wiki, answer, not_chosen, has_reason):
    [decision] = found(wiki, dialog("Which export format?", answer))
    assert [line.strip("*").split("*")[0].split()[0] for line in decision["rejected"]] == not_chosen
    assert (len(decision["choice"]) == 2) == has_reason
