"""copy.json: the reviewed wording that a release binds by id."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from publisher.documents.base import Document, Id, Line, Part, Text
from publisher.documents.formats import FORMATS
from publisher.documents.vocabulary import (
    NOTICE,
    NOTICE_ID,
    SUPPRESSION_TEXT,
    SUPPRESSION_VERSION,
    Measure,
)

CopyKind = Literal[
    "purpose",
    "population",
    "consent_grant",
    "permitted_use",
    "protocol",
    "measure_definitions",
    "metro_assignment",
    "time_window",
    "transformation_version",
    "suppression_version",
    "overlap_analysis",
    "privacy_attestation",
    "notice",
    "correction_path",
    "change_record",
    "withdrawal_reason",
]


class CopyEntry(Part):
    kind: CopyKind
    text: Text


class MeasureCopy(Part):
    label: Line
    definition: Text
    denominator: Text


class Copy(Document):
    """Reviewed wording, by controlled id. Proposals and snapshots hold only the ids."""

    entries: Annotated[dict[Id, CopyEntry], Field(json_schema_extra={"additionalProperties": False})]
    measures: dict[Measure, MeasureCopy]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.entries.get(NOTICE_ID) != CopyEntry(kind="notice", text=NOTICE):
            raise ValueError(f"entries.{NOTICE_ID} must be a notice that reads exactly: {NOTICE}")
        if missing := [measure for measure in FORMATS[self.format_version].measures if measure not in self.measures]:
            raise ValueError(f"measures lacks {', '.join(missing)}")
        return self

    @property
    def bindable(self) -> dict[str, CopyEntry]:
        """The entries, and the code's own words for its suppression version if the registry predates that."""
        if SUPPRESSION_VERSION in self.entries:
            return self.entries
        return {**self.entries, SUPPRESSION_VERSION: CopyEntry(kind="suppression_version", text=SUPPRESSION_TEXT)}

    def ids(self, kind: CopyKind) -> list[str]:
        return [copy_id for copy_id, entry in self.bindable.items() if entry.kind == kind]
