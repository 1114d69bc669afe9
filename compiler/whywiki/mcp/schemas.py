"""The tools as clients see them. Each argument has one plain type, which every client takes."""

from typing import Any

import msgspec
from mcp import types

from whywiki.ingest import reflection_schema
from whywiki.mcp.tools import TOOLS
from whywiki.vault.reflections.model import VERDICTS

_REFLECT = """\
Record one finished run, for later runs to learn from: what you expected, what you observed, and \
the lesson. Give `settles` to judge an earlier hypothesis. It is appended, and cannot be changed."""
_READS = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
APPENDS = types.ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


def reading_tool(name: str) -> types.Tool:
    return described_tool(name, TOOLS[name], _READS)


def described_tool(name: str, shape: type, hints: types.ToolAnnotations) -> types.Tool:
    """Make a tool whose arguments are a struct's fields, described by its docstring."""
    schema = msgspec.json.schema(shape)["$defs"][shape.__name__]
    del schema["title"]
    for argument in schema["properties"].values():
        argument.setdefault("type", "string")  # an `enum` comes without one
        if argument.get("default") == "":
            del argument["default"]
    description = " ".join(schema.pop("description").split())
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def reflect_tool() -> types.Tool:
    """Describe `reflect` without the schema's many spellings, which would cost tokens."""
    fields = {
        name: _first_form(field) for name, field in reflection_schema.schema()["properties"].items()
    }
    fields["hypothesis_verdict"]["enum"] = list(VERDICTS)
    fields["metrics"]["additionalProperties"] = {"type": "number"}
    schema = {"type": "object", "properties": fields}
    return types.Tool(
        name="reflect", description=_REFLECT, input_schema=schema, annotations=APPENDS
    )


def _first_form(field: dict[str, Any]) -> dict[str, Any]:
    return {"type": field.get("anyOf", [field])[0]["type"], "description": field["description"]}
