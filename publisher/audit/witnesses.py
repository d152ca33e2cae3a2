"""The values that each figure is shown to take, each by a whole table of people that fits all that is public."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import inf
from typing import Final, Literal

import numpy as np

from publisher.audit.knowledge import EVERYONE, STATUSES, Block, Statuses, is_published, knowledge_of
from publisher.audit.solver import ENDLESS, Integers, Row, at_most, total
from publisher.documents.policy import Policy
from publisher.documents.vocabulary import COUNT, STATUS_SHARES, Measure, Table
from publisher.policy import MIN_RANGE

Side = Literal["count", "numerator", "complement"]

# Every way to change each status by at most one person, less the opposites. A move changes one cell, at the cost of
# the people in no metro, or a metro and the global cell together.
_MOVES: Final = np.array([move for move in product((1, 0, -1), repeat=STATUSES) if move > (0,) * STATUSES]).T
_METRO_MOVES: Final = np.block([[_MOVES, _MOVES], [0 * _MOVES, _MOVES]])


@dataclass
class Sum:
    """A count, or one side of a published share, of each cell that the block speaks for."""

    block: Block
    measure: Measure
    side: Side
    statuses: Statuses
    values: set[int] = field(default_factory=set)
    endless: bool = False

    @property
    def span(self) -> float:
        return inf if self.endless else max(self.values) - min(self.values)


class Witnesses:
    """Gathers values for the sums of a table with at least one cell, with as few solves as it can."""

    def __init__(self, table: Table, policy: Policy) -> None:
        self._policy = policy
        self._known = known = knowledge_of(table, policy)
        self._sums = {block.first: list(_sums_of(block)) for block in known.blocks if block.speaks_for}
        self.sums = [one for sums in self._sums.values() for one in sums]
        # The remainders' own variables form the last group, and so have room of their own.
        self._groups = np.minimum(np.arange(known.variables) // STATUSES, len(known.blocks))
        self._base = known.program.central(self._groups, MIN_RANGE // 2)
        if self._base is not None:
            self._record(self._base, known.blocks)

    @property
    def exist(self) -> bool:
        return self._base is not None

    def is_narrow(self, one: Sum) -> bool:
        """Whether the sum takes too few values. If so, it is left with all of them."""
        empty: set[tuple[float, float]] = set()
        while len(one.values) < MIN_RANGE:
            edges = [-1, *sorted(one.values), inf]
            gaps = [gap for gap in pairwise(edges) if gap[1] - gap[0] > 1 and gap not in empty]
            if not gaps:
                return True
            if not self._find(one, *gaps[-1]):
                empty.add(gaps[-1])
        return False

    def widen(self, one: Sum) -> bool:
        """Look for a value past those that the sum has, and say whether there was one."""
        return (not one.endless and self._find(one, max(one.values), inf)) or self._find(one, -1, min(one.values))

    def _find(self, one: Sum, above: float, below: float) -> bool:
        """Look for a value strictly between the two, by the smallest solve that settles it."""
        if self._base is None or below - above <= 1:
            return False
        block, known = one.block, self._known
        rows = _between(block.terms(one.statuses), above, below)
        moving = [block.first // STATUSES, len(known.blocks), *([0] if known.whole else [])]
        witness = known.program.solve(rows, (self._base, np.isin(self._groups, moving)))
        if witness is not None:
            self._record(witness, [block])
        elif len(known.blocks) > 1:
            alone = knowledge_of({"": block.cell}, self._policy)
            if alone.program.solve(_between(alone.blocks[0].terms(one.statuses), above, below)) is None:
                return False
            if (witness := known.program.solve(rows)) is not None:
                self._record(witness, known.blocks)
        return witness is not None

    def _record(self, witness: Integers, blocks: Sequence[Block]) -> None:
        """Note the values on each straight line through the witness that moves one of these blocks."""
        whole = self._known.whole
        for block in blocks:
            if not block.speaks_for:
                continue
            moved, moves = ([block, whole], _METRO_MOVES) if whole and block is not whole else ([block], _MOVES)
            variables = np.array([variable for cell in moved for variable in cell.terms(EVERYONE)])
            back, forth = self._known.program.lines(witness, variables, moves)
            for cell, cell_moves in zip(moved, np.split(moves, len(moved)), strict=True):
                for one in self._sums[cell.first]:
                    value = total(cell.terms(one.statuses), witness)
                    _note(one, value, cell_moves[list(one.statuses)].sum(axis=0), back, forth)


def _sums_of(block: Block) -> Iterator[Sum]:
    """Coverage is left out: its sides are amounts of scope, which nothing public bounds from above."""
    if COUNT in block.cell:
        yield Sum(block, COUNT, "count", EVERYONE)
    for status, measure in enumerate(STATUS_SHARES):
        if is_published(block.cell, measure):
            yield Sum(block, measure, "numerator", frozenset([status]))
            yield Sum(block, measure, "complement", EVERYONE - {status})


def _between(terms: dict[int, int], above: float, below: float) -> list[Row]:
    """The solver pushes at the first row, so it goes up if the way is open, and otherwise down."""
    floor = Row(terms, int(above) + 1)
    return [floor] if below == inf else [at_most(terms, int(below) - 1), floor]


def _note(one: Sum, value: int, change: Integers, back: Integers, forth: Integers) -> None:
    """Keep the two extremes of all lines, and the first values of the line that has most."""
    down, up = np.where(change > 0, back, forth), np.where(change > 0, forth, back)
    stride = abs(change)
    longest = ((down + up) * (stride > 0)).argmax()
    start, steps = value - int(down[longest] * stride[longest]), min(int(down[longest] + up[longest]), MIN_RANGE)
    rise = int((up * stride).max())
    one.endless |= rise >= ENDLESS
    one.values |= {start + step * int(stride[longest]) for step in range(steps + 1)}
    one.values |= {value, value - int((down * stride).max()), value + rise * (rise < ENDLESS)}
