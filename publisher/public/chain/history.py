"""What a chain says, once each of its items has been checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from publisher.documents.base import sha256
from publisher.documents.chain import Item, Kind, Link
from publisher.documents.parsing import validate
from publisher.documents.registry import Content
from publisher.documents.release import Attestation, Proposal, Snapshot, Withdrawal
from publisher.documents.vocabulary import ROLES, Role
from publisher.errors import InputError
from publisher.public.chain.approval import Panel, Signers
from publisher.public.repository import layout
from publisher.public.repository.files import parse_checksums


@dataclass(frozen=True)
class Entry:
    """An item that is sound at its place in the chain, approved or pending."""

    item: Item
    digest: str
    files: Mapping[str, bytes]  # those that the item binds, the item itself, and its signatures so far
    content: Content  # in force once it is approved
    panel: Panel
    signers: Signers

    @property
    def name(self) -> str:
        return layout.name_of(self.item.kind, self.item.subject)

    @property
    def folder(self) -> str:
        return layout.folder_of(self.item.kind, self.item.subject)

    @property
    def registry_files(self) -> dict[str, bytes]:
        """Of a revision: what the working copy was when it was staged."""
        return {path: self.files[path] for path in self.item.files if path not in layout.REPORT_FILES}

    @property
    def unsigned(self) -> list[Role]:
        return [role for role in ROLES if role not in self.signers]

    @property
    def file_digests(self) -> dict[str, str]:
        """Of `files`. Those that the item binds were held to its digests when they were read."""
        return {name: self.item.files.get(name) or sha256(data) for name, data in self.files.items()}

    @cached_property
    def proposal(self) -> Proposal:
        return validate(Proposal, self.files[layout.PROPOSAL], f"{self.folder}/{layout.PROPOSAL}")

    @cached_property
    def snapshot(self) -> Snapshot:
        return validate(Snapshot, self.files[layout.SNAPSHOT], f"{self.folder}/{layout.SNAPSHOT}")

    @cached_property
    def attestation(self) -> Attestation:
        return validate(Attestation, self.files[layout.ATTESTATION], f"{self.folder}/{layout.ATTESTATION}")

    @cached_property
    def withdrawal(self) -> Withdrawal:
        return validate(Withdrawal, self.files[layout.WITHDRAWAL], f"{self.folder}/{layout.WITHDRAWAL}")

    @cached_property
    def checksums(self) -> dict[str, str]:
        return parse_checksums(self.files[layout.CHECKSUMS], f"{self.folder}/{layout.CHECKSUMS}")


@dataclass(frozen=True)
class History:
    """The approved items, oldest first."""

    entries: tuple[Entry, ...] = ()
    links: tuple[Link, ...] = ()
    embargoed: str | None = None  # the release from which on releases are left out, if later items are not

    @property
    def head(self) -> str | None:
        return self.entries[-1].digest if self.entries else None

    @property
    def fingerprint(self) -> str | None:
        return self.entries[0].digest if self.entries else None

    @property
    def revision(self) -> Entry:
        """The registry revision in force."""
        self.require_approved()
        return list(self.of_kind("registry").values())[-1]

    @property
    def content(self) -> Content:
        return self.revision.content

    @property
    def in_force(self) -> Content | None:
        """As `content`, but None before the first revision is approved."""
        return self.content if self.entries else None

    @property
    def next_revision(self) -> str:
        return f"{len(self.of_kind('registry')) + 1:04}"

    @property
    def releases(self) -> dict[str, Entry]:
        return self.of_kind("release")

    @property
    def withdrawals(self) -> dict[str, Entry]:
        return self.of_kind("withdrawal")

    @property
    def last_release(self) -> Entry | None:
        return next(reversed(self.releases.values()), None)

    def require_approved(self) -> None:
        if not self.entries:
            raise InputError("The content registry is not approved yet. Run `publish approve registry --key KEY`.")

    def of_kind(self, kind: Kind) -> dict[str, Entry]:
        return {entry.item.subject: entry for entry in self.entries if entry.item.kind == kind}

    def followed_by(self, *entries: Entry) -> "History":
        """The chain as it would be with these pending items approved."""
        return History((*self.entries, *entries), self.links)

    def before(self, entry: Entry) -> "History":
        return self.up_to(entry.item.previous) or self

    def up_to(self, digest: str | None) -> "History | None":
        """The chain as it was when this was its head, if it ever was."""
        heads = [None, *(entry.digest for entry in self.entries)]
        if digest not in heads:
            return None
        return History(self.entries[: heads.index(digest)], self.links[: heads.index(digest)])
