"""The signed privacy policy. Each bound here is the contract's own, so a looser policy does not parse."""

from typing import Annotated

from pydantic import Field

from publisher.documents.base import Document


class Policy(Document):
    """The thresholds that every release is held to."""

    min_subjects: Annotated[int, Field(ge=30, le=1_000_000)]
    min_organizations: Annotated[int, Field(ge=5, le=1_000_000)]
    max_organization_percent: Annotated[int, Field(ge=1, le=20)]
    max_unstable_percent: Annotated[int, Field(ge=0, le=25)]
    single_operator: bool

    def loosened_from(self, earlier: "Policy") -> list[str]:
        """The keys in which this policy is looser than the earlier one."""
        looser = {
            "min_subjects": self.min_subjects < earlier.min_subjects,
            "min_organizations": self.min_organizations < earlier.min_organizations,
            "max_organization_percent": self.max_organization_percent > earlier.max_organization_percent,
            "max_unstable_percent": self.max_unstable_percent > earlier.max_unstable_percent,
            "single_operator": self.single_operator and not earlier.single_operator,
        }
        return [key for key, is_looser in looser.items() if is_looser]
