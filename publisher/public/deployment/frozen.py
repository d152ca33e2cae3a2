"""The signed files that the site holds unchanged, each by its path under site/."""

from publisher.documents.base import sha256
from publisher.documents.formats import HOST
from publisher.public.chain.history import Entry, History
from publisher.public.repository import layout


def frozen_files(history: History) -> dict[str, tuple[str, str]]:
    """The signed files that are copied to the site, each with its source in the register and its digest."""
    host = history.content.host_files if history.entries else {}
    withdrawn = history.withdrawals
    return {path: (f"{history.revision.folder}/{HOST}{path}", sha256(data)) for path, data in host.items()} | {
        f"{layout.RELEASES}/{snapshot_id}/{path}": source
        for snapshot_id, entry in history.releases.items()
        if snapshot_id not in withdrawn
        for path, source in release_files(entry).items()
    }


def withdrawn_files(history: History) -> dict[str, str]:
    """The addresses that must hold a notice, each with the digest of what was there before."""
    return {
        f"{layout.RELEASES}/{snapshot_id}/{path}": checksum
        for snapshot_id in history.withdrawals
        for path, (_, checksum) in release_files(history.releases[snapshot_id]).items()
    }


def release_files(entry: Entry) -> dict[str, tuple[str, str]]:
    """A release's files on the site, each with its source in the register and its digest."""
    folder = entry.folder
    listed = {path: (f"{folder}/{layout.checksum_source(path)}", one) for path, one in entry.checksums.items()}
    signed = {name: (f"{folder}/{name}", one) for name, one in entry.file_digests.items() if name != layout.DIFF}
    return listed | signed
