"""The pi coding agent's sessions."""

import re
from pathlib import Path

from whywiki.sources.log import Entry, Log
from whywiki.sources.openclaw import OpenClaw, is_openclaws
from whywiki.sources.pi_format import PiFormat
from whywiki.sources.places import configured
from whywiki.sources.session import Session
from whywiki.sources.tree import every_branch
from whywiki.sources.values import texts

_FILE_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_")
_TIME_ORDERED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f-]{21}")  # OpenClaw's are random
_SKILL = re.compile(r'<skill name="[^\n]*>\n.*?\n</skill>\s*', re.S)


class Pi(PiFormat):
    name, source = "pi", "pi"
    former_name = OpenClaw.name
    tells_what_stands = True

    @staticmethod
    def claims(log: Log, first: Entry) -> bool:
        if log.facts:
            return log.facts.get("agent") == Pi.name
        if any(log.path.absolute().is_relative_to(folder) for folder, _ in Pi.usual_places()):
            return True
        is_named = _FILE_NAME.match(log.stem) or _TIME_ORDERED_ID.fullmatch(str(first.get("id")))
        return bool(is_named) and not is_openclaws(log)

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        sessions = configured("PI_CODING_AGENT_DIR", "~/.pi/agent") / "sessions"
        return [(configured("PI_CODING_AGENT_SESSION_DIR", str(sessions)), "**/*.jsonl")]

    def start(self) -> None:
        self.beside("agent", lambda: self.name)
        self._parents: dict[str, str | None] = {}
        self._times: dict[str, object] = {}

    def feed(self, entry: Entry) -> None:
        super().feed(entry)
        if "parentId" in entry and "id" in entry:
            self._parents[entry["id"]] = entry["parentId"]
            self._times[entry["id"]] = entry.get("timestamp")
        if entry.get("type") == "session_info":
            self.sessions[0].title = entry.get("name")

    def finish(self) -> None:
        # The session goes on from the entry that was written last.
        stands = every_branch(self._parents, self._times, next(reversed(self._parents), None))
        for session in self.sessions:
            session.retract_entries(self.place(name) for name in stands if not stands[name])
            session.entry_point = "keyboard"

    def prompt(self, session: Session, text: str, message: Entry) -> None:
        if skill := _SKILL.match(text):
            session.say("system", skill[0])
            session.prompt(text[skill.end() :])
        else:
            session.prompt(*texts(message.get("content")))
