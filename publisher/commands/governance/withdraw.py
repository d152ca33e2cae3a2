"""Taking a release off the site. It stays in the chain, and in the history that new releases are compared with."""

from datetime import date

from publisher.documents.base import dump
from publisher.documents.release import Withdrawal
from publisher.errors import InputError, PublishError
from publisher.protected.vault.access import commit, note_if_possible
from publisher.public.chain.admission import new_item
from publisher.public.chain.history import Entry, History
from publisher.public.chain.pending import pending_entry
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.deployment.frozen import release_files
from publisher.public.deployment.plan import plan_site
from publisher.public.repository import layout


def withdraw(folder: Folder, snapshot_id: str, reason: str) -> str:
    """Stage a withdrawal, and return the name to approve it by. `reason` is an id from the content registry."""
    with open_register(folder) as register:
        history = register.history
        _release(history, snapshot_id)
        if snapshot_id in history.withdrawals:
            raise InputError(f"{snapshot_id} is already withdrawn. `publish build` takes it off the site.")
        if reason not in (reasons := history.content.copy.ids("withdrawal_reason")):
            raise InputError(f"--reason must be a withdrawal_reason in the content registry: {', '.join(reasons)}.")
        if _staged_reason(register, snapshot_id) != reason:  # a repeat, on any day, keeps the signature so far
            asked = Withdrawal(snapshot_id=snapshot_id, withdrawn_on=date.today(), reason=reason)
            data = {layout.WITHDRAWAL: dump(asked)}
            data[layout.ITEM] = new_item(history, history.content, "withdrawal", snapshot_id, data)
            commit(register, None, {layout.folder_of("withdrawal", snapshot_id): data})
            note_if_possible(register, "withdraw", release=snapshot_id, reason=reason)
        return layout.name_of("withdrawal", snapshot_id)


def addresses_to_purge(folder: Folder, snapshot_id: str) -> list[str]:
    """Every address at which a cache may still show the release's figures, or show it as current."""
    with open_register(folder) as register:
        history = register.history
        own = {f"releases/{snapshot_id}/{path}" for path in release_files(_release(history, snapshot_id))}
        others = tuple(f"releases/{name}/" for name in history.releases)
        paths = own | {path for path in plan_site(history).regenerated if not path.startswith(others)}
        paths |= {path.removesuffix("index.html") for path in paths if f"/{path}".endswith("/index.html")}
        base = (history.content.registry.base_url or "").rstrip("/")
        return [f"{base}/{path}" for path in sorted(paths)]


def _staged_reason(register: Register, snapshot_id: str) -> str | None:
    try:
        return pending_entry(register, ("withdrawal", snapshot_id)).withdrawal.reason
    except PublishError:
        return None


def _release(history: History, snapshot_id: str) -> Entry:
    if snapshot_id not in history.releases:
        raise InputError(f"{snapshot_id!r} is not an approved release. To drop a draft, use `publish discard`.")
    return history.releases[snapshot_id]
