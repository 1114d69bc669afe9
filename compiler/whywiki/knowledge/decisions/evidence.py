"""What an episode says around a choice: the question, the reasons and the options turned down."""

from collections.abc import Iterator

from whywiki.knowledge.decisions.clauses import reason_within
from whywiki.knowledge.decisions.draft import Draft, line_starts, rest_of_line
from whywiki.knowledge.decisions.matter import ALIKE, CHANGING, CHOOSING, Matter, Remark, closeness
from whywiki.knowledge.decisions.withdrawals import conflict, is_overtaken
from whywiki.knowledge.quotations.set_aside import blank_set_aside
from whywiki.text.code import blank_fences
from whywiki.text.cues import Cue
from whywiki.text.fitting import width
from whywiki.text.sentences import Sentence, all_terms
from whywiki.text.words import is_in_japanese, likeness, telling

_FRAGMENT = Cue("titles.no_reason")
_EXPLAINING = ("reason", "drawback")
_NO_REASON = ("declined", "ruled_out", "caveat", "tooling", "errand", "narration", "delivery")
_MAX_REASONS = 3
_MAX_QUESTION_CHARS = 240
_SAME_REASON = 0.85
_SAME_SUBJECT = 0.2
_LABEL_WITHIN = 1000  # characters
_LEAD_UP = 8  # sentences
_OPTION_SENTENCES = 4
_BRIEF_PROMPT = 4  # sentences


def reasons_for(draft: Draft, matter: Matter) -> list[Sentence]:
    """Return the sentences that say why, the nearest to the choice first."""
    if draft.is_listed and draft.reasons:
        return draft.reasons
    clauses = filter(None, map(reason_within, draft.choice))
    found = [clause for clause in clauses if not _FRAGMENT.fullmatch(clause.text)]
    said = matter.remarks_in(draft.choice)
    is_item = draft.is_listed and not (said and said[0].position == 0 and draft.rule == "plan")
    # A typed answer has no description to say why, and a plan's item may have none.
    if draft.rule == "dialog" or (is_item and draft.rule == "plan"):
        found += _problems(draft, said, matter)
    elif not is_item:
        found += [sentence for remark in said for sentence in _beside(remark)]
        found += draft.reasons
        found += _offered_with(draft) if draft.rule == "acceptance" else []
        found += _problems(draft, said, matter)
        if draft.exchange.setting != "note":
            further = [*_on_same_subject(draft, matter), *_leading_up(said, draft, matter)]
            found += [sentence for sentence in further if _is_about_it(sentence, draft, matter)]
    taken = {sentence.text for sentence in [*draft.choice, *draft.rejected]}
    usable = [s for s in found if s.text not in taken and is_statement(s) and _explains(s)]
    usable = [s for s in _distinct(usable) if not _is_other_choice(s, draft)]
    if core := matter.remark_of.get(draft.core):
        overtaken = {r.sentence for r in matter.remarks_in(usable) if is_overtaken(r, core)}
        usable = [sentence for sentence in usable if sentence not in overtaken]
    aside = [sentence for sentence in usable if _is_set_aside(sentence, matter)]
    if aside and not any(_is_set_aside(sentence, matter) for sentence in draft.choice):
        usable = [sentence for sentence in usable if sentence not in aside]
    return usable[:_MAX_REASONS]


def _is_about_it(sentence: Sentence, draft: Draft, matter: Matter) -> bool:
    """Away from the choice, a sentence that reports or announces a step explains that step."""
    remark = matter.remark_of[sentence]
    is_step = remark.place != "prompt" and sentence.has("intent", "change", "keeping")
    if is_step and not is_in_japanese(sentence.text):  # whose every polite verb may be an intent
        return _is_like_choice(sentence, draft)
    return _shares(sentence, draft.terms) or sentence.has("finding")


def _is_like_choice(sentence: Sentence, draft: Draft) -> bool:
    terms = telling(sentence.terms)
    return any(closeness(terms, telling(chosen.terms)) >= ALIKE for chosen in draft.choice)


def _is_other_choice(sentence: Sentence, draft: Draft) -> bool:
    """An attempt that the choice replaced, or a change listed beside it, has reasons of its own."""
    if CHANGING.match(sentence.text) and not _is_like_choice(sentence, draft):
        return True
    return sentence.has(*CHOOSING) and conflict(draft.core, sentence)


def _beside(remark: Remark) -> Iterator[Sentence]:
    """Yield a reason that follows a choice, and the diagnosis that leads up to it."""
    sentence = remark.sentence
    yield from (s for s in rest_of_line(sentence, remark.passage)[:2] if s.has(*_EXPLAINING))
    after, before = remark.neighbour(1), remark.neighbour(-1)
    if after and after.has("reason") and not is_sibling(after, sentence):
        yield after
    if not before or is_sibling(before, sentence):
        return
    leads_up = before.line == sentence.line or sentence.has("remedy", "intent")
    if leads_up and before.has(*_EXPLAINING, "finding"):
        yield before


def _offered_with(draft: Draft) -> list[Sentence]:
    """Return what the assistant said for an option, on the lines below it."""
    offered = draft.exchange.offered
    found = []
    for chosen in (sentence for sentence in draft.choice if sentence in offered):
        for sentence in offered[offered.index(chosen) + 1 :][:_OPTION_SENTENCES]:
            is_next = any(sentence.text in other.text for other in draft.rejected)
            if is_next or sentence.is_heading or is_sibling(sentence, chosen):
                break
            if sentence.has("reason", "verdict") or chosen.has("recommendation"):
                found.append(sentence)
    return found


def _problems(draft: Draft, said: list[Remark], matter: Matter) -> Iterator[Sentence]:
    """Yield the problem as the plan, the commit's body and the request state it."""
    terms = draft.terms
    planned = (remark.sentence for remark in matter.remarks if remark.place == "plan")
    context = [sentence for sentence in planned if sentence.is_under("context_heading")]
    is_whole_plan = any(r.is_headline or r.sentence in context for r in said if r.place == "plan")
    context = [s for s in context if is_whole_plan or _shares(s, terms)]
    # A context opens with how things stand, and only then says what is wrong with that.
    troubles = [s for s in context if s.has(*_EXPLAINING, "caveat", "refusing")]
    yield from (troubles or context)[:3]
    for remark in said:
        if remark.place == "commit":
            body = [s for s in remark.passage if not s.marker and s.has(*_EXPLAINING, "finding")]
            yield from [s for s in body if remark.is_headline or _shares(s, terms)][:2]
    asked = draft.exchange.asked if draft.settled_by == "person" else []
    if len(asked) <= _BRIEF_PROMPT and not draft.exchange.prompt.label:
        yield from (sentence for sentence in asked if sentence.has("reason"))
    request = next((exchange.asked for exchange in matter.exchanges if exchange.asked), [])
    is_its_request = len(telling(all_terms(request)) & terms) > 1 and len(request) <= _BRIEF_PROMPT
    problems = [sentence for sentence in request if sentence.has(*_EXPLAINING)]
    yield from [s for s in problems if is_its_request or _shares(s, terms)][:2]


def _on_same_subject(draft: Draft, matter: Matter) -> list[Sentence]:
    near = {draft.exchange.previous, draft.exchange}
    near.update(remark.exchange for remark in matter.remarks_in(draft.choice))
    alike = dict.fromkeys(
        remark for s in draft.choice[:3] for remark in matter.like(s.terms, _SAME_SUBJECT)
    )
    return [
        remark.sentence
        for remark in alike
        if remark.sentence.has(*_EXPLAINING)
        and (remark.exchange in near or _is_its_commit(remark, draft))
        and not any(is_sibling(remark.sentence, sentence) for sentence in draft.choice)
    ][:3]


def _is_its_commit(remark: Remark, draft: Draft) -> bool:
    return remark.place == "commit" and _shares(remark.passage[0], draft.terms)


def _leading_up(said: list[Remark], draft: Draft, matter: Matter) -> list[Sentence]:
    """Return the trouble that was described shortly before the choice, the nearest first."""
    if not said:
        return []
    order, terms = said[0].order, draft.terms
    before = [remark.sentence for remark in matter.remarks[max(0, order - _LEAD_UP) : order]]
    return [
        sentence
        for sentence in reversed(before)
        if sentence.has(*_EXPLAINING)
        and sentence.terms & terms
        and not is_sibling(sentence, said[0].sentence)
    ][:2]


def _shares(sentence: Sentence, terms: frozenset[str]) -> bool:
    return len(telling(sentence.terms) & terms) > 1


def _is_set_aside(sentence: Sentence, matter: Matter) -> bool:
    """Under a label such as "Rejected:", a sentence explains another option."""
    remark = matter.remark_of.get(sentence)
    if not remark:
        return False
    exchange = remark.exchange
    for turn in (exchange.offer, exchange.prompt, *exchange.replies):
        if turn and turn.anchor == sentence.anchor:
            above = blank_fences(turn.text).partition(sentence.text)[0][-_LABEL_WITHIN:]
            return not blank_set_aside(above + sentence.text).endswith(sentence.text)
    return False


def _explains(sentence: Sentence) -> bool:
    is_errand = sentence.has("intent") and sentence.has("routine")
    is_empty = sentence.has("drawback") and len(sentence.terms) < 3 and not sentence.has("reason")
    return not (is_errand or is_empty or sentence.has(*_NO_REASON))


def is_sibling(sentence: Sentence, item: Sentence) -> bool:
    """Tell whether a sentence is in another item of the same list."""
    is_listed = sentence.marker and sentence.indent <= item.indent and item.marker
    return bool(is_listed) and sentence.anchor == item.anchor and sentence.line != item.line


def _distinct(sentences: list[Sentence]) -> list[Sentence]:
    """A summary repeats a reason in nearly the same words."""
    kept: list[Sentence] = []
    for new in sentences:
        if not any(new.text == s.text or likeness(new.terms, s.terms) > _SAME_REASON for s in kept):
            kept.append(new)
    return kept


def question_of(draft: Draft) -> Sentence | None:
    """Return the person's words that raised the subject: in this prompt, or in the one before."""
    exchange = draft.exchange
    prompts = [exchange.previous, exchange] if draft.settled_by == "person" else [exchange]
    said = [s for e in prompts if e for s in e.asked[:8] if s not in draft.choice]
    if draft.settled_by == "person":  # what follows the choice explains it
        said = [s for s in said if s.anchor != exchange.prompt.anchor or s.has("question")]
    terms = draft.terms
    said = [s for s in said if len(s.terms) > 2 or s.has("question")]
    least = 1 if draft.rule == "acceptance" else 2  # shared terms
    on_topic = [
        s
        for s in said
        if len(s.terms & terms) >= (1 if s.has("question") else least)
        and len(s.text) < _MAX_QUESTION_CHARS
    ]
    best = max(on_topic, key=lambda s: len(s.terms & terms) + s.has("question"), default=None)
    return draft.question or (None if draft.is_listed else best)


def rejected_beside(draft: Draft) -> list[Sentence]:
    """Return what the turn that settles a choice says it turned down."""
    exchange = draft.exchange
    anchors = {s.anchor for s in draft.choice if s.has("label", "settled", "reversal")}
    turns = [turn for turn in exchange.replies if turn.anchor in anchors]
    if draft.is_listed or not turns or draft.settled_by == "agent":
        return draft.rejected
    sentences = exchange.parsed(turns[0])
    found = [s for s in line_starts(sentences) if s.is_under("rejected_heading") and s.marker]
    found += [s for s in sentences if s.has("declined", "ruled_out") and s not in found]
    return [s for s in found if s not in draft.choice] or draft.rejected


def is_statement(sentence: Sentence) -> bool:
    """Tell whether a sentence can be quoted by itself: no heading, lead-in or question."""
    is_prose = not sentence.is_heading and sentence.marker != "|"
    is_whole = is_prose and not sentence.text.rstrip("*").endswith((":", "："))
    return is_whole and 10 <= width(sentence.text) <= 500 and not sentence.has("question")
