"""A session as every reader builds it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from whywiki.model import SPOKEN, Role
from whywiki.sources.pictures import PicturePlace, content_of
from whywiki.sources.spool import Spool
from whywiki.sources.values import arguments_text, digest, seconds, tidy
from whywiki.vault.calls.layout import CUT_MARK, WRITES_MESSAGE, answered, cut, is_shell
from whywiki.vault.pictures import picture_name
from whywiki.vault.speech.injected import prompt_parts
from whywiki.vault.turns import REWOUND_LABELS, REWOUND_ROLES

MAX_FOLDED_CHARS = 2_000
# Once a session has this much folded text, the rest is cut shorter still.
_FOLDED_BUDGET, _CHARS_PAST_BUDGET = 4_000_000, 200
_MAX_MESSAGE_CALL_CHARS = 100_000
MAX_PART_BYTES = 24_000_000
_HEADING_BYTES = 60
_label_digest = lru_cache(1000)(digest)  # call after call names the same few tools


class Message(Struct, array_like=True, gc=False):
    role: Role
    text: str
    time: float | None  # seconds since the epoch
    label: str | None
    key: str  # the same in every log that holds this message
    spent: tuple[int, int]  # the session's tokens, in and out, before it
    place: str  # the name of its entry in the log
    replaces: str | None = None  # how the folded turn began that an older release made of it
    pictures: tuple[tuple[str, bytes], ...] = ()  # each one's name and content

    @property
    def is_rewound(self) -> bool:
        return self.label in REWOUND_ROLES

    @property
    def speaker(self) -> Role:
        """The role that the message had when it was said."""
        return REWOUND_ROLES.get(self.label or "", self.role)

    def show(self, pictures: Iterable[bytes]) -> None:
        """Give the message the pictures that `[image]` stands for in its text."""
        self.pictures = tuple((name, data) for data in pictures if (name := picture_name(data)))

    def retract(self) -> None:
        """Mark speech as taken back. A tool call stays as it is, since it did run."""
        if self.role in REWOUND_LABELS:
            self.role, self.label = "system", REWOUND_LABELS[self.role]


def message_key(place: str, role: Role, content: str | None, repeat: int) -> str:
    """Return a message's key. `content` is the text of speech, and the label of anything else."""
    content_digest = digest(role, content) if role in SPOKEN else _label_digest(role, content)
    return digest(place, content_digest, repeat)


def answered_key(key: str) -> str:
    """Return the key that a tool call takes once it has output."""
    return digest(key, "answered")


class Session(Struct, dict=True):
    """Readers call `at` for each entry of the log, then add what the entry holds."""

    id: str
    source: str
    spool: Spool | None = None
    is_snapshot: bool = False  # from an export, which a later export supersedes
    # A turn that the latest log lacks was taken back, and one that it holds unmarked stands.
    tells_what_stands: bool = False
    is_abridged: bool = False  # another store of the agent's may hold it in full
    former_reader: str | None = None
    wording: int = 0  # its reader's
    title: str | None = None
    opening: str | None = None  # the first prompt, where an earlier log of the session holds it
    cwd: str | None = None
    folder_slug: str | None = None  # the words of its path, where the log gives no more
    repository: str | None = None
    branch: str | None = None
    model: str | None = None
    entry_point: str | None = None
    parent: str | None = None
    parent_prefix: str | None = None  # where the log gives only the start of the parent's id
    started: float | None = None
    ended: float | None = None
    cost: float = 0
    tokens_in: int = 0
    tokens_out: int = 0
    messages: list[Message] = []
    rewound_times: list[tuple[float, float]] = []  # what it takes back from its other logs
    beside: dict[str, object] = {}  # what the reader learned from outside the log

    def __post_init__(self) -> None:
        self._place = ""
        self._time: float | None = None
        self._repeats: dict[tuple[Role, str | None], int] = {}
        self._rewound_places: set[str] = set()
        self._calls: dict[object, Message] = {}
        self._usage: dict[object, tuple[int, int]] = {}
        self._spilled: list[str] = []
        self._bytes = self._folded = 0

    def at(self, place: str, time: object = None) -> None:
        """`place` names the entry. Only a replay of it in a fork may have the same name."""
        if place != self._place:
            self._repeats.clear()
        self._place, self._time = place, seconds(time)
        if self._time:
            self.started = self.started or self._time
            self.ended = max(self.ended or 0, self._time)

    def say(self, role: Role, text: str, label: str | None = None) -> Message | None:
        return self._add(role, tidy(text) if role in SPOKEN else self._fold(text), label)

    def unfold(self, role: Role, text: str, label: str, folded: str) -> None:
        """Add speech that version 0.2 recorded as a folded turn, whose text was `folded`."""
        if message := self.say(role, text, label):
            is_cut = len(folded) > MAX_FOLDED_CHARS
            kept = CUT_MARK.split(cut(folded, MAX_FOLDED_CHARS))[0] if is_cut else folded
            message.replaces = tidy(kept)

    def _add(self, role: Role, text: str, label: str | None) -> Message | None:
        if not text:
            return None
        if self.spool and self._bytes > MAX_PART_BYTES:
            self._spilled.append(self.spool.put(self.messages))
            self.messages, self._calls, self._bytes = [], {}, 0
        # How folded text is cut and laid out may change. Its key must not.
        content = text if role in SPOKEN else label
        repeat = self._repeats[role, content] = self._repeats.get((role, content), 0) + 1
        key = message_key(self._place, role, content, repeat)
        spent = self.tokens_in, self.tokens_out
        label = label and tidy(label)
        self.messages.append(Message(role, text, self._time, label, key, spent, self._place))
        self._bytes += len(text.encode()) + _HEADING_BYTES
        return self.messages[-1]

    def prompt(self, *blocks: str, label: str | None = None) -> Message | None:
        """Add a user message. Return what the person typed, or else what they pasted."""
        parts = [part for block in blocks for part in prompt_parts(block)]
        for part in parts:
            if part.role != "user":
                self.say(*part)
        words = [part.text for part in parts if part.role == "user" and not part.label]
        typed = self.say("user", "\n\n".join(words), label)
        if typed:
            typed.show(content_of(block) for block in blocks if isinstance(block, PicturePlace))
        material = [self.say(*part) for part in parts if part.label]
        return typed or next(filter(None, material), None)

    def call(self, call_id: object, name: object, arguments: object) -> None:
        """Add a tool call. One that commits or opens a pull request is kept whole."""
        label = str(name or "tool")
        text = arguments_text(arguments).strip() or label
        is_whole = len(text) <= _MAX_MESSAGE_CALL_CHARS and (
            "pull_request" in label or (is_shell(label) and WRITES_MESSAGE.search(text))
        )
        if message := self._add("tool", tidy(text) if is_whole else self._fold(text), label):
            self._calls[call_id] = message

    def result(self, call_id: object, output: str, succeeded: bool | None = None) -> None:
        """Add a call's output, and whether the call succeeded if the log says so."""
        if not (message := self._calls.pop(call_id, None)):
            self.say("tool", output, "result")
            return
        output = self._fold(output)
        if output or succeeded is not None:
            message.text = answered(message.text, output, succeeded)
        if output:
            message.key = answered_key(message.key)
            self._bytes += len(output.encode())

    def count(self, reply: object, tokens_in: int, tokens_out: int) -> None:
        """Count a reply's tokens once, however many entries repeat them."""
        old_in, old_out = self._usage.get(reply, (0, 0))
        new_in, new_out = self._usage[reply] = max(old_in, tokens_in), max(old_out, tokens_out)
        self.tokens_in += new_in - old_in
        self.tokens_out += new_out - old_out

    def place_of(self, message: Message) -> int | None:
        """Where it stands, unless an earlier part took it. Recent ones are asked for."""
        places = reversed(range(len(self.messages)))
        return next((place for place in places if self.messages[place] is message), None)

    def retract(self, first: int, last: int | None = None) -> None:
        """Mark `messages[first:last]` as taken back. They were said, so they stay."""
        for message in self.messages[first:last]:
            message.retract()

    def retract_entries(self, places: Iterable[str]) -> None:
        """Mark all that these entries hold as taken back, once the log has been read."""
        self._rewound_places.update(places)

    def retract_times(self, first: float, last: float) -> None:
        """Mark what the session said from `first` to `last` as taken back, in any of its logs."""
        self.rewound_times.append((first, last))

    def parts(self) -> Iterator["Session"]:
        """Yield the session itself, or in several records if one note could not hold it."""
        for number, place in enumerate([*self._spilled, None], 1):
            part = replace(self, spool=None)
            if self.spool and place is not None:
                part.messages = self.spool.take(place)
            for message in part.messages:
                if message.place in self._rewound_places:
                    message.retract()
            if number > 1:
                part.id, part.parent = f"{self.id}:part-{number}", self.id
                part.tokens_in = part.tokens_out = 0
                part.cost, part.started = 0, part.messages[0].time
            yield part

    def _fold(self, text: str) -> str:
        limit = MAX_FOLDED_CHARS if self._folded < _FOLDED_BUDGET else _CHARS_PAST_BUDGET
        self._folded += min(len(text), limit)
        return tidy(text if len(text) <= limit else cut(text, limit))
