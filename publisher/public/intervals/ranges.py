"""Rule A: from public files alone, every count and both sides of every status share can take ten values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heapreplace

from publisher.documents.policy import Policy
from publisher.documents.vocabulary import SUPPRESSION_VERSION, Measure, Table
from publisher.public.intervals.knowledge import Rules
from publisher.public.intervals.readings import NO_PREDECESSORS, readings
from publisher.public.intervals.solver import SolverError
from publisher.public.intervals.witnesses import HeadCount, SideName, Witnesses

_Found = tuple[Witnesses, HeadCount]


@dataclass(frozen=True)
class Range:
    """The least and the most people that a reader can put behind one sum."""

    cell_id: str
    measure_id: Measure
    side: SideName
    low: int
    high: int | None  # None if unbounded


@dataclass(frozen=True)
class AuditReport:
    """A table that no population fits does not hold, and has no ranges."""

    holds: bool
    narrowest: Range | None
    too_narrow: tuple[Range, ...]


def audit(
    table: Table, policy: Policy, previous: Table = NO_PREDECESSORS, version: str = SUPPRESSION_VERSION
) -> AuditReport:
    """`previous` has each cell's entry in its predecessor, and `version` is the release's suppression version."""
    read = readings(table, previous, Rules(policy, version))
    narrow = list(_narrow(read))
    if not all(reading.exist for reading in read):
        return AuditReport(holds=False, narrowest=None, too_narrow=())
    ranges = dict.fromkeys(_range(one, cell_id) for _, one in narrow for cell_id in one.block.speaks_for)
    return AuditReport(
        holds=not narrow,
        narrowest=_narrowest(narrow or [(reading, one) for reading in read for one in reading.sums]),
        too_narrow=tuple(sorted(ranges, key=lambda found: found.cell_id)),
    )


def holds(table: Table, policy: Policy, previous: Table = NO_PREDECESSORS, version: str = SUPPRESSION_VERSION) -> bool:
    """The audit's verdict alone, which takes a small part of the time that its narrowest range does."""
    return not any(_narrow(readings(table, previous, Rules(policy, version))))


def _narrow(read: Sequence[Witnesses]) -> Iterator[_Found]:
    for reading in read:
        for one in filter(reading.is_narrow, reading.sums):
            if reading.gave_up:
                raise SolverError("gave up before it had found every value")
            yield reading, one


def _narrowest(sums: Sequence[_Found]) -> Range | None:
    """Spans only grow as witnesses are found, so the least span that cannot grow is the least of all."""
    queue = sorted((one.span, place) for place, (_, one) in enumerate(sums))
    while queue:
        span, place = queue[0]
        reading, least = sums[place]
        if least.span > span:
            heapreplace(queue, (least.span, place))
        elif not reading.widen(least):
            return _range(least, least.block.speaks_for[0])
    return None


def _range(one: HeadCount, cell_id: str) -> Range:
    return Range(cell_id, one.measure, one.side, min(one.values), None if one.endless else max(one.values))
