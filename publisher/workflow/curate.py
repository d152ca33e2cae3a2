"""`publish curate`: gather evidence, and list what it suggests. It changes no reference data."""

from collections.abc import Sequence
from pathlib import Path

from publisher.curation.counts import scrub
from publisher.curation.names import similar_names
from publisher.curation.patterns import supported_edges
from publisher.curation.suggestions import Evidence, pseudonym, suggest
from publisher.documents.edges import Edge
from publisher.documents.parsing import read_bytes
from publisher.errors import InputError, RefusedError
from publisher.policy import COUNT_EDGES, count_band
from publisher.records.pseudonyms import fold
from publisher.records.settings import Reading
from publisher.vault import log
from publisher.workflow.edges import Reference, Standing, standings
from publisher.workflow.opening import Folder, open_register, vault_of
from publisher.workflow.retention import memory_of, retained_drafts

Contribution = tuple[str, Folder]  # an organization's id, and the counts file that it sent


def curate(
    folder: Folder, *, records: Folder | None = None, counts: Sequence[Contribution] = (), sheet: str | None = None
) -> list[Standing]:
    """Store the suggestions that the approved lists, an export and each organization's own counts support."""
    with open_register(folder) as register, vault_of(register) as vault:
        approved = Reference(vault, register.history.content)
        listed, policy = approved.organizations, approved.content.policy
        names = dict(zip(listed.ids, listed.names, strict=True))
        for pair, percent in sorted(similar_names(names, policy.curation.min_name_percent).items()):
            detail = " and ".join(repr(names[one]) for one in pair)
            _suggest_one_organization(
                approved, pair, "names", Evidence(finding=f"names {percent}% alike", detail=detail)
            )
        if records:
            from publisher.curation.overlap import shared_people

            memory = memory_of(vault, retained_drafts(register.history, vault))
            shared = shared_people(Path(records), approved.content, approved.hierarchy, memory, Reading(sheet=sheet))
            for pair, count in sorted(shared.items()):
                # A band, also so that one more person is not new evidence against a rejection.
                finding = f"{count_band(count) or f'under {COUNT_EDGES[0]}'} people appear under both"
                _suggest_one_organization(approved, pair, "people", Evidence(finding=finding))
        if counts:
            _suggest_protocols(approved, counts)
        vault.commit()
        return standings(register, Reference(vault, register.working))


def show(folder: Folder, ids: Sequence[str] = ()) -> list[tuple[Standing, dict[str, str]]]:
    """Suggestions, each with the names of its organizations. The viewing is logged."""
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        working = Reference(vault, register.working)
        chosen = [one for one in standings(register, working) if not ids or one.id in ids]
        if len(chosen) < len(set(ids)):
            raise InputError("One of those is not the id of a suggestion. `publish curate` lists them.")
        names = dict(zip(working.organizations.ids, working.organizations.names, strict=True))
        log.note(vault, "view-suggestions")
        vault.commit()
        return [(one, {end: names.get(end, "") for end in one.suggestion.edge.upward}) for one in chosen]


def receive(approved: Reference, organization: str, path: Folder) -> tuple[str, list[int]]:
    """The sender's pseudonym, and its counts after the scrub."""
    if not is_live(approved, fold(organization)):
        raise RefusedError(f"{path}: its sender must be on the approved organization list, and not a test one.")
    vector = scrub(read_bytes(Path(path)), approved.content.copy.ids("protocol"), str(path))
    sender = pseudonym(approved.vault, fold(organization))
    log.note(approved.vault, "receive-counts", organization=sender)
    return sender, vector


def is_live(reference: Reference, organization: str) -> bool:
    hierarchy = reference.hierarchy
    return reference.knows("organizations", organization) and not hierarchy.test[hierarchy.number[organization]]


def allowed_ids(reference: Reference) -> list[str]:
    """The listed organizations that are on the allow list."""
    allowed = set(reference.content.policy.pooling.allowed)
    return [one for one in reference.organizations.ids if allowed and pseudonym(reference.vault, one) in allowed]


def _suggest_one_organization(approved: Reference, pair: tuple[str, str], source: str, evidence: Evidence) -> None:
    edge = Edge(source=pair[1], relation="substitutes_for", target=pair[0])
    if all(is_live(approved, one) for one in pair) and approved.would_change("organizations", edge):
        suggest(approved.vault, "organizations", edge, source, evidence)


def _suggest_protocols(approved: Reference, counts: Sequence[Contribution]) -> None:
    """Each organization's counts stand alone. Only pooling adds them up."""
    content, pooled = approved.content, set(approved.hierarchy.groups(allowed_ids(approved)))
    for organization, path in counts:
        sender, vector = receive(approved, organization, path)
        if approved.hierarchy.groups([fold(organization)])[0] in pooled:
            raise RefusedError(f"{path}: its sender is on the allow list, so only `publish pool run` may read it.")
        for edge, detail in supported_edges(content.copy.ids("protocol"), vector, content.policy.curation):
            evidence = Evidence(finding="one organization's decisions", detail=f"{fold(organization)!r}: {detail}")
            suggest(approved.vault, "protocols", edge, sender, evidence)
