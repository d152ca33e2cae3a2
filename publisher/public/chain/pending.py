"""Finding items by name, among them those that wait for approval."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from publisher.documents.base import sha256
from publisher.documents.chain import Item, Kind
from publisher.documents.parsing import validate
from publisher.documents.registry import Content
from publisher.documents.vocabulary import Role
from publisher.errors import InputError, RefusedError
from publisher.public.chain.admission import OutOfDateError, admit, new_item
from publisher.public.chain.approval import check_signatures, panel_of
from publisher.public.chain.dropped import overlooked_faults
from publisher.public.chain.history import Entry, History
from publisher.public.chain.register import Register
from publisher.public.chain.soundness import audit_faults, folder_faults
from publisher.public.chain.stamp import barred_faults
from publisher.public.repository import files, layout
from publisher.public.repository.content import content_files
from publisher.public.repository.programs import ProgramError

Address = tuple[Kind, str]


def address_of(history: History, name: str) -> Address:
    """The item that a command means by this name."""
    first, dot, rest = name.partition(".")
    if first == layout.REGISTRY:
        return "registry", rest if dot else history.next_revision
    return ("withdrawal", first) if rest == "withdrawal" else ("release", name)


def unapproved(register: Register) -> list[Address]:
    """Every folder that is not in the chain: revisions, drafts, withdrawals, and proposals not yet built."""
    approved = {entry.folder for entry in register.history.entries}
    return [
        address_of(register.history, prefix + name)
        for parent, prefix in ((layout.REVISIONS, f"{layout.REGISTRY}."), (layout.SNAPSHOTS, ""))
        for name in files.folders(register.root, parent)
        if (folder := f"{parent}/{name}") not in approved
        and layout.is_item_folder(folder)
        and any(files.tree(register.root, folder))  # git leaves a folder behind if it has litter in it
    ]


def is_staged(register: Register, address: Address) -> bool:
    return (register.root / layout.folder_of(*address) / layout.ITEM).is_file()


def is_signed(register: Register, address: Address) -> bool:
    """Whether it has a signature file yet, good or not."""
    return any(files.read(register.root, f"{layout.folder_of(*address)}/{name}") for name in layout.APPROVALS)


def staged(register: Register) -> list[Address]:
    return [address for address in unapproved(register) if is_staged(register, address)]


def redo(address: Address) -> str:
    """The command that stages this item afresh."""
    kind, subject = address
    return {
        "registry": "publish revise",
        "release": f"publish build {files.shown(subject)} --records FILE",
        "withdrawal": f"publish withdraw {files.shown(subject)} --reason ID",
    }[kind]


def pending_entry(register: Register, address: Address, *, thorough: bool = True) -> Entry:
    """A staged item, if it is sound at its place. `thorough` adds its pages, the gate and the audit."""
    if address not in staged(register):
        unbuilt = address[0] == "release" and address in unapproved(register)
        why = ": it is not built, or its draft was discarded or overtaken by an exclusion or a mapping" * unbuilt
        raise InputError(f"{layout.name_of(*address)} is not waiting for approval{why}. See `publish status`.")
    try:
        entry = _admitted(register, address)
        if thorough and (faults := folder_faults(register.root, entry) or audit_faults(register.history, entry)):
            raise RefusedError(*faults)
    except ProgramError:
        raise
    except OutOfDateError:
        name = files.shown(layout.name_of(*address))
        raise OutOfDateError(
            f"{name} is out of date: what it follows has changed. Run `{redo(address)}` again."
        ) from None
    except (InputError, RefusedError) as error:
        raise RefusedError(*error.args, f"Undo the change, or stage it afresh with `{redo(address)}`.") from None
    if thorough and (faults := overlooked_faults(register, entry)):
        raise RefusedError(*faults, f"Readers may have that one. Build the draft again, with `{redo(address)}`.")
    if thorough and (faults := barred_faults(register, [entry])):
        raise RefusedError(*faults)
    return entry


def _admitted(register: Register, address: Address) -> Entry:
    """A release may follow the pending revision. A withdrawal never does, so that it waits for nothing."""
    kind, subject = address
    if kind == "registry":
        if subject not in register.admitted_revisions:
            register.admitted_revisions[subject] = admit(register.root, register.history, *address)
        return register.admitted_revisions[subject]
    try:
        return admit(register.root, register.history, *address)
    except OutOfDateError:
        if kind != "release":
            raise
        history = register.history
        with suppress(RefusedError):  # then the revision has a fault of its own, and the release has nothing to follow
            history = with_pending_revision(register).history
        return admit(register.root, history, *address)


def pending_revision(register: Register) -> Entry | None:
    address: Address = ("registry", register.history.next_revision)
    return pending_entry(register, address) if is_staged(register, address) else None


def with_pending_revision(register: Register) -> Register:
    """The register as it will be once its pending revision is approved. A new release is made on top of that."""
    revision = pending_revision(register)
    return Register(register.root, register.history.followed_by(revision)) if revision else register


def with_working_copy(register: Register) -> Register:
    """The register as it would be if its working copy were staged and approved, for work that writes nothing."""
    return with_content(register, register.working.in_current_format()) if register.has_edits else register


def with_content(register: Register, content: Content) -> Register:
    history, data = register.history, content_files(content)
    item = new_item(history, content, "registry", history.next_revision, data)
    entry = Entry(validate(Item, item, layout.ITEM), sha256(item), data, content, panel_of(content), {})
    return Register(register.root, history.followed_by(entry))


def signing_round(register: Register, entry: Entry) -> tuple[Entry, ...]:
    """A pending item, after the pending revision if it follows that. One `approve` signs them together."""
    revision = pending_revision(register) if entry.item.previous != register.history.head else None
    return (revision, entry) if revision else (entry,)


def preceding(register: Register, entry: Entry) -> History:
    """The chain before a pending item, once everything that it follows is approved."""
    return register.history.followed_by(*signing_round(register, entry)[:-1])


def any_entry(register: Register, name: str) -> tuple[History, Entry]:
    """An approved or pending item, with the chain before it."""
    history = register.history
    address = address_of(history, name)
    if name == layout.REGISTRY and not is_staged(register, address):
        address = ("registry", history.revision.item.subject)
    if entry := history.of_kind(address[0]).get(address[1]):
        if faults := folder_faults(register.root, entry, history.withdrawals):
            raise RefusedError(*faults, "See `publish verify`.")
        return history.before(entry), entry
    entry = pending_entry(register, address)
    return preceding(register, entry), entry


def with_signatures(entry: Entry, new: Mapping[Role, bytes]) -> Entry:
    """A new signature is checked like any other: a private key need not match the .pub file beside it."""
    signatures = {role: entry.files[layout.signature_file(role)] for role in entry.signers} | dict(new)
    signers = check_signatures(entry.panel, entry.files[layout.ITEM], signatures, entry.name)
    added = {layout.signature_file(role): data for role, data in new.items()}
    return replace(entry, files={**entry.files, **added}, signers=signers)
