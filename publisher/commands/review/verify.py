"""`publish verify`: every signature, digest, link and file, from public files alone."""

from dataclasses import dataclass

from publisher.errors import RefusedError
from publisher.progress import Progress, silent
from publisher.public.chain.base import history_at, overtaken_faults, stamp_faults
from publisher.public.chain.dropped import undone_withdrawals
from publisher.public.chain.history import Entry, History
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.chain.revisions import weak_keys
from publisher.public.chain.soundness import approved_file_faults, gate_faults
from publisher.public.chain.spending import spending_faults
from publisher.public.chain.unapproved import checked_pending, working_faults
from publisher.public.deployment.checks import base_faults, is_behind, site_faults, site_history
from publisher.public.deployment.freshness import freshness
from publisher.public.gate.verdict import VAULT_INVARIANTS
from publisher.public.repository.background import in_background
from publisher.public.repository.tracking import tracking_faults


@dataclass(frozen=True)
class Verified:
    fingerprint: str | None  # None until the first revision is approved
    head: str | None
    approved: int
    awaiting: dict[str, list[str]]  # each pending item, with the roles that have yet to sign
    site_is_current: bool  # it has every approved item, and is what this version would write
    site_is_behind: bool  # it lacks an approved item
    unchecked_pages: tuple[str, ...]  # by path under site/: those that another version wrote differently
    differing_pages: dict[str, tuple[str, ...]]  # for each release that was rendered again
    unchecked: tuple[str, ...]  # the gate's invariants that only the vault can check
    weak_keys: tuple[str, ...]  # the approvers whose keys an earlier version let in, and this one would not


def verify(
    folder: Folder,
    *,
    base: str | None = None,
    fingerprint: str | None = None,
    pages: bool = False,
    progress: Progress = silent,
) -> Verified:
    """Raises RefusedError, with every fault found, if the register is broken. Awaiting approval is not broken."""
    with open_register(folder) as register:
        history = register.history
        progress("Checking the releases and the site")
        built = site_history(register) or History()
        with in_background(lambda: _file_faults(register)) as on_disk:
            pending, faults = checked_pending(register)
            faults += working_faults(register, pending) + gate_faults(history.releases.values())
            faults += _withdrawal_faults(register, built, pending)
            if fingerprint is not None and fingerprint.strip().lower() != history.fingerprint:
                faults.append(
                    "The fingerprint given is not this register's. Give all 64 digits, or it is another register."
                )
            if base is not None:
                faults += base_faults(register, built, base)
            faults += stamp_faults(register, base) + overtaken_faults(register, base) + spending_faults(register, base)
            site = None if faults else freshness(register, built)
            if (faults := on_disk() + faults) or not site:
                raise RefusedError(*faults)
        behind = is_behind(history, built)
        return Verified(
            fingerprint=history.fingerprint,
            head=history.head,
            approved=len(history.entries),
            awaiting={entry.name: list(entry.unsigned) for entry in pending},
            site_is_current=site.fresh and not behind,
            site_is_behind=behind,
            unchecked_pages=site.unchecked,
            differing_pages=_rendered_again(register, base, pending) if pages else {},
            unchecked=VAULT_INVARIANTS,
            weak_keys=tuple(one.name for one in weak_keys(register.content)),
        )


def _file_faults(register: Register) -> list[str]:
    root = register.root
    return approved_file_faults(root, register.history) + site_faults(register) + tracking_faults(root)


def _rendered_again(register: Register, base: str | None, pending: list[Entry]) -> dict[str, tuple[str, ...]]:
    """Only what is new, since earlier releases were rendered by earlier versions."""
    from publisher.public.deployment.rendering import differing_pages

    known = (base and history_at(register, base)) or register.history
    new = (*register.history.entries[len(known.entries) :], *pending)
    return {entry.name: differing_pages(entry) for entry in new if entry.item.kind == "release"}


def _withdrawal_faults(register: Register, built: History, pending: list[Entry]) -> list[str]:
    shown = register.history.withdrawals.keys() & built.releases.keys() - built.withdrawals.keys()
    staged = {entry.item.subject for entry in pending if entry.item.kind == "withdrawal"}
    faults = [f"{name} is withdrawn but still on the site. Run `publish build`." for name in sorted(shown)]
    return faults + [fault for name, fault in undone_withdrawals(register).items() if name not in staged]
