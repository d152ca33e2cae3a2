"""Whether a sound site is the one that this version of publish would write. One that is not blocks nothing."""

from dataclasses import dataclass

from publisher.documents.base import sha256
from publisher.public.chain.history import History
from publisher.public.chain.register import Register
from publisher.public.deployment.frozen import withdrawn_files
from publisher.public.deployment.manifest import MANIFEST, read_manifest
from publisher.public.deployment.plan import plan_site
from publisher.public.repository import files, layout


@dataclass(frozen=True)
class Freshness:
    """How a sound site differs from the one that this version would write for the same items."""

    fresh: bool
    unchecked: tuple[str, ...]  # files that it would write otherwise or not at all, so that it cannot vouch for them


def freshness(register: Register, built: History) -> Freshness:
    """It takes each digest from the manifest, and so holds only of a site that `site_faults` passes."""
    plan, listed = plan_site(built), read_manifest(register.root).regenerated
    found = {
        path: listed.get(path) or sha256(files.read(register.root, f"{layout.SITE}/{path}") or b"")
        for path in (listed.keys() | withdrawn_files(built).keys()) - plan.frozen.keys()
    }
    planned = {path: plan.digests[path] for path in plan.regenerated if path != MANIFEST}
    return Freshness(found == planned, tuple(sorted(path for path in found if found[path] != planned.get(path))))
