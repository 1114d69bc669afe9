"""Choosing a decision's title among the sentences that state it."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from whywiki.knowledge.decisions.carriers import carriers_of
from whywiki.knowledge.decisions.clauses import naming_words, title_of, without_code
from whywiki.knowledge.decisions.draft import SURE, Draft
from whywiki.knowledge.decisions.matter import CHOOSING, EXPLICIT, Matter, Remark, closeness
from whywiki.knowledge.decisions.subjects import subject_of, with_subject, with_work
from whywiki.knowledge.decisions.withdrawals import conflict, undoes
from whywiki.knowledge.episodes.headlines import WORD_FLAGS, matter_terms, stands_alone
from whywiki.text.cues import Cue
from whywiki.text.fitting import blank_brackets, width
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence, all_terms, heading_cues
from whywiki.text.words import is_in_japanese, telling, terms_of

_LEANS = Cue("titles.leans", whole_words=True, flags=WORD_FLAGS)
_POINTS_BACK = Cue("episodes.points_back", whole_words=True, flags=WORD_FLAGS)
_DEED = Cue("titles.deed", whole_words=True, flags=WORD_FLAGS)
_NO_CHOICE = Cue("titles.no_choice", whole_words=True, flags=WORD_FLAGS)
_NAMES_NOTHING = Cue("titles.names_nothing", whole_words=True, flags=WORD_FLAGS)
_ANNOUNCES = Cue("titles.announces", whole_words=True, flags=WORD_FLAGS)
_SWAPS_VALUES = Cue("titles.swaps_values", flags=WORD_FLAGS)
_MIN_PLAIN_NAMES = 2  # outside code, besides the verb
_MIN_WIDTH = 16
_MIN_NAMES = 3  # in a title that no outright word marks as a decision
_SAME_CHOICE = 0.42  # the closeness at which another sentence may title a choice
_RESTATEMENTS_READ = 6
_LONG_CHARS = 160
_SELF_EXPLAINING = 8  # naming words, with which an item needs no subject
_NAMES_SUBJECT = 2  # terms that a title shares with its subject, if it names that already
_SELF_EXPLAINING_WIDTH = 100
_BORROWED_SHARE = 0.4  # of a headline's terms, which the choice must have
_CARRIERS_READ = 3
_BRIEF_REQUEST = 2  # sentences


class Title(NamedTuple):
    words: str
    stands_alone: bool  # it states the choice, and a stranger would understand it
    is_refusal: bool = False
    source: Sentence | None = None  # that the words were cut from
    subject: Sentence | None = None  # that the words before the colon were cut from


def title_for(draft: Draft, matter: Matter) -> Title:
    """Return the best title that a decision's own words give, with what a stranger lacks."""
    if draft.rule == "dialog":  # its question is its subject
        title = Title(draft.title, _is_whole(draft.title.rpartition(": ")[2]))
        return _in_its_work(title, draft, matter)
    title = _own_title(draft, matter)
    if not title.stands_alone and (borrowed := _borrowed(draft, matter)):
        return borrowed
    if _needs_subject(title, draft):
        title = _under_subject(title, draft, matter)
    if not title.stands_alone and _is_picked_deed(title, draft):
        title = title._replace(stands_alone=True)
    return title if title.subject else _in_its_work(title, draft, matter)


def _is_picked_deed(title: Title, draft: Draft) -> bool:
    """An option that a person took over others needs only a verb and a name: "Use webhooks"."""
    if draft.rule != "acceptance" or not draft.rejected or not _DEED.match(title.words):
        return False
    return _lacks_only_subject(title, draft) and len(naming_words(title.words)) > 1


def _borrowed(draft: Draft, matter: Matter) -> Title | None:
    """A commit or a plan may state plainly what the talk only stumbled towards."""
    if draft.exchange.setting != "work" or draft.core.has("keeping", "declined"):
        return None
    terms = draft.terms
    for headline, _ in carriers_of(draft, matter):
        words = title_of(headline.text)
        named = telling(terms_of(words))
        shared = len(named & terms)
        is_same = shared >= _NAMES_SUBJECT and shared >= _BORROWED_SHARE * len(named)
        is_choice = _is_clear(words) and _DEED.search(words) and not _NO_CHOICE.search(words)
        if is_same and is_choice and _agree(draft.core, headline):
            return Title(words, True, source=headline)
    return None


def _in_its_work(title: Title, draft: Draft, matter: Matter) -> Title:
    """Name the plan or the commit after a title that does not say what it is part of."""
    remark = matter.remark_of.get(title.source or draft.core)
    if not title.stands_alone or width(title.words) > _SELF_EXPLAINING_WIDTH:
        return title
    if remark and remark.is_headline:
        return title
    carriers = list(islice(carriers_of(draft, matter), _CARRIERS_READ))
    terms, own = draft.terms, telling(terms_of(title.words))
    for headline, is_next in carriers:
        work = title_of(headline.text)
        named = telling(terms_of(work))
        if len(named & own) >= _NAMES_SUBJECT:
            break
        is_related = named & terms or (is_next and draft.rule == "dialog")
        if is_related and _is_clear(work):
            return title._replace(words=with_work(title.words, work))
    return title


def _under_subject(title: Title, draft: Draft, matter: Matter) -> Title:
    terms = telling(terms_of(title.words))
    for above in _above(title.source or draft.core, draft, matter):
        subject = subject_of(above.text)
        if (named := matter_terms(subject)) and not _NAMES_NOTHING.search(subject):
            if len(named & terms) >= _NAMES_SUBJECT:
                return title
            is_whole = title.stands_alone or _lacks_only_subject(title, draft)
            words = with_subject(subject, title.words)
            return title._replace(words=words, subject=above, stands_alone=is_whole)
    is_bare = len(naming_words(title.words)) < _MIN_NAMES and draft.exchange.setting == "work"
    return title._replace(stands_alone=title.stands_alone and not is_bare)


def _needs_subject(title: Title, draft: Draft) -> bool:
    """An option, or an item of a list, was written to be read under something else."""
    if draft.exchange.setting == "note" or draft.settled_by == "writer":
        return False
    source = title.source or draft.core
    is_option = draft.rule == "acceptance" and title.words == draft.title
    is_item = bool(source.marker) and not source.is_heading
    is_planned = source in draft.exchange.plan[1:]
    is_brief = len(naming_words(title.words)) < _SELF_EXPLAINING
    return is_brief and (is_option or is_item or is_planned)


def _lacks_only_subject(title: Title, draft: Draft) -> bool:
    """A picked option, or an item of a list of decisions, is a choice however short it is."""
    is_choice = title.words == draft.title or (draft.is_listed and len(draft.choice) == 1)
    return is_choice and _is_whole(title.words) and not _NO_CHOICE.search(title.words)


def _above(source: Sentence, draft: Draft, matter: Matter) -> Iterator[Sentence]:
    """Yield what may name an item's subject: a plan's title, a heading, a question or a request."""
    remark = matter.remark_of.get(source)
    exchange = remark.exchange if remark else draft.exchange
    if plan := exchange.plan:
        yield from (first for first in plan[:1] if first.is_heading)
        return
    passage = remark.passage if remark else exchange.offered
    if not heading_cues(source.heading):
        headings = (s for s in passage if s.is_heading and s.line < source.line)
        yield from (s for s in headings if s.heading == source.heading)
    if draft.rule == "acceptance" or draft.is_listed:
        asked = exchange.asked if len(exchange.asked) <= _BRIEF_REQUEST else []
        terms = telling(all_terms([*draft.choice, *draft.rejected, *draft.reasons]))
        is_thin = len(naming_words(draft.title)) < _MIN_NAMES
        for sentence in filter(None, [draft.question, *asked[:1]]):
            # One that has little in common with the options may be about anything.
            is_related = len(sentence.terms & terms) >= (1 if is_thin else _NAMES_SUBJECT)
            if is_related and sentence not in draft.choice and stands_alone(sentence.text):
                yield sentence


def _own_title(draft: Draft, matter: Matter) -> Title:
    is_restated = any(sentence.has("label", "settled") for sentence in draft.choice[1:])
    is_titled = draft.title and (draft.is_listed or not is_restated)
    is_chore = draft.rule == "acceptance" and _NO_CHOICE.search(draft.title)
    if is_titled and not is_chore and (draft.settled_by == "writer" or _is_clear(draft.title)):
        return Title(draft.title, True)
    if draft.rule == "section" and draft.exchange.setting == "note":  # its writer listed it
        return _title(draft.core)
    sentences = _stating(draft, matter)
    sentences.sort(key=lambda sentence: -_clarity(sentence, draft, matter.remark_of.get(sentence)))
    for sentence in sentences:
        words = title_of(sentence.text)
        if _is_firm(sentence, draft):
            is_true = _is_named(words, sentence, draft)
        else:
            is_true = _is_clear(words) and _states_choice(words, sentence, draft, matter)
        if is_true and not _is_given_up(sentence, draft):
            return _title(sentence)
    return Title(draft.title or title_of(draft.core.text), False)


def _title(sentence: Sentence) -> Title:
    is_refusal = sentence.has("declined") and not sentence.has("settled", "contrast", "resolve")
    return Title(title_of(sentence.text), True, is_refusal, sentence)


def _stating(draft: Draft, matter: Matter) -> list[Sentence]:
    """Return the sentences that surely say the same as the draft's core."""
    sentences = list(draft.choice) if draft.score == SURE else [draft.core]
    core = matter.remark_of.get(draft.core)
    if not core or draft.exchange.setting != "work":
        return sentences
    for remark in matter.restatements(core)[:_RESTATEMENTS_READ]:
        is_report = remark.sentence in draft.choice and remark.place in ("closing", "commit")
        is_report = is_report and (core.place in ("prompt", "plan") or _says_the_same(remark, core))
        may_title = (
            remark.is_headline or is_report or (draft.score < SURE and _says_the_same(remark, core))
        )
        if may_title and _agree(draft.core, remark.sentence):
            sentences.append(remark.sentence)
    return sentences


def _agree(ours: Sentence, theirs: Sentence) -> bool:
    """What was said before a refusal may be the very thing that it refuses."""
    refusals = [
        sentence.part(title_of(sentence.text)).has("keeping", "refusing")
        for sentence in (ours, theirs)
    ]
    return refusals[0] == refusals[1] and not conflict(ours, theirs)


def _says_the_same(remark: Remark, core: Remark) -> bool:
    if remark.place == "work" and remark.exchange is not core.exchange:
        return False
    return closeness(telling(core.sentence.terms), telling(remark.sentence.terms)) >= _SAME_CHOICE


def _clarity(sentence: Sentence, draft: Draft, remark: Remark | None) -> float:
    """How well a sentence states the choice by itself."""
    place = remark.place if remark else None
    return (
        3 * sentence.has("label", "settled")
        + 2 * (sentence.anchor == "note")  # a summary
        + 2.6 * bool(remark and remark.is_headline)
        + sentence.has(*CHOOSING, "resolve", "recommendation")
        + sentence.has("contrast")
        + 0.5 * (place in ("closing", "commit"))
        - (place == "prompt")
        - sentence.has("tooling", "errand", "hedge")
        - 2 * sentence.has("reversal", "caveat", "pointer")
        - 2 * (is_in_japanese(sentence.text) != is_in_japanese(draft.core.text))
        - 2 * ("](" in sentence.text)  # it tells where an edit was made
        - 0.5 * (len(sentence.text) > _LONG_CHARS)
    )


def _is_given_up(sentence: Sentence, draft: Draft) -> bool:
    """A sentence on the same subject may speak well of the very thing that was replaced."""
    return any(undoes(other, sentence) for other in draft.choice if other is not sentence)


def _is_firm(sentence: Sentence, draft: Draft) -> bool:
    """Words such as "we chose" state a choice, however short."""
    is_outright = sentence.has(*EXPLICIT, "resolve", "second_thoughts")
    return draft.score == SURE and is_outright and sentence.marker != "|"


def _is_named(words: str, sentence: Sentence, draft: Draft) -> bool:
    """Whoever writes "Decision: …" means it, but an agent's "Decision: accept" names nothing."""
    if draft.settled_by == "agent" and len(naming_words(words)) < _MIN_NAMES - 1:
        return False
    if draft.settled_by == "agent" and not sentence.has("label") and _NO_CHOICE.search(words):
        return False  # the outright words were in the part that was cut off
    if draft.settled_by == "agent" and sentence.has("declined"):
        return sentence.part(words).has("declined") and not _leans(words)
    is_pick = draft.rule == "acceptance" and sentence.has("pick")  # "Let's go with A"
    return sentence.has("label") or not (is_pick or _leans(words))


def _states_choice(words: str, sentence: Sentence, draft: Draft, matter: Matter) -> bool:
    """Tell a choice from a diagnosis, an errand or a remark on the way."""
    if sentence.marker == "|" or sentence.has("question") or _NO_CHOICE.search(words):
        return False
    if sentence.is_under("checks_heading") or _is_code_edit(words):
        return False
    names = len(naming_words(words))
    if draft.rule == "plan" and _NO_CHOICE.match(plain(sentence.text)):
        return False  # "Fix: …" names the fault
    if draft.score == SURE and sentence is draft.core:
        return names >= _MIN_NAMES
    title = sentence.part(words)
    remark = matter.remark_of.get(sentence)
    if remark and remark.is_headline and remark.place == "commit":  # it tells what was done
        return names >= _MIN_NAMES
    if names < _MIN_NAMES or title.has("hedge", "errand", "narration"):
        return False
    if remark and remark.place == "prompt" and words != title_of(sentence.text, whole=True):
        return False  # half of what a person typed seldom says what they meant
    if remark and remark.place == "work" and _ANNOUNCES.match(sentence.text):
        return False  # it tells what is going on, and not what stands
    if remark and remark.place == "work" and sentence is not draft.core:
        return title.has(*CHOOSING)  # or else it may only announce a step
    return title.has(*CHOOSING) or bool(_DEED.search(words))


def _is_code_edit(title: str) -> bool:
    """A bare "Replaced `a()` with `b()`" says what was typed, and not what it is for."""
    prose = without_code(title)
    is_all_code = prose.count("_") > 1 and len(naming_words(prose)) <= _MIN_PLAIN_NAMES
    return is_all_code or bool(_SWAPS_VALUES.search(prose))


def _is_clear(title: str) -> bool:
    """Tell whether a title is whole, and needs nothing that was said before it."""
    return width(title) >= _MIN_WIDTH and _is_whole(title)


def _is_whole(title: str) -> bool:
    return not title.endswith("…") and not _leans(title)


def _leans(title: str) -> bool:
    unquoted = blank_brackets(title)
    pointer = _POINTS_BACK.search(unquoted)
    if pointer and len(naming_words(title[: pointer.start()])) < _MIN_NAMES - 1:
        return True
    return bool(_LEANS.search(unquoted))
