"""Running every invariant that the documents at hand allow."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import NamedTuple

from publisher.documents.candidate import Candidate
from publisher.documents.registry import Content
from publisher.documents.release import Proposal, Snapshot
from publisher.gate import protected, public

# An invariant's name is its stable code, and its parameters are what it needs.
INVARIANTS: tuple[Callable[..., public.Faults], ...] = (
    public.declarations,
    public.bindings_resolve,
    public.proposal_binding,
    public.policy_binding,
    public.unique_cells_and_measures,
    public.hidden_with_count,
    public.snapshot_digest,
    protected.candidate_digest,
    protected.candidate_binding,
    protected.count_bands,
    protected.share_bands,
    protected.numerator_complement_closure,
    protected.organization_plausibility,
    protected.policy_floors,
)
VAULT_INVARIANTS = tuple(one.__name__ for one in INVARIANTS if one.__module__ == protected.__name__)


class Failure(NamedTuple):
    code: str
    path: str  # the kind of document, then a JSON path in it
    message: str


@dataclass(frozen=True)
class Verdict:
    failures: tuple[Failure, ...]
    unchecked: tuple[str, ...]  # codes of the invariants that need something that was not given

    def lines(self, source: str) -> list[str]:
        return [f"{source}: {path}: {message} [{code}]" for code, path, message in self.failures]


def run_gate(
    *,
    content: Content | None = None,
    proposal: Proposal | None = None,
    candidate: Candidate | None = None,
    snapshot: Snapshot | None = None,
    secret: bytes | None = None,
) -> Verdict:
    given = {"content": content, "proposal": proposal, "candidate": candidate, "snapshot": snapshot, "secret": secret}
    failures: list[Failure] = []
    unchecked = []
    for invariant in INVARIANTS:
        needed = {name: given[name] for name in signature(invariant).parameters}
        if any(value is None for value in needed.values()):
            unchecked.append(invariant.__name__)
        else:
            failures += (Failure(invariant.__name__, *fault) for fault in invariant(**needed))
    return Verdict(tuple(failures), tuple(unchecked))
