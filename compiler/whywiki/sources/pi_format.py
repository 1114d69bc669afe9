"""The transcript format of the pi agent, which OpenClaw is built on."""

from whywiki.sources.log import Entry
from whywiki.sources.places import UUID
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import amount, blocks, text_of, total

_BOOKKEEPING = {
    *("custom", "custom_message", "label", "model_change", "reset", "session_info"),
    "thinking_level_change",
}


class PiFormat(Reader):
    wording = 1

    @staticmethod
    def recognises(entry: Entry) -> bool:
        if entry.get("type") == "message":
            return "parentId" in entry and "message" in entry
        return entry.get("type") == "session" and "id" in entry

    def feed(self, entry: Entry) -> None:
        kind = entry.get("type")
        if not self.sessions:
            named = entry["id"] if kind == "session" else self.log.stem
            self.begin(self.beside("id", lambda: named))
        session, message = self.sessions[0], entry.get("message") or {}
        time = entry.get("timestamp") or message.get("timestamp")
        session.at(self.place(entry.get("id") or time), time)
        if kind == "session":
            session.cwd = entry.get("cwd")
            forked = UUID.findall(str(entry.get("parentSession")))  # an id, or a path
            session.parent = forked[-1] if forked and forked[-1] != session.id else None
        elif kind == "message":
            self._message(session, message)
        elif kind in ("compaction", "branch_summary"):
            session.say("system", text_of(entry.get("summary")), "Compaction")
        elif kind not in _BOOKKEEPING:
            self.unknown(kind)

    def place(self, entry_id: object) -> str:
        """Name an entry. A fork replays its parent's under their ids, which are short."""
        return f"{self.sessions[0].parent or self.sessions[0].id} {entry_id}"

    def prompt(self, session: Session, text: str, message: Entry) -> None:
        """Add a message of the user's role."""
        raise NotImplementedError

    def reply(self, session: Session, message: Entry) -> None:
        """Add a message of the assistant's."""
        usage = message.get("usage") or {}
        session.model = message.get("model") or session.model
        session.tokens_in += total(usage, "input", "cacheRead", "cacheWrite")
        session.tokens_out += total(usage, "output")
        for block in blocks(message.get("content")):
            self.reply_block(session, block)
        session.cost += amount((usage.get("cost") or {}).get("total"))

    def reply_block(self, session: Session, block: Entry) -> None:
        """Add a reply's words, or one of its calls."""
        if block.get("type") == "toolCall":
            session.call(block.get("id"), block.get("name"), block.get("arguments"))
        else:
            session.say("assistant", text_of(block).strip())

    def _message(self, session: Session, message: Entry) -> None:
        role, text = message["role"], text_of(message.get("content"))
        if role == "user":
            self.prompt(session, text, message)
        elif role == "assistant":
            self.reply(session, message)
        elif role == "toolResult":
            session.result(message.get("toolCallId"), text, not message.get("isError"))
        elif role == "bashExecution":
            session.call(role, "Shell", message.get("command"))
            succeeded = message["exitCode"] == 0 if "exitCode" in message else None
            session.result(role, text_of(message.get("output")), succeeded)
        else:
            session.say("system", text)
            if role not in ("system", "custom"):
                self.unknown(role)
