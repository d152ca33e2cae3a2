"""In which role a key may sign a pending item, and until when."""

from collections.abc import Sequence

from publisher.documents.vocabulary import Role
from publisher.errors import RefusedError
from publisher.policy import APPROVAL_PERIOD
from publisher.public.chain.approval import holders, panel_of, role_to_sign
from publisher.public.chain.history import Entry
from publisher.public.chain.pending import redo
from publisher.public.chain.timing import is_past_approval, last_day_to_approve


def roles_in(entries: Sequence[Entry], signer: str) -> dict[str, Role]:
    """By item. A revision can change the approvers, so a key may be able to sign only one item of a round."""
    roles, refusals = {}, list[str]()
    for entry in entries:
        try:
            if role := _role_of(entry, signer):
                roles[entry.name] = role
        except RefusedError as error:
            refusals += error.args
    if refusals and not roles:
        raise RefusedError(*refusals)
    return roles


def _role_of(entry: Entry, signer: str) -> Role | None:
    """None if the item has both signatures already, and lacks only its place in the chain."""
    if entry.item.kind == "release" and holders(panel_of(entry.content).approvers, signer):
        _require_named(entry, signer)
    role = role_to_sign(entry.panel, entry.signers, signer, entry.name)
    if not role and entry.unsigned:
        raise RefusedError(
            f"{entry.name} already has this key's approval. It needs another person's, as {entry.unsigned[0]}."
        )
    return role


def _require_named(entry: Entry, signer: str) -> None:
    if not holders(entry.panel.approvers, signer):
        raise RefusedError(
            f"The proposal of {entry.name} does not name this approver. Propose it again with --replace, and rebuild."
        )


def require_in_time(release: Entry) -> None:
    """The build checked each person's consent up to this day, and no further."""
    if is_past_approval(release.snapshot):
        last_day = last_day_to_approve(release.snapshot)
        raise RefusedError(
            f"{release.name} could be approved until {last_day}, {APPROVAL_PERIOD.days} days after its release date. "
            "Consent may have lapsed since.",
            f"Propose it again with --replace and a new release date, then `{redo(('release', release.name))}`.",
        )
