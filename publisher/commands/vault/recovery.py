"""Backing up a vault, restoring one, and bringing a stale one up to date."""

import os
from dataclasses import replace
from pathlib import Path

from publisher.documents.columns import DateOrder
from publisher.errors import InputError, RefusedError
from publisher.progress import Progress, silent
from publisher.protected.people.recall import census_of, keep_people
from publisher.protected.vault import drafts, log
from publisher.protected.vault.access import commit, new_vault, vault_of
from publisher.protected.vault.backup import read_backup, write_backup
from publisher.protected.vault.location import outside_register
from publisher.protected.vault.retention import retained_drafts
from publisher.protected.vault.staleness import (
    knows_register_stamp,
    missing_releases,
    require_current,
    staleness,
)
from publisher.public.chain.register import Folder, open_register
from publisher.public.chain.stamp import register_stamps
from publisher.public.gate.digests import digest_of_people


def backup(folder: Folder, target: Folder, passphrase: str, *, progress: Progress = silent) -> None:
    """Write the vault to a new file, encrypted to the passphrase."""
    with open_register(folder) as register, vault_of(register) as vault:
        path = outside_register(register.root, Path(target), "The backup")
        if path.exists() or not path.parent.is_dir():
            raise InputError(f"{target}: give a new file in an existing folder; a backup never replaces another.")
        partial = path.with_name(f".{path.name}.partial")
        try:
            with partial.open("wb") as file:
                write_backup(vault, file, passphrase, progress)
                file.flush()
                os.fsync(file.fileno())
            log.note(vault, "backup")
            vault.commit()
            partial.rename(path)  # not a link, which the file systems of removable disks lack
        finally:
            partial.unlink(missing_ok=True)


def restore(folder: Folder, source: Folder, passphrase: str, *, progress: Progress = silent) -> list[str]:
    """Put a backup where the vault belongs, if no vault is there. Returns what it lacks, if it is stale."""
    with open_register(folder) as register, new_vault(register.root, register.register_id) as vault:
        read_backup(Path(source), passphrase, register.register_id, vault, progress)
        log.note(vault, "restore")
        vault.commit()
        return staleness(register, vault)


def recover(
    folder: Folder, snapshot_id: str, records: Folder, *, sheet: str | None = None, date_order: DateOrder | None = None
) -> list[str]:
    """Give a stale vault a release that it lacks, from the export that the release was built from.

    Returns what the vault still lacks. A release of format version 1 did not record its sheet and date order.
    """
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        history = register.history
        if snapshot_id not in history.releases:
            raise InputError(f"{snapshot_id!r} is not an approved release. See `publish status`.")
        if snapshot_id in missing_releases(register, vault):
            entry, retained = history.releases[snapshot_id], retained_drafts(history, vault)
            content, is_old = history.before(entry).content, entry.snapshot.format_version == 1
            if is_old:
                reading = {"sheet": sheet, "date_order": date_order, "case_sensitive_ids": False}
                content = replace(content, columns=content.columns.model_copy(update=reading))
            census = census_of(vault, retained, content, entry.proposal, records, as_version_1=is_old)
            if digest_of_people(vault.secret, census.fingerprint, entry.snapshot) != entry.attestation.people_digest:
                raise RefusedError(
                    f"{records} does not give the people that {snapshot_id} attests.",
                    "Use the export that it was built from, and first repeat the exclusions and mappings before it.",
                    "If this vault already has a later one, move it aside and restore the backup again.",
                )
            log.record(vault, "recover", release=snapshot_id)
            digest = entry.snapshot.snapshot_digest
            draft = drafts.Draft(drafts.next_serial(vault), snapshot_id, digest, census.fingerprint, "", "open")
            keep_people(vault, draft, census, entry.snapshot, None)
            commit(register, vault, {})
        return staleness(register, vault)


def accept_loss(folder: Folder) -> None:
    """Go on with a vault that has every release but has lost later events. Each later diff tells approvers so."""
    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        if missing_releases(register, vault):
            require_current(register, vault)
        if not knows_register_stamp(register, vault):
            lost = {"stamp": " ".join(register_stamps(register))}
            if not any((one.action, one.detail) == ("accept-loss", lost) for one in log.events(vault)[-1:]):
                log.record(vault, "accept-loss", **lost)  # or else an interrupted run has logged it
            commit(register, vault, {}, restamp=True)
