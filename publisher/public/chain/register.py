"""How every command starts: the register locked, and its chain checked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from publisher.documents.formats import FORMATS
from publisher.documents.parsing import parse_edited
from publisher.documents.registry import Content
from publisher.errors import InputError, RefusedError
from publisher.public.chain.history import Entry, History
from publisher.public.chain.reading import read_history
from publisher.public.chain.revisions import key_problems, succession_problems
from publisher.public.repository import changes, layout
from publisher.public.repository.content import load_content, registry_files

Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class Register:
    root: Path
    history: History
    # The pending revision, by its number, once it has been read. Whoever stages another goes on with a new Register.
    admitted_revisions: dict[str, Entry] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def working_files(self) -> dict[str, bytes]:
        return registry_files(self.root, layout.CONTENT)

    @cached_property
    def has_edits(self) -> bool:
        """Whether the working copy of the content registry differs from the approved one."""
        return not self.history.entries or self.working_files != self.history.revision.registry_files

    @property
    def has_unstaged_edits(self) -> bool:
        """Whether it differs from the pending revision too."""
        folder = layout.folder_of("registry", self.history.next_revision)
        return self.has_edits and self.working_files != registry_files(self.root, folder)

    @cached_property
    def working(self) -> Content:
        """The working copy, if it is well formed and could follow the approved one."""
        if not self.has_edits:
            return self.history.content
        version = self.history.revision.item.format_version if self.history.entries else min(FORMATS)
        return self.checked(load_content(self.working_files, layout.CONTENT, parse_edited, version))

    def checked(self, content: Content) -> Content:
        if problems := [*succession_problems(self.history, content), *key_problems(self.history, content)]:
            raise InputError(*(f"{layout.CONTENT}/{problem}" for problem in problems))
        return content

    @property
    def content(self) -> Content:
        """The approved content registry, or the working copy until there is one."""
        return self.history.in_force or self.working

    @property
    def register_id(self) -> str:
        return self.content.registry.register_id


@contextmanager
def open_register(folder: Folder, known: History | None = None) -> Iterator[Register]:
    root = Path(folder).resolve()
    missing = InputError(f"{root} is not a register. Run this in a register's folder, use -C DIR, or `publish init`.")
    if not root.is_dir():
        raise missing
    with changes.locked(root):
        changes.recover(root)
        if not (root / layout.CONTENT / "registry.json").exists() and not (root / layout.CHAIN).exists():
            raise missing
        if not (root / layout.CHAIN).exists() and (root / layout.SITE / layout.RELEASES).exists():
            raise RefusedError(f"{layout.CHAIN} is missing, though {layout.SITE}/ has releases. Restore it from git.")
        yield Register(root, read_history(root, known))
