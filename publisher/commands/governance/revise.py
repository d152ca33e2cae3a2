"""`publish revise`: stage the working copy of the content registry as the next revision."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from publisher.documents.columns import MetroColumn, OrganizationColumn
from publisher.documents.metros import Metros
from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content
from publisher.errors import InputError
from publisher.progress import Progress, silent
from publisher.protected.vault.access import vault_if_here, vault_of
from publisher.protected.vault.organizations import has_organizations, load_organizations
from publisher.protected.vault.store import Vault
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.repository import layout
from publisher.staging.revision import stage_revision, with_organizations


def revise(
    folder: Folder,
    *,
    metros: Folder | None = None,
    organizations: Folder | None = None,
    redrawn: Sequence[str] = (),
    sheet: str | None = None,
    metro_headers: Mapping[MetroColumn, str] | None = None,
    organization_headers: Mapping[OrganizationColumn, str] | None = None,
    warn: Progress = silent,
) -> bool:
    """Stage the edited registry, with a new metro or organization list if given. Returns whether anything differs."""
    with open_register(folder) as register:
        headers = {"metro_headers": metro_headers, "organization_headers": organization_headers}
        content = replace(register.working, columns=register.working.columns.with_settings(**headers))
        if metros:
            from publisher.protected.people.lists import read_metros

            content = _with_metros(content, read_metros(metros, content.columns, sheet, warn))
        content = _with_redrawn(register, content, redrawn)
        with vault_of(register, may_be_stale=True) if organizations else vault_if_here(register) as vault:
            if vault and organizations:
                from publisher.protected.people.lists import read_organizations

                listed = read_organizations(organizations, content.columns, sheet, warn)
                content = with_organizations(vault, content, _with_edges(vault, content, listed))
            return stage_revision(register, vault, content)


def waive(folder: Folder, places: Sequence[str]) -> bool:
    """Stage the edited registry with a waiver for what the screen finds at these places. Approvers sign it too."""
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        return stage_revision(register, vault, register.working, places)


def _with_edges(vault: Vault, content: Content, listed: Organizations) -> Organizations:
    """A new list keeps every verified edge: two ids that were joined through a third stay joined without it."""
    bound = content.registry.organizations_digest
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
