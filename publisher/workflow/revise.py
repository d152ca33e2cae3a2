"""`publish revise`: stage the working copy of the content registry as the next revision."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from publisher.documents.edges import require_no_cycle
from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content, Metros
from publisher.errors import InputError, RefusedError
from publisher.records.settings import Reading
from publisher.register import files, layout
from publisher.register.changes import Changes
from publisher.register.content import CONTENT_FILES, content_files
from publisher.trust.admission import new_item
from publisher.trust.revisions import revision_panel
from publisher.vault import log
from publisher.vault.organizations import has_organizations, load_organizations, store_organizations
from publisher.vault.store import Vault
from publisher.workflow.clearance import cleared
from publisher.workflow.opening import Folder, Register, commit, open_register, vault_if_here, vault_of


def revise(
    folder: Folder,
    *,
    metros: Folder | None = None,
    organizations: Folder | None = None,
    redrawn: Sequence[str] = (),
    sheet: str | None = None,
) -> bool:
    """Stage the edited registry, with a new metro or organization list if given. Returns whether anything differs."""
    with open_register(folder) as register:
        content = register.working
        if metros:
            from publisher.records.lists import read_metros

            content = _with_metros(content, read_metros(Path(metros), Reading(sheet=sheet)))
        content = _with_redrawn(register, content, redrawn)
        with vault_of(register, may_be_stale=True) if organizations else vault_if_here(register) as vault:
            if vault and organizations:
                content = with_organizations(vault, content, _read_organizations(vault, content, organizations, sheet))
            return stage_revision(register, vault, content)


def waive(folder: Folder, places: Sequence[str]) -> bool:
    """Stage the edited registry with a waiver for what the screen finds at these places. Approvers sign it too."""
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        return stage_revision(register, vault, register.working, places)


def stage_revision(register: Register, vault: Vault | None, content: Content, waived: Sequence[str] = ()) -> bool:
    """Make `content` the working copy and the pending revision. Signatures on a different pending one are void."""
    history = register.history
    content, report = cleared(register, vault, register.checked(content), waived)
    fresh, unchanged = content_files(content), content_files(register.working)
    data = {name: register.working_files[name] if fresh[name] == unchanged[name] else fresh[name] for name in fresh}
    if history.entries and content == history.content:
        commit(register, vault, dropped_revision(register))
        return False
    commit(register, vault, revision_changes(register, vault, data | report, content))
    return True


def revision_changes(register: Register, vault: Vault | None, data: Mapping[str, bytes], content: Content) -> Changes:
    history = register.history
    if not revision_panel(history.in_force, content).can_approve():
        raise RefusedError(
            "Nobody would be left to approve this revision, since a key cannot sign its own revocation.",
            "First approve a revision that adds a new approver; then revoke the old key.",
        )
    folder = layout.folder_of("registry", history.next_revision)
    item = new_item(history, content, "registry", history.next_revision, data)
    working = {f"{layout.CONTENT}/{name}": data[name] for name in CONTENT_FILES}
    if files.read(register.root, f"{folder}/{layout.ITEM}") == item and _intact(register, folder, data):
        return working
    if vault:
        log.note(vault, "revise", revision=history.next_revision)
    return {**working, folder: {**data, layout.ITEM: item}}


def dropped_revision(register: Register) -> Changes:
    """Remove the pending revision, and put the working copy back as it was approved."""
    approved = register.history.revision.files
    working = {f"{layout.CONTENT}/{name}": approved[name] for name in content_files(register.history.content)}
    return {**working, layout.folder_of("registry", register.history.next_revision): None}


def with_organizations(vault: Vault, content: Content, organizations: Organizations) -> Content:
    require_no_cycle(organizations.edges, zip(organizations.ids, organizations.parents, strict=True))
    bound = {"organizations_digest": store_organizations(vault, organizations)}
    return replace(content, registry=content.registry.model_copy(update=bound))


def _intact(register: Register, folder: str, data: Mapping[str, bytes]) -> bool:
    return all(files.read(register.root, f"{folder}/{name}") == one for name, one in data.items())


def _read_organizations(vault: Vault, content: Content, path: Folder, sheet: str | None) -> Organizations:
    """The list in a file, with every verified edge: two ids that were joined through a third stay joined without it."""
    from publisher.records.lists import read_organizations

    listed, bound = read_organizations(Path(path), Reading(sheet=sheet)), content.registry.organizations_digest
    edges = load_organizations(vault, bound).edges if has_organizations(vault, bound) else ()
    return listed.model_copy(update={"edges": edges})


def _with_metros(content: Content, listed: Metros) -> Content:
    """A new list keeps the boundary of each metro that was on the old one."""
    kept = tuple(
        metro.model_copy(update={"boundary": content.metro.get(metro.metro_id, metro).boundary})
        for metro in listed.metros
    )
    return replace(content, metros=listed.model_copy(update={"metros": kept}))


def _with_redrawn(register: Register, content: Content, redrawn: Sequence[str]) -> Content:
    if not redrawn:
        return content
    approved = register.history.content.metro
    if unknown := [metro_id for metro_id in redrawn if metro_id not in approved or metro_id not in content.metro]:
        raise InputError(f"--redrawn: {unknown[0]!r} is not the id of a metro in {layout.CONTENT}/metros.json.")
    metros = tuple(
        metro.model_copy(update={"boundary": approved[metro.metro_id].boundary + 1})
        if metro.metro_id in redrawn
        else metro
        for metro in content.metros.metros
    )
    return replace(content, metros=content.metros.model_copy(update={"metros": metros}))
