"""The commands whose purpose is to show what the vault holds. Each use is logged before anything is shown."""

from publisher.documents.vocabulary import GLOBAL, GLOBAL_NAME
from publisher.errors import InputError
from publisher.vault import drafts, log
from publisher.vault.organizations import has_organizations, load_organizations
from publisher.workflow.opening import Folder, open_register, vault_of
from publisher.workflow.retention import released_digests


def explain(folder: Folder, cell: str, snapshot_id: str | None = None) -> list[str]:
    """A cell's exact counts, why each hidden figure is hidden and what would clear it; by default in the last build."""
    from publisher.disclosure.explanation import explain as explanation

    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        history, released = register.history, released_digests(register.history)
        found = [draft for draft in drafts.all_drafts(vault) if snapshot_id in (None, draft.snapshot_id)]
        if snapshot_id:
            found.sort(key=lambda draft: draft.snapshot_digest in released)
        if not found:
            raise InputError("There is no such build to explain. Run `publish build ID --records FILE` first.")
        candidate = drafts.candidate_of(vault, found[-1])
        content = (history.up_to(candidate.registry_digest) or history).content
        names = {GLOBAL: GLOBAL_NAME} | {metro_id: metro.name for metro_id, metro in content.metro.items()}
        cells = [one for one in candidate.cells if one.cell_id.casefold() == cell.casefold()]
        cells = cells or [one for one in candidate.cells if names.get(one.cell_id, "").casefold() == cell.casefold()]
        if len(cells) != 1:
            raise InputError(f"{candidate.snapshot_id} has no single cell {cell!r}. Give a metro's id, or {GLOBAL}.")
        cell_id = cells[0].cell_id
        log.note(vault, "explain", release=candidate.snapshot_id, cell=cell_id)
        vault.commit()
        title = f"{names.get(cell_id, cell_id)} ({cell_id}) in {candidate.snapshot_id}"
        return [title, *explanation(cells[0], content.policy)]


def organization_changes(folder: Folder) -> list[str]:
    """How the organization list in the working copy differs from the approved one."""
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:

        def described(digest: str) -> set[str]:
            listed = load_organizations(vault, digest)
            rows = zip(listed.ids, listed.names, listed.parents, listed.test, strict=True)
            lines = {f"{one!r}: name {name!r}, parent {parent!r}, test {test}" for one, name, parent, test in rows}
            return lines | {f"{edge.source!r} {edge.relation} {edge.target!r}" for edge in listed.edges}

        history = register.history
        approved = history.content.registry.organizations_digest if history.entries else ""
        before = described(approved) if has_organizations(vault, approved) else set()
        after = described(register.working.registry.organizations_digest)
        log.note(vault, "view-organizations")
        vault.commit()
        return [f"{'+' if line in after else '-'} {line}" for line in sorted(before ^ after)]


def audit_log(folder: Folder) -> list[log.Event]:
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        return log.events(vault)
