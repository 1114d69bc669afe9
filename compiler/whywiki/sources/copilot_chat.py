"""Copilot Chat in VS Code: a chat as one object, or as a log of changes to that object."""

from pathlib import Path
from typing import Any

from whywiki.sources.copilot_chat_reply import add_reply
from whywiki.sources.documents import attach
from whywiki.sources.log import Entry
from whywiki.sources.places import application_folders, path_of, workspace_folder
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import blocks, dig, text_of, total

_INITIAL, _SET, _PUSH, _DELETE = range(4)  # the kinds of change
_CHAT_KEYS = ("responderUsername", "initialLocation", "creationDate", "sessionId")
_EDITORS = ("Code", "Code - Insiders", "VSCodium")
_CHATS = ("workspaceStorage/*/chatSessions", "globalStorage/emptyWindowChatSessions")


class CopilotChat(Reader):
    name, source = "copilot-chat", "Copilot Chat"
    tells_what_stands = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        chat = entry.get("v") if entry.get("kind") == _INITIAL else entry
        is_chat = any(dig(chat, key) for key in _CHAT_KEYS)
        return is_chat and isinstance(dig(chat, "requests"), list)

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        homes = [home for editor in _EDITORS for home in application_folders(editor)]
        return [(home / "User", f"{chats}/*.json*") for home in homes for chats in _CHATS]

    def start(self) -> None:
        self._chat: Entry = {}
        self._requests: dict[str, Entry] = {}  # all that the chat ever held

    def feed(self, entry: Entry) -> None:
        kind = entry.get("kind")
        if self.recognises(entry):
            self._chat = entry.get("v", entry)
            self._remember(self._chat["requests"])
        elif kind in (_SET, _PUSH, _DELETE):
            _change(self._chat, entry)
            if entry["k"][0] == "requests" and len(entry["k"]) <= 2:
                self._remember(entry.get("v"))
        else:
            self.unknown(kind)

    def _remember(self, requests: object) -> None:
        self._requests |= {_name(request): request for request in blocks(requests)}

    def finish(self) -> None:
        # An export has no id of its own.
        name = self._chat.get("sessionId") or next(iter(self._requests), None)
        if not name:
            return
        session = self.begin(name)
        session.title = self._chat.get("customTitle")
        storage = self.log.path.absolute().parent.parent
        session.cwd = self.beside("folder", lambda: workspace_folder(storage))
        standing = set(map(_name, blocks(self._chat.get("requests"))))
        session.retract_entries(self._requests.keys() - standing)
        for place, request in self._requests.items():
            self.attempt(_exchange, session, place, request)
        if not session.started:
            session.at("start", self._chat.get("creationDate"))


def _name(request: Entry) -> str:
    return str(request.get("requestId") or request.get("timestamp") or request.get("message"))


def _change(chat: Entry, change: Entry) -> None:
    *path, key = change["k"]
    holder: Any = chat
    for step in path:
        holder = holder[step]
    if change["kind"] != _PUSH:
        holder[key] = change.get("v")
        return
    items = holder[key] = holder.get(key) or []
    del items[change.get("i", len(items)) :]
    items.extend(change.get("v") or ())


def _exchange(session: Session, place: str, request: Entry) -> None:
    session.at(place, request.get("timestamp"))
    message = request["message"]
    text = message if isinstance(message, str) else text_of(message.get("text"))
    if request.get("isSystemInitiated") or request.get("confirmation"):  # the editor wrote it
        session.say("system", text)
    else:
        session.prompt(text)
    variables = blocks(dig(request, "variableData", "variables"))
    files = (each.get("value") for each in variables if _is_attached_file(each))
    attach(session, (path_of(dig(file, "uri") or file) for file in files))
    metadata = dig(request, "result", "metadata")
    model = dig(metadata, "resolvedModel") or request.get("modelId")
    session.model = str(model).removeprefix("copilot/") if model else session.model
    session.tokens_in += total(metadata, "promptTokens")
    session.tokens_out += total(metadata, "outputTokens")
    add_reply(session, blocks(request.get("response")))
    session.say("system", text_of(dig(request, "result", "errorDetails", "message")))


def _is_attached_file(variable: Entry) -> bool:
    """The editor adds the open file by itself."""
    return variable.get("kind") == "file" and not str(variable.get("id")).startswith("vscode.")
