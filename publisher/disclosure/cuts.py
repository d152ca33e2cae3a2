"""Rule C3: no sum or difference of two releases' head counts isolates fewer people than the floor.

The nodes are each release's cells that give the head count, its remainder, and one for outside. Each person is an edge.
A cut that has all of this release's nodes on the side of outside is a sum of the retained release's figures alone,
which may be under a floor that has since risen. So the rule is that this release's nodes and outside are, two by two,
either unconnected or joined by at least the floor's worth of people.
"""

from collections import defaultdict, deque
from itertools import pairwise
from typing import Final

import numpy as np

from publisher.disclosure.cells import ELSEWHERE, WHOLE
from publisher.disclosure.comparison import Comparison
from publisher.disclosure.flows import STATES
from publisher.disclosure.groups import run_starts
from publisher.disclosure.journeys import Accounts
from publisher.disclosure.sums import Mask, Numbers, SumSets, has
from publisher.documents.policy import Policy

_OUTSIDE: Final = WHOLE  # nobody lies in the global cell's own row, so its number is free

Edges = tuple[Numbers, Numbers, Numbers]  # one end, the other end, and how many people
Graph = dict[int, dict[int, int]]


def cells_to_cut_off(comparison: Comparison, known: SumSets, total: int, metros: Numbers, policy: Policy) -> list[int]:
    """The cells that must stop giving a head count, none if the rule holds. `metros` is in the order of hiding.

    Hiding a metro joins its node to the remainder, and hiding the global figure joins the remainder to outside.
    That only takes cuts away, so once the rule holds, nothing hidden later can break it.
    """
    gave, gives = has(comparison.known, total), has(comparison.widened(known), total)
    if not (gave.any() and gives.any()):
        return []
    earlier, later = _nodes(gave, len(gave)), _nodes(gives, 0)
    flows, counted = comparison.flows, has(STATES, total)
    was = np.outer(earlier, counted).take(flows.was)  # outside is 0, and so is the node of anyone not counted
    now = np.outer(later, counted).take(flows.now)
    twice = _account_edges(comparison.accounts, earlier, later, total)
    edges = np.append(was, twice[0]), np.append(now, twice[1]), np.append(flows.people, twice[2])
    node, graph = _contract(edges, 2 * len(gave), policy.min_subjects)

    joined, outside = {int(node[later[ELSEWHERE]])}, int(node[_OUTSIDE])
    if not _weakly_joined(graph, outside, joined, policy.min_subjects):
        joined.add(outside)
    cells = []
    for cell, start in zip([*metros.tolist(), WHOLE], [*node[metros].tolist(), outside], strict=True):
        if _weakly_joined(graph, start, joined, policy.min_subjects):
            cells.append(cell)
        joined.add(start)
    return cells


def _nodes(gives: Mask, first: int) -> Numbers:
    """The node of the people in each row."""
    return np.where(gives, first + np.arange(len(gives)), first + ELSEWHERE if gives[WHOLE] else _OUTSIDE)


def _account_edges(accounts: Accounts, earlier: Numbers, later: Numbers, total: int) -> Edges:
    """Edges for the people counted twice, such that no cut has more of them than differ in it.

    An edge of nobody keeps a cut from passing as empty.
    """
    node = np.where(accounts.today, later[accounts.cell], earlier[accounts.cell]) * accounts.amounts[total]
    starts = run_starts(accounts.person)
    now = node[starts] * accounts.today[starts]
    past = node * ~accounts.today
    was, times = np.maximum.reduceat(past, starts), np.add.reduceat(past != _OUTSIDE, starts)
    # Counted in two places then and one now, they cancel out of some cuts, whichever single edge stood for them.
    certain = (np.add.reduceat(past, starts) == was * times) | (now == _OUTSIDE)
    several = past[(times > 1).repeat(np.diff(starts, append=len(past)))]
    nobody = np.zeros_like(several)
    return np.append(was, several), np.append(now, nobody + _OUTSIDE), np.append(certain, nobody)


def _contract(edges: Edges, nodes: int, floor: int) -> tuple[Numbers, Graph]:
    """Join the ends of each edge that reaches the floor, as no thin cut crosses one. Gives each node's new number."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    one, other, people = edges
    node = np.arange(nodes)
    while True:
        apart = np.flatnonzero(one != other)
        one, other, people = one[apart], other[apart], people[apart]
        merged = coo_array((people, (np.minimum(one, other), np.maximum(one, other))), (nodes, nodes)).tocsr().tocoo()
        one, other, people = merged.row, merged.col, merged.data
        heavy = people >= floor
        if not heavy.any():
            break
        nodes, label = connected_components(
            coo_array((people[heavy], (one[heavy], other[heavy])), (nodes, nodes)), False
        )
        node, one, other = label[node], label[one], label[other]
    graph: Graph = defaultdict(dict)
    for a, b, weight in zip(one.tolist(), other.tolist(), people.tolist(), strict=True):
        graph[a][b] = graph[b][a] = weight
    return node, graph


def _weakly_joined(graph: Graph, start: int, ends: set[int], floor: int) -> bool:
    """Whether a cut that is not empty, with fewer people than the floor, parts `start` from all of `ends`.

    This is a maximum flow that stops at the floor. The ends grow with every cell, so the search stays near its start,
    where a library's maximum flow would visit the whole graph for each cell.
    """
    if start in ends or not _path(graph, start, ends, None):
        return False
    sent: dict[tuple[int, int], int] = defaultdict(int)
    flow = 0
    while flow < floor:
        if not (path := _path(graph, start, ends, sent)):
            return True
        more = min(graph[a][b] - sent[a, b] for a, b in path)
        for a, b in path:
            sent[a, b] += more
            sent[b, a] -= more
        flow += more
    return False


def _path(graph: Graph, start: int, ends: set[int], sent: dict[tuple[int, int], int] | None) -> list[tuple[int, int]]:
    """The steps of a shortest way to one of the ends. Given what is sent so far, only along edges with room."""
    came_from, waiting = {start: start}, deque([start])
    while waiting:
        here = waiting.popleft()
        for there, people in graph[here].items():
            if there in came_from or (sent is not None and people <= sent.get((here, there), 0)):
                continue
            came_from[there] = here
            if there in ends:
                way = [there]
                while way[-1] != start:
                    way.append(came_from[way[-1]])
                return list(pairwise(reversed(way)))
            waiting.append(there)
    return []
