"""What a model has yet to read of a record."""

from msgspec import Struct

from whywiki.config import Settings
from whywiki.knowledge.decisions import adr
from whywiki.knowledge.decisions.adr_names import is_instruction
from whywiki.model import Record
from whywiki.text.tokens import count_tokens
from whywiki.vault.readings.blocks import blocks_of
from whywiki.vault.readings.load import unusable_readings
from whywiki.vault.readings.own_session import LEFT_OUT
from whywiki.vault.readings.stored import parts_of
from whywiki.vault.reflections.model import is_reflections

_TOKENS_OF_A_HEADING = 4
_CHARS_PER_NUMBERING_TOKEN = 30


class Readable(Struct, array_like=True):
    """A block, without its text."""

    key: str
    tokens: int  # as a packet will show it
    is_prompt: bool
    is_read: bool


def readable_in(record: Record, settings: Settings) -> list[Readable]:
    """List a record's blocks, unless it is no account of work or states its decision itself."""
    name = record.shown_path.rpartition("/")[2]
    if is_reflections(record) or record.findings or unusable_readings(record):
        return []
    if is_instruction(record.shown_path) or name.lower() in ("skill.md", "memory.md"):
        return []
    if record.kind == "agent_work" and any(turn.text == LEFT_OUT for turn in record.turns):
        return []  # an editor's own session: reading it would only make the next one
    if adr.read(record, settings.zone):
        return []
    read = {key for part in parts_of(record) for key in part.read}
    readable = []
    for block in blocks_of(record):
        numbering = _TOKENS_OF_A_HEADING + len(block.text) // _CHARS_PER_NUMBERING_TOKEN
        is_prompt = block.turn.role == "user" and block.key == block.turn.anchor
        tokens = count_tokens(block.text) + numbering
        readable.append(Readable(block.key, tokens, is_prompt, block.key in read))
    return readable
