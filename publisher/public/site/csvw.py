"""The columns of the CSV files, and the CSVW metadata that explains them and their codes."""

import json
from collections.abc import Mapping
from typing import Final, NamedTuple

from publisher.documents.vocabulary import REASONS
from publisher.public.site.language import Language, translatable
from publisher.public.site.wording import Wording


class CsvColumn(NamedTuple):
    datatype: str
    meaning: str
    required: bool = True


_COLUMNS: Final = {
    "snapshot_id": CsvColumn("string", translatable("The release that the row is from.")),
    "register_status": CsvColumn(
        "string", translatable("synthetic if the figures describe no real people, or else operational.")
    ),
    "window_start": CsvColumn("date", translatable("The first day of the time window.")),
    "window_end": CsvColumn("date", translatable("The last day of the time window.")),
    "geography": CsvColumn("string", translatable("metro_area, or global for the whole register.")),
    "cell_id": CsvColumn("string", translatable("The metro's id, or global.")),
    "name": CsvColumn(
        "string",
        translatable("The metro's name. An apostrophe is put before text that a spreadsheet would run as a formula."),
    ),
    "measure_id": CsvColumn("string", translatable("The measure's id.")),
    "measure": CsvColumn("string", translatable("The measure's label.")),
    "status": CsvColumn("string", translatable("published or suppressed. Suppressed does not mean zero.")),
    "band": CsvColumn(
        "string", translatable("The range that holds the true value, in words. Empty if it is suppressed."), False
    ),
    "reason": CsvColumn("string", translatable("Why the figure is suppressed. Empty if it is published."), False),
    "notice": CsvColumn("string", translatable("What the figures do and do not show. Keep it beside them.")),
    "lower": CsvColumn("integer", translatable("The range's lower limit. Empty if the figure is suppressed."), False),
    "upper": CsvColumn(
        "integer",
        translatable(
            "The range's upper limit. "
            "Shares are not rounded, so a share stays in its range until it reaches the next one."
        ),
        False,
    ),
    "unit": CsvColumn("string", translatable("people or percent.")),
    "check_for_correction": CsvColumn(
        "string", translatable("The address of the page that says whether the release still stands.")
    ),
    "latest_snapshot_id": CsvColumn(
        "string", translatable("The latest release. If snapshot_id differs, the row has an earlier figure.")
    ),
    "latest_reason": CsvColumn(
        "string", translatable("Why the latest release suppresses the figure. Empty if it publishes it."), False
    ),
    "break_in_series": CsvColumn(
        "boolean",
        translatable("true if the figure cannot be compared with earlier ones. The metro's page says why."),
        False,
    ),
}
LATEST: Final = tuple(name for name in _COLUMNS if name != "break_in_series")
RELEASE: Final = LATEST[: LATEST.index("latest_snapshot_id")]
# The series has a row for every figure that there ever was, so it leaves out what can be looked up.
SERIES: Final = (
    *("snapshot_id", "register_status", "window_start", "window_end", "cell_id", "name", "break_in_series"),
    *("measure_id", "status", "reason", "lower", "upper", "unit", "notice"),
)
# To keep them small, these files have a long text on only the first row of each cell.
ONCE_IN_A_RELEASE: Final = "check_for_correction"
_ONCE_IN_THE_SERIES: Final = "notice"


def with_metadata(
    words: Wording, name: str, data: bytes, columns: tuple[str, ...], about: Mapping[str, object]
) -> dict[str, bytes]:
    """The file, and its metadata under the name where a CSVW reader looks for it."""
    registry = words.language.content.registry
    once = {RELEASE: ONCE_IN_A_RELEASE, SERIES: _ONCE_IN_THE_SERIES}.get(columns)
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": words.language.tag}],
        "url": name,
        **about,
        "dc:publisher": registry.publisher,
        "dc:license": {"@id": registry.license_url} if registry.license_url else registry.license,
        "tableSchema": {
            "columns": [_described(words, column, column == once) for column in columns],
            "primaryKey": ["snapshot_id", "cell_id", "measure_id"] if columns is SERIES else ["cell_id", "measure_id"],
        },
    }
    return {name: data, f"{name}-metadata.json": as_json(metadata)}


def as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def _described(words: Wording, name: str, is_sparse: bool) -> dict[str, object]:
    column = _COLUMNS[name]
    described = {
        "name": name,
        "titles": name,
        "datatype": column.datatype,
        "required": column.required and not is_sparse,
        "dc:description": words.language.say(column.meaning),
    }
    codes = _reasons(words) if name.endswith("reason") else _measures(words.language) if name == "measure_id" else {}
    notes = [{"skos:notation": code, "skos:definition": meaning} for code, meaning in codes.items()]
    return described | ({"skos:note": notes} if notes else {})


def _reasons(words: Wording) -> dict[str, str]:
    return {code: " ".join(one.explanation for one in words.suppressions if one.code == code) for code in REASONS}


def _measures(language: Language) -> dict[str, str]:
    return {
        measure: one.definition + " " + language.say("Denominator: {text}", text=one.denominator)
        for measure, one in language.content.copy.measures.items()
    }
