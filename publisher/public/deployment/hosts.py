"""The limits of well-known hosts. A deployment that a host refuses would also hold up a withdrawal."""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple
from urllib.parse import urlsplit

from publisher.public.chain.history import History
from publisher.public.repository import layout

_RELEASES_OF_NOTICE: Final = 4  # a year of quarters in which to move


class Host(NamedTuple):
    name: str
    domain: str
    files: int | None = None
    site_bytes: int | None = None
    file_bytes: int | None = None


HOSTS: Final = (
    Host("GitHub Pages", ".github.io", site_bytes=10**9, file_bytes=100 * 2**20),
    Host("GitLab Pages", ".gitlab.io", files=200_000, site_bytes=10**9),
    Host("Cloudflare Pages", ".pages.dev", files=20_000, file_bytes=25 * 2**20),
)


def host_warnings(sizes: Mapping[str, int], history: History) -> list[str]:
    """For the site that has been written from these items. A `base_url` on one host's domain rules the others out."""
    if not history.last_release:
        return []
    hostname = urlsplit(history.content.registry.base_url or "").hostname or ""
    hosts = [host for host in HOSTS if hostname.endswith(host.domain)] or HOSTS
    last = f"{layout.RELEASES}/{history.last_release.item.subject}/"
    added = [size for path, size in sizes.items() if path.startswith(last)]
    found = [line for host in hosts for line in _warnings(host, sizes, added, len(history.releases))]
    advice = "If that is your host, move to one with more room: a refused deployment would also block a withdrawal."
    return [f"{line} {advice}" for line in found]


def _warnings(host: Host, sizes: Mapping[str, int], added: list[int], releases: int) -> Iterator[str]:
    """`added` has the sizes of the last release's files."""
    largest = max(sizes, key=sizes.__getitem__)
    # Of all the files, only the whole series grows with each release.
    series = sizes.get("figures.csv", 0)
    for what, limit, used, growth, unit, scale in (
        (f"{layout.SITE}/", host.files, len(sizes), len(added), "files", 1),
        (f"{layout.SITE}/", host.site_bytes, sum(sizes.values()), sum(added) + series // releases, "MB", 10**6),
        (
            f"{layout.SITE}/{largest}",
            host.file_bytes,
            sizes[largest],
            series // releases * (largest == "figures.csv"),
            "MiB",
            2**20,
        ),
    ):
        if limit and used + growth * _RELEASES_OF_NOTICE > limit:
            room = (
                "It is past that"
                if used > limit
                else f"Releases like the last that still fit: {(limit - used) // growth}"
            )
            yield f"{what} has {used // scale:,} {unit}, and {host.name} takes at most {limit // scale:,}. {room}."
