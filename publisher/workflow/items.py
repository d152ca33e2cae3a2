"""Finding items by name, and checking one down to its last page."""

from pathlib import Path

from publisher.documents.base import sha256
from publisher.documents.chain import Kind
from publisher.documents.parsing import validate
from publisher.documents.waivers import ScreenReport
from publisher.errors import InputError, RefusedError
from publisher.gate.digests import digest_of_overlap
from publisher.gate.verdict import run_gate
from publisher.register import files, layout
from publisher.screening.configuration import configuration_digest
from publisher.trust.admission import OutOfDateError, admit
from publisher.trust.history import Entry, History
from publisher.trust.signatures import MissingProgramError
from publisher.trust.texts import settings_for
from publisher.workflow.opening import Register

Address = tuple[Kind, str]


def address_of(history: History, name: str) -> Address:
    """The item that a command means by this name."""
    first, dot, rest = name.partition(".")
    if first == layout.REGISTRY:
        return "registry", rest if dot else history.next_revision
    return ("withdrawal", first) if rest == "withdrawal" else ("release", name)


def unapproved(register: Register) -> list[Address]:
    """Every folder that is not in the chain: revisions, drafts, withdrawals, and proposals not yet built."""
    revisions = (
        f"{layout.REGISTRY}.{one.name}" for one in files.entries(register.root, layout.REVISIONS) if one.is_dir()
    )
    others = (one.name for one in files.entries(register.root, layout.SNAPSHOTS) if one.is_dir())
    approved = {entry.name for entry in register.history.entries}
    return [address_of(register.history, name) for name in (*revisions, *others) if name not in approved]


def is_staged(register: Register, address: Address) -> bool:
    return (register.root / layout.folder_of(*address) / layout.ITEM).is_file()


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
    """A staged item, if it could take the chain's next place. `thorough` adds its pages, the gate and the audit."""
    if address not in staged(register):
        raise InputError(f"{layout.name_of(*address)} is not waiting for approval. See `publish status`.")
    try:
        entry = admit(register.root, register.history, *address, pending=True)
        _require_same_screen(register.history, entry)
        if thorough and (faults := folder_faults(register.root, entry) or _audit_faults(entry)):
            raise RefusedError(*faults)
    except MissingProgramError:
        raise
    except OutOfDateError:
        name = files.shown(layout.name_of(*address))
        raise OutOfDateError(f"{name} is out of date: the chain has moved on. Run `{redo(address)}` again.") from None
    except (InputError, RefusedError) as error:
        raise RefusedError(*error.args, f"Undo the change, or stage it afresh with `{redo(address)}`.") from None
    return entry


def any_entry(register: Register, name: str) -> tuple[History, Entry]:
    """An approved or pending item, with the chain before it."""
    history = register.history
    address = address_of(history, name)
    if name == layout.REGISTRY and not is_staged(register, address):
        address = ("registry", history.revision.item.subject)
    if entry := history.of_kind(address[0]).get(address[1]):
        return history.before(entry), entry
    return history, pending_entry(register, address)


def folder_faults(root: Path, entry: Entry) -> list[str]:
    """What is wrong with an item's folder beyond the files that the item binds by name."""
    expected = {name: sha256(data) for name, data in entry.files.items()}
    if entry.item.kind == "release":
        expected |= {layout.checksum_source(path): checksum for path, checksum in entry.checksums.items()}
    faults = files.differences(entry.folder, files.digests(root, entry.folder), expected)
    return faults + (_gate_faults(entry) if entry.item.kind == "release" else [])


def _require_same_screen(history: History, entry: Entry) -> None:
    if data := entry.files.get(layout.SCREEN_REPORT):
        report = validate(ScreenReport, data, f"{entry.folder}/{layout.SCREEN_REPORT}")
        if report.configuration_digest != configuration_digest(settings_for(history, entry.content)):
            raise RefusedError(
                f"{entry.folder}: its text was screened under another configuration than this version of publish has."
            )


def _gate_faults(entry: Entry) -> list[str]:
    snapshot, attestation = entry.snapshot, entry.attestation
    compared = digest_of_overlap(attestation.compared_with)
    keys = ("snapshot_digest", "candidate_digest", "registry_digest")
    attested = {key: getattr(attestation, key) for key in keys} | {"overlap_digest": compared}
    faults = [
        f"{entry.folder}: snapshot $.{key}: not the one attested"
        for key, value in attested.items()
        if getattr(snapshot, key) != value
    ]
    return faults + run_gate(content=entry.content, proposal=entry.proposal, snapshot=snapshot).lines(entry.folder)


def _audit_faults(entry: Entry) -> list[str]:
    if entry.item.kind != "release":
        return []
    from publisher.audit.ranges import audit

    holds = audit(entry.snapshot.table, entry.content.policy).holds
    return [] if holds else [f"{entry.folder}: its bands narrow a count to under ten values; see `publish audit`."]
