"""Figures as tidy CSV files."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from publisher.documents.release import Snapshot
from publisher.documents.vocabulary import COUNT, GLOBAL, Measure, Outcome
from publisher.public.site.csvw import LATEST, ONCE_IN_A_RELEASE, RELEASE, SERIES, with_metadata
from publisher.public.site.figures import Figures
from publisher.public.site.pages import public_address
from publisher.public.site.timeline import Timeline
from publisher.public.site.wording import Phrase, Wording

Row = Mapping[str, str]


def spreadsheet(rows: Iterable[Sequence[str]]) -> bytes:
    """RFC 4180, with the byte order mark without which Excel garbles accents."""
    return _lines(rows).encode("utf-8-sig")


def _lines(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even one that is set to split rows at semicolons."""
    return re.sub(r'(^|;)(?=[\s"]*[=+@-])', r"\1'", text)


class Spreadsheets:
    """The CSV files of one language, each by its name and with its metadata."""

    def __init__(self, words: Wording) -> None:
        self._words, self._language = words, words.language
        self._figure = cache(self._figure_fields)

    def release(self, snapshot: Snapshot, names: Mapping[str, str], cells: Mapping[str, Figures]) -> dict[str, bytes]:
        release, rows = self._release(snapshot), []
        for cell_id, figures in cells.items():
            place = release | _place(cell_id, names[cell_id])
            first, *others = (place | self._figure(measure, phrase) for measure, phrase in figures.phrases.items())
            rows += [first, *(row | {ONCE_IN_A_RELEASE: ""} for row in others)]
        about = {
            "dc:title": release_title(self._words, snapshot),
            "dc:description": release_description(self._words, snapshot),
            "dc:issued": {"@value": str(snapshot.release_date), "@type": "xsd:date"},
        }
        return with_metadata(self._words, "figures.csv", _table(RELEASE, rows), RELEASE, about)

    def latest(self, timeline: Timeline, names: Mapping[str, str]) -> dict[str, bytes]:
        releases, rows = {one: self._release(one.release.snapshot) for one in timeline.releases}, []
        for cell_id, name in names.items():
            place = _place(cell_id, name) | {"latest_snapshot_id": timeline.latest.id if timeline.latest else ""}
            for measure, one in timeline.history(cell_id).latest_figures.items():
                figure = self._figure(measure, one.phrase)
                rows.append(releases[one.placed] | place | figure | {"latest_reason": one.today.code})
        about = self._about(self._language.say("Latest available figures"))
        return with_metadata(self._words, "latest.csv", _table(LATEST, rows), LATEST, about)

    def series(self, timeline: Timeline, names: Mapping[str, str]) -> dict[str, bytes]:
        """Oldest first, with the notice on each cell's first row. Like the pages, it repeats no figure of a trial.

        Its rows are put together from parts that are each written once, since there are so many.
        """

        def part(row: Row) -> bytes:
            return _lines([[row[column] for column in SERIES if column in row]]).removesuffix("\r\n").encode()

        @cache
        def ending(measure: Measure, phrase: Phrase, first: bool) -> bytes:
            notice = inert(self._language.notice) if first else ""
            return part(self._figure(measure, phrase) | {"notice": notice}) + b"\r\n"

        @cache
        def endings(figures: tuple[tuple[Measure, Outcome], ...]) -> list[bytes]:
            phrases = self._words.phrases(dict(figures)).items()
            return [b"", *(ending(measure, phrase, not at) for at, (measure, phrase) in enumerate(phrases))]

        places = {cell_id: part(_place(cell_id, name)) for cell_id, name in names.items()}
        breaks = {(row.placed, cell_id) for cell_id in names for row in timeline.history(cell_id).rows if row.breaks}
        lines = [spreadsheet([SERIES])]
        for placed in (one for one in reversed(timeline.releases) if one in timeline.repeatable):
            snapshot = placed.release.snapshot
            release = part({key: value for key, value in self._release(snapshot).items() if key != "notice"})
            lines += (
                (b"%s,%s,%s," % (release, place, b"true" * ((placed, cell_id) in breaks))).join(
                    endings(tuple(snapshot.table[cell_id].items()))
                )
                for cell_id, place in places.items()
                if cell_id in snapshot.table
            )
        about = self._about(self._language.say("Every figure of every release that stands"))
        return with_metadata(self._words, "figures.csv", b"".join(lines), SERIES, about)

    def _release(self, snapshot: Snapshot) -> dict[str, str]:
        status = f"{self._language.folder}status/{snapshot.snapshot_id}.html"
        return {
            "snapshot_id": snapshot.snapshot_id,
            "register_status": snapshot.register_status,
            "window_start": str(snapshot.window.start),
            "window_end": str(snapshot.window.end),
            "notice": inert(self._language.notice),
            "check_for_correction": public_address(self._language.content.registry, status),
        }

    def _figure_fields(self, measure: Measure, phrase: Phrase) -> dict[str, str]:
        lower, upper = map(str, phrase.limits or ("", ""))
        band = (self._words.people(phrase) if measure == COUNT else phrase.words) if phrase.limits else ""
        return {
            "measure_id": measure,
            "measure": inert(self._language.content.copy.measures[measure].label),
            "status": "published" if phrase.limits else "suppressed",
            "band": inert(band),
            "reason": phrase.code,
            "lower": lower,
            "upper": upper,
            "unit": "people" if measure == COUNT else "percent",
        }

    def _about(self, subject: str) -> dict[str, object]:
        title = self._language.content.registry.title
        return {"dc:title": f"{title}. {subject}", "dc:description": self._language.notice}


def _place(cell_id: str, name: str) -> dict[str, str]:
    return {"geography": "global" if cell_id == GLOBAL else "metro_area", "cell_id": cell_id, "name": inert(name)}


def _table(columns: Sequence[str], rows: Iterable[Row]) -> bytes:
    return spreadsheet([columns, *([row[column] for column in columns] for row in rows)])


def release_title(words: Wording, snapshot: Snapshot) -> str:
    title = words.language.content.registry.title
    return words.language.say("{title}, release {id}", title=title, id=snapshot.snapshot_id)


def release_description(words: Wording, snapshot: Snapshot) -> str:
    language = words.language
    about = language.say("Ranges of participation for {period}.", period=language.period(snapshot.window))
    return " ".join([*([words.synthetic] if snapshot.register_status == "synthetic" else []), about, language.notice])
