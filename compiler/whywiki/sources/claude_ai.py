"""Claude.ai's data export."""

import re

from whywiki.model import Role
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.tree import current_branch
from whywiki.sources.values import blocks, seconds, text_of
from whywiki.vault.write import fenced

_THINKING = re.compile(r"<antThinking>.*?</antThinking>\s*", re.S)
_ARTIFACT = re.compile(r"<antArtifact\b([^>]*)>(.*?)</antArtifact>", re.S)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


class ClaudeAi(Reader):
    name, source = "claude-ai", "Claude.ai"
    one_session_per_entry = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return "chat_messages" in entry

    def feed(self, entry: Entry) -> None:
        session = self.begin(entry["uuid"])
        session.title, session.model = entry.get("name"), entry.get("model")
        session.at("", entry.get("created_at"))
        for message in _in_order(entry):
            session.at(f"{session.id} {message.get('uuid')}", message.get("created_at"))
            _add(session, message)
        session.at("", entry.get("updated_at"))


def _in_order(conversation: Entry) -> list[Entry]:
    messages = blocks(conversation["chat_messages"])
    if not all(message.get("parent_message_uuid") for message in messages[1:]):
        timed = all(seconds(message.get("created_at")) for message in messages)
        return sorted(messages, key=lambda m: timed and (seconds(m["created_at"]) or 0))
    by_id = {str(message.get("uuid")): message for message in messages}
    branch = current_branch(
        {key: message.get("parent_message_uuid") for key, message in by_id.items()},
        {key: message.get("created_at") for key, message in by_id.items()},
        conversation.get("current_leaf_message_uuid"),
    )
    return [by_id[key] for key in branch]


def _add(session: Session, message: Entry) -> None:
    role: Role = "user" if message.get("sender") == "human" else "assistant"
    for attachment in blocks(message.get("attachments")):
        name = str(attachment.get("file_name") or "Attachment")
        session.say("system", text_of(attachment.get("extracted_content")), name)
    content = blocks(message.get("content"))
    if not any(block.get("text") or block.get("type") == "tool_use" for block in content):
        content = blocks(message.get("text"))
    for block in content:
        kind, given = block.get("type"), block.get("input")
        if kind == "tool_use" and block.get("name") == "artifacts" and "content" in (given or {}):
            session.say(role, _artifact(block["input"], block["input"]["content"]), "Artifact")
        elif kind == "tool_use":
            session.call(block.get("id"), block.get("name"), given)
        elif kind == "tool_result":
            session.result(block.get("tool_use_id"), text_of(block.get("content")))
        elif kind != "thinking":
            text = text_of(block)
            session.say(role, text if role == "user" else _without_tags(text))


def _without_tags(text: str) -> str:
    text = _THINKING.sub("", text)
    return _ARTIFACT.sub(lambda tag: _artifact(dict(_ATTRIBUTE.findall(tag[1])), tag[2]), text)


def _artifact(attributes: Entry, content: str) -> str:
    content = content.strip("\n")
    if attributes.get("type") != "text/markdown":
        content = fenced(content, attributes.get("language") or "")
    return f"**{attributes.get('title') or 'Artifact'}**\n\n{content}\n"
