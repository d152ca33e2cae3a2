"""What must hold before any counts are pooled: a signed policy, and a cohort."""

from collections.abc import Sequence
from pathlib import Path

from publisher.curation.contributions import Contribution
from publisher.curation.pooling.allow_list import allowed_ids
from publisher.curation.reference import ReferenceData
from publisher.documents.policy import Pooling
from publisher.errors import RefusedError
from publisher.protected.tables.folding import fold
from publisher.public.chain.register import Register

MIN_COHORT = 5


def signed_pooling(register: Register) -> Pooling:
    """A revision enters the chain only with the privacy approver's signature, which covers the whole policy."""
    pooling = register.working.policy.pooling
    if not pooling.enabled:
        raise RefusedError("Pooling is off. Set pooling.enabled in content_registry/policy.json, and have it approved.")
    if pooling != register.history.content.policy.pooling:
        raise RefusedError(
            "The pooling policy and its budget need the privacy approver's signature, and the publication approver's.",
            "Each runs `publish approve registry --key KEY`.",
        )
    return pooling


def require_cohort(approved: ReferenceData, contributions: Sequence[Contribution]) -> None:
    """It looks at who contributes, never at what."""
    allowed = set(allowed_ids(approved))
    for organization, path in contributions:
        if fold(organization) not in allowed:
            raise RefusedError(f"{path}: its sender is not a listed organization on the allow list. Leave it out.")
    units = set(approved.hierarchy.groups([fold(organization) for organization, _ in contributions]))
    if len(units) < len(contributions):
        raise RefusedError("Give one file for each organization. Ids that a parent or an edge joins are one.")
    if len({Path(path).resolve() for _, path in contributions}) < len(contributions):
        raise RefusedError("The same file is given twice. Each organization sends its own counts.")
    if len(units) < MIN_COHORT:
        raise RefusedError(f"Pooling needs counts from at least {MIN_COHORT} organizations on the allow list.")
