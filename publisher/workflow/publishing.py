"""`publish build` with no id: what the chain says that the site must be, and making it so."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from publisher.documents.base import sha256
from publisher.errors import RefusedError
from publisher.register import files, layout
from publisher.site.register import Release, render_register
from publisher.trust.history import Entry, History
from publisher.workflow.items import folder_faults
from publisher.workflow.opening import Folder, Progress, commit, open_register, silent

# The chain's head when the site was written, then each file that was not copied from a release.
MANIFEST = "manifest.txt"


@dataclass(frozen=True)
class Plan:
    """Every file of a site, by its path under site/."""

    regenerated: Mapping[str, bytes] = field(default_factory=dict)
    frozen: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # its source in the register, and its digest

    def digests(self) -> dict[str, str]:
        frozen = {path: checksum for path, (_, checksum) in self.frozen.items()}
        return frozen | {path: sha256(data) for path, data in self.regenerated.items()}


@dataclass(frozen=True)
class Built:
    home: Path
    changed: bool
    newly_withdrawn: tuple[str, ...]


def build_site(folder: Folder, *, progress: Progress = silent) -> Built:
    """Verify the chain, then write site/ from its approved items alone. It needs no vault."""
    with open_register(folder) as register:
        root, history = register.root, register.history
        history.require_approved()
        progress("Checking the releases")
        if faults := [fault for entry in history.entries for fault in folder_faults(root, entry)]:
            raise RefusedError(*faults, "Restore these from git. The site is left as it was.")
        progress("Writing the site")
        plan, found = plan_site(history), files.digests(root, layout.SITE)
        expected, (built_at, ours) = plan.digests(), read_manifest(files.read(root, f"{layout.SITE}/{MANIFEST}"))
        if strays := dict.fromkeys(found.keys() - expected.keys() - ours, ""):
            lines = files.differences(layout.SITE, strays, {})
            raise RefusedError(*lines, "No approved item accounts for these. Move them out of site/.")
        if found != expected:
            kept = {path: root / layout.SITE / path for path, one in expected.items() if found.get(path) == one}
            copied = {path: (root / one).read_bytes() for path, (one, _) in plan.frozen.items() if path not in kept}
            commit(register, None, {layout.SITE: {**plan.regenerated, **copied, **kept}})
        before = history.up_to(built_at) or History()
        withdrawn = tuple(name for name in history.withdrawals if name not in before.withdrawals)
        return Built(root / layout.SITE / "index.html", found != expected, withdrawn)


def plan_site(history: History) -> Plan:
    if not history.entries:
        return Plan()
    frozen: dict[str, tuple[str, str]] = {}
    releases = []
    for snapshot_id, entry in history.releases.items():
        own, withdrawn = release_files(entry), history.withdrawals.get(snapshot_id)
        reason = withdrawn.content.text(withdrawn.withdrawal.reason) if withdrawn else None
        withdrawal = withdrawn.withdrawal if withdrawn else None
        releases.append(Release(entry.snapshot, entry.content, tuple(own), withdrawal, reason))
        if not withdrawn:
            frozen |= {f"releases/{snapshot_id}/{path}": source for path, source in own.items()}
    regenerated = render_register(history.content, releases, history.entries[0].digest)
    if clash := regenerated.keys() & frozen.keys():
        raise RefusedError(f"A regenerated page would replace the released file {min(clash)}.")
    manifest = "".join(f"{line}\n" for line in (history.head, *sorted(regenerated)))
    return Plan({**regenerated, MANIFEST: manifest.encode()}, frozen)


def release_files(entry: Entry) -> dict[str, tuple[str, str]]:
    """A release's files on the site, each with its source in the register and its digest."""
    listed = {path: (f"{entry.folder}/{layout.checksum_source(path)}", one) for path, one in entry.checksums.items()}
    signed = {name: (f"{entry.folder}/{name}", sha256(data)) for name, data in entry.files.items()}
    return listed | {name: source for name, source in signed.items() if name != layout.DIFF}


def read_manifest(data: bytes | None) -> tuple[str | None, set[str]]:
    head, *paths = (data or b"").decode(errors="replace").split("\n")
    return head or None, set(paths)
