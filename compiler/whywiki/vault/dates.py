"""The day that a written date means."""

import re
import unicodedata
from datetime import date, datetime, tzinfo

_MAX_DATE_CHARS = 100
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Other years are slips, or a program's way of saying "none".
_YEAR = r"(?P<y>(?:19|2\d)\d\d)"
_NUMERIC = re.compile(rf"(?<!\d){_YEAR}\s*[-/._年]\s*(?P<m>\d\d?)\s*[-/._月]\s*(?P<d>\d\d?)(?!\d)")
_COMPACT = re.compile(rf"^{_YEAR}(?P<m>\d\d)(?P<d>\d\d)(?:\d{{4}}|\d{{6}})?(?![0-9a-f]|-\w{{4}}-)")
_NAME = rf"(?P<m>{'|'.join(MONTHS)})[a-z]*\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = (
    _NUMERIC,
    _COMPACT,
    re.compile(rf"\b{_NAME} {_DAY},? {_YEAR}"),
    re.compile(rf"\b{_DAY}[ -]{_NAME},?[ -]{_YEAR}"),
    # With the year last, only a number above 12 tells the day from the month.
    re.compile(rf"^(?P<d>1[3-9]|[23]\d)[-/.](?P<m>\d\d?)[-/.]{_YEAR}"),
    re.compile(rf"^(?P<m>\d\d?)[-/.](?P<d>1[3-9]|[23]\d)[-/.]{_YEAR}"),
)


def local_time(text: str, zone: tzinfo) -> datetime | None:
    """Read an ISO 8601 time. One with an offset is moved to `zone`."""
    try:
        written = datetime.fromisoformat(text)
        return written.astimezone(zone) if written.tzinfo else written
    except (ValueError, OverflowError):
        return None


def parse_day(text: str, zone: tzinfo) -> str | None:
    """Return YYYY-MM-DD. A time with an offset is filed under its day in `zone`."""
    text = unicodedata.normalize("NFKC", text[:_MAX_DATE_CHARS])
    local = local_time(text, zone)
    return day_in_name(str(local.date())) if local else _first_day(text.lower(), _SPELLINGS)


def day_in_name(name: str) -> str | None:
    return _first_day(name, (_NUMERIC, _COMPACT))


def _first_day(text: str, spellings: tuple[re.Pattern[str], ...]) -> str | None:
    for spelling in spellings:
        if found := spelling.search(text):
            month = MONTHS.index(found["m"]) + 1 if found["m"] in MONTHS else int(found["m"])
            try:
                return date(int(found["y"]), month, int(found["d"])).isoformat()
            except ValueError:
                return None
    return None
