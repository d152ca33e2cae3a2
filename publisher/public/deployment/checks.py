"""Whether site/ is sound.

A frozen file must have its signed bytes. A regenerated page depends on the version of publish that wrote it, so it need
only be what its manifest says. `publish build` writes it afresh, and a deployment runs that before it copies the site.
"""

from collections.abc import Mapping

from publisher.documents.formats import FORMAT_VERSION, HOST
from publisher.public.chain.base import history_at
from publisher.public.chain.history import History
from publisher.public.chain.register import Register
from publisher.public.chain.timing import due
from publisher.public.deployment.frozen import frozen_files, withdrawn_files
from publisher.public.deployment.manifest import MANIFEST, parse_manifest, read_manifest
from publisher.public.repository import files, git, layout
from publisher.public.repository.content import is_attachment

_REMEDY = "`publish build` writes the site afresh."


def site_faults(register: Register) -> list[str]:
    """What is wrong with the site, as of the item that it was built from."""
    if (built := site_history(register)) is None:
        return [f"{layout.SITE}/ was built from an item that the chain does not have."]
    found, listed = files.digests(register.root, layout.SITE), read_manifest(register.root).regenerated
    if register.history.entries and MANIFEST not in found and "index.html" in found:
        return [f"{layout.SITE}/{MANIFEST} {files.MISSING}", _REMEDY]
    withdrawn = withdrawn_files(built)
    # No version writes under releases/ but for a withdrawal, so a manifest cannot add a file to a release.
    regenerated = [*withdrawn, *(path for path in listed if not path.startswith(f"{layout.RELEASES}/"))]
    expected = {path: listed.get(path) or found.get(path, "") for path in regenerated}
    expected |= {path: checksum for path, (_, checksum) in frozen_files(built).items()}
    if built.entries:
        expected[MANIFEST] = found[MANIFEST]
    strays = {path: found.pop(path) for path in found.keys() - expected.keys()}
    faults = files.differences(layout.SITE, found, expected) + [
        f"{layout.SITE}/{path} is withdrawn but still on the site."
        for path, checksum in withdrawn.items()
        if found.get(path) == checksum
    ]
    return stray_faults(strays) + faults + [_REMEDY] * bool(faults)


def stray_faults(strays: Mapping[str, str]) -> list[str]:
    """For the digests of files on the site that nothing accounts for."""
    for_host = any(is_attachment(HOST + path, FORMAT_VERSION) for path in strays)
    advice = f"A file for the host goes in {layout.CONTENT}/{HOST}. Move it there, and run `publish revise`."
    return files.differences(layout.SITE, strays, {}) + [advice] * for_host


def site_history(register: Register) -> History | None:
    return read_manifest(register.root).items_of(register.history)


def is_behind(history: History, built: History) -> bool:
    """Whether the site lacks an item that is due on it."""
    return built.entries != due(history, built).entries


def base_faults(register: Register, built: History, base: str) -> list[str]:
    """Each link pins every byte of its item, so a chain that only grew has changed no released file."""
    if history_at(register, base) is None:
        return [f"The chain at {base} is not the start of this one: an approved item was dropped, moved or replaced."]
    before = parse_manifest(git.file_at(register.root, base, f"{layout.SITE}/{MANIFEST}")).items_of(register.history)
    if before is None or {entry.digest for entry in before.entries} - {entry.digest for entry in built.entries}:
        return [f"{layout.SITE}/ has less than it had at {base}. Run `publish build`."]
    return []
