"""`publish approve`: step 12 of the contract's section 4, and the same for revisions and withdrawals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from publisher.documents.vocabulary import Role
from publisher.errors import RefusedError
from publisher.protected.vault import log
from publisher.protected.vault.access import commit, note_if_possible, vault_if_here
from publisher.protected.vault.approvals import remember_approvals
from publisher.protected.vault.store import Vault
from publisher.public.chain.approval import holders
from publisher.public.chain.history import Entry, History
from publisher.public.chain.pending import (
    Address,
    address_of,
    pending_entry,
    signing_round,
    staged,
    with_signatures,
)
from publisher.public.chain.reading import extended, head_file
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.chain.signatures import key_fingerprint, sign
from publisher.public.chain.signing import require_in_time, roles_in
from publisher.public.chain.soundness import approved_file_faults
from publisher.public.deployment.checks import site_faults
from publisher.public.diff.diff import Diff, diff_of_entry
from publisher.public.gate.verdict import VAULT_INVARIANTS
from publisher.public.repository import layout
from publisher.public.repository.background import in_background
from publisher.screening.revisions import require_same_screen
from publisher.staging.revision import EDITED_SINCE_STAGED, with_edits_to_sign
from publisher.staging.vault_checks import check_against_vault, open_draft


@dataclass(frozen=True)
class Approval:
    name: str
    signed_as: Role | None  # None if this call added no signature
    awaiting: list[Role]  # empty once the item is in the chain
    revision: "Approval | None" = None  # the pending revision that the item follows
    next_signers: Sequence[str] = ()  # the names of those who could sign in the first awaited role


Review = Callable[[Sequence[Diff], tuple[str, ...]], None]


def approve(folder: Folder, name: str, key: Folder, *, review: Review = lambda diffs, unchecked: None) -> Approval:
    """Verify a pending item, sign it, and add it to the chain if that was the second signature.

    A release that follows the pending revision is shown and signed together with it.

    `review` gets the diffs and the invariants that could not be checked, just before signing, and may raise to stop it.
    Nothing is locked while it or ssh-keygen waits for an answer.
    """
    signer = key_fingerprint(Path(key))
    with _opened(folder, name) as (register, vault):
        address = address_of(register.history, name)
        if done := _already_approved(register, name, address):
            return _nothing_to_sign(register, done, signer)
        if address == ("registry", register.history.next_revision):
            register = with_edits_to_sign(register, vault, signer)
        if address[0] == "withdrawal":  # nothing else that is wrong may keep a release from being taken down
            entries = signing_round(register, pending_entry(register, address))
        else:
            with (
                in_background(partial(approved_file_faults, register.root, register.history)) as in_folders,
                in_background(partial(site_faults, register)) as on_site,
            ):
                entries = _checked_round(register, vault, address)
                if faults := in_folders() + on_site():
                    raise RefusedError(*faults)
        roles = roles_in(entries, signer)

    if roles:
        unchecked = VAULT_INVARIANTS if address[0] == "release" and not vault else ()
        history = register.history
        review([diff_of_entry(history.followed_by(*entries[:at]), one) for at, one in enumerate(entries)], unchecked)
    signatures = {
        entry.name: {role: sign(Path(key), role, entry.files[layout.ITEM])}
        for entry in entries
        if (role := roles.get(entry.name))
    }
    *revision, entry = _keep(folder, register.history, entries[-1], signatures)
    first = Approval(revision[0].name, roles.get(revision[0].name), revision[0].unsigned) if revision else None
    waiting = next((one for one in (entry, *revision) if one.unsigned), entry)
    able = waiting.panel.able(waiting.unsigned[0], waiting.signers) if waiting.unsigned else []
    return Approval(entry.name, roles.get(entry.name), waiting.unsigned, first, able)


def _checked_round(register: Register, vault: Vault | None, address: Address) -> tuple[Entry, ...]:
    entries = signing_round(register, pending_entry(register, address))
    require_same_screen(register.history, entries[0])
    if address[0] == "release":
        require_in_time(entries[-1])
    if len(entries) > 1 and register.has_unstaged_edits:
        raise RefusedError(*EDITED_SINCE_STAGED)
    if vault:
        for entry in entries:
            check_against_vault(register, vault, entry)
    return entries


@contextmanager
def _opened(folder: Folder, name: str, known: History | None = None) -> Iterator[tuple[Register, Vault | None]]:
    """A withdrawal needs nothing from the vault, so a damaged one cannot stop it."""
    with open_register(folder, known) as register:
        is_withdrawal = address_of(register.history, name)[0] == "withdrawal"
        with nullcontext() if is_withdrawal else vault_if_here(register) as vault:
            yield register, vault


def _keep(
    folder: Folder, known: History, reviewed: Entry, signatures: Mapping[str, Mapping[Role, bytes]]
) -> list[Entry]:
    """Write the new signatures, unless another command has overtaken an item since it was shown."""
    with _opened(folder, reviewed.name, known) as (register, vault):
        # An item names the digest of the one before it, so this shows that the revision is the same too.
        last = pending_entry(register, (reviewed.item.kind, reviewed.item.subject), thorough=False)
        entries = signing_round(register, last)
        if last.digest != reviewed.digest or any(signatures.get(one.name, {}).keys() & one.signers for one in entries):
            raise RefusedError(f"{last.name} changed while it was being signed. Nothing was kept; approve it again.")
        if vault and last.item.kind == "release":
            open_draft(register, vault, last)
        history, wanted, signed = register.history, dict[str, bytes](), []
        for entry in entries:
            new = signatures.get(entry.name, {})
            signed.append(entry := with_signatures(entry, new))
            wanted |= {f"{entry.folder}/{layout.signature_file(role)}": data for role, data in new.items()}
            if not entry.unsigned and entry.item.previous == history.head:
                history = extended(history, entry)
                wanted[layout.CHAIN] = head_file(history)
            event = {"item": entry.name, "digest": entry.digest, "role": next(iter(new), "none")}
            if vault:
                log.note(vault, "approve", **event)
        if vault and history is not register.history:
            remember_approvals(Register(register.root, history), vault)
        commit(register, vault, wanted)
        if last.item.kind == "withdrawal":
            note_if_possible(register, "approve", **event)
        return signed


def _nothing_to_sign(register: Register, done: Entry, signer: str) -> Approval:
    if ("withdrawal", done.item.subject) in staged(register) and done.item.kind == "release":
        raise RefusedError(f"{done.name} is already approved. To approve taking it down, name {done.name}.withdrawal.")
    if not holders(done.signers.values(), signer):
        raise RefusedError(f"{done.name} is already approved, by others. See `publish status`.")
    return Approval(done.name, None, [])


def _already_approved(register: Register, name: str, address: Address) -> Entry | None:
    history = register.history
    if name == layout.REGISTRY and not register.has_edits and not (register.root / layout.folder_of(*address)).exists():
        return history.revision
    return history.of_kind(address[0]).get(address[1])
