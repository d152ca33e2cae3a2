"""Small valid documents for tests that need no register on disk."""

from dataclasses import replace
from datetime import date
from importlib.resources import files

from publisher.documents.columns import Columns
from publisher.documents.copy import Copy
from publisher.documents.keys import fingerprint
from publisher.documents.metros import Metro, Metros
from publisher.documents.parsing import validate
from publisher.documents.policy import Policy
from publisher.documents.registry import Approver, Approvers, Content, Registry
from publisher.documents.release import Bindings, NamedApprover, Proposal, Window
from publisher.documents.vocabulary import GLOBAL, MEASURES, ROLES
from publisher.documents.waivers import Screening


def default(model):
    name = f"{model.__name__.lower()}.json"
    return validate(model, files("publisher.content_registry").joinpath("defaults", name).read_bytes(), name)


def policy(**changes):
    return default(Policy).model_copy(update=changes)


def content(metros, **changes):
    """A content registry with the default wording. `metros` maps ids to names."""
    approvers = tuple(
        Approver(name=f"{role}@example.org", role=role, status="active", key=f"ssh-ed25519 {role[:4]}")
        for role in ROLES
    )
    registry = Registry(
        register_id="0" * 32,
        status="synthetic",
        title="Participation register",
        publisher="Example publisher",
        contact="register@example.org",
        license="CC BY 4.0",
        license_url="https://creativecommons.org/licenses/by/4.0/",
        base_url=None,
        organizations_digest="0" * 64,
        protocol_edges=(),
    )
    listed = tuple(Metro(metro_id=metro_id, name=name, boundary=1) for metro_id, name in metros.items())
    whole = Content(
        registry=registry,
        policy=policy(),
        copy=default(Copy),
        metros=Metros(metros=listed),
        columns=default(Columns),
        approvers=Approvers(approvers=approvers, service_key="ssh-ed25519 AAAA"),
        screening=default(Screening),
    )
    return replace(whole, **changes)


def proposal(metros, snapshot_id="2024-q1", **changes):
    """A proposal that declares the global cell and these metro ids, with all five measures."""
    registry = content({})
    return Proposal(
        snapshot_id=snapshot_id,
        window=Window(start=date(2024, 1, 1), end=date(2024, 3, 31)),
        release_date=date(2024, 4, 15),
        supersedes=None,
        new_population=False,
        bindings=Bindings(**{kind: registry.copy.ids(kind)[0] for kind in Bindings.model_fields}),
        approvers=tuple(
            NamedApprover(role=one.role, key_fingerprint=fingerprint(one.key)) for one in registry.approvers.active()
        ),
        measures=MEASURES,
        holds=(),
        cells=(GLOBAL, *metros),
    ).model_copy(update=changes)
