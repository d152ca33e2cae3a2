"""How every command starts and ends: the register locked and its chain checked; the vault; one commit of both."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from publisher.documents.parsing import parse
from publisher.documents.registry import Content
from publisher.errors import InputError, RefusedError
from publisher.register import changes, files, layout
from publisher.register.content import load_content, working_files
from publisher.trust.chain import read_history
from publisher.trust.history import History
from publisher.trust.revisions import succession_problems
from publisher.vault import drafts, log
from publisher.vault.location import configured_folder, vault_folder
from publisher.vault.store import Vault, has_vault, open_vault

Folder = str | os.PathLike[str]
Progress = Callable[[str], None]


def silent(step: str) -> None:
    """The default for `progress`."""


@dataclass(frozen=True)
class Register:
    root: Path
    history: History

    @cached_property
    def working_files(self) -> dict[str, bytes]:
        return working_files(self.root)

    @cached_property
    def has_edits(self) -> bool:
        """Whether the working copy of the content registry differs from the approved one."""
        approved = self.history.revision.files if self.history.entries else {}
        return any(approved.get(name) != data for name, data in self.working_files.items())

    @property
    def has_unstaged_edits(self) -> bool:
        """Whether it differs from the pending revision too."""
        folder = layout.folder_of("registry", self.history.next_revision)
        staged = {name: files.read(self.root, f"{folder}/{name}") for name in self.working_files}
        return self.has_edits and staged != self.working_files

    @cached_property
    def working(self) -> Content:
        """The working copy, if it is well formed and could follow the approved one."""
        if not self.has_edits:
            return self.history.content
        return self.checked(load_content(self.working_files, layout.CONTENT, parse))

    def checked(self, content: Content) -> Content:
        if problems := [f"{layout.CONTENT}/{problem}" for problem in succession_problems(self.history, content)]:
            raise InputError(*problems)
        return content

    @property
    def content(self) -> Content:
        """The approved content registry, or the working copy until there is one."""
        return self.history.in_force or self.working

    @property
    def register_id(self) -> str:
        return self.content.registry.register_id


@contextmanager
def open_register(folder: Folder) -> Iterator[Register]:
    root = Path(folder).resolve()
    missing = InputError(f"{root} is not a register. Run this in a register's folder, use -C DIR, or `publish init`.")
    if not root.is_dir():
        raise missing
    with changes.locked(root):
        changes.recover(root)
        if not (root / layout.CONTENT / "registry.json").exists() and not (root / layout.CHAIN).exists():
            raise missing
        for part in (layout.CONTENT, layout.REVISIONS, layout.SNAPSHOTS):
            files.entries(root, part)  # refuses links, which a later write would follow
        yield Register(root, read_history(root))


@contextmanager
def vault_of(register: Register, *, may_be_stale: bool = False) -> Iterator[Vault]:
    with open_vault(vault_folder(register.root, register.register_id), register.register_id) as vault:
        if not may_be_stale:
            require_current(register, vault)
        yield vault


@contextmanager
def vault_if_here(register: Register) -> Iterator[Vault | None]:
    """For work that an approver can do without a vault. The vault may be stale."""
    if not has_vault(configured_folder(register.register_id)):
        yield None
        return
    with vault_of(register, may_be_stale=True) as vault:
        yield vault


def missing_releases(register: Register, vault: Vault) -> list[str]:
    held = {draft.snapshot_digest for draft in drafts.all_drafts(vault)}
    return [name for name, one in register.history.releases.items() if one.attestation.snapshot_digest not in held]


def register_stamps(register: Register) -> list[str]:
    """One stamp, or both sides of a merge conflict, which the next commit resolves."""
    return [one.decode() for one in re.findall(rb"[0-9a-f]{64}", files.read(register.root, layout.STAMP) or b"")]


def knows_register_stamp(register: Register, vault: Vault) -> bool:
    stamps = register_stamps(register)
    return bool(stamps) and all(log.knows_stamp(vault, one) for one in stamps)


def staleness(register: Register, vault: Vault) -> list[str]:
    """What the vault has lost, and the way on; nothing if it is current."""
    if missing := missing_releases(register, vault):
        return [
            f"The vault is stale: it lacks {', '.join(missing)}, which a new release must be compared with.",
            f"Restore a newer backup, or give it the export again: `publish recover {missing[0]} --records FILE`.",
        ]
    if not register_stamps(register):
        return [f"{layout.STAMP} is missing or damaged, so a stale vault would go unnoticed. Restore it from git."]
    if not knows_register_stamp(register, vault):
        return [
            f"The vault is stale: it lacks the event that {layout.STAMP} records, such as an exclusion or a draft.",
            "Restore a newer backup. Failing that, repeat each exclusion, mapping and edge made since this copy, "
            "then run `publish recover --accept-loss`.",
        ]
    return []


def require_current(register: Register, vault: Vault) -> None:
    if lines := staleness(register, vault):
        raise RefusedError(*lines)


def commit(register: Register, vault: Vault | None, wanted: changes.Changes, *, restamp: bool = False) -> None:
    """Keep a command's work. The vault goes first: it may know of a draft that the register lacks, never the reverse.

    A stale vault leaves the register's stamp alone, or its next event would hide what it has lost.
    """
    if vault and (restamp or knows_register_stamp(register, vault)):
        wanted = {**wanted, layout.STAMP: f"{log.stamp(vault)}\n".encode()}
    different = {
        path: content
        for path, content in wanted.items()
        if not isinstance(content, bytes) or content != files.read(register.root, path)
    }
    keep_vault = vault.commit if vault else lambda: None
    if different:
        changes.apply(register.root, different, keep_vault)
    else:
        keep_vault()
