"""Claude Cowork's tasks. Their logs are Claude Code's, and the desktop app describes each one."""

import re
from pathlib import Path

from whywiki.sources.claude_code import ClaudeCode
from whywiki.sources.documents import attach
from whywiki.sources.log import Entry, Log
from whywiki.sources.places import application_folders, configured, optional_json
from whywiki.sources.values import blocks, dig, texts

_TASKS = "local-agent-mode-sessions"
_ENTRY_POINT = re.compile(r'"entrypoint": ?"local-agent"')
_UPLOADS = re.compile(r"\s*<uploaded_files>(.*?)</uploaded_files>\s*", re.S)
_UPLOADED_PATH = re.compile(r"<file_path>([^<]*)</file_path>")


class Cowork(ClaudeCode):
    name, source = "claude-cowork", "Claude Cowork"
    former_name = ClaudeCode.name

    @staticmethod
    def claims(log: Log, first: Entry) -> bool:
        is_task = _TASKS in log.path.absolute().parts or "task" in (log.facts or ())
        return is_task or bool(_ENTRY_POINT.search(log.opening()))

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        packages = configured("LOCALAPPDATA", "~/AppData/Local") / "Packages"  # the Store's app
        homes = [*application_folders("Claude"), *packages.glob("Claude_*/*/Roaming/Claude")]
        tasks = ("*/*/local_*", "*/*/agent/local_*")
        return [
            (home / _TASKS, f"{task}/.claude/projects/**/*.jsonl")
            for home in homes
            for task in tasks
        ]

    def feed(self, entry: Entry) -> None:
        kind, uploaded = entry.get("type"), []
        if kind in ("user", "queue-operation"):
            uploaded = _remove_uploads(entry["message"] if kind == "user" else entry)
        super().feed(entry)
        if uploaded and kind == "user":
            attach(self._thread(entry).session, uploaded)

    def finish(self) -> None:
        super().finish()
        task = self.beside("task", self._task)
        for session in self.sessions:
            # The log's own folder is a scratch one, with a new name for each task.
            session.cwd, session.branch = task["folder"], None
            if session.entry_point != "subagent":
                is_scheduled = task["is_scheduled"] or session.entry_point == "schedule"
                session.title = task["title"] or session.title
                session.entry_point = "schedule" if is_scheduled else "keyboard"

    def _task(self) -> Entry:
        folders = self.log.path.absolute().parents
        own = next((folder for folder in folders if folder.name.startswith("local_")), None)
        task = optional_json(own.with_name(f"{own.name}.json")) if own else None
        chosen = texts(dig(task, "userSelectedFolders"))
        return {
            "title": dig(task, "title"),
            "folder": next(iter(chosen), None),
            "is_scheduled": dig(task, "sessionType") == "scheduled",
        }


def _remove_uploads(message: Entry) -> list[str]:
    """Take the app's list of uploaded files off the start of a prompt, and return their paths."""
    content, paths = blocks(message.get("content")), []
    for block in content:
        if uploads := _UPLOADS.match(block.get("text") or ""):
            paths += _UPLOADED_PATH.findall(uploads[1])
            block["text"] = block["text"][uploads.end() :]
            message["content"] = content
    return paths
