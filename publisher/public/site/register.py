"""The regenerated files of the site: all that changes as the chain grows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from typing import Final

from markupsafe import Markup, escape

from publisher.documents.copy import CopyKind
from publisher.documents.registry import Content
from publisher.documents.vocabulary import COUNT, GLOBAL, SUPPRESSION_VERSION
from publisher.policy import count_floor
from publisher.public.repository.background import on_both_cores
from publisher.public.site import feeds, withdrawal
from publisher.public.site.alphabet import Alphabet, LetterPage, NamedCell, paged, stretches
from publisher.public.site.charts.maps import MapMark, MetroMap, metro_map
from publisher.public.site.charts.series import SeriesCharts
from publisher.public.site.charts.worker import Drawing, chart_worker
from publisher.public.site.language import Language, language_folder, languages
from publisher.public.site.not_found import not_found
from publisher.public.site.pages import Pages, assets, render
from publisher.public.site.proofs import proof
from publisher.public.site.spreadsheets import Spreadsheets
from publisher.public.site.timeline import PlacedRelease, Release, SeriesRow, Timeline
from publisher.public.site.wording import Wording

__all__ = ["Release", "render_register"]

METROS_IN_THE_LATEST_TABLE: Final = 5000
CELLS_FOR_TWO_CORES: Final = 200


def render_register(
    content: Content, releases: Sequence[Release], fingerprint: str, warn: Callable[[str], None] = lambda _: None
) -> dict[str, bytes]:
    """The files by path under site/, from the registry in force and the releases in the chain's order."""
    with chart_worker(content) if releases else nullcontext() as drawing:
        # A takedown must not wait for a machine on which the worker runs. The tables have every figure.
        if drawing and any(one.withdrawal for one in releases) and (failure := drawing.failure()):
            warn(f"The site has no map and no charts over time, so that a withdrawal need not wait for them. {failure}")
            drawing = None
        editions = {language.tag: Edition(language, releases, drawing) for language in languages(content)}
        first, listed = editions[content.registry.languages[0]], []
        files = assets(content)
        for edition in editions.values():
            folder, made = edition.pages.folder, edition.downloads() | edition.html(fingerprint)
            files |= {folder + path: data for path, data in made.items()}
            listed += [folder + path for path in made if path.endswith(".html")]
            listed += [f"{one.folder}index.html" for one in edition.timeline.releases if one.stands]
    files |= feeds.sitemaps(content.registry, list(dict.fromkeys(listed)))
    files |= Spreadsheets(first.words).series(first.timeline, first.plain_names)
    files |= not_found(first.pages, files["site.css"])
    files |= _forwards(first, content, releases, listed)
    for placed in first.timeline.releases:
        files |= proof(placed)
        if placed.release.withdrawal:
            files |= withdrawal.notices(placed, {tag: (one.pages, one.timeline) for tag, one in editions.items()})
    return files


class Edition:
    """The regenerated files of one language, each by its path from that language's folder."""

    def __init__(self, language: Language, releases: Sequence[Release], drawing: Drawing | None) -> None:
        self.words, self._drawing = Wording(language), drawing
        self.pages, self.timeline = Pages(self.words), Timeline(self.words, releases)
        self._language, self._alphabet = language, Alphabet(language)
        names, whole = _metro_names(language, releases), {GLOBAL: self.words.cell_name(GLOBAL)}
        self.metros = self._alphabet.ordered(names)
        self.names = whole | {metro.cell_id: metro.name for metro in self.metros}
        self.plain_names = self.names | names  # in the same order, with no id to tell two of one name apart

    def html(self, fingerprint: str) -> dict[str, bytes]:
        """The pages and their charts. Those with charts come last, to give the worker as long as possible."""
        return self._latest() | self._guides(fingerprint) | self._statuses() | self._ways_in() | self._histories()

    def downloads(self) -> dict[str, bytes]:
        feed = feeds.feed(self.words, self.timeline.releases)
        return {"feed.xml": feed, **Spreadsheets(self.words).latest(self.timeline, self.plain_names)}

    def _ways_in(self) -> dict[str, bytes]:
        listed, whole = LetterPage("metros.html", self.metros), self.timeline.history(GLOBAL)
        shared = {"listed": listed, "letters": self._alphabet.letter_pages([listed]), "stretches": stretches}
        drawn_map = self._map()
        about = {"timeline": self.timeline, "history": whole, "terms": self._terms(), "map": drawn_map}
        return (drawn_map.files if drawn_map else {}) | {
            "index.html": self.pages.page("index.html", "home.html", bool(whole.latest), **about, **shared),
            "metros.html": self.pages.page("metros.html", "metros.html", False, **shared),
        }

    def _map(self) -> MetroMap | None:
        """Of the latest release alone, since a map has one window. A hold that came later hides a figure here too."""
        latest, marks = self.timeline.latest, []
        if not (self._drawing and latest and latest in self.timeline.repeatable):
            return None
        for metro in self.metros:
            if COUNT in latest.release.snapshot.table.get(metro.cell_id, ()):
                row = self.timeline.history(metro.cell_id).latest
                count = row.figures.phrases[COUNT] if row and row.figures else self.words.phrase["privacy_review_hold"]
                marks.append(MapMark(metro.cell_id, metro.name, count, f"history/{metro.cell_id}.html"))
        return metro_map(self.words, latest.release.snapshot, latest.release.content, self._drawing, marks)

    def _latest(self) -> dict[str, bytes]:
        timeline = self.timeline
        series = {cell_id: timeline.history(cell_id) for cell_id in self.names}
        listed = self._language.content.metro
        shown = [one for one in self.metros if series[one.cell_id].latest or one.cell_id in listed]
        tables = paged(shown, METROS_IN_THE_LATEST_TABLE, "latest.html", "latest")
        figures = [figure for one in series.values() for figure in one.latest_figures.values()]
        shared = {
            "timeline": timeline,
            "series": series,
            "whole": NamedCell(GLOBAL, self.names[GLOBAL], ""),
            "terms": self._terms(),
            "tables": tables,
            "letters": self._alphabet.letter_pages(tables),
            "suppressions": {one.phrase for one in figures},
            "any_carried": any(one.carried for one in figures),
        }
        return {
            one.path: self.pages.page(one.path, "latest.html", bool(figures), table=one, **shared) for one in tables
        }

    def _guides(self, fingerprint: str) -> dict[str, bytes]:
        shared = {
            "timeline": self.timeline,
            "terms": self._terms(),
            "count_floor": count_floor(self._language.content.policy),
            "SUPPRESSION_VERSION": SUPPRESSION_VERSION,
            "fingerprint": fingerprint,
            "commands": render("verify.sh"),
        }
        guides = ("method.html", "corrections.html", "verify.html")
        return {path: self.pages.page(path, path, False, **shared) for path in guides}

    def _histories(self) -> dict[str, bytes]:
        timeline, top = self.timeline, "../" * (1 + self._language.folder.count("/"))

        @cache
        def link(placed: PlacedRelease) -> tuple[str, str]:
            return f"{top}{placed.folder}cells", f"<bdi>{placed.id}</bdi></a> <small>{escape(placed.period)}</small>"

        def figure_row(row: SeriesRow, cell_id: str) -> Markup:
            """Not in the template, since there is one for each cell in each release. An id needs no escaping."""
            assert row.figures
            folder, label = link(row.placed)
            return Markup(f'<tr><th scope="row"><a href="{folder}/{cell_id}.html">{label}</th>{row.figures.row}</tr>')

        charts = None
        if self._drawing and len(timeline.repeatable) > 1:
            self._drawing.wait()  # the worker's answer can be read only once, so a second process must not wait for it
            charts = SeriesCharts(self.words, timeline, self._drawing)

        def cell_files(cell_id: str) -> dict[str, bytes]:
            files, name = {}, self.names[cell_id]
            path, history = f"history/{cell_id}.html", timeline.history(cell_id)
            shown = {row.figures for row in history.rows if row.figures}
            if chart := charts and charts.chart(name, history.rows):
                files[f"history/{cell_id}.svg"] = chart.wide.encode()
            files[path] = self.pages.page(
                path,
                "history.html",
                bool(shown),
                cell_id=cell_id,
                name=name,
                history=history,
                chart=chart,
                timeline=timeline,
                figure_row=figure_row,
                suppressions=frozenset().union(*(figures.suppressions for figures in shown)),
            )
            return files

        made = on_both_cores(cell_files, list(self.names), from_size=CELLS_FOR_TWO_CORES)
        return {path: data for files in made for path, data in files.items()}

    def _statuses(self) -> dict[str, bytes]:
        paths = {f"status/{placed.id}.html": placed for placed in self.timeline.releases}
        return {at: self.pages.page(at, "status.html", placed=one, timeline=self.timeline) for at, one in paths.items()}

    def _terms(self) -> dict[CopyKind, str]:
        """The registry's wording of each kind: the entry that the latest release bound, or else the last one listed."""
        latest = self.timeline.latest
        bound = set(latest.release.snapshot.bindings.model_dump().values()) if latest else set()
        entries = sorted(self._language.content.copy.bindable.items(), key=lambda entry: entry[0] in bound)
        return {entry.kind: entry.text for _, entry in entries}


def _metro_names(language: Language, releases: Iterable[Release]) -> dict[str, str]:
    """Frozen pages link to their metro's history, so a metro that has left the registry keeps its page."""
    listed = {metro.metro_id: metro.name for metro in language.content.metros.metros}
    former = {
        cell_id: language.registry_text(f"metros.{cell_id}", one.content.metro[cell_id].name)
        for one in releases
        for cell_id in one.snapshot.table.keys() - listed.keys() - {GLOBAL}
    }
    return former | listed


def _forwards(first: Edition, content: Content, releases: Sequence[Release], listed: Iterable[str]) -> dict[str, bytes]:
    """Addresses that must go on working, each as a page that leads to the one that took its place."""
    folders = {tag: language_folder(content, tag) for tag in content.registry.languages}
    # A release's pages link to their language's folder, even once that language is dropped or made the first.
    former = {f"{tag}/" for one in releases for tag in one.content.registry.languages[1:]} - set(folders.values())
    own = [path for path in listed if path.partition("/")[0] not in (*folders, "releases")] if former else []
    targets: Mapping[str, str] = {folder + path: path for folder in former for path in own} | {
        f"metros-{number}.html": "metros.html" for number in range(2, (len(first.metros) - 1) // 1500 + 2)
    }
    pages = {at: first.pages.page_at(at, target, "forward.html", target=target) for at, target in targets.items()}
    return pages | {f"{folder}feed.xml": first.downloads()["feed.xml"] for folder in former}
