"""Claude.ai's data export."""

from copy import deepcopy

from whywiki.model import Role
from whywiki.sources.claude_ai_documents import Documents, with_citations, without_tags
from whywiki.sources.documents import from_file
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.tree import every_branch
from whywiki.sources.values import arguments_text, blocks, seconds, text_of
from whywiki.vault.speech.material import ATTACHMENT, DOCUMENT_EDIT

_ROLES: dict[object, Role] = {"human": "user", "user": "user", "assistant": "assistant"}
_ROOT = "00000000-0000-4000-8000-000000000000"


class ClaudeAi(Reader):
    name, source = "claude-ai", "Claude.ai"
    wording = 2
    one_session_per_entry = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return "chat_messages" in entry

    def feed(self, entry: Entry) -> None:
        session = self.begin(entry["uuid"])
        session.title, session.model = entry.get("name"), entry.get("model")
        session.at("", entry.get("created_at"))
        documents = left_documents = Documents()
        left: set[str] = set()
        for message, is_standing in _in_order(entry):
            session.at(place := f"{session.id} {message.get('uuid')}", message.get("created_at"))
            if (sender := message.get("sender")) not in _ROLES:
                self.unknown(sender)
            if not is_standing:
                if f"{session.id} {message.get('parent_message_uuid')}" not in left:
                    left_documents = deepcopy(documents)
                left.add(place)
            role = _ROLES.get(sender, "system")
            _add_content(session, role, message, documents if is_standing else left_documents)
            _add_files(session, role, message)
        session.retract_entries(left)
        session.at("", entry.get("updated_at"))


def _in_order(conversation: Entry) -> list[tuple[Entry, bool]]:
    """Each message, with whether it stands."""
    messages = blocks(conversation["chat_messages"])
    by_id = {str(message.get("uuid")): message for message in messages}
    parents = {key: message.get("parent_message_uuid") for key, message in by_id.items()}
    # Where a link is missing, the others cannot tell what was taken back.
    roots = [parent for parent in parents.values() if parent not in by_id]
    if len(by_id) < len(messages) or (len(roots) > 1 and set(roots) != {_ROOT}):
        if all(seconds(message.get("created_at")) for message in messages):
            messages.sort(key=lambda message: seconds(message["created_at"]) or 0)
        return [(message, True) for message in messages]
    times = {key: message.get("created_at") for key, message in by_id.items()}
    stands = every_branch(parents, times, conversation.get("current_leaf_message_uuid"))
    return [(by_id[key], is_standing) for key, is_standing in stands.items()]


def _add_content(session: Session, role: Role, message: Entry, documents: Documents) -> None:
    content = blocks(message.get("content"))
    if not any(block.get("text") or block.get("type") == "tool_use" for block in content):
        content = blocks(message.get("text"))
    written = _written(content, documents)
    for place, block in enumerate(content):
        kind = block.get("type")
        if place in written:
            session.unfold(role, *written[place], arguments_text(block["input"]).strip())
        elif kind == "tool_use":
            session.call(block.get("id"), block.get("name"), block.get("input"))
        elif kind == "tool_result" and place - 1 not in written:
            output = text_of(block.get("content"))
            session.result(block.get("tool_use_id"), output, not block.get("is_error"))
        elif kind not in ("thinking", "tool_result"):
            text = with_citations(text_of(block), block.get("citations"))
            session.say(role, text if role == "user" else without_tags(text))


def _written(content: list[Entry], documents: Documents) -> dict[int, tuple[str, str]]:
    """The text and label of each call that wrote a document, by its place in the message.

    A document that one reply edits several times is shown once, after the last edit.
    """
    written: dict[int, tuple[str, str]] = {}
    shown_at: dict[str, int] = {}
    for place, (block, result) in enumerate(zip(content, [*content[1:], {}], strict=False)):
        given = block.get("input")
        if block.get("type") != "tool_use" or result.get("is_error") or not isinstance(given, dict):
            continue
        if found := documents.read(block.get("name"), given):
            name, text, label = found
            written[place] = text, label
            if label != DOCUMENT_EDIT:
                if name in shown_at:
                    written[shown_at[name]] = "", label
                shown_at[name] = place
    return written


def _add_files(session: Session, role: Role, message: Entry) -> None:
    attachments = blocks(message.get("attachments"))
    names = {attachment.get("file_name") for attachment in attachments}
    # The export has only the names of these, which are mostly pictures.
    others = [file for file in blocks(message.get("files")) if file.get("file_name") not in names]
    for file in attachments + others:
        name, content = text_of(file.get("file_name")), text_of(file.get("extracted_content"))
        session.unfold(role, from_file(name, content).shown(), ATTACHMENT, content or name)
