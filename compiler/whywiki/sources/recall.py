"""The output of `recall read`."""

from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.values import blocks, text_of
from whywiki.vault.origin import canonical_source
from whywiki.vault.speech.codex_directives import without_directives


class Recall(Reader):
    name, source = "recall", "recall"
    wording = 1
    one_session_per_entry = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return {"session_id", "source", "messages"} <= entry.keys()

    def feed(self, entry: Entry) -> None:
        session = self.begin(entry["session_id"])
        session.source = canonical_source(entry["source"]) or self.source
        session.cwd = entry.get("cwd")
        for number, message in enumerate(blocks(entry["messages"])):
            session.at(f"{session.id} {number}", message.get("timestamp"))
            text = text_of(message.get("content"))
            if message.get("role") == "user":
                session.prompt(text)
            else:
                text = without_directives(text) if session.source == "Codex" else text
                session.say("assistant" if message.get("role") == "assistant" else "system", text)
        session.at("", entry.get("timestamp"))
