"""The two tools with which an agent distills. They are offered only if the user allows it."""

from typing import Annotated, Any

import msgspec
from mcp import types
from msgspec import Meta, Struct

from whywiki.config import Project
from whywiki.distill.packet_queue import NoPacket, PacketQueue
from whywiki.distill.packets import language_tag, scope_of
from whywiki.mcp.schemas import APPENDS, described_tool

NEXT, ANSWER = "distill_next", "distill_answer"
_SIZE = 15_000  # tokens. Claude Code cuts a tool's output at 25,000 of its own


class _Next(Struct, forbid_unknown_fields=True, rename={"from_": "from"}):
    """Take the next packet of work on the wiki, when the user asks to update it. The packet says
    what to do. Give your answer to `distill_answer`, and repeat until no packet is left."""

    project: Annotated[str, Meta(description="Only this project.")] = ""
    from_: Annotated[str, Meta(description="From this day or month on.")] = ""
    to: Annotated[str, Meta(description="Up to this day or month.")] = ""
    language: Annotated[str, Meta(description="Of articles, such as ja. Else the wiki's.")] = ""


class _Answer(Struct, forbid_unknown_fields=True):
    """Hand in the answer to a packet. If it is refused, mend what is named and call again."""

    packet: Annotated[str, Meta(description="The packet's id.")]
    answer: Annotated[str, Meta(description="In the form that the packet gives.")]
    model: Annotated[str, Meta(description="Your model's name, for the pages.")] = "an agent"


def distill_tools() -> list[types.Tool]:
    """Describe both. Neither is read-only: even taking a packet leases it."""
    return [described_tool(NEXT, _Next, APPENDS), described_tool(ANSWER, _Answer, APPENDS)]


def call(project: Project, name: str, arguments: dict[str, Any], *, is_unpublished: bool) -> str:
    """Run one of the two. Only the user, not the agent, can lift the publishing filters."""
    queue = PacketQueue(project, is_unpublished=is_unpublished)
    given = {key: value for key, value in arguments.items() if value is not None}
    if name == ANSWER:
        if isinstance(given.get("answer"), dict):  # models often leave JSON unquoted
            given["answer"] = msgspec.json.encode(given["answer"]).decode()
        answer = msgspec.convert(given, _Answer)
        return f"Stored. {queue.answer(answer.packet, answer.answer, answer.model).capitalize()}."
    asked = msgspec.convert(given, _Next)
    named = {"project": asked.project, "from": asked.from_, "to": asked.to}
    filters = [(key, value) for key, value in named.items() if value]
    scope = scope_of(queue.wiki, filters, _SIZE)._replace(language=language_tag(asked.language))
    packet = queue.take(scope)
    return str(packet) if isinstance(packet, NoPacket) else f"Packet {packet.id}\n\n{packet.prompt}"
