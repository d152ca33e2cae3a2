"""The candidate: the exact counts behind each figure, and why any is hidden. It never leaves the vault unbidden."""

from typing import Annotated, Final, Literal

from pydantic import Field

from publisher.documents.base import CellId, Count, Digest, Document, Part, ReleaseId
from publisher.documents.release import Bindings, Compared
from publisher.documents.vocabulary import Measure, Reason

Cause = Literal[
    "hold",
    "unstable",
    "register_change",
    "cell_change",
    "sum_change",
    "overlap_change",
    "remainder_change",
    "cut_change",
    "too_few_people",
    "outside_bands",
    "concentration",
    "cell_remainder",
    "global_remainder",
    "audit",
]
REASON_OF: Final[dict[Cause, Reason]] = {
    "hold": "privacy_review_hold",
    "unstable": "privacy_review_hold",
    "register_change": "longitudinal_differencing_risk",
    "cell_change": "longitudinal_differencing_risk",
    "sum_change": "longitudinal_differencing_risk",
    "overlap_change": "longitudinal_differencing_risk",
    "remainder_change": "longitudinal_differencing_risk",
    "cut_change": "longitudinal_differencing_risk",
    "too_few_people": "small_cell",
    "outside_bands": "small_cell",
    "concentration": "organization_concentration",
    "cell_remainder": "complementary_suppression",
    "global_remainder": "complementary_suppression",
    "audit": "complementary_suppression",
}


class Side(Part):
    """The people behind one sum. In a head count each person is one unit; in coverage, units are scope."""

    subjects: Count
    organizations: Count
    largest_subjects: Count
    dominance_percent: Annotated[int, Field(ge=0, le=100, description="largest_subjects in subjects, rounded up.")]
    units: Count
    largest_units: Count


class CandidateFigure(Part):
    measure_id: Measure
    sides: Annotated[tuple[Side, ...], Field(min_length=1, max_length=2, description="Count, or numerator and rest.")]
    cause: Cause | None  # None if the figure is published
    against: ReleaseId | None  # the retained release behind a change


class CandidateCell(Part):
    cell_id: CellId
    unstable_subjects: Count  # disputed or quarantined
    measures: tuple[CandidateFigure, ...]


class Candidate(Document):
    """A release before banding."""

    snapshot_id: ReleaseId
    serial: Count  # makes the digests of two candidates differ even where their data does not
    registry_digest: Digest
    proposal_digest: Digest
    bindings: Bindings
    compared_with: tuple[Compared, ...]
    cells: tuple[CandidateCell, ...]
