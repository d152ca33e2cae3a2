"""Small populations written as lists of rows, and releases made from them."""

from itertools import count
from typing import NamedTuple

import numpy as np

from publisher.documents.base import digest
from publisher.documents.vocabulary import COUNT, GLOBAL, STATUS_SHARES
from publisher.policy import band_of
from publisher.protected.disclosure.protection import protect
from publisher.protected.people.people import CURRENT, NO_METRO, OTHER, REFRESH_REQUIRED, REVIEW_PENDING, People
from publisher.protected.vault.outlines import Outline
from tests import examples
from tests.protected.disclosure.timelines import timeline_of

CURRENT_SHARE, REFRESH_SHARE, PENDING_SHARE = STATUS_SHARES
_numbers = count()
_PROPOSAL = examples.proposal([])


class Row(NamedTuple):
    person: int
    organization: int
    metro: str | None
    status: int
    supported: int
    unsupported: int


def crowd(size, metro=None, status=OTHER, organizations=range(10), supported=0, unsupported=0):
    """New people, dealt to the organizations in turn."""
    return [
        Row(next(_numbers), organizations[turn % len(organizations)], metro, status, supported, unsupported)
        for turn in range(size)
    ]


def mixed(current, refresh, pending, other, metro=None, **values):
    sizes = {CURRENT: current, REFRESH_REQUIRED: refresh, REVIEW_PENDING: pending, OTHER: other}
    return [row for status, size in sizes.items() for row in crowd(size, metro, status, **values)]


def others():
    """Hundreds outside any metro, who are new each time."""
    return mixed(100, 100, 100, 100, supported=1, unsupported=1)


def altered(rows, **changes):
    return [row._replace(**changes) for row in rows]


def people(rows):
    rows = sorted(rows, key=lambda row: row.person)
    metros = tuple(dict.fromkeys(row.metro for row in rows if row.metro))
    numbered = [row._replace(metro=metros.index(row.metro) if row.metro else NO_METRO) for row in rows]
    columns = dict(zip(Row._fields, np.array(numbered, np.int32).reshape(-1, len(Row._fields)).T, strict=True))
    return People(**columns | {"status": columns["status"].astype(np.int8)}, metros=metros)


class Release(NamedTuple):
    cells: dict
    outline: Outline
    people: People

    def figure(self, cell_id, measure=COUNT):
        return next(figure for figure in self.cells[cell_id].measures if figure.measure_id == measure)

    def outcome(self, cell_id, measure=COUNT):
        return self.outline.table[cell_id][measure]

    def basis(self, cell_id, measure=COUNT):
        return self.figure(cell_id, measure).basis

    @property
    def hidden(self):
        """The cause of each hidden count, by cell, and of each hidden share beside a count, by cell and measure."""
        return {
            cell_id if figure.measure_id == COUNT else (cell_id, figure.measure_id): figure.cause
            for cell_id, cell in self.cells.items()
            for figure in cell.measures
            if figure.cause and (figure.measure_id == COUNT or not self.figure(cell_id).cause)
        }

    @property
    def uncounted(self):
        """The same for each figure that is not counted, whether or not it is confirmed."""
        causes = {
            (cell_id, figure.measure_id): figure.confirmed_for or figure.cause
            for cell_id, cell in self.cells.items()
            for figure in cell.measures
        }
        return {
            cell_id if measure == COUNT else (cell_id, measure): cause
            for (cell_id, measure), cause in causes.items()
            if cause and (measure == COUNT or not causes[cell_id, COUNT])
        }


def release(
    rows, *earlier, cells=None, shares=(), holds=(), in_doubt=None, window=None, secret=b"", returned=0, **policy
):
    """Unless told otherwise it declares the global cell and each metro that has people, with their counts alone."""
    name, population = f"release-{len(earlier) + 1}", rows if isinstance(rows, People) else people(rows)
    terms = {"cells": tuple(cells or (GLOBAL, *population.metros)), "measures": (COUNT, *shares), "holds": holds}
    proposal = _PROPOSAL.model_copy(update={"snapshot_id": name, "window": window or _PROPOSAL.window, **terms})
    outlines, populations = [one.outline for one in earlier], timeline_of([one.people for one in earlier])
    decided = protect(
        population,
        in_doubt or {},
        proposal,
        examples.policy(**policy),
        outlines,
        populations,
        secret,
        returned=returned,
    )
    return Release({cell.cell_id: cell for cell in decided}, outline(proposal, decided), population)


def outline(proposal, cells):
    name = proposal.snapshot_id
    table = {cell.cell_id: {figure.measure_id: _outcome(figure) for figure in cell.measures} for cell in cells}
    counted = Outline(snapshot_id=name, snapshot_digest=digest(name), window=proposal.window, table=table, confirmed={})
    return counted.with_bases(cells)


def _outcome(figure):
    return figure.public_reason or band_of(figure.measure_id, [side.units for side in figure.sides])


def releases(*populations, **terms):
    """One release of each population in turn, while hundreds come and go outside any metro."""
    made = []
    for rows in populations:
        made.append(release(rows + others(), *made, **terms))
    return made
