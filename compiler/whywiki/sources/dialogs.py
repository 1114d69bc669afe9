"""Question dialogs and plans, in the one shape that decision extraction reads."""

import textwrap
from collections.abc import Iterable
from typing import Any

from whywiki.sources.session import Session
from whywiki.vault.write import fenced

QUESTION, ANSWER = "Question", "Answer"
PLAN, PLAN_APPROVED, PLAN_REJECTED = "Plan", "Plan approved", "Plan rejected"
TOOL_REJECTED = "Tool rejected"


def are_questions(questions: Any) -> bool:
    """Tell whether a tool's argument is a list that `ask` can show."""
    return isinstance(questions, list) and all(
        isinstance(question, dict) and "question" in question for question in questions
    )


def ask(session: Session, questions: list[dict[str, Any]]) -> None:
    """`**question**`, then `- **option**: description` for each option."""
    paragraphs = []
    for question in questions:
        paragraphs.append(f"**{_one_line(question['question'])}**")
        paragraphs.append("\n".join(map(_option, question.get("options") or ())))
    session.say("assistant", "\n\n".join(filter(None, paragraphs)), QUESTION)


def answer(session: Session, answers: Iterable[tuple[str, str]]) -> None:
    """`> question`, then the chosen option or the person's own words."""
    pairs = (f"> {_one_line(question)}\n\n{given.strip()}" for question, given in answers if given)
    session.say("user", "\n\n".join(pairs), ANSWER)


def _option(option: Any) -> str:
    if not isinstance(option, dict):
        return f"- **{_one_line(option)}**"
    item = f"- **{_one_line(option.get('label', ''))}**"
    if description := option.get("description"):
        item += f": {_one_line(description)}"
    if preview := option.get("preview"):
        item += "\n" + textwrap.indent(fenced(preview), "  ")
    return item


def _one_line(text: object) -> str:
    return " ".join(str(text).split())
