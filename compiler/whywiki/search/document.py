"""What the index is given of a record or a page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whywiki.model import Turn

# What a passage answers, as bits. `assets/search-hit.js` must agree.
ANSWERS = {"why": 1, "outcome": 2}
# These stand around the path of an edited file, so that a search can tell it from a mention.
FILE_OPENS, FILE_CLOSES = "⟦", "⟧"


class SearchedText(NamedTuple):
    """A text to search, and the turn that a hit in it shows and opens."""

    turn: Turn
    episode: int = -1  # its place among the document's episodes, if it is in one
    answers: int = 0  # a sum of ANSWERS
    # If given, this is searched in place of the turn's text, and is never shown.
    signpost: str | None = None


class Title(NamedTuple):
    """The title of an episode or a document."""

    text: str
    model: str = ""  # the one that wrote it, if any


class EpisodeLead(NamedTuple):
    """An episode's title, and the anchors that each lens opens where no word matches."""

    title: Title
    request: str | None
    result: str | None


class Document(NamedTuple):
    """`card` is what a hit displays: url, title, date, kind (or a decision's status) and source."""

    card: tuple[str, str, str | None, str | None, str | None]
    heading: str
    entries: Sequence[SearchedText]
    quiet_entries: Sequence[SearchedText] = ()  # tool output and injected text count for less
    episodes: Sequence[EpisodeLead] = ()
    captions: Mapping[str, str] = {}  # by anchor: what a snippet from there is introduced as
    title_written_by: str = ""  # the model, if one wrote the card's title
    has_result: bool = False  # whether it reports work that was done
