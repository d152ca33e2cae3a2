"""`publish verify`: every signature, digest, link and file, from public files alone."""

from dataclasses import dataclass

from publisher.documents.parsing import parse
from publisher.documents.release import Proposal
from publisher.errors import InputError, RefusedError
from publisher.gate.verdict import VAULT_INVARIANTS
from publisher.register import files, git, layout
from publisher.register.content import CONTENT_FILES
from publisher.trust.chain import read_links
from publisher.trust.history import Entry, History
from publisher.workflow.items import folder_faults, is_staged, pending_entry, redo, unapproved
from publisher.workflow.opening import Folder, Progress, Register, open_register, silent
from publisher.workflow.publishing import MANIFEST, plan_site, read_manifest
from publisher.workflow.spending import spending_faults


@dataclass(frozen=True)
class Verified:
    fingerprint: str | None  # None until the first revision is approved
    head: str | None
    approved: int
    awaiting: dict[str, list[str]]  # each pending item, with the roles that have yet to sign
    site_is_current: bool
    unchecked: tuple[str, ...]  # the gate's invariants that only the vault can check


def verify(
    folder: Folder, *, base: str | None = None, fingerprint: str | None = None, progress: Progress = silent
) -> Verified:
    """Raises RefusedError, with every fault found, if the register is broken. Awaiting approval is not broken."""
    with open_register(folder) as register:
        history = register.history
        progress("Checking the releases and the site")
        faults = released_faults(register)
        pending, pending_faults = _pending(register)
        faults += pending_faults + _working_faults(register, pending)
        built = site_history(register) or History()
        for name in history.withdrawals.keys() & built.releases.keys() - built.withdrawals.keys():
            faults.append(f"{name} is withdrawn but still on the site. Run `publish build`.")
        if fingerprint is not None and fingerprint.strip().lower() != history.fingerprint:
            faults.append(
                "The fingerprint given is not this register's. Give all 64 digits, or it is another register."
            )
        if base is not None:
            faults += _base_faults(register, built, base)
        if faults := faults + spending_faults(register, base):
            raise RefusedError(*faults)
        return Verified(
            fingerprint=history.fingerprint,
            head=history.head,
            approved=len(history.entries),
            awaiting={entry.name: list(entry.unsigned) for entry in pending},
            site_is_current=built.head == history.head,
            unchecked=VAULT_INVARIANTS,
        )


def released_faults(register: Register) -> list[str]:
    """What is wrong with the approved items' files, and with the site as of the item that it was built from."""
    root = register.root
    faults = [fault for entry in register.history.entries for fault in folder_faults(root, entry)]
    if (built := site_history(register)) is None:
        return [*faults, f"{layout.SITE}/ was built from an item that the chain does not have."]
    if site := files.differences(layout.SITE, files.digests(root, layout.SITE), plan_site(built).digests()):
        faults += [
            *site,
            "Move any stray file out, then write the site afresh with `publish build`, as after an upgrade.",
        ]
    return faults


def site_history(register: Register) -> History | None:
    return register.history.up_to(read_manifest(files.read(register.root, f"{layout.SITE}/{MANIFEST}"))[0])


def history_at(register: Register, base: str) -> History | None:
    """The start of this chain that a git commit had, or None if that commit's chain is not a start of this one."""
    data = git.file_at(register.root, base, layout.CHAIN)
    links = read_links(data) if data is not None else ()
    before = register.history.up_to(links[-1].item_digest if links else None)
    return before if before and before.links == links else None


def _pending(register: Register) -> tuple[list[Entry], list[str]]:
    entries, faults = [], _loose_files(register)
    for address in unapproved(register):
        folder = layout.folder_of(*address)
        if not is_staged(register, address):
            allowed = {layout.PROPOSAL} if address[0] == "release" else set()
            strays = dict.fromkeys(set(files.tree(register.root, folder)) - allowed, "")
            faults += files.differences(folder, strays, {}) + _proposal_faults(register, f"{folder}/{layout.PROPOSAL}")
            continue
        try:
            entries.append(pending_entry(register, address))
        except RefusedError as error:
            faults += error.args
    return entries, faults


def _proposal_faults(register: Register, path: str) -> list[str]:
    """Nobody has signed a proposal that is not built yet, so it must at least be one: it has no room for text."""
    try:
        if (data := files.read(register.root, path)) is not None:
            parse(Proposal, data, files.shown(path))
    except InputError as error:
        return list(error.args)
    return []


def _loose_files(register: Register) -> list[str]:
    found = (
        f"{folder}/{entry.name}"
        for folder in (layout.SNAPSHOTS, layout.REVISIONS)
        for entry in files.entries(register.root, folder)
        if entry.is_file() or (folder == layout.SNAPSHOTS and entry.name.partition(".")[0] == layout.REGISTRY)
    )
    return [f"{files.shown(path)} is a stray file." for path in found if path != layout.CHAIN]


def _working_faults(register: Register, pending: list[Entry]) -> list[str]:
    """The working copy must be what is approved or up for approval, or a reviewer would read the wrong text."""
    revisions = [entry for entry in (*register.history.entries, *pending) if entry.item.kind == "registry"]
    try:
        edited = [
            name for name in CONTENT_FILES if not revisions or revisions[-1].files[name] != register.working_files[name]
        ]
        register.working  # noqa: B018 - names what is malformed, if anything is
    except InputError as error:
        return list(error.args)
    fix = f"Undo that, or stage it with `{redo(('registry', ''))}`."
    return [f"{layout.CONTENT}/{name} has been edited since the last revision. {fix}" for name in edited]


def _base_faults(register: Register, built: History, base: str) -> list[str]:
    """Each link pins every byte of its item, so a chain that only grew has changed no released file."""
    if history_at(register, base) is None:
        return [f"The chain at {base} is not the start of this one: an approved item was dropped, moved or replaced."]
    head, _ = read_manifest(git.file_at(register.root, base, f"{layout.SITE}/{MANIFEST}"))
    if built.up_to(head) is None:
        return [f"{layout.SITE}/ has less than it had at {base}. Run `publish build`."]
    return []
