"""The changes that bring site/ to its plan, from signed bytes alone, whatever state the checkout is in."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from publisher.errors import PublishError
from publisher.public.chain.copies import signed_copy
from publisher.public.chain.history import History
from publisher.public.chain.timing import due
from publisher.public.deployment.checks import stray_faults
from publisher.public.deployment.frozen import frozen_files
from publisher.public.deployment.manifest import Manifest, parse_manifest, read_manifest
from publisher.public.deployment.plan import Plan, plan_site
from publisher.public.repository import files, layout
from publisher.public.repository.changes import Changes


@dataclass(frozen=True)
class FoundSite:
    files: dict[str, tuple[str, int]]  # each one's digest and size
    has_litter: bool  # an editor's backup of a page may hold figures that have since been withdrawn


@dataclass(frozen=True)
class DueSite:
    plan: Plan
    manifest: Manifest  # as it is now
    before: History  # what the site was last written from
    after: History  # what it is written from now


@dataclass(frozen=True)
class Rewrite:
    changes: Changes  # empty if the site is as planned
    strays: list[str]  # a line for each file that nothing accounts for
    strays_folder: str  # where the changes put those, since they are somebody's work
    lacking: list[str]  # a line for each frozen file of which no good copy is left
    sizes: dict[str, int]  # of each file of the site, once it is written


def found_site(root: Path) -> FoundSite:
    return FoundSite(files.measured(root, layout.SITE), files.has_litter(root, layout.SITE))


def written_from(root: Path, history: History) -> History:
    return _manifest(root).items_of(history) or History()


def due_site(root: Path, history: History) -> DueSite:
    after = due(history, before := written_from(root, history))
    return DueSite(plan_site(after), _manifest(root), before, after)


def rewrite(root: Path, site: FoundSite, wanted: DueSite) -> Rewrite:
    plan, expected = wanted.plan, wanted.plan.digests
    found = {path: digest for path, (digest, _) in site.files.items()}
    extra = found.keys() - expected.keys() - wanted.manifest.regenerated.keys()
    strays = {path: found[path] for path in extra - frozen_files(wanted.before).keys()} if extra else {}
    stale = {path for path, digest in expected.items() if found.get(path) != digest}
    fresh = {
        path: signed_copy(root, *plan.frozen[path]) if path in plan.frozen else plan.regenerated[path] for path in stale
    }
    lacking = {path for path, data in fresh.items() if data is None}

    def content(path: str) -> bytes | Path:
        data = fresh.get(path)
        return root / layout.SITE / path if data is None else data

    paths = [path for path in expected if path not in lacking]
    if not found or strays or site.has_litter or layout.RELEASES in found or files.UNREADABLE in found.values():
        changes: Changes = {layout.SITE: {path: content(path) for path in paths}}
    else:
        differing = stale - (lacking - found.keys()) | found.keys() - expected.keys()
        changes = _by_part(paths, set(map(_part, differing)), content)

    folder = f"{layout.STRAYS}-{datetime.now():%Y%m%d-%H%M%S-%f}"
    moved = {path: root / layout.SITE / path for path, digest in strays.items() if digest != files.UNREADABLE}
    return Rewrite(
        changes={**changes, **({folder: moved} if moved else {})},
        strays=stray_faults(strays),
        strays_folder=folder,
        lacking=[f"{layout.SITE}/{path} has no good copy left." for path in sorted(lacking)],
        sizes={path: site.files[path][1] if (data := fresh.get(path)) is None else len(data) for path in paths},
    )


def _part(path: str) -> str:
    """What is replaced as a whole: a release's folder, or else what lies at the top of the site."""
    steps = path.split("/", 2)
    return "/".join(steps[: 2 if steps[0] == layout.RELEASES else 1])


def _by_part(paths: list[str], differing: set[str], content: Callable[[str], bytes | Path]) -> Changes:
    """A site that is otherwise in order keeps the parts that do not differ, which are nearly all of its files."""
    trees: dict[str, dict[str, bytes | Path]] = {part: {} for part in sorted(differing)}
    for path in paths if differing else ():
        if (part := _part(path)) in trees:
            trees[part][path[len(part) + 1 :]] = content(path)
    return {
        f"{layout.SITE}/{part}": file if isinstance(file := tree.get(""), bytes) else tree or None
        for part, tree in trees.items()
    }


def _manifest(root: Path) -> Manifest:
    try:
        return read_manifest(root)
    except PublishError:
        return parse_manifest(None)
