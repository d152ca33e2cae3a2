"""How an export's headers and coded values map to the record format. Approvers sign this with the registry."""

from typing import Final, Literal, get_args

from publisher.documents.base import Document, Line, Part

Column = Literal[
    "subject_id",
    "lineage_id",
    "organization_id",
    "metro_id",
    "metro_consent",
    "consent_grant",
    "consent_granted_on",
    "consent_expires_on",
    "record_status",
    "evidence_status",
    "protocol_id",
    "scope_total",
    "scope_supported",
    "updated_on",
]
COLUMNS: Final[tuple[Column, ...]] = get_args(Column)


class ValueMapping(Part):
    column: Column
    written: Line
    means: Line


class Columns(Document):
    """Departures of this register's exports from the record format."""

    headers: dict[Column, Line]
    values: tuple[ValueMapping, ...]
    absent: tuple[Column, ...]
