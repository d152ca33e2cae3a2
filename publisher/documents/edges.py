"""Verified relations between two protocols or two organizations."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from publisher.documents.base import Line, Part
from publisher.errors import RefusedError

Relation = Literal["substitutes_for", "broader_than"]


class Edge(Part):
    """Read as a sentence: `source` substitutes for, or is broader than, `target`."""

    source: Line
    relation: Relation
    target: Line

    @property
    def upward(self) -> tuple[str, str]:
        """The one that counts as the other, then that other."""
        return (self.source, self.target) if self.relation == "substitutes_for" else (self.target, self.source)


def has_cycle(pairs: Iterable[tuple[str, str]]) -> bool:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for lower, upper in pairs:
        sorter.add(lower, upper)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False


def require_no_cycle(edges: Iterable[Edge], parents: Iterable[tuple[str, str]] = ()) -> None:
    """`parents` pairs each organization with its parent, or with a blank."""
    if has_cycle([*(edge.upward for edge in edges), *(pair for pair in parents if pair[1])]):
        raise RefusedError("That would close a cycle of edges or parents. First `publish curate reject` an edge of it.")


def counting_as(goal: str, edges: Iterable[Edge]) -> frozenset[str]:
    """The goal, and everything that counts as it through one edge or several."""
    pairs = [edge.upward for edge in edges]
    found = {goal}
    while more := {lower for lower, upper in pairs if upper in found} - found:
        found |= more
    return frozenset(found)
