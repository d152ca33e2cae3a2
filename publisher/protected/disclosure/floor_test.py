"""The floor test for the people who differ, against every retained release at once.

In a metro, at least 200 people differ in each sum against each release. An employer with 40 entries in all cannot be
over a fifth of any of those groups, so only the larger employers are counted release by release.
"""

from typing import Final

import numpy as np

from publisher.documents.policy import Policy
from publisher.policy import within_share
from publisher.protected.disclosure.differing import Differing
from publisher.protected.disclosure.groups import Groups
from publisher.protected.disclosure.sums import SUMS, SUPPORTED, UNSUPPORTED, Mask, SumSets, has

_UNLIMITED: Final = np.iinfo(np.int64).max // 1000  # small enough to take a percentage of


def judge(people: Differing, asked: SumSets, policy: Policy) -> tuple[Mask, Mask]:
    """By sum, release and group: whether anyone differs, and whether they fail. Only the `asked` sums are right."""
    shape = (len(asked), asked.shape[1])
    subjects = people.sizes(shape)
    units = {side: people.tally(people.group, shape, people.units(side)) for side in (SUPPORTED, UNSUPPORTED)}
    failing = subjects < policy.min_subjects
    undecided = np.array([has(asked, sum_id) for sum_id in range(len(SUMS))]) & ~failing

    # Most teams are too small to matter even if all their entries lay in their group's smallest sum.
    team, group, size = people.teams
    least = subjects.min(axis=(0, 1), where=undecided, initial=_UNLIMITED).take(group)
    suspect = ~within_share(policy, size, least)
    for side, total in units.items():
        least_units = total.min(axis=0, where=undecided[side], initial=_UNLIMITED).take(group)
        suspect |= ~within_share(policy, np.bincount(team, people.units(side), len(group)), least_units)

    # A group in which no organization is dominant has enough of them, unless the policy asks for more than that gives.
    narrow = np.zeros(shape[1], bool)
    if (too_few := policy.min_organizations - 1) * policy.max_organization_percent >= 100:
        narrow[group[size * too_few >= least]] = True

    suspects = people.take((suspect | narrow.take(group)).take(team))
    for sum_id in np.flatnonzero(undecided.any(axis=(1, 2))).tolist() if len(suspects.group) else ():
        heads = suspects.groups(shape, has(suspects.sums, sum_id))
        organizations = np.where(narrow, heads.organizations, policy.min_organizations)
        failing[sum_id] |= ~Groups(subjects[sum_id], organizations, heads.largest).passing(policy)
        if sum_id in units:
            scope = suspects.groups(shape, suspects.units(sum_id))
            failing[sum_id] |= ~within_share(policy, scope.largest, units[sum_id])
    return subjects > 0, failing & (subjects > 0)
