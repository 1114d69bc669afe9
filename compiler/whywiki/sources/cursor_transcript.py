"""Cursor's agent transcripts: prompts, replies and calls, with no ids and seldom a result."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from whywiki.sources.log import Entry
from whywiki.sources.places import UUID
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import blocks, dig, digest, text_of

_TRANSCRIPTS = "agent-transcripts"
_TIMESTAMP = re.compile(
    r"<timestamp>\w+, (\w{3} \d+, \d+, \d+:\d+)\s([AP]M) "
    r"\(UTC(?:([+-])(\d+)(?::(\d+))?)?\)</timestamp>"
)
_ONLY_CONTEXT = re.compile(r"<(\w+_\w+|timestamp)\b.*</(?:\w+_\w+|timestamp)>", re.S)
_HIDDEN_REASONING = re.compile(r"^\[REDACTED\]\s*\Z", re.M)
_PATH_FIELDS = ("path", "file_path", "working_directory", "target_directory")


class CursorTranscript(Reader):
    name, source = "cursor-transcript", "Cursor"
    tells_what_stands = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        is_message = entry.get("role") in ("user", "assistant") and "type" not in entry
        return is_message and isinstance(dig(entry, "message", "content"), list)

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        return [(Path.home() / ".cursor/projects", f"*/{_TRANSCRIPTS}/**/*.jsonl")]

    def start(self) -> None:
        self._folders = self.log.path.absolute().parents
        project = next((each.parent for each in self._folders if each.name == _TRANSCRIPTS), None)
        self._project: str | None = self.beside("project", lambda: project and project.name)
        self._prompts: Counter[str] = Counter()
        self._time: str | None = None
        self._waiting: list[object] = []  # the calls of the last reply

    def feed(self, entry: Entry) -> None:
        if not self.recognises(entry):
            if entry.get("type") != "turn_ended":
                self.unknown(entry.get("type") or entry.get("role"))
            return
        session = self.sessions[0] if self.sessions else self._open(entry)
        content = blocks(entry["message"]["content"])
        if entry["role"] == "assistant":
            self._reply(session, content)
            return
        for result in filter(_is_result, content):
            call = self._waiting.pop(0) if self._waiting else None
            session.result(call, text_of(result.get("content")))
        if text := text_of([block for block in content if not _is_result(block)]):
            self._prompt(session, text)

    def finish(self) -> None:
        for session in self.sessions:
            if not session.started:
                session.started = self.beside("saved", lambda: self.log.file.stat().st_mtime)

    def _open(self, first: Entry) -> Session:
        name = self.log.stem
        if not self._project and not UUID.fullmatch(name):  # renamed, so the name may not be unique
            name += f"-{digest(first)}"
        session = self.begin(self.beside("id", lambda: name))
        session.is_abridged = True
        session.folder_slug = self._project and _slug(self._project)
        above = self._folders[0].parent.name if self._folders[0].name == "subagents" else None
        session.parent = self.beside("parent", lambda: above)
        session.entry_point = "subagent" if session.parent else None
        session.cwd = self.beside("folder", lambda: _folder_named(self._project or ""))
        session.at(session.id)
        return session

    def _prompt(self, session: Session, text: str) -> None:
        context, is_tagged, rest = text.partition("<user_query>")
        self._time = _time_in(context) or self._time
        # An entry has no id, so a prompt names all that follows it.
        self._prompts[text] += 1
        session.at(digest(session.id, text, self._prompts[text]), self._time)
        if is_tagged:
            session.say("system", _TIMESTAMP.sub("", context).strip())
            session.prompt(rest.rsplit("</user_query>", 1)[0].strip())
        elif _ONLY_CONTEXT.fullmatch(text.strip()):
            session.say("system", text)
        else:
            session.prompt(text)

    def _reply(self, session: Session, content: list[Entry]) -> None:
        self._waiting = []
        for block in content:
            if block.get("type") not in ("tool_use", "tool_call"):
                session.say("assistant", _HIDDEN_REASONING.sub("", text_of(block)))
                continue
            self._waiting.append(object())
            session.call(self._waiting[-1], block.get("name"), block.get("input"))
            if self._project and not session.cwd:
                paths = (text_of(dig(block, "input", field)) for field in _PATH_FIELDS)
                folders = (_folder_above(path, self._project) for path in paths)
                session.cwd = next(filter(None, folders), None)


def _is_result(block: Entry) -> bool:
    return block.get("type") in ("tool_result", "tool-result")


def _time_in(context: str) -> str | None:
    """Read `Tuesday, Jul 7, 2026, 2:35 PM (UTC+2)`."""
    if not (found := _TIMESTAMP.search(context)):
        return None
    clock, half, sign, hours, minutes = found.groups("")
    written = f"{clock} {half} {sign or '+'}{hours:0>2}{minutes:0>2}"
    try:
        return datetime.strptime(written, "%b %d, %Y, %I:%M %p %z").isoformat()
    except ValueError:
        return None


def _slug(path: str) -> str:
    """Cursor names a project's folder after the letters and digits of its path."""
    return "-".join(re.findall(r"[a-z0-9]+", path.lower()))


def _folder_above(path: str, project: str) -> str | None:
    """Return the start of a path that the project is named after."""
    ends = (found.start() for found in re.finditer(r"[/\\]|\Z", path[:1_000]))
    return next((path[:end] for end in ends if _slug(path[:end]) == _slug(project)), None)


def _folder_named(project: str) -> str | None:
    """Find on disk the one folder that the project is named after."""
    wanted, found = _slug(project), []
    waiting = [Path("/"), Path(f"{wanted[:1]}:/")] if wanted else []
    while waiting:
        folder = waiting.pop()
        name = _slug(str(folder))
        with suppress(OSError):
            if name == wanted and folder.is_dir():
                found.append(str(folder))
            elif not name or wanted.startswith(f"{name}-"):
                waiting += [child for child in folder.iterdir() if _slug(child.name)]
    return found[0] if len(found) == 1 else None
