"""Dates and timestamps. Each stands for a span of time: an instant, or the whole of a day."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

import numpy as np
from numpy.typing import NDArray

from publisher.documents.columns import SETTINGS, DateOrder
from publisher.protected.arrays import Ints, Mask, in_parallel
from publisher.protected.tables.date_forms import (
    DAY,
    NO_CENTURY,
    NO_ORDER,
    NO_ZONE,
    OTHER_ORDER,
    WrittenDates,
    day_number,
    written_dates,
)
from publisher.protected.tables.table import TextTable
from publisher.protected.tables.values import INVALID

_UNIX_ZERO = date(1970, 1, 1).toordinal() * DAY


@dataclass(frozen=True)
class Dates:
    """Arrays with an entry for each distinct value. `codes` has each row's."""

    day: NDArray[np.int32]  # `date.toordinal()` in the declared zone, or else as written; negative if there is none
    earliest: NDArray[np.int64]
    latest: NDArray[np.int64]
    zoned: Mask  # whether those two are in UTC, and not on a clock whose zone is unknown
    codes: Ints

    def rows(self, chosen: Mask) -> Mask:
        return chosen.take(self.codes)


def read_dates(table: TextTable, order: DateOrder | None, zone: tzinfo | None) -> dict[str, Dates]:
    """Each of the spec's date columns. One order of day and month holds for the whole file."""
    names = list(table.spec.dates)
    columns = dict(zip(names, in_parallel(lambda name: written_dates(table, name), names), strict=True))
    proven = set[DateOrder]().union(*(column.orders for column in columns.values()))
    if len(proven) > 1:
        table.problems.add("has dates in both orders, day first and month first; export them all as YYYY-MM-DD.")
    settled = order or min(proven, default=None)
    found = {name: _dates(column, settled, zone) for name, column in columns.items()}
    problems = {
        NO_ORDER: f'day and month could be either way round; set date_order to "dmy" or "mdy" in {SETTINGS}.',
        OTHER_ORDER: f"day and month are the other way round than date_order in {SETTINGS} says; correct one.",
        NO_CENTURY: "the year could be in either century; write it with four digits.",
        INVALID: f"not a date; write it as YYYY-MM-DD or YYYY-MM-DDThh:mm:ss+hh:mm, or set values in {SETTINGS}.",
    }
    for name, dates in found.items():
        for code, text in problems.items():
            if (bad := dates.day == code).any() and not (code == OTHER_ORDER and len(proven) > 1):
                table.refuse(name, dates.rows(bad), text)
    return found


def _dates(written: WrittenDates, order: DateOrder | None, zone: tzinfo | None) -> Dates:
    day = written.days.mapped(lambda text: day_number(text, order), np.int64)
    day[written.time == INVALID] = INVALID
    timed, zoned = written.time >= 0, written.offset != NO_ZONE
    earliest = day * DAY + np.where(timed, written.time, 0) - np.where(zoned, written.offset, 0)
    latest = earliest + np.where(timed, 0, DAY - 1)
    if zone:

        def in_utc(moment: datetime) -> timedelta | None:
            return moment.replace(tzinfo=UTC).astimezone(zone).utcoffset()

        # The hour that is repeated when clocks go back may be either one.
        def possible(moment: datetime) -> Iterable[timedelta]:
            return (moment.replace(tzinfo=zone, fold=fold).utcoffset() or timedelta() for fold in (0, 1))

        day[zoned & (day > 0)] = ((earliest + _offsets(earliest, in_utc)) // DAY).clip(min=1)[zoned & (day > 0)]
        earliest[~zoned] -= _offsets(earliest[~zoned], lambda moment: max(possible(moment)))
        latest[~zoned] -= _offsets(latest[~zoned], lambda moment: min(possible(moment)))
    return Dates(day.astype(np.int32), earliest, latest, zoned | bool(zone), written.codes)


def instant_of(moment: datetime) -> int:
    return _UNIX_ZERO + int(moment.timestamp() * 10**6)


def _offsets(instants: NDArray[np.int64], offset_at: Callable[[datetime], timedelta | None]) -> NDArray[np.int64]:
    """The offset at each instant. It is looked up once for each day, except on a day when the clocks change."""

    def each(chosen: NDArray[np.int64]) -> NDArray[np.int64]:
        since = (chosen.clip(9 * DAY, (date.max.toordinal() - 9) * DAY) - DAY).tolist()
        found = (offset_at(datetime.min + timedelta(microseconds=one)) or timedelta() for one in since)
        return np.array([one // timedelta(microseconds=1) for one in found], np.int64)

    days, where = np.unique(instants // DAY, return_inverse=True)
    first, last = each(days * DAY), each(days * DAY + DAY - 1)
    offsets, changing = first.take(where), (first != last).take(where)
    offsets[changing] = each(instants[changing])
    return offsets
