"""What a revision says about the text screen: its model, its waivers, and the service's report."""

from typing import Annotated

from pydantic import Field

from publisher.documents.base import Digest, Document, Part
from publisher.documents.screening import Finding, ModelSettings

Place = Annotated[str, Field(pattern=r"^[a-z][A-Za-z0-9._-]{0,127}$")]


class Waiver(Part):
    """Leave to publish exactly this text with exactly these findings."""

    text_digest: Digest
    findings: Annotated[tuple[Finding, ...], Field(min_length=1)]


class Screening(Document):
    """The model that screens new text beside the rules, if any, and the findings that approvers let stand."""

    model: ModelSettings | None
    waivers: Annotated[dict[Place, Waiver], Field(json_schema_extra={"additionalProperties": False})]


class ScreenReport(Document):
    """The service's word that a revision's new texts passed the screen, but for the waivers. Approvers cannot check."""

    previous: Digest | None
    texts_digest: Digest
    organizations_digest: Digest
    waivers_digest: Digest
    configuration_digest: Digest
