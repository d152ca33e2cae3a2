"""Putting a state of the content registry up for approval."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from publisher.documents.edges import require_no_cycle
from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content
from publisher.errors import InputError, RefusedError
from publisher.protected.vault import log
from publisher.protected.vault.access import commit
from publisher.protected.vault.organizations import store_organizations
from publisher.protected.vault.store import Vault
from publisher.public.chain.admission import new_item
from publisher.public.chain.approval import panel_of, role_to_sign
from publisher.public.chain.languages import language_problems
from publisher.public.chain.pending import Address, is_signed, is_staged
from publisher.public.chain.register import Register
from publisher.public.chain.revisions import revision_panel
from publisher.public.repository import files, layout
from publisher.public.repository.changes import Changes
from publisher.public.repository.content import content_files, registry_files, working_copy_changes
from publisher.screening.revisions import screen_revision
from publisher.staging.list_report import list_report_files
from publisher.staging.translations import with_shipped_catalogs

EDITED_SINCE_STAGED = (
    "The content registry has changed since its revision was staged, so `publish diff` does not show it.",
    "Undo the change, or stage it with `publish revise`.",
)


def stage_revision(register: Register, vault: Vault | None, content: Content, waived: Sequence[str] = ()) -> bool:
    """Make `content` the working copy and the pending revision. Signatures on a different pending one are void."""
    content.columns.require_decided()
    history = register.history
    content = with_shipped_catalogs(register.checked(content.in_current_format()))
    if problems := list(language_problems(content)):
        raise InputError(*(f"{layout.CONTENT}/{problem}" for problem in problems))
    content, report = screen_revision(register, vault, content, waived)
    if history.entries and content == history.content.in_current_format():
        commit(register, vault, dropped_revision(register))
        return False
    # A file that already says what it should keeps the layout that the team gave it.
    fresh, saved = content_files(content), content_files(register.working)
    data = fresh | {path: one for path, one in register.working_files.items() if fresh.get(path) == saved[path]}
    commit(register, vault, revision_changes(register, vault, data | report, content))
    return True


def with_first_edits(register: Register, vault: Vault) -> Register:
    """Stage edits to a new register that nobody has signed yet: `init` leaves it there to be edited."""
    signed = is_signed(register, ("registry", register.history.next_revision))
    if register.history.entries or signed or not register.has_unstaged_edits:
        return register
    stage_revision(register, vault, register.working)
    return Register(register.root, register.history)


def with_edits_to_sign(register: Register, vault: Vault | None, signer: str) -> Register:
    """Stage an edited working copy, unless that would replace a revision that someone may have signed or read.

    The first revision is the exception: `init` stages it with a title that is there to be edited.
    """
    history = register.history
    address: Address = ("registry", history.next_revision)
    folder = layout.folder_of(*address)
    if registry_files(register.root, folder) == register.working_files:
        return register
    content = register.working
    if is_signed(register, address):
        raise RefusedError(
            "The content registry has changed since it was signed, which voids that signature.",
            "Undo the change, or stage it with `publish revise` and have both approvers sign again.",
        )
    if history.entries and is_staged(register, address):
        raise RefusedError(*EDITED_SINCE_STAGED)
    # A key that cannot sign must leave nothing staged.
    role_to_sign(panel_of(register.content), {}, signer, layout.name_of(*address))
    stage_revision(register, vault, content)
    return Register(register.root, history)


def revision_changes(register: Register, vault: Vault | None, data: Mapping[str, bytes], content: Content) -> Changes:
    history = register.history
    if not revision_panel(history.in_force, content).can_approve():
        raise RefusedError(
            "Nobody would be left to approve this revision, since a key cannot sign its own revocation.",
            "First approve a revision that adds a new approver; then revoke the old key.",
        )
    folder = layout.folder_of("registry", history.next_revision)
    data = {**data, **list_report_files(history, vault, content)}
    item = new_item(history, content, "registry", history.next_revision, data)
    working = working_copy_changes(register.root, {path: data[path] for path in data.keys() - {*layout.REPORT_FILES}})
    if files.read(register.root, f"{folder}/{layout.ITEM}") == item and _intact(register, folder, data):
        return working
    if vault:
        log.note(vault, "revise", revision=history.next_revision)
    return {**working, folder: {**data, layout.ITEM: item}}


def dropped_revision(register: Register) -> Changes:
    """Remove the pending revision, and put the working copy back as it was approved."""
    working = working_copy_changes(register.root, register.history.revision.registry_files)
    return {**working, layout.folder_of("registry", register.history.next_revision): None}


def with_organizations(vault: Vault, content: Content, organizations: Organizations) -> Content:
    require_no_cycle(organizations.edges, zip(organizations.ids, organizations.parents, strict=True))
    bound = {"organizations_digest": store_organizations(vault, organizations)}
    return replace(content, registry=content.registry.model_copy(update=bound))


def _intact(register: Register, folder: str, data: Mapping[str, bytes]) -> bool:
    return all(files.read(register.root, f"{folder}/{name}") == one for name, one in data.items())
