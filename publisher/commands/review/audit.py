"""`publish audit`: rule A, from public files alone."""

from typing import TYPE_CHECKING

from publisher.errors import InputError
from publisher.public.chain.history import Entry
from publisher.public.chain.pending import pending_entry, staged
from publisher.public.chain.register import Folder, open_register
from publisher.public.chain.soundness import previous_entries
from publisher.public.repository.background import on_both_cores

if TYPE_CHECKING:
    from publisher.public.intervals.ranges import AuditReport


def audit(folder: Folder, snapshot_id: str | None = None) -> "dict[str, AuditReport]":
    """The narrowest range that a reader could reach, in one release or draft, or in all of them."""
    from publisher.public.intervals.ranges import audit as audit_table

    with open_register(folder) as register:
        entries = {name: entry for name, entry in register.history.releases.items() if snapshot_id in (None, name)}
        for kind, name in staged(register):
            if kind == "release" and snapshot_id in (None, name):
                entries[name] = pending_entry(register, (kind, name), thorough=False)
        if snapshot_id and not entries:
            raise InputError(f"{snapshot_id!r} is neither a release nor a draft. See `publish status`.")

        def report(entry: Entry) -> "AuditReport":
            snapshot, previous = entry.snapshot, previous_entries(register.history, entry)
            return audit_table(snapshot.table, entry.content.policy, previous, snapshot.bindings.suppression_version)

        return dict(zip(entries, on_both_cores(report, list(entries.values()), from_size=2), strict=True))
