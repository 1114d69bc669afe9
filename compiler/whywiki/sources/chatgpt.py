"""ChatGPT's data export."""

from copy import deepcopy

from whywiki.sources.chatgpt_canvas import Canvas
from whywiki.sources.chatgpt_pictures import ExportedPictures, is_drawing
from whywiki.sources.chatgpt_references import with_links
from whywiki.sources.documents import from_file
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Message, Session
from whywiki.sources.tree import every_branch
from whywiki.sources.values import blocks, decoded, dig, seconds, text_of
from whywiki.vault.speech.material import ATTACHMENT, REPORT

_SPEECH = ("text", "multimodal_text")
_NOT_SHOWN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
_MEMORY_TOOL = "bio"  # what it stores about the person is no part of the conversation


class ChatGpt(Reader):
    name, source = "chatgpt", "ChatGPT"
    wording = 1
    one_session_per_entry = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return isinstance(entry.get("mapping"), dict)

    def start(self) -> None:
        self._pictures = ExportedPictures(self.log)

    def feed(self, entry: Entry) -> None:
        nodes = {key: node or {} for key, node in entry["mapping"].items()}
        messages = {key: node.get("message") or {} for key, node in nodes.items()}
        parents = {key: node.get("parent") for key, node in nodes.items()}
        times = {key: message.get("create_time") for key, message in messages.items()}
        stands = every_branch(parents, times, entry.get("current_node"))
        session = self.begin(
            entry.get("conversation_id") or entry.get("id") or next(iter(stands), "")
        )
        session.title, session.model = entry.get("title"), entry.get("default_model_slug")
        session.at("", entry.get("create_time"))

        # A copied message is named as in its own conversation, so that it is recorded once.
        origins, session.parent = _origins(messages, parents)
        places = {key: f"{origins.get(key, session.id)} {key}" for key in stands}
        answers = {parents[key]: messages[key] for key in stands if _role(messages[key]) == "tool"}
        self._file_texts = _file_texts(messages)
        self._reports: set[str] = set()
        canvas = left_canvas = Canvas()
        for key, is_standing in stands.items():
            if not is_standing and stands.get(parents[key] or "", True):
                left_canvas = deepcopy(canvas)
            session.at(places[key], times[key])
            self._canvas = canvas if is_standing else left_canvas
            self._report(session, messages[key])
            self._message(session, messages[key], answers.get(key, {}))
        session.retract_entries({places[key] for key in stands if not stands[key]})
        session.at("", entry.get("update_time"))

    def _message(self, session: Session, message: Entry, tool_answer: Entry) -> None:
        role = _role(message)
        content, metadata = message.get("content") or {}, message.get("metadata") or {}
        kind, recipient = content.get("content_type"), message.get("recipient") or "all"
        if role == "tool" and is_drawing(message):
            self._show(session.say("assistant", text_of(content["parts"])), message)
        if role not in ("user", "assistant") or kind in _NOT_SHOWN or recipient == _MEMORY_TOOL:
            return
        text = text_of(content.get("parts") or content.get("text"))
        if role == "assistant" and (written := self._canvas.read(recipient, text, tool_answer)):
            session.unfold("assistant", with_links(written[0], metadata), written[1], text)
        elif metadata.get("is_visually_hidden_from_conversation"):
            return
        elif role == "assistant" and (recipient != "all" or kind == "code"):
            session.say("tool", text, "code" if recipient == "all" else str(recipient))
        elif kind not in _SPEECH:
            self.unknown(kind)
        elif role == "assistant":
            session.model = metadata.get("model_slug") or session.model
            session.say("assistant", with_links(text, metadata))
        else:
            self._show(session.say("user", text), message)
            for file in blocks(metadata.get("attachments")):
                attached = from_file(file.get("name"), self._file_texts.get(file.get("id"), ""))
                session.say("user", attached.shown(), ATTACHMENT)

    def _show(self, said: Message | None, message: Entry) -> None:
        if said:
            said.show(self._pictures.of(message))

    def _report(self, session: Session, message: Entry) -> None:
        """Deep research keeps its report in the state of a widget, which may be stored twice."""
        state = decoded(dig(message, "metadata", "chatgpt_sdk", "widget_state"))
        report = dig(state, "report_message")
        text = text_of(dig(report, "content", "parts"))
        if text and text not in self._reports:
            self._reports.add(text)
            session.say("assistant", with_links(text, report.get("metadata") or {}), REPORT)


def _role(message: Entry) -> object:
    return dig(message, "author", "role")


def _file_texts(messages: dict[str, Entry]) -> dict[object, str]:
    """The text of attached files by their ids, where a tool quoted it to the model."""
    quotes: dict[object, dict[str, None]] = {}
    for message in messages.values():
        if dig(message, "content", "content_type") == "tether_quote":
            quote = message["content"]
            quotes.setdefault(quote.get("url"), {})[text_of(quote.get("text"))] = None
    return {file: "\n\n".join(passages) for file, passages in quotes.items()}


def _origins(
    messages: dict[str, Entry], parents: dict[str, str | None]
) -> tuple[dict[str, str], str | None]:
    """Find the conversation that each message was copied from by "Branch in new chat".

    Also return the latest such conversation. Its id is on the last copy or on the first new prompt.
    """
    origins: dict[str, str] = {}
    seen: dict[str, None] = {}
    marks = {
        key: str(source)
        for key, message in messages.items()
        if (source := dig(message, "metadata", "branching_from_conversation_id"))
    }
    for key in sorted(marks, key=lambda key: seconds(messages[key].get("create_time")) or 0):
        if marks[key] in seen:
            continue
        seen[marks[key]] = None
        copy = parents[key] if _role(messages[key]) == "user" else key
        while copy is not None and copy in parents and copy not in origins:
            origins[copy], copy = marks[key], parents[copy]
    return origins, next(reversed(seen), None)
