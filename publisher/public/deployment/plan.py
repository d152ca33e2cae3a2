"""What the chain says that the site must be."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from publisher.documents.base import sha256
from publisher.errors import RefusedError
from publisher.public.chain.history import History
from publisher.public.deployment.frozen import frozen_files, release_files
from publisher.public.deployment.manifest import MANIFEST, format_manifest
from publisher.public.site.register import Release, render_register


@dataclass(frozen=True)
class Plan:
    """Every file of a site, by its path under site/."""

    regenerated: Mapping[str, bytes] = field(default_factory=dict)
    frozen: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # its source in the register, and its digest
    digests: Mapping[str, str] = field(default_factory=dict)  # of the files of both kinds
    warnings: tuple[str, ...] = ()  # what it lacks


def plan_site(history: History) -> Plan:
    if not history.entries:
        return Plan()
    warnings: list[str] = []
    regenerated = render_register(history.content, list(_releases(history)), history.entries[0].digest, warnings.append)
    frozen = frozen_files(history)
    if clash := regenerated.keys() & frozen.keys():
        raise RefusedError(f"A regenerated page would replace the signed file {min(clash)}.")
    digests = {path: sha256(data) for path, data in regenerated.items()}
    manifest = format_manifest(history, digests)
    digests |= {MANIFEST: sha256(manifest)} | {path: checksum for path, (_, checksum) in frozen.items()}
    return Plan({**regenerated, MANIFEST: manifest}, frozen, digests, tuple(warnings))


def _releases(history: History) -> Iterator[Release]:
    revisions, withdrawals = [], history.withdrawals
    for entry in history.entries:
        if entry.item.kind == "registry":
            revisions.append(entry.content)
        elif entry.item.kind == "release":
            withdrawn = withdrawals.get(entry.item.subject)
            reason = withdrawn.content.text(withdrawn.withdrawal.reason) if withdrawn else None
            withdrawal, paths = (withdrawn.withdrawal, tuple(release_files(entry))) if withdrawn else (None, ())
            yield Release(entry.snapshot, entry.content, paths, withdrawal, reason, tuple(revisions), entry.files)
            revisions = []
