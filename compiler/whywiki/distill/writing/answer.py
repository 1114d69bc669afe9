"""Reading an article from a model's answer, and checking every sentence of it."""

import re
from collections.abc import Iterator

from whywiki.distill.packets import Refused
from whywiki.distill.vetting import LIST_MARK, Vetter, citations_in, units_of, without_thinking
from whywiki.distill.writing.prompt import MAX_SENTENCES, parts_for
from whywiki.distill.writing.sheet import ArticleSheet
from whywiki.knowledge.articles.entries import CONCLUSION, OF_WORK
from whywiki.text.fitting import fitted
from whywiki.text.markup import unmarked
from whywiki.vault.articles import ArticleParagraph, ArticleSentence, Heading, Mention, Source

_HEADING = re.compile(r"#{1,6} *(.*)")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(([TD]\d{1,4})\)")
_QUOTED_WIDTH = 50
_REPORTS = OF_WORK | {CONCLUSION}  # a measurement edits no file


class ArticleDraft:
    """An answer on its way to being an article. `sources` are all that the sheet holds."""

    def __init__(self, sheet: ArticleSheet) -> None:
        self._sheet, self._parts = sheet, parts_for(sheet.subject)
        self._vetter = Vetter([line.evidence for line in sheet.lines], sheet.subject.name)
        self._faults: list[str] = []
        self.sources = list(dict.fromkeys(s for line in sheet.lines for s in line.sources))
        self._numbers: dict[Source, int] = {s: n for n, s in enumerate(self.sources, 1)}

    def read(self, answer: str) -> list[ArticleParagraph]:
        """Return the paragraphs, the parts in their proper order, or raise `Refused`."""
        written = list(self._paragraphs_in(answer))
        count = sum(len(units) for _, units in written)
        if count > MAX_SENTENCES:
            raise Refused([f"it has {count} sentences: keep the best {MAX_SENTENCES} at most"])
        paragraphs = [
            ArticleParagraph(heading, [self._sentence(unit, heading) for unit in units])
            for heading, units in written
        ]
        if not any(paragraph.heading == "lead" for paragraph in paragraphs):
            self._faults.append('it must open with the line "## lead", and a sentence under it')
        if self._faults:
            raise Refused(self._faults)
        return sorted(paragraphs, key=lambda paragraph: list(self._parts).index(paragraph.heading))

    def _paragraphs_in(self, answer: str) -> Iterator[tuple[Heading, list[str]]]:
        """Yield each paragraph with its heading, dropping a model's chatter before the first."""
        headings = {str(heading): heading for heading in self._parts}
        heading: Heading | None = None
        units: list[str] = []
        for raw in (*without_thinking(answer).splitlines(), ""):
            line = " ".join(raw.split())
            named = _HEADING.fullmatch(line)
            if line and not named and not line.startswith("```"):
                units += units_of(LIST_MARK.sub("", line))
                continue
            if heading and units:
                yield heading, units
            units = []
            if named:
                name = named[1].strip("*: ").lower()
                is_title = not heading and not line.startswith("##") and name not in headings
                heading = headings.get(name)
                if not heading and not is_title:
                    self._faults.append(f'"{line}" is no heading here: use {", ".join(headings)}')

    def _sentence(self, unit: str, heading: Heading) -> ArticleSentence:
        words, cites = citations_in(_LINK.sub(r"\1", unit))
        text = unmarked(words, keep_backticks=True)
        fault = self._vetter.fault(text, cites)
        lines = [] if fault else [self._sheet.lines[number - 1] for number in cites]
        sources = list(dict.fromkeys(source for line in lines for source in line.sources))
        links = []
        for label, target in _LINK.findall(unit):
            if topic := self._sheet.topics.get(target):
                links.append(Mention(unmarked(label), page=topic.url))
            elif mark := self._sheet.decisions.get(target):
                links.append(Mention(unmarked(label), decision=mark))
            else:
                fault = fault or f"the packet has no {target} to link to"
        if fault := fault or self._misplaced(sources, heading):
            self._faults.append(f'"{fitted(text, _QUOTED_WIDTH)}": {fault}')
        return ArticleSentence(unmarked(text), [self._numbers[source] for source in sources], links)

    def _misplaced(self, sources: list[Source], heading: Heading) -> str | None:
        if heading == "results" and not any(source.role in _REPORTS for source in sources):
            return "it stands under results, and cites no result, outcome or commit: move it"
        if heading == "now" and all(source.was_replaced for source in sources):
            return "it stands under now, and cites only what was replaced: move it to history"
        return None
