"""An article's prompt: the instructions, the lines, the last article and the answer's form."""

from collections.abc import Iterator
from pathlib import Path

from whywiki.distill.packets import first_that_fit
from whywiki.distill.writing.sheet import ArticleSheet, place_of
from whywiki.knowledge.articles.subjects import Subject
from whywiki.text.tokens import count_tokens
from whywiki.vault.articles import Article, Heading
from whywiki.vault.summaries import PROMPT_MARK

MAX_SENTENCES = 60
_INSTRUCTIONS = Path(__file__).with_name("prompt.md").read_text("utf-8")
_LANGUAGES = {"en": "English", "ja": "Japanese"}
_USUAL_SENTENCES, _LINES_FOR_A_SENTENCE = range(3, 31), 3
_REJECTED = "Options that were turned down, each with why."
_OPEN = "What is still undecided, unfinished or failing, as far as the last entry shows."
_OF_A_TOPIC: dict[Heading, str] = {
    "lead": "What it is and what it is for here, in one to three sentences.",
    "now": "How it stands today, and why: the decisions that stand, with their reasons.",
    "history": "How it got there: the turning points, and what was replaced and why.",
    "results": "What came of the work: what was delivered, measured, broken or learned.",
    "rejected": _REJECTED,
    "open": _OPEN,
}
_OF_A_PERIOD: dict[Heading, str] = {
    "lead": "What the period was mainly about, in one to three sentences.",
    "decided": "The decisions that mattered most, and why they were made.",
    "results": _OF_A_TOPIC["results"],
    "rejected": _REJECTED,
    "open": "What was undecided, unfinished or failing when it ended.",
}
_FORM = """\
End of the packet. Answer in plain text, in the form below, and with nothing else. Keep the \
headings' English names. Write one sentence on each line, ending with the numbers of its lines. An \
empty line starts a new paragraph. Link a topic or a decision where you first mention it.

## lead
Orders wait in a [job queue](T2) until a worker takes them. [1][4]
## {second}
The queue [runs on SQLite](D3), because that needs no server. [5][6]
"""


def parts_for(subject: Subject) -> dict[Heading, str]:
    """Return the headings that the subject's article may have, in order, with what each holds."""
    return _OF_A_PERIOD if subject.level else _OF_A_TOPIC


def prompt_for(sheet: ArticleSheet, language: str, last: Article | None, size: int) -> str:
    """Put the packet together. The last article gets what room is left of `size` tokens."""
    subject, parts = sheet.subject, parts_for(sheet.subject)
    wanted = len(sheet.lines) // _LINES_FOR_A_SENTENCE
    instructions = _INSTRUCTIONS.format(
        subject=f'the {"period" if subject.level else subject.kind} "{subject.name}"',
        language=_LANGUAGES.get(language, f"the language with the tag {language}"),
        parts="\n".join(f"- {heading}: {holds}" for heading, holds in parts.items()),
        length=min(max(wanted, _USUAL_SENTENCES[0]), _USUAL_SENTENCES[-1]),
    )
    blocks = [PROMPT_MARK, instructions, "# Entries", "\n".join(sheet.rows)]
    if sheet.topics:
        listed = ", ".join(f"{label} {topic.name}" for label, topic in sheet.topics.items())
        blocks.append(f"# Topics to link to\n\n{listed}")
    form = _FORM.format(second=list(parts)[1])
    room = size - count_tokens("\n\n".join([*blocks, form]))
    rows = _rows_of(last, sheet) if last else ()
    kept = first_that_fit(rows, lambda row: count_tokens(f"{row}\n"), room)
    if len(kept) > 1:
        blocks.append("\n".join(kept))
    return "\n\n".join(block.strip() for block in (*blocks, form)) + "\n"


def _rows_of(last: Article, sheet: ArticleSheet) -> Iterator[str]:
    """Yield the sentences whose sources are all among today's lines, with today's numbers."""
    numbers = {place_of(s): n for n, line in enumerate(sheet.lines, 1) for s in line.sources}
    yield "# The last article. Keep what still holds, and rewrite the rest\n"
    heading = None
    for paragraph in last.paragraphs:
        for sentence in paragraph.sentences:
            cites = [numbers.get(place_of(source)) for source in last.sources_of(sentence)]
            if all(cites):
                if heading != paragraph.heading:
                    heading = paragraph.heading
                    yield f"## {heading}"
                yield f"{sentence.text} {''.join(f'[{n}]' for n in dict.fromkeys(cites))}"
