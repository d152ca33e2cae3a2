"""The one way that anything is approved: a privacy and a publication signature, from two people with two keys."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from publisher.documents.keys import fingerprint
from publisher.documents.registry import Approver, Content
from publisher.documents.vocabulary import ROLES, Role
from publisher.errors import RefusedError
from publisher.trust.signatures import signer

Signers = Mapping[Role, Approver]


@dataclass(frozen=True)
class Panel:
    """Those who may sign one thing."""

    approvers: Sequence[Approver]
    single_operator: bool

    def in_role(self, role: Role) -> list[Approver]:
        return [one for one in self.approvers if one.role == role]

    def may_pair(self, first: Approver, second: Approver) -> bool:
        same = first.name.casefold() == second.name.casefold() or fingerprint(first.key) == fingerprint(second.key)
        return self.single_operator or not same

    def can_approve(self) -> bool:
        return any(self.may_pair(*pair) for pair in product(*map(self.in_role, ROLES)))


def panel_of(content: Content) -> Panel:
    return Panel(content.approvers.active(), content.policy.single_operator)


def holders(approvers: Iterable[Approver], key_fingerprint: str | None) -> list[Approver]:
    return [one for one in approvers if fingerprint(one.key) == key_fingerprint]


def check_signatures(panel: Panel, message: bytes, signatures: Mapping[Role, bytes], name: str) -> Signers:
    """Who has signed so far. One bad signature refuses the whole thing."""
    signers: dict[Role, Approver] = {}
    for role, signature in signatures.items():
        if (key := signer(signature, role, message)) is None:
            raise RefusedError(f"{name}: the {role} signature does not fit it. It was changed, or signs another item.")
        if not (found := holders(panel.in_role(role), key)):
            raise RefusedError(f"{name}: signed by a key that may not approve it as {role} ({key}).")
        signers[role] = found[0]
    if len(signers) == len(ROLES) and not panel.may_pair(*signers.values()):
        raise RefusedError(f"{name}: both signatures are from one person or one key, which is one approval.")
    return signers


def role_to_sign(panel: Panel, signers: Signers, key_fingerprint: str, name: str) -> Role | None:
    """The role in which this key can add an approval, or None if it has given the one that it can."""
    if not (mine := holders(panel.approvers, key_fingerprint)):
        raise RefusedError(f"{name}: this key ({key_fingerprint}) is not one that may approve it.")
    for one in sorted(mine, key=lambda one: ROLES.index(one.role)):
        if one.role not in signers and all(panel.may_pair(one, other) for other in signers.values()):
            return one.role
    if holders(signers.values(), key_fingerprint) or len(signers) == len(ROLES):
        return None
    missing = next(role for role in ROLES if role not in signers)
    raise RefusedError(f"{name}: it still needs a {missing} approver who is another person than the first signer.")
