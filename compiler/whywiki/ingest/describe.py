"""A session's frontmatter, and the name of its note."""

import re
import sys
import unicodedata
from datetime import UTC, datetime

from whywiki.config import Settings
from whywiki.ingest.projects import project_of
from whywiki.model import record_id
from whywiki.sources.session import Session
from whywiki.sources.values import tidy
from whywiki.vault.classify import KindClues
from whywiki.vault.note import first_line
from whywiki.vault.privacy.hidden import without_hidden
from whywiki.vault.privacy.masking import Masker, masker_of
from whywiki.vault.scan import RECORDS_FOLDER
from whywiki.vault.speech.injected import is_command, opens_injected
from whywiki.vault.speech.material import MATERIAL_LABELS

UNTIL_KEY = "whywiki_until"
_MAX_VALUE_CHARS = 1_000
_MAX_NAME_CHARS = 50
_TITLE_SOURCE_CHARS = 20_000
_LEAD_IN = re.compile(r"\A(?:\s*(?:Implement the following plan:|\[[Ii]mage[^\]]*\]))+")


def describe(session: Session, settings: Settings, author: str | None) -> dict[str, str]:
    started, ended, cost = session.started, session.ended, session.cost
    values = {
        "date": started and datetime.fromtimestamp(started, settings.zone).date(),
        "title": _title(session, masker_of(settings)),
        "source": session.source,
        "session_id": session.id,
        "parent_session": session.parent,
        "author": author,
        "project": project_of(session, settings.recording),
        "branch": session.branch,
        "cwd": session.cwd,
        "model": session.model,
        "entry_point": session.entry_point,
        "tokens_in": session.tokens_in,
        "tokens_out": session.tokens_out,
        "cost_usd": cost and f"{cost:.6f}".rstrip("0").rstrip("."),
        UNTIL_KEY: ended and datetime.fromtimestamp(ended, UTC).isoformat(),
    }
    lines = {key: one_line(value) for key, value in values.items() if value}
    return {key: line for key, line in lines.items() if line}


def one_line(value: object) -> str:
    return tidy(str(value)[:_MAX_VALUE_CHARS]).replace("\n", " ").strip()


def evidence_of(session: Session, path: str, environment_kind: str | None) -> KindClues:
    return KindClues(
        path=path,
        source=session.source,
        cwd=session.cwd and str(session.cwd),
        entry_point=session.entry_point,
        first_prompt=next((m.text for m in session.messages if m.role == "user"), ""),
        environment_kind=environment_kind,
        importing=True,
    )


def note_path(values: dict[str, str], reader: str) -> str:
    """Only letters and digits from the log reach the path."""
    day = values.get("date", "undated")
    letters = 0 if sys.getfilesystemencoding() == "utf-8" else re.ASCII
    words = re.findall(r"\w+", unicodedata.normalize("NFC", values["title"]), letters)
    title = "_".join(words)[:_MAX_NAME_CHARS].strip("_")
    name = "_".join(filter(None, (day, title, record_id(values["session_id"]))))
    return f"{RECORDS_FOLDER}/{reader}/{day[:7]}/{name}.md"


def _title(session: Session, mask: Masker) -> str:
    prompts = [m.text for m in session.messages if m.role == "user" and not m.label]
    said = [m for m in session.messages if m.label not in MATERIAL_LABELS]
    replies = [m.text for m in said if m.role == "assistant"]
    given = str(session.title or "")
    for text in [
        "" if opens_injected(given) else given,
        session.opening or "",
        *sorted(prompts, key=is_command),
        *replies,
    ]:
        # Masked first: cut short or turned into a file's name, a key would no longer be found.
        shown = without_hidden(mask(tidy(text[:_TITLE_SOURCE_CHARS])))
        if (
            title := " ".join(shown.split())
            if text is given
            else first_line(_LEAD_IN.sub("", shown))
        ):
            return title
    return "untitled"
