"""What may stand under `plugins: whywiki:`. `docs/settings.md` is made from the comments."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import field

from whywiki.config.base import Names, Strict, listed
from whywiki.config.learning import ReflectionSettings, Strategy
from whywiki.config.memory import MemorySettings
from whywiki.config.own_patterns import check_patterns
from whywiki.config.publishing import Publishing
from whywiki.model import KINDS


class UserRule(Strict, frozen=True):
    """Your own rules for kinds. A rule matches when all of its conditions hold."""

    kind: str  # the kind to give
    name: str | None = None  # what pages call the rule; by default, its number
    source: str | None = None  # the record's source is this
    path: str | None = None  # a glob for the note's path in the vault, or a folder above it
    cwd: str | None = None  # a glob for the session's working folder, or one above it
    tags: str | tuple[str, ...] | None = None  # the note has all of these
    entry_point: str | None = None  # the session began this way, such as `channel` or `subagent`
    first_prompt: str | None = None  # the first prompt starts with this text

    def __post_init__(self) -> None:
        if not any(
            (self.source, self.path, self.cwd, self.tags, self.entry_point, self.first_prompt)
        ):
            raise ValueError("a rule needs source, path, cwd, tags, entry_point or first_prompt")


class Lenses(Strict, frozen=True):
    """The kinds of record that the search lenses Why and Outcome cover."""

    # The kinds in which reasons are looked for.
    why: tuple[str, ...] = ("dialogue", "chatgpt", "interactive", "mixed", "unknown")
    # The kinds in which results are looked for.
    outcome: tuple[str, ...] = ("agent_work", "codex_review", "interactive", "mixed", "unknown")


class TopicSettings(Strict, frozen=True):
    """Corrections to the topics that are found."""

    pin: tuple[str, ...] = ()  # phrases that become topics, and stand first on the home page
    hide: tuple[str, ...] = ()  # topics to remove
    aliases: dict[str, tuple[str, ...] | str] = {}  # a topic's name, and what merges into it
    introductions: tuple[str, ...] = ("content/topics",)  # folders of topics' introductions

    @property
    def renamed(self) -> dict[str, str]:
        """Each spelling, with the name that it stands for."""
        renamed = {name: name for name in self.pin}
        for name, others in self.aliases.items():
            renamed |= dict.fromkeys((name, *listed(others)), name)
        return renamed


class Recording(Strict, frozen=True):
    """How `import` and `hook` write records."""

    author: str | None = None  # the name written into each new record
    shared_vault: bool = False  # allow recording into a vault that git would commit
    exclude_projects: tuple[str, ...] = ()  # projects or folder globs that are never recorded
    project_aliases: dict[str, str] = {}  # a project or folder, and the name to record it under


class LintSettings(Strict, frozen=True):
    """What `whywiki lint` ignores."""

    ignore: dict[str, Names] = {}  # a check's name, with globs of the paths that it ignores


class Settings(Strict, frozen=True):
    """What stands under `plugins: whywiki:`."""

    # The folder of notes, outside `docs_dir`. By default `$SECOND_BRAIN_DIR`, else `content/vault`.
    vault: str | None = None
    timezone: str = "UTC"  # the zone whose days the wiki uses, such as Asia/Tokyo
    mask: Names = ()  # your own words or regular expressions to mask, in any letter case
    rules: tuple[UserRule, ...] = ()
    lenses: Lenses = field(default_factory=Lenses)
    topics: TopicSettings = field(default_factory=TopicSettings)
    recording: Recording = field(default_factory=Recording)
    memory: MemorySettings = field(default_factory=MemorySettings)
    lint: LintSettings = field(default_factory=LintSettings)
    reflections: ReflectionSettings = field(default_factory=ReflectionSettings)
    strategy: Strategy | None = None
    publish: Publishing = field(default_factory=Publishing)

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"timezone {self.timezone!r} is no name like Asia/Tokyo") from None
        check_patterns(listed(self.mask))
        known = {*KINDS, *self.lenses.why, *self.lenses.outcome}
        for rule in self.rules:
            if rule.kind not in known:
                raise ValueError(f"a rule's kind {rule.kind!r} is not one of {', '.join(KINDS)}")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)
