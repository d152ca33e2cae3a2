"""The content registry: all that a register says in its own words, and who may sign for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from publisher.documents.base import Digest, Document, Line, Part, RegisterId
from publisher.documents.catalogs import Source, in_use
from publisher.documents.columns import Columns
from publisher.documents.copy import Copy, MeasureCopy
from publisher.documents.edges import Edge, has_cycle
from publisher.documents.formats import FORMAT_VERSION, FORMATS, HOST, LANGUAGES, LOGOS
from publisher.documents.logo import Logo, read_logo
from publisher.documents.look import Look
from publisher.documents.metros import Metro, Metros
from publisher.documents.policy import Policy
from publisher.documents.vocabulary import (
    GLOBAL,
    GLOBAL_NAME,
    RegisterStatus,
    Role,
)
from publisher.documents.waivers import Screening

_URL = r"^https?://[A-Za-z0-9.-]+(:[0-9]+)?(/[A-Za-z0-9._~%/+-]*)?$"
Url = Annotated[str, Field(max_length=300, pattern=_URL, examples=["https://example.org/register/"])]
LanguageTag = Annotated[
    str, Field(pattern=r"^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?$", examples=["fr", "pt-BR"])
]
PublicKey = Annotated[str, Field(max_length=3000, pattern=r"^(ssh|ecdsa|sk)-[a-z0-9@.-]+ [A-Za-z0-9+/]+={0,2}$")]

P = TypeVar("P", bound=Part)


class Registry(Document):
    """What the register is, and who stands behind it."""

    register_id: RegisterId
    status: RegisterStatus
    title: Line
    publisher: Line
    contact: Line
    license: Line
    license_url: Url | None
    base_url: Url | None
    organizations_digest: Digest
    protocol_edges: tuple[Edge, ...]
    languages: Annotated[tuple[LanguageTag, ...], Field(min_length=1, max_length=30)] = ("en-US",)
    look: Look = Field(default_factory=Look)

    @model_validator(mode="after")
    def _no_cycle(self) -> Self:
        if has_cycle(edge.upward for edge in self.protocol_edges):
            raise ValueError("protocol_edges form a cycle; remove one of them")
        return self


class Approver(Part):
    name: Line
    role: Role
    status: Literal["active", "retired", "revoked"]
    key: PublicKey


class Approvers(Document):
    """The people who may sign, and the key with which the vault attests."""

    approvers: Annotated[tuple[Approver, ...], Field(max_length=1000)]
    service_key: PublicKey

    def active(self, role: Role | None = None) -> list[Approver]:
        return [one for one in self.approvers if one.status == "active" and role in (None, one.role)]


@dataclass(frozen=True)
class Content:
    """One state of the content registry. Each field but the last is the JSON file of that name."""

    registry: Registry
    policy: Policy
    copy: Copy
    metros: Metros
    columns: Columns
    approvers: Approvers
    screening: Screening
    attachments: Mapping[str, bytes] = field(default_factory=dict)  # its other files, by their paths

    @classmethod
    def files(cls) -> dict[str, type[Document]]:
        types = {one.name: one.type for one in fields(cls)}
        return {name: types[name] for name in FORMATS[FORMAT_VERSION].documents}  # type: ignore[misc]

    def in_current_format(self) -> Self:
        """The same content, as this version of the format writes it."""
        current = {"format_version": FORMAT_VERSION}
        return replace(self, **{name: getattr(self, name).model_copy(update=current) for name in self.files()})

    @property
    def host_files(self) -> dict[str, bytes]:
        """What the site's host needs, by path from the top of the site."""
        return {path.removeprefix(HOST): data for path, data in self.attachments.items() if path.startswith(HOST)}

    @property
    def logo(self) -> Logo | None:
        return next((read_logo(self.attachments[path], path) for path in LOGOS if path in self.attachments), None)

    @cached_property
    def palette(self) -> dict[str, str]:
        return self.registry.look.colors.palette

    @cached_property
    def metro(self) -> dict[str, Metro]:
        return {metro.metro_id: metro for metro in self.metros.metros}

    @cached_property
    def cell_names(self) -> dict[str, str]:
        return {GLOBAL: GLOBAL_NAME} | {metro_id: metro.name for metro_id, metro in self.metro.items()}

    def find_cell(self, typed: str) -> str | None:
        """The id of the one cell that has this id, or else this name, in any letter case."""
        wanted = typed.casefold()
        found = [cell_id for cell_id in self.cell_names if cell_id.casefold() == wanted]
        found = found or [cell_id for cell_id, name in self.cell_names.items() if name.casefold() == wanted]
        return found[0] if len(found) == 1 else None

    def text(self, copy_id: str) -> str:
        return self.copy.bindable[copy_id].text

    def translations(self, tag: str) -> dict[Source, str]:
        path = catalog_path(tag)
        return in_use(self.attachments[path], path) if path in self.attachments else {}

    def translated(self, tag: str) -> Self:
        found = self.translations(tag)
        return self._reworded(lambda source: found.get(source, source.text)) if found else self

    def sources(self) -> list[Source]:
        """Its texts that a catalog can translate."""
        found: list[Source] = []

        def noted(source: Source) -> str:
            found.append(source)
            return source.text

        self._reworded(noted)
        return found

    def _reworded(self, wording: Callable[[Source], str]) -> Self:
        """With another text in place of each one that readers see."""

        def changed(part: P, **ids: str) -> P:
            return part.model_copy(update={key: wording(Source(getattr(part, key), one)) for key, one in ids.items()})

        registry = changed(self.registry, **{key: f"registry.{key}" for key in ("title", "publisher", "license")})
        links = tuple(changed(link, label="registry.look.footer_links") for link in registry.look.footer_links)
        registry = registry.model_copy(update={"look": registry.look.model_copy(update={"footer_links": links})})
        entries = {copy_id: changed(entry, text=copy_id) for copy_id, entry in self.copy.bindable.items()}
        measures = {
            measure: changed(one, **{key: f"{measure}.{key}" for key in MeasureCopy.model_fields})
            for measure, one in self.copy.measures.items()
        }
        metros = tuple(changed(metro, name=f"metros.{metro.metro_id}") for metro in self.metros.metros)
        return replace(
            self,
            registry=registry,
            copy=self.copy.model_copy(update={"entries": entries, "measures": measures}),
            metros=self.metros.model_copy(update={"metros": metros}),
        )


def catalog_path(tag: str) -> str:
    return f"{LANGUAGES}{tag}.po"
