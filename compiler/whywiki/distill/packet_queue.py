"""Handing packets out and taking answers in, for the command, the MCP tools and unattended runs."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from msgspec.structs import replace

from whywiki.config import Project
from whywiki.distill.comparison_packets import ComparisonPackets
from whywiki.distill.leases import LEASE_MINUTES, Lease, Leases, expiry
from whywiki.distill.packets import Outdated, Packet, PacketKind, Refused, Scope
from whywiki.distill.reading.reading_packets import ReadingPackets
from whywiki.distill.writing.article_packets import ArticlePackets
from whywiki.errors import WhywikiError
from whywiki.store.cache import Cache
from whywiki.store.catalog import Catalog
from whywiki.store.deriving import READABLE
from whywiki.store.pool import Inline
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.scan import scan_sources
from whywiki.wiki import FOR_TOPICS, Wiki

# Each is made from the results of those before it, and so waits until they are done.
KINDS: tuple[PacketKind, ...] = (ReadingPackets(), ComparisonPackets(), ArticlePackets())
_PURPOSE = (*FOR_TOPICS, READABLE)
_MAX_WRITER_CHARS = 60


class NoPacket(NamedTuple):
    """Why there is none to hand out. If neither holds, all is done."""

    in_hand: int = 0  # packets whose answers are awaited
    is_over_budget: bool = False

    def __str__(self) -> str:
        if self.is_over_budget:
            return "The next packet does not fit in the budget."
        if self.in_hand:
            return (
                f"Nothing more to take. Packets still in hand: {self.in_hand}. Whoever answers the "
                f"last goes on from there. One left unanswered returns in {LEASE_MINUTES} minutes."
            )
        return "The wiki is up to date."


class PacketQueue:
    """The queue of one wiki. Any number of processes may use it at once."""

    def __init__(self, project: Project, *, is_unpublished: bool = False) -> None:
        Cache(project).prepare()
        self.leases = Leases(project.cache_dir / "packets")
        self._project, self._is_unpublished = project, is_unpublished
        self._open: dict[bool, Wiki] = {}

    @property
    def wiki(self) -> Wiki:
        """The view that packets are made from."""
        return self._wiki(self._is_unpublished)

    def due(self, scope: Scope) -> Iterator[Packet]:
        """Yield every packet that is due now, and lease none."""
        for kind in _kinds_in(scope):
            yield from kind.due(self.wiki, scope, frozenset())

    def take(
        self,
        scope: Scope,
        *,
        budget: int | None = None,
        run: str = "",
        past: Set[str] = frozenset(),
    ) -> Packet | NoPacket:
        """Lease the most urgent packet. `past` are claims that this run has already tried."""
        if budget is not None:
            scope = scope._replace(size=min(scope.size, budget))
        with self.leases.locked():
            held = self.leases.live()
            taken = {claim for lease in held for claim in lease.claims} | set(past)
            for kind in _kinds_in(scope):
                if packet := next(kind.due(self.wiki, scope, taken), None):
                    if budget is not None and packet.tokens > budget:
                        return NoPacket(is_over_budget=True)
                    self.leases.put(self._lease(packet, run))
                    return packet
                awaited = [x for x in held if x.kind == kind.name and scope.has_project(x.project)]
                if awaited:
                    return NoPacket(in_hand=len(awaited))
        return NoPacket()

    def answer(self, packet: str, text: str, writer: str) -> str:
        """Check an answer and store it. Return what was stored, in a few words."""
        kinds = {kind.name: kind for kind in KINDS}
        mask = masker_of(self._project.settings)
        writer = " ".join(mask(writer).split())[:_MAX_WRITER_CHARS] or "a model"
        with self.leases.locked():
            lease = self.leases.get(packet)
            if not lease or lease.kind not in kinds:
                raise WhywikiError(
                    f"No packet {packet!r} awaits an answer. It may have been answered already."
                )
            wiki = self._wiki(lease.is_unpublished)
            try:
                stored = kinds[lease.kind].accept(wiki, lease.memo, text, writer)
            except Refused:
                self.leases.put(replace(lease, expires=expiry()))
                raise
            except Outdated as error:
                self.leases.end(lease)
                raise Outdated(f"{error} Nothing was stored. Go on to the next packet.") from None
            self.leases.end(lease)
            return stored

    def give_back(self, packet: str | None = None) -> int:
        """End one packet's lease, or every lease that an agent holds. Return how many ended."""
        with self.leases.locked():
            if packet:
                ended = [lease for lease in self.leases.live() if lease.packet == packet]
            else:
                ended = [lease for lease in self.leases.live() if not lease.run]
            for lease in ended:
                self.leases.put(replace(lease, expires=expiry(minutes=0), run=""))
        return len(ended)

    def _lease(self, packet: Packet, run: str) -> Lease:
        return Lease(
            packet=packet.id,
            kind=packet.kind,
            project=packet.project,
            claims=packet.claims,
            memo=packet.memo,
            is_unpublished=self._is_unpublished,
            expires=expiry(),
            run=run,
        )

    def _wiki(self, is_unpublished: bool) -> Wiki:
        known = self._open.get(is_unpublished)
        if known and known.is_current():
            return known
        project = self._project if is_unpublished else self._project.for_publishing()
        # By the second opening a run has threads, among which no worker may be forked.
        pool, found = Inline() if known else None, scan_sources(project)
        # `publish.text` says how much of a record goes out. Only the filters bear on packets.
        whole = Catalog(project, found, _PURPOSE, pool) if project.is_cited_only else None
        self._open[is_unpublished] = Wiki(project, _PURPOSE, found, pool, draft=whole)
        return self._open[is_unpublished]


def _kinds_in(scope: Scope) -> list[PacketKind]:
    """Return the kinds to hand out. Pages asked for by name wait for no more readings."""
    return [kind for kind in KINDS if isinstance(kind, ArticlePackets) or not scope.names_pages]
