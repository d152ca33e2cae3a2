"""`publish status`: what is live, what is pending, and what to do next."""

from dataclasses import dataclass, field

from publisher.documents.vocabulary import ROLES, RegisterStatus
from publisher.errors import PublishError, RefusedError
from publisher.protected.vault import drafts
from publisher.protected.vault.access import vault_if_here
from publisher.protected.vault.staleness import staleness
from publisher.public.chain.admission import OutOfDateError
from publisher.public.chain.history import History
from publisher.public.chain.pending import Address, is_signed, is_staged, pending_entry, redo, signing_round, unapproved
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.chain.standing import Standing, standings_in
from publisher.public.chain.timing import due, is_past_approval
from publisher.public.deployment.checks import is_behind, site_history
from publisher.public.repository import files, layout


@dataclass(frozen=True)
class Pending:
    name: str
    state: str
    command: str


@dataclass(frozen=True)
class Status:
    title: str
    register_status: RegisterStatus
    fingerprint: str | None
    releases: dict[str, str]  # id -> live, superseded by ..., withdrawn, or not yet on the site
    pending: list[Pending]
    vault: str
    next_command: str


@dataclass(frozen=True)
class _VaultState:
    words: str
    stale: bool = False
    latest_drafts: dict[str, drafts.State] = field(default_factory=dict)


def status(folder: Folder) -> Status:
    """It checks the chain's signatures, but leaves the pages to `verify`."""
    with open_register(folder) as register:
        history, built = register.history, site_history(register) or History()
        registry = register.content.registry
        vault = _vault(register)
        pending = [_pending(register, address, vault) for address in unapproved(register)]
        if register.has_unstaged_edits:
            pending.insert(0, Pending(layout.CONTENT, "edited, not staged", "publish revise"))
        shown = due(history, built)
        steps = ["publish build"] if shown.releases and is_behind(history, built) else []
        steps += ["publish restore NEWER_BACKUP, or publish recover"] if vault.stale else []
        # One `approve` signs a draft together with the revision that it follows, so a draft is mended first.
        together = any(address[0] == "release" for address in unapproved(register))
        # Nor does a new register need a signature before its first release looks right.
        untried = not (history.entries or together or is_signed(register, ("registry", history.next_revision)))
        steps += ["publish inspect EXPORT"] if untried else []
        steps += [one.command for one in pending if not (together and one.command == _approval(layout.REGISTRY))]
        steps += ["publish propose ID --from DATE --to DATE"]
        on_site = standings_in(built)
        releases = {name: _in_words(one, on_site.get(name)) for name, one in standings_in(history).items()}
        for name in history.releases.keys() - shown.releases.keys() - history.withdrawals.keys():
            releases[name] = f"approved, and off the site until {history.releases[name].proposal.release_date}"
        return Status(
            title=registry.title,
            register_status=registry.status,
            fingerprint=history.fingerprint,
            releases=releases,
            pending=pending,
            vault=vault.words,
            next_command=steps[0],
        )


def _in_words(standing: Standing, on_site: Standing | None) -> str:
    if standing.withdrawn:
        return "withdrawn, but still on the site" if on_site and not on_site.withdrawn else "withdrawn"
    if not on_site:
        return "approved, not yet on the site"
    return f"live, superseded by {standing.superseded_by}" if standing.superseded_by else "live"


def _pending(register: Register, address: Address, vault: _VaultState) -> Pending:
    name = layout.REGISTRY if address[0] == "registry" else files.shown(layout.name_of(*address))
    draft = vault.latest_drafts.get(address[1]) if address[0] == "release" else None
    if draft == "void":
        return Pending(name, "overtaken by an exclusion or a mapping", f"publish discard {name} --seen|--unseen")
    if draft in ("seen", "unseen"):
        return Pending(name, "proposed, and its draft discarded", redo(address))
    if not is_staged(register, address):
        return Pending(name, "proposed, not built", redo(address))
    try:
        entries = signing_round(register, pending_entry(register, address, thorough=False))
    except OutOfDateError:
        return Pending(name, "out of date", redo(address))
    except RefusedError:
        return Pending(name, "changed since it was staged", redo(address))
    if address[0] == "release" and is_past_approval(entries[-1].snapshot):
        again = f"publish propose {name} --from DATE --to DATE --replace"
        return Pending(name, "too long after its release date to be approved", again)
    roles = [role for role in ROLES if any(role in entry.unsigned for entry in entries)]
    state = f"awaiting approval: {' and '.join(roles)}" if roles else "signed twice, not yet in the chain"
    state += ", together with the revision" if len(entries) > 1 else ""
    return Pending(name, state, _approval(name))


def _approval(name: str) -> str:
    return f"publish approve {name} --key KEY"


def _vault(register: Register) -> _VaultState:
    try:
        with vault_if_here(register) as vault:
            if not vault:
                return _VaultState("not on this machine")
            if lines := staleness(register, vault):
                return _VaultState(" ".join(lines), stale=True)
            latest = {draft.snapshot_id: draft.state for draft in drafts.all_drafts(vault)}
            return _VaultState(str(vault.place), latest_drafts=latest)
    except PublishError as error:
        return _VaultState(" ".join(error.args))
