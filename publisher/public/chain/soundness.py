"""An item's folder, checked down to its last page: every file, the gate and the audit."""

from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from publisher.confirmation import predecessors
from publisher.documents.vocabulary import Table
from publisher.public.chain.copies import signed_copy
from publisher.public.chain.history import Entry, History
from publisher.public.gate.digests import digest_of_overlap
from publisher.public.gate.verdict import run_gate
from publisher.public.repository import files, layout

_REMEDIES = {
    files.CHANGED: "An approved file never changes. Find out who changed it, then restore it from git or delete it.",
    files.MISSING: "`publish build` puts a missing file back, if site/ or git has a copy. If not, take it from another "
    "checkout or from the live site, or else withdraw that release.",
}


def folder_faults(root: Path, entry: Entry, withdrawn: Collection[str] = ()) -> list[str]:
    """What is wrong with an item's folder, given the releases that are withdrawn."""
    return _file_faults(root, entry, withdrawn) + (_gate_faults(entry) if entry.item.kind == "release" else [])


def approved_file_faults(root: Path, history: History) -> list[str]:
    """What is wrong with the files of the items in the chain, and the way on."""
    withdrawn = history.withdrawals
    faults = [fault for entry in history.entries for fault in _file_faults(root, entry, withdrawn)]
    return faults + [remedy for end, remedy in _REMEDIES.items() if any(fault.endswith(end) for fault in faults)]


def gate_faults(releases: Iterable[Entry]) -> list[str]:
    return [fault for entry in releases for fault in _gate_faults(entry)]


def _file_faults(root: Path, entry: Entry, withdrawn: Collection[str]) -> list[str]:
    found = files.digests(root, entry.folder)
    return files.differences(entry.folder, found, _expected(entry, found, withdrawn))


def lost_files(root: Path, history: History) -> dict[str, bytes]:
    """Each signed file that is missing, and of which a good copy is left."""
    copies = {}
    for entry in history.entries:
        found = files.digests(root, entry.folder)
        for name, digest in _expected(entry, found, history.withdrawals).items():
            if name not in found:
                copies[f"{entry.folder}/{name}"] = signed_copy(root, f"{entry.folder}/{name}", digest)
    return {path: data for path, data in copies.items() if data is not None}


def _expected(entry: Entry, found: Collection[str], withdrawn: Collection[str]) -> dict[str, str]:
    """The digest of each file. A withdrawn release may have lost its pages and its diff, which nothing reads again."""
    needed = entry.file_digests
    if entry.item.kind != "release":
        return needed
    shown = {layout.checksum_source(path): checksum for path, checksum in entry.checksums.items()}
    shown[layout.DIFF] = entry.item.files[layout.DIFF]
    return {name: one for name, one in shown.items() if name in found or entry.name not in withdrawn} | needed


def _gate_faults(entry: Entry) -> list[str]:
    snapshot, attestation = entry.snapshot, entry.attestation
    compared = digest_of_overlap(attestation)
    keys = ("snapshot_digest", "candidate_digest", "registry_digest")
    attested = {key: getattr(attestation, key) for key in keys} | {"overlap_digest": compared}
    faults = [
        f"{entry.folder}: snapshot $.{key}: not the one attested"
        for key, value in attested.items()
        if getattr(snapshot, key) != value
    ]
    return faults + run_gate(content=entry.content, proposal=entry.proposal, snapshot=snapshot).lines(entry.folder)


def audit_faults(history: History, entry: Entry) -> list[str]:
    if entry.item.kind != "release":
        return []
    from publisher.public.intervals.ranges import holds

    check = partial(
        holds, entry.snapshot.table, entry.content.policy, version=entry.snapshot.bindings.suppression_version
    )
    # Earlier releases are read only if no population fits the reasons at face value, which is rare.
    if check() or check(previous_entries(history, entry)):
        return []
    return [f"{entry.folder}: its bands narrow a count to under ten values; see `publish audit`."]


def previous_entries(history: History, entry: Entry) -> Table:
    """Each cell's entry in its predecessor, which tells the audit what reasons may have been repeated.

    A discarded draft is not in the chain. If one may be a predecessor, then any reason may have been repeated.
    """
    released = {one.attestation.snapshot_digest: one for one in history.releases.values()}
    compared = [one.snapshot_digest for one in entry.attestation.compared_with]
    if not released.keys() >= set(compared):
        return entry.snapshot.table
    earlier = [released[digest].snapshot for digest in compared]
    return {cell: earlier[place].table[cell] for cell, place in predecessors(earlier, entry.snapshot.window).items()}
