"""What `reflect` accepts, as a type that both checks an entry and gives its JSON Schema."""

from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from whywiki.vault.reflections.model import VERDICTS
from whywiki.vault.reflections.spellings import words_for

SUBSTANCE = ("title", "hypothesis", "outcome", "lesson", "next_action", "metrics", "settles")
Text = str | UnsetType | None
Number = Annotated[float, Meta(gt=-1e15, lt=1e15)]


def _is(description: str) -> Meta:
    return Meta(description=description)


class Measurement(Struct):
    """A number, with whether it was measured. An estimate never counts towards the strategy."""

    value: Number
    measured: bool = True


class Reflection(Struct):
    """One run of an agent: a line of reflections.jsonl. Other keys are kept and shown."""

    ts: Annotated[Text, _is("When the run ended, in ISO 8601. By default, now.")] = UNSET
    task_id: Annotated[Text | int, _is("Your name for the task, such as T59.")] = UNSET
    title: Annotated[Text, _is("What the run set out to do.")] = UNSET
    status: Annotated[Text, _is("How it ended: completed, failed or blocked.")] = UNSET
    hypothesis: Annotated[Text, _is("What you expected, as a claim that can be wrong.")] = UNSET
    outcome: Annotated[Text, _is("What you observed. Not what you suppose.")] = UNSET
    hypothesis_verdict: Annotated[Text, _is("held, refuted or undecided.")] = UNSET
    root_cause: Annotated[Text, _is("Why it came out that way.")] = UNSET
    lesson: Annotated[Text, _is("What the next run should know.")] = UNSET
    next_action: Annotated[Text, _is("What the next run should start with.")] = UNSET
    cost_usd: Annotated[
        Annotated[float, Meta(ge=0, lt=1e15)] | UnsetType | None, _is("In US dollars.")
    ] = UNSET
    metrics: Annotated[
        dict[str, Number | Measurement] | UnsetType | None,
        _is("Measurements, by name. Give a bare number only if you measured it."),
    ] = UNSET
    settles: Annotated[
        Text | int | list[str | int],
        _is("The task_id or id of each earlier entry whose hypothesis this verdict is about."),
    ] = UNSET
    worry: Annotated[
        bool | UnsetType, _is("true if you fear the hypothesis, false if you hope for it.")
    ] = UNSET
    project: Annotated[Text, _is("For topics and publishing filters.")] = UNSET
    author: Annotated[Text, _is("For publishing filters.")] = UNSET
    tags: Annotated[Text | list[str], _is("For topics and publishing filters.")] = UNSET
    private: Annotated[bool | UnsetType, _is("Keep it out of the wiki and the brief.")] = UNSET
    publish: Annotated[bool | UnsetType, _is("false does what private does.")] = UNSET


def schema() -> dict[str, Any]:
    definitions = msgspec.json.schema(Reflection)["$defs"]
    entry = definitions.pop("Reflection")
    words = [word for verdict in VERDICTS for word in words_for(verdict)]
    entry["properties"]["hypothesis_verdict"]["enum"] = [*words, None]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **entry,
        "$defs": definitions,
    }
