import re

from conftest import session
from whywiki.site.render.markdown import text_of

LATE = "Fixed the importer, which now reads all forty files."
EARLY = "The nightly export failed with a timeout after ten minutes."
OVERNIGHT = f"""\
---
date: 2026-03-31
source: Codex
tokens_in: 900
tokens_out: 100
cost_usd: 2
---
## Transcript

### User 1 · 2026-03-31T14:00:00Z
go

### Assistant 1 · 2026-03-31T14:05:00Z
{LATE}

### User 2 · 2026-03-31T18:50:00Z
and?

### Assistant 2 · 2026-03-31T18:53:00Z
{EARLY}
"""


def facts(wiki, period):
    return text_of(re.search(r'<p class="ww-facts">(.*?)</p>', wiki.page(f"timeline/{period}"))[1])


def usage(wiki, period):
    section = wiki.page(f"timeline/{period}").split('id="usage"')[1].split("</section>")[0]
    return re.findall("<span>(.*?)</span>", section)


def periods(wiki):
    return sorted(folder.name for folder in (wiki.site / "timeline").glob("2*"))


def test_a_session_is_on_each_of_its_days_in_the_zone_and_costs_once(wiki):
    wiki.configure(timezone="Asia/Tokyo")
    wiki.add("a.md", OVERNIGHT)
    wiki.run("build", "--strict")
    assert periods(wiki) == [
        *("2026-03", "2026-03-31", "2026-03-31_18", "2026-04", "2026-04-01", "2026-04-01_00"),
        *("2026-H1", "2026-Q1", "2026-Q2", "2026-W14"),
    ]
    for period in ("2026-03", "2026-04-01_00", "2026-Q2"):
        assert usage(wiki, period) == ["500 tokens", "$1.00"]
    for period in ("2026-W14", "2026-H1"):
        assert usage(wiki, period) == ["1,000 tokens", "$2.00"]
        assert "tokens" not in facts(wiki, period)
    march, april = wiki.page("timeline/2026-03"), wiki.page("timeline/2026-04")
    assert LATE in march.split('id="finished"')[1] and EARLY not in march
    assert EARLY in april.split('id="failed"')[1] and LATE not in april


def test_periods_link_up_down_and_sideways(wiki):
    for number, day in enumerate(["2026-03-31", "2026-04-01", "2026-04-01", "2026-09-09", None]):
        wiki.add(f"{number}.md", session("a", date=day))
    wiki.run("build")
    assert not [period for period in periods(wiki) if "_" in period]
    counts = {"2026-03": "1", "2026-04": "2", "2026-W14": "3", "2026-H1": "3", "undated": "1"}
    assert {period: facts(wiki, period).split()[0] for period in counts} == counts
    april = wiki.page("timeline/2026-04")
    assert all(f"timeline/2026-{key}/" in april for key in ("Q2", "W14", "03", "09"))
    assert "Week of 2026-03-30 2 records" in text_of(april)
    assert 'title="2026-04-01: 2 records"' in wiki.page("timeline")


def test_a_busy_period_stays_short(wiki):
    for number in range(40):
        answer = f"Fixed defect {'abcdefgh'[number % 8] * (number + 1)} in the nightly importer."
        wiki.add(f"{number}.md", session("go", answer, source="Codex"))
    wiki.run("build")
    for period in ("2026-04-08", "2026-04", "2026-H1"):
        unfolded = re.sub(r"<details.*</details>", "", wiki.page(f"timeline/{period}"), flags=re.S)
        assert 3 <= unfolded.split("<article")[1].count("<li>") <= 12
