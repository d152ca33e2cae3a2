"""Where each suggested edge stands, and accepting or rejecting one. An edge takes effect as any revision does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from publisher.curation.suggestions import Between, Suggestion, id_of, keep, stored
from publisher.documents.edges import Edge, Relation, counting_as, require_no_cycle
from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content
from publisher.errors import InputError, RefusedError
from publisher.records.hierarchy import Hierarchy
from publisher.records.pseudonyms import fold
from publisher.register import layout
from publisher.vault import log, papers
from publisher.vault.organizations import load_organizations
from publisher.vault.store import Vault
from publisher.workflow.items import address_of, is_staged, pending_entry
from publisher.workflow.opening import Folder, Register, commit, open_register, vault_of
from publisher.workflow.revise import stage_revision, with_organizations

State = Literal["pending", "staged", "verified", "rejected"]


@dataclass(frozen=True)
class Reference:
    """The organizations and protocols of one state of the content registry."""

    vault: Vault
    content: Content

    @cached_property
    def organizations(self) -> Organizations:
        return load_organizations(self.vault, self.content.registry.organizations_digest)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.organizations)

    @cached_property
    def edges(self) -> dict[str, Suggestion]:
        """By suggestion id."""
        listed: dict[Between, Sequence[Edge]] = {
            "organizations": self.organizations.edges,
            "protocols": self.content.registry.protocol_edges,
        }
        return {
            id_of(self.vault, between, edge): Suggestion(between=between, edge=edge)
            for between, edges in listed.items()
            for edge in edges
        }

    def knows(self, between: Between, *ids: str) -> bool:
        known = self.hierarchy.number if between == "organizations" else self.content.copy.ids("protocol")
        return all(one and one in known for one in ids)

    def would_change(self, between: Between, edge: Edge) -> bool:
        """Whether both ends are listed, and the one does not count as the other already."""
        lower, upper = edge.upward
        if not self.knows(between, lower, upper):
            return False
        if between == "protocols":
            return lower not in counting_as(upper, self.content.registry.protocol_edges)
        return len(set(self.hierarchy.groups(edge.upward))) > 1

    def with_edges(self, wanted: Sequence[Suggestion]) -> Content:
        """The same content with exactly these edges."""
        among = tuple(one.edge for one in wanted if one.between == "organizations")
        protocol_edges = tuple(one.edge for one in wanted if one.between == "protocols")
        listed = self.organizations.model_copy(update={"edges": among})
        require_no_cycle(among, zip(listed.ids, listed.parents, strict=True))
        require_no_cycle(protocol_edges)
        registry = self.content.registry.model_copy(update={"protocol_edges": protocol_edges})
        return with_organizations(self.vault, replace(self.content, registry=registry), listed)


@dataclass(frozen=True)
class Standing:
    id: str
    state: State
    accepted: bool  # whether it is in the working copy of the content registry
    suggestion: Suggestion


def standings(register: Register, working: Reference) -> list[Standing]:
    """Every edge and suggestion, less pending ones that would no longer change anything."""
    vault = working.vault
    verified, staged = Reference(vault, register.history.content).edges, _signed_once(register, vault)
    found = []
    for key, one in (verified | staged | working.edges | papers.every(vault, Suggestion)).items():
        accepted = key in working.edges
        undecided: State = "rejected" if one.is_rejected and not accepted else "pending"
        state: State = "verified" if key in verified else "staged" if key in staged else undecided
        if state != "pending" or accepted or working.would_change(one.between, one.edge):
            found.append(Standing(key, state, accepted, one))
    return sorted(found, key=lambda one: (one.suggestion.between, one.suggestion.edge.upward[::-1], one.id))


def accept(folder: Folder, ids: Sequence[str]) -> bool:
    """Put suggestions in the next revision. Returns whether it differs from the approved one."""
    with open_register(folder) as register, vault_of(register) as vault:
        working = Reference(vault, register.working)
        return _accept(register, working, _chosen(register, working, ids))


def add_edge(folder: Folder, between: Between, source: str, relation: Relation, target: str) -> bool:
    """As `accept`, for an edge that nothing suggested."""
    with open_register(folder) as register, vault_of(register) as vault:
        working = Reference(vault, register.working)
        _require_listed(working, between, fold(source), fold(target))
        edge = Edge(source=fold(source), relation=relation, target=fold(target))
        return _accept(register, working, {id_of(vault, between, edge): stored(vault, between, edge)})


def reject(folder: Folder, ids: Sequence[str]) -> bool:
    """Set suggestions aside until there is new evidence. Returns whether that leaves a revision to sign.

    An edge that was accepted leaves the next revision. A verified one holds until that revision is approved.
    """
    with open_register(folder) as register, vault_of(register) as vault:
        working = Reference(vault, register.working)
        chosen = _chosen(register, working, ids)
        for one in chosen.values():
            dismissed = tuple(dict.fromkeys([*(one.dismissed or ()), *one.evidence.values()]))
            log.record(vault, "reject", **keep(vault, one.model_copy(update={"dismissed": dismissed})))
        if chosen.keys() & working.edges.keys():
            others = [one for key, one in working.edges.items() if key not in chosen]
            return stage_revision(register, vault, working.with_edges(others))
        commit(register, vault, {})
        return False


def _accept(register: Register, working: Reference, chosen: dict[str, Suggestion]) -> bool:
    vault, content = working.vault, working.with_edges(list((working.edges | chosen).values()))
    logged = [event.detail for event in log.events(vault) if event.action == "accept"]
    for one in chosen.values():
        _require_listed(working, one.between, *one.edge.upward)
        about = keep(vault, one.model_copy(update={"dismissed": None}))
        about["organizations_digest"] = content.registry.organizations_digest
        if about not in logged:  # No file can give an edge back, so a vault from before it must count as stale.
            log.record(vault, "accept", **about)
    return stage_revision(register, vault, content)


def _require_listed(working: Reference, between: Between, *ids: str) -> None:
    if not working.knows(between, *ids):
        raise InputError(f"Both ends must be among the listed {between}. Check the ids, or run `publish revise`.")


def _chosen(register: Register, working: Reference, ids: Sequence[str]) -> dict[str, Suggestion]:
    known = {one.id: one.suggestion for one in standings(register, working)}
    if unknown := [number for number, key in enumerate(ids, 1) if key not in known]:
        raise InputError(f"Argument {unknown[0]} is not the id of a suggestion. `publish curate` lists them.")
    return {key: known[key] for key in ids}


def _signed_once(register: Register, vault: Vault) -> dict[str, Suggestion]:
    if not is_staged(register, address := address_of(register.history, layout.REGISTRY)):
        return {}
    try:
        entry = pending_entry(register, address, thorough=False)
    except RefusedError:  # out of date or edited, so its signature is void
        return {}
    return Reference(vault, entry.content).edges if entry.signers else {}
