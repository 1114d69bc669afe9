"""ChatGPT's data export."""

from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.tree import current_branch
from whywiki.sources.values import text_of
from whywiki.vault.injected import strip_citations

_SPEECH = ("text", "multimodal_text")
_NOT_SHOWN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
_MEMORY_TOOL = "bio"  # what it stores about the person is no part of the conversation


class ChatGpt(Reader):
    name, source = "chatgpt", "ChatGPT"
    one_session_per_entry = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return isinstance(entry.get("mapping"), dict)

    def feed(self, entry: Entry) -> None:
        nodes = {key: node or {} for key, node in entry["mapping"].items()}
        messages = {key: node.get("message") or {} for key, node in nodes.items()}
        branch = current_branch(
            {key: node.get("parent") for key, node in nodes.items()},
            {key: message.get("create_time") for key, message in messages.items()},
            entry.get("current_node"),
        )
        session = self.begin(entry.get("conversation_id") or entry.get("id") or branch[0])
        session.title, session.model = entry.get("title"), entry.get("default_model_slug")
        session.at("", entry.get("create_time"))
        for key in branch:
            session.at(f"{session.id} {key}", messages[key].get("create_time"))
            self._message(session, messages[key])
        session.at("", entry.get("update_time"))

    def _message(self, session: Session, message: Entry) -> None:
        role = (message.get("author") or {}).get("role")
        content, metadata = message.get("content") or {}, message.get("metadata") or {}
        kind, recipient = content.get("content_type"), message.get("recipient") or "all"
        if (
            role not in ("user", "assistant")
            or metadata.get("is_visually_hidden_from_conversation")
            or kind in _NOT_SHOWN
            or recipient == _MEMORY_TOOL
        ):
            return
        text = text_of(content.get("parts") or content.get("text"))
        if role == "assistant" and (recipient != "all" or kind == "code"):
            session.say("tool", text, "code" if recipient == "all" else str(recipient))
        elif kind not in _SPEECH:
            self.unknown(kind)
        elif role == "assistant":
            session.model = metadata.get("model_slug") or session.model
            session.say("assistant", strip_citations(text))
        else:
            session.say("user", text)
