"""Reading a register's files. A checkout may come from anyone, so no link is followed."""

import fnmatch
import hashlib
import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Final

from publisher.documents.base import sha256
from publisher.documents.parsing import read_bytes
from publisher.errors import RefusedError

CHANGED: Final = "has changed."
MISSING: Final = "is missing."
UNREADABLE: Final = "unreadable"  # in place of a digest
# What desktops, editors and merge tools leave behind, in patterns that both fnmatch and git read alike.
LITTER: Final = (
    *(".DS_Store", "._*", ".AppleDouble", "__MACOSX", ".directory"),
    *("[Tt]humbs.db", "ehthumbs.db", "[Dd]esktop.ini", "*:Zone.Identifier"),
    *("*~", "*.sw[n-p]", ".#*", "[#]*#", ".~lock.*#", "~$*", "*.kate-swp", "*.bak", "*.orig"),
    *(".idea", ".vscode", ".ipynb_checkpoints", "__pycache__"),
)
_MAX_NAMED = 20
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # Windows would otherwise convert line ends
_LITTER = re.compile("|".join(map(fnmatch.translate, LITTER)))
_CHECKSUM = re.compile(r"^([0-9a-f]{64})  (\w[\w.-]*+(?:/\w[\w.-]*+)*+)$", re.ASCII | re.MULTILINE)


def shown(path: str) -> str:
    """A path that someone else chose, safe to print."""
    return path if path.isprintable() else ascii(path)


@lru_cache(2**16)  # each release has the same names
def is_litter(name: str) -> bool:
    return bool(_LITTER.match(name))


def has_litter(root: Path, folder: str) -> bool:
    return any(any(map(is_litter, (*inner, *names))) for _, inner, names in os.walk(root / folder))


def refuse_links(root: Path, path: str) -> None:
    """Of the path itself, and of each folder on the way to it."""
    while path:
        if os.path.islink(f"{root}/{path}"):  # noqa: PTH114 - a Path costs more than the call
            raise RefusedError(f"{shown(path)} is a symbolic link; a register holds only plain files and folders.")
        path = path.rpartition("/")[0]


def entries(root: Path, folder: str) -> list[os.DirEntry[str]]:
    """What is directly in a folder, by name, less litter; nothing if there is no such folder. Some may be links."""
    refuse_links(root, folder)
    return _scanned(f"{root}/{folder}") if (root / folder).is_dir() else []


def folders(root: Path, folder: str) -> list[str]:
    return [entry.name for entry in entries(root, folder) if entry.is_dir(follow_symlinks=False)]


def tree(root: Path, folder: str) -> Iterator[str]:
    """Every file under a folder, as a path from that folder. A link counts as a file."""
    return (path for path, _ in _walk(entries(root, folder)))


def read(root: Path, path: str) -> bytes | None:
    """A file's content, or None if it is not there."""
    refuse_links(root, path)
    return read_bytes(place, path) if _is_file(place := f"{root}/{path}") else None


def digests(root: Path, folder: str) -> dict[str, str]:
    """The SHA-256 of every file under a folder, or UNREADABLE: one bad file must not stop the work on the others."""
    return {path: digest for path, (digest, _) in measured(root, folder).items()}


def measured(root: Path, folder: str) -> dict[str, tuple[str, int]]:
    """As `digests`, with each file's size."""
    try:
        return {path: _measure(entry) for path, entry in _walk(entries(root, folder))}
    except (OSError, RefusedError):
        return {"": (UNREADABLE, 0)}


def differences(folder: str, found: Mapping[str, str], expected: Mapping[str, str]) -> list[str]:
    """One line for each file that is missing, stray or changed, up to a screenful."""

    def fault(path: str) -> str:
        place = f"{folder}/{path}"
        if found.get(path) == UNREADABLE:
            return f"{shown(place)} is a link, or cannot be read; a register holds only plain files and folders."
        if path not in expected:
            return stray(place)
        return f"{shown(place)} {CHANGED if path in found else MISSING}"

    if found == expected:
        return []
    paths = sorted(path for path in found.keys() | expected.keys() if found.get(path) != expected.get(path))
    more = [f"{shown(folder)}/ has {len(paths) - _MAX_NAMED:,} more such faults."] if paths[_MAX_NAMED:] else []
    return [*map(fault, paths[:_MAX_NAMED]), *more]


def stray(path: str, kind: str = "file") -> str:
    return f"{shown(path)} is a stray {kind}. Delete it, or move it out of the register."


def format_checksums(files: Mapping[str, bytes]) -> bytes:
    """As `sha256sum` writes them."""
    return "".join(f"{sha256(data)}  {path}\n" for path, data in sorted(files.items())).encode()


def parse_checksums(data: bytes, source: str) -> dict[str, str]:
    lines = data.decode(errors="replace").splitlines()
    if len(found := _CHECKSUM.findall("\n".join(lines))) != len(lines):
        raise RefusedError(f"{source} has a line that is not a digest and a plain relative path.")
    return {path: checksum for checksum, path in found}


def _is_file(place: str) -> bool:
    """Unlike `os.path.isfile`, it does not take a file that it may not look at for a missing one."""
    try:
        return stat.S_ISREG(os.stat(place).st_mode)  # noqa: PTH116 - a Path costs more than the call
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False


def _scanned(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as scan:
        return sorted((entry for entry in scan if not is_litter(entry.name)), key=lambda entry: entry.name)


def _walk(listed: list[os.DirEntry[str]], prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All but the folders that it can enter."""
    for entry in listed:
        inner = None
        if entry.is_dir(follow_symlinks=False):
            with suppress(PermissionError):
                inner = _scanned(entry.path)
        if inner is None:
            yield prefix + entry.name, entry
        else:
            yield from _walk(inner, f"{prefix}{entry.name}/")


def _measure(entry: os.DirEntry[str]) -> tuple[str, int]:
    """With bare descriptors, since a file object costs more than reading a page."""
    if not entry.is_file(follow_symlinks=False):
        return UNREADABLE, 0
    try:
        descriptor = os.open(entry.path, _READ_BYTES)
    except PermissionError:
        return UNREADABLE, 0
    try:
        checksum, size = hashlib.sha256(), 0
        while block := os.read(descriptor, 2**16):
            checksum.update(block)
            size += len(block)
        return checksum.hexdigest(), size
    finally:
        os.close(descriptor)
