"""How many witnesses rule out a leak.

By default it takes 30, and no organization may have someone in every one of them. Say that 35 witnesses notice a
combination, and that Acme has someone in 34. The last one has nobody from Acme, so the combination rests on at least 35
people, and not on Acme's alone.
"""

from collections.abc import Mapping
from typing import Final, NamedTuple


class WitnessGroup(NamedTuple):
    """Witnesses who share no person."""

    size: int
    # The organizations that too few of them are without, each with the number of witnesses that it has someone in.
    suspects: Mapping[int, int]


NOBODY: Final = WitnessGroup(0, {})


class Quorum(NamedTuple):
    witnesses: int
    outsiders: int = 1  # whichever organization is named, this many of the witnesses have nobody from it

    def met_by(self, group: WitnessGroup) -> bool:
        """Whether a combination that they all notice rests on enough people, of more than one organization."""
        return group.size >= self.witnesses and not group.suspects

    def together(self, one: WitnessGroup, other: WitnessGroup) -> WitnessGroup:
        if not one.size:
            return other
        size, suspects = one.size + other.size, {}
        for organization in (*one.suspects, *other.suspects):
            involved = one.suspects.get(organization, 0) + other.suspects.get(organization, 0)
            if size - involved < self.outsiders:
                suspects[organization] = involved
        return WitnessGroup(size, suspects)
