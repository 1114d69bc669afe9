"""Short summaries of quotations: which are due, and writing one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from whywiki.distill import vetting
from whywiki.distill.models import Model, ask_patiently
from whywiki.distill.summary_prompt import MAX_SENTENCES, prompt_for
from whywiki.knowledge.articles.subjects import Subject
from whywiki.model import Skip
from whywiki.text.markup import unmarked
from whywiki.text.sentences import split_sentences
from whywiki.vault.articles import ArticleSentence, Source
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.summaries import LENSES, Lens, Quotation, Summary, summary_path, write_summary
from whywiki.wiki import Wiki

_MAX_READ = 50  # sentences
_MIN_SHARED = 0.4  # of a sentence's words. A summary keeps closer to them than an article


class Dropped(Struct):
    text: str
    reason: str


class SummaryJob(NamedTuple):
    subject: Subject
    lens: Lens
    sources: list[Source]
    stored: Summary | Skip | None

    @property
    def path(self) -> str:
        return summary_path(self.subject.url, self.lens)

    @property
    def is_current(self) -> bool:
        return isinstance(self.stored, Summary) and self.stored.is_from(self.sources)

    @property
    def has_summary(self) -> bool:
        """Whether sentences are stored for it, up to date or not."""
        return isinstance(self.stored, Summary) and bool(self.stored.sentences)

    @property
    def prompt(self) -> str:
        return prompt_for(self.subject.name, self.lens, self.sources)


class Summariser:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    def jobs(self, names: Sequence[str], kinds: Sequence[str]) -> Iterator[SummaryJob]:
        """For the pages with these names, and for all of these kinds: `topic`, or a level."""
        subjects = self._wiki.articles.subjects
        wanted = subjects.named(names) + [one for kind in kinds for one in subjects.of_kind(kind)]
        for subject in dict.fromkeys(wanted):
            for lens in LENSES:
                if sources := subject.quotations(lens):
                    stored = self._wiki.summaries.get(summary_path(subject.url, lens))
                    yield SummaryJob(subject, lens, sources, stored)

    def run(
        self, job: SummaryJob, model: Model, tell: Callable[[str], None]
    ) -> tuple[list[ArticleSentence], list[Dropped]]:
        """Ask for a summary, and store it. One of which nothing is left is stored too, so that it
        is not paid for again, but never in the place of one that says something."""
        mask = masker_of(self._wiki.project.settings)
        reply = mask(ask_patiently(model, job.prompt, tell))
        sentences, dropped = vet(reply, job.sources, job.subject.name)
        if sentences or not job.has_summary:
            quotations = list(map(Quotation.of, job.sources))
            summary = Summary(
                written_by_model=mask(model.name), sentences=sentences, sources=quotations
            )
            write_summary(self._wiki.project, job.path, summary)
        return sentences, dropped


def vet(
    reply: str, sources: list[Source], name: str = ""
) -> tuple[list[ArticleSentence], list[Dropped]]:
    """Part a reply's sentences into those that their quotations bear out, and the others."""
    lines = [vetting.Evidence(source.text, [source.role]) for source in sources]
    vetter = vetting.Vetter(lines, name, _MIN_SHARED)
    kept: dict[str, ArticleSentence] = {}
    dropped = []
    for sentence in islice(_sentences(reply), _MAX_READ):
        text, cites = vetting.citations_in(sentence)
        for role in {source.role for source in sources}:  # small models copy the whole line
            text = text.removeprefix(f"({role}) ")
        if reason := vetter.fault(text, cites):
            # What follows the colon is advice, which only an article's writer gets to use.
            dropped.append(Dropped(sentence[: vetting.MAX_CHARS], reason.partition(": ")[0]))
        elif text in kept or len(kept) == MAX_SENTENCES:
            dropped.append(Dropped(sentence, "it repeats, or is one too many"))
        else:
            kept[text] = ArticleSentence(text, cites)
    return list(kept.values()), dropped


def _sentences(reply: str) -> Iterator[str]:
    for raw in vetting.without_thinking(reply).splitlines():
        line = vetting.LIST_MARK.sub("", " ".join(unmarked(raw, keep_backticks=True).split()))
        for unit in vetting.units_of(line):
            sentences = split_sentences(unit)
            if len(sentences) > 1 and not vetting.citations_in(sentences[-1])[0].strip(".。"):
                sentences[-2:] = [" ".join(sentences[-2:])]  # citations after the full stop
            yield from sentences
