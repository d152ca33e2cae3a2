"""The ways in which people and programs write a date and a time of day."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from publisher.documents.columns import DateOrder
from publisher.protected.arrays import Arrow, Ints, strings, to_arrow, to_numpy, utf8_strings
from publisher.protected.tables.coded import Coded
from publisher.protected.tables.table import TextTable
from publisher.protected.tables.values import BLANK, INVALID, few, plain

HOUR: Final = 3600 * 10**6  # instants are in microseconds, from the start of the day before 0001-01-01
DAY: Final = 24 * HOUR

_TIME = (
    r"(?:t|:|,?[\s\pZ]+(?:at )?)(?:(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?|(?P<compact>\d{6}))"
    r"(?:[.,](?P<fraction>\d+))?(?P<rest>[\s\pZ]*(?:[ap]\.?m\.?)? ?(?:z|utc|gmt)?"
    r"(?:[+-]\d\d?(?::?\d\d)?(?: \([a-z ]+\)|\[[\w/+-]+\])?)?)$"  # a zone's name is passed over only beside its offset
)
_ISO, _ISO_LENGTH = re.compile(r"\d{4}-[\d-]{5}[t ][\d:]{8}(?:\.\d{1,6})?(z|[+-][\d:]+)?"), len("2024-01-01 00:00:00")
_AFTER_CLOCK = re.compile(r"\s*(?:([ap])\.?m\.?)? ?(z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?.*)?")
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",  # two digits each, so that a date cut short is none
        r"(?P<year>\d{4})([/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<year>\d{4})[ /-](?P<month>[a-z]+)[ /-](?P<day>\d\d)",
        rf"{_WEEKDAY}{_DAY}\.?[ /-]?(?P<month>[a-z]+)[.,]?[ /-]?{_YEAR}",
        rf"{_WEEKDAY}(?P<month>[a-z]+)\.?[ -]+{_DAY},?[ -]{_YEAR}",
    )
]
_EITHER_ORDER = re.compile(rf"(?P<first>\d\d?)([/.-])(?P<second>\d\d?)\2{_YEAR}", re.ASCII)
# 1982 to 2173, and the last day of 9999. A lower number is more likely counted from 1960 or 1970, as Stata and R do.
_SERIAL = r"([3-9]\d{4}|2958465)"
_SERIAL_ZERO = date(1899, 12, 30).toordinal()
_LAST_SHORT_YEAR = 68  # past it, programs disagree about the century
NO_ORDER, OTHER_ORDER, NO_CENTURY = -3, -4, -5
NO_ZONE = 99 * HOUR


@dataclass(frozen=True)
class WrittenDates:
    """A column's distinct values as they are written, before the order of day and month is settled."""

    days: Coded  # with a code for each distinct value, as the next two have an entry
    time: NDArray[np.int64]  # since midnight, or BLANK or INVALID
    offset: NDArray[np.int64]  # from UTC, or NO_ZONE
    codes: Ints  # each row's value

    @property
    def orders(self) -> set[DateOrder]:
        """The orders that the dates prove. With a short year, the year could come first as well."""
        found = [match for match in map(_EITHER_ORDER.fullmatch, self.days.texts()) if match and match["year"][2:]]
        proofs: dict[DateOrder, tuple[str, str]] = {"dmy": ("first", "second"), "mdy": ("second", "first")}
        return {
            order for order, (day, month) in proofs.items() if any(int(m[month]) <= 12 < int(m[day]) for m in found)
        }

    @property
    def needs_order(self) -> bool:
        return any(day_number(text, None) == NO_ORDER for text in self.days.texts())

    @property
    def has_zoned_times(self) -> bool:
        return bool((self.offset != NO_ZONE).any())

    @property
    def has_bare_times(self) -> bool:
        return bool(((self.time >= 0) & (self.offset == NO_ZONE)).any())


def written_dates(table: TextTable, column: str) -> WrittenDates:
    coded = plain(table, column).replaced({"nat": "", "infinity": "9999-12-31"})
    if quick := _iso_timestamps(coded):
        return quick
    day = pc.replace_substring_regex(coded.values, _TIME, "")
    length = to_numpy(pc.binary_length(day))
    times = Coded.of(_from(coded.values, length))  # far fewer than the timestamps
    time, offset = (each.take(times.codes) for each in _times(times.values))
    time[(time >= 0) & (length == 0)] = INVALID
    days = Coded.of(day)
    if (serial := days.matching(rf"^{_SERIAL}[.,]\d*[1-9]\d*$", 30)).any():
        part = pc.replace_substring_regex(day.take(to_arrow(np.flatnonzero(serial))), r"^\d+.", "0.")
        time[serial] = np.minimum(np.rint(to_numpy(part.cast(pa.float64())) * 86_400), 86_399) * 10**6
    days = days.rewritten(pc.replace_substring_regex(days.values, rf"^{_SERIAL}[.,]\d+$", r"\1"))
    return WrittenDates(few(table, column, days), time, offset, coded.codes)


def _from(texts: Arrow, starts: Ints) -> Arrow:
    """Each text from its own place on. Arrow can only cut all at the same place."""
    _, offsets, data = texts.buffers()
    ends = np.frombuffer(offsets, np.int32)[texts.offset :][: len(texts) + 1]
    halves = np.append(np.column_stack([ends[:-1], ends[:-1] + starts]), ends[-1])
    return utf8_strings(data or b"", halves).take(to_arrow(np.arange(1, 2 * len(texts), 2)))


def _times(texts: Arrow) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The time since midnight and the offset of each text that `_TIME` matches, or that is empty."""
    parts: Arrow = pc.extract_regex(texts, f"^(?:{_TIME}|$)")

    def number(name: str) -> NDArray[np.int64]:
        return to_numpy(pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.int64()))

    clock = 10_000 * number("hour") + 100 * number("minute") + number("second") + number("compact")
    hour, minute, second = clock // 10_000, clock // 100 % 100, clock % 100
    after = Coded.of(parts.field("rest"))
    half, offset = after.mapped(_half_of_day, np.int64), after.mapped(_offset, np.int64)
    invalid = (clock > 240_000) | (minute > 59) | (second > 60) | (offset == INVALID) | ((half != BLANK) & (hour > 12))
    micros = pc.utf8_slice_codeunits(pc.utf8_rpad(parts.field("fraction"), 6, "0"), 0, 6).cast(pa.int64())
    time = np.where(half == BLANK, hour, hour % 12 + half) * HOUR + (60 * minute + second) * 10**6 + to_numpy(micros)
    return np.select([invalid, to_numpy(pc.binary_length(texts)) == 0], [INVALID, BLANK], time), offset


def _iso_timestamps(coded: Coded) -> WrittenDates | None:
    """A column of ISO timestamps that all name a zone, or all do not. With fractions, no two times are alike."""
    blank = coded.lengths() == 0
    if blank.all() or coded.lengths()[~blank].min() < _ISO_LENGTH:
        return None
    sample = coded.values[int(blank.argmin())]
    if not (form := _ISO.fullmatch(sample.as_py())):  # a cast that fails takes longer than one that does not
        return None
    zoned = bool(form[1])
    texts = pc.ascii_upper(pc.if_else(pc.equal(coded.values, strings([""])[0]), sample, coded.values))
    try:
        to_seconds = pc.binary_slice(texts.cast(pa.binary()), 0, _ISO_LENGTH).cast(pa.string())
        clock = to_numpy(to_seconds.cast(pa.timestamp("us")).cast(pa.int64()))
        instant = to_numpy(texts.cast(pa.timestamp("us", "UTC" if zoned else None)).cast(pa.int64()))
    except pa.ArrowInvalid:
        return None
    clock = clock + instant % 10**6
    days = Coded.of(pc.utf8_slice_codeunits(coded.values, 0, 10))
    offset = np.where(zoned & ~blank, clock - instant, NO_ZONE)
    return WrittenDates(days, np.where(blank, BLANK, clock % DAY), offset, coded.codes)


def _half_of_day(rest: str) -> int:
    match = _AFTER_CLOCK.fullmatch(rest)
    return BLANK if not (match and match[1]) else 12 * (match[1] == "p")


def _offset(rest: str) -> int:
    match = _AFTER_CLOCK.fullmatch(rest)
    if not match or not match[3]:
        return INVALID if not match else 0 if match[2] else NO_ZONE
    minutes = 60 * int(match[4]) + int(match[5] or 0)
    return int(match[3] + "1") * minutes * 60 * 10**6 if minutes <= 15 * 60 else INVALID


def day_number(text: str, order: DateOrder | None) -> int:
    if not text:
        return BLANK
    if re.fullmatch(_SERIAL, text, re.ASCII):
        return _SERIAL_ZERO + int(text)
    if match := _EITHER_ORDER.fullmatch(text):
        first, second, year = match.group("first", "second", "year")
        day_first, month_first = _ordinal(year, second, first), _ordinal(year, first, second)
        if order is None:
            return day_first if day_first == month_first and (len(year) == 4 or day_first < 0) else NO_ORDER
        found, other = (day_first, month_first) if order == "dmy" else (month_first, day_first)
        return OTHER_ORDER if found == INVALID and other > 0 else found
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return _ordinal(*match.group("year", "month", "day")) if match else INVALID


def _ordinal(year: str, month: str, day: str) -> int:
    if len(year) == 2 and int(year) > _LAST_SHORT_YEAR:
        return NO_CENTURY
    try:
        return date(int(year) + 2000 * (len(year) == 2), _MONTHS.get(month) or int(month), int(day)).toordinal()
    except ValueError:
        return INVALID
