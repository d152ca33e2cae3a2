"""Letting protected material out of the vault: ask, have two approvers sign, and export once."""

import os
import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile

from publisher.documents.base import canonical, digest, dump, keyed_digest, sha256
from publisher.documents.protected import Grant, KeptGrant, Material
from publisher.documents.vocabulary import ROLES, Role
from publisher.errors import InputError, RefusedError
from publisher.gate.digests import digest_of_candidate
from publisher.register import files
from publisher.trust.approval import Signers, check_signatures, panel_of, role_to_sign
from publisher.trust.signatures import key_fingerprint, sign
from publisher.vault import drafts, log, papers
from publisher.vault.location import outside_register
from publisher.vault.store import Vault
from publisher.workflow.findings import described
from publisher.workflow.kept_texts import ID_LENGTH, drift, load_text
from publisher.workflow.opening import Folder, Register, commit, open_register, vault_of
from publisher.workflow.retention import draft_with

MAX_HOURS = 30 * 24
_ASK_AGAIN = "Ask for a new one with `publish grant request`."


def request_grant(folder: Folder, material: Material, subject: str, destination: Folder, hours: int) -> str:
    """Store an unsigned grant for a screened text's candidate or a release's exact counts, and return its id."""
    if not 1 <= hours <= MAX_HOURS:
        raise InputError(f"--hours: give from 1 to {MAX_HOURS}.")
    with open_register(folder) as register, vault_of(register) as vault:
        register.history.require_approved()
        material_digest = _digest(vault, _material(register, vault, material, subject))
        grant = Grant(
            purpose="export",
            register_id=register.register_id,
            nonce=secrets.token_hex(32),
            material=material,
            subject=subject,
            material_digest=material_digest,
            destination=str(_free_path(register, Path(destination))),
            expires=datetime.now(UTC).replace(microsecond=0) + timedelta(hours=hours),
            restorations=_restorations(vault),
        )
        papers.put(vault, name := digest(grant)[:ID_LENGTH], KeptGrant(grant=grant, signatures={}))
        log.note(vault, "request-grant", grant=name, material=material, subject=subject, digest=material_digest)
        vault.commit()
        return name


def sign_grant(
    folder: Folder, name: str, key: Folder, *, review: Callable[[Grant], None] = lambda grant: None
) -> list[Role]:
    """Add this key's signature, and return the roles that have yet to sign. `review` may raise to stop it."""
    with open_register(folder) as register, vault_of(register) as vault:
        kept, signers, _ = _live_grant(register, vault, name)
        panel = panel_of(register.history.content)
        if role := role_to_sign(panel, signers, key_fingerprint(Path(key)), f"Grant {name}"):
            review(kept.grant)
            signature = sign(Path(key), role, canonical(kept.grant)).decode()
            kept = KeptGrant(grant=kept.grant, signatures={**kept.signatures, role: signature})
            signers = _signers(register, kept, name)  # a private key need not match the .pub file beside it
            papers.put(vault, name, kept)
            log.note(vault, "sign-grant", grant=name, role=role, key=key_fingerprint(Path(key)))
            vault.commit()
        return [role for role in ROLES if role not in signers]


def export(folder: Folder, name: str) -> Path:
    """Spend a grant, then write its file. If the command is cut off between the two, the grant stays spent."""
    with open_register(folder) as register, vault_of(register) as vault:
        kept, signers, data = _live_grant(register, vault, name)
        if unsigned := [role for role in ROLES if role not in signers]:
            raise RefusedError(
                f"Grant {name} lacks its {unsigned[0]} signature: `publish grant sign {name} --key KEY`."
            )
        path = _free_path(register, Path(kept.grant.destination))
        if str(path) != kept.grant.destination:
            raise RefusedError(f"The destination of grant {name} now leads elsewhere, through a link. {_ASK_AGAIN}")
        # Made first, and empty, so that a folder that cannot be written does not cost the grant. Its mode is 0600.
        with NamedTemporaryFile(dir=path.parent, prefix=".publish-export.") as partial:
            log.record(vault, "export", grant=name, digest=kept.grant.material_digest)
            commit(register, vault, {})
            partial.write(data)
            partial.flush()
            os.fsync(partial.fileno())
            os.link(partial.name, path)  # unlike a rename, it never replaces a file
        return path


def _live_grant(register: Register, vault: Vault, name: str) -> tuple[KeptGrant, Signers, bytes]:
    """A grant that is unspent and not void, who has signed it, and its material."""
    if not (kept := papers.get(vault, KeptGrant, name)):
        raise InputError("The vault has no grant with that id. `publish log` lists those that were asked for.")
    grant = kept.grant
    if digest(grant)[:ID_LENGTH] != name or grant.register_id != register.register_id:
        raise RefusedError(f"Grant {name} has been altered. {_ASK_AGAIN}")
    if any(event.action == "export" and event.detail["grant"] == name for event in log.events(vault)):
        raise RefusedError(f"Grant {name} has been used. {_ASK_AGAIN}")
    if grant.restorations != _restorations(vault):
        raise RefusedError(
            f"Grant {name} is void: the vault was restored, and may have forgotten its use. {_ASK_AGAIN}"
        )
    if datetime.now(UTC) >= grant.expires:
        raise RefusedError(f"Grant {name} has expired. {_ASK_AGAIN}")
    signers, data = _signers(register, kept, name), _material(register, vault, grant.material, grant.subject)
    if _digest(vault, data) != grant.material_digest:
        raise RefusedError(f"The material is not what grant {name} names. {_ASK_AGAIN}")
    return kept, signers, data


def _signers(register: Register, kept: KeptGrant, name: str) -> Signers:
    """By today's approvers, unlike a chain item: a grant dies with the standing of either key."""
    signatures = {role: signature.encode() for role, signature in kept.signatures.items()}
    try:
        return check_signatures(panel_of(register.history.content), canonical(kept.grant), signatures, f"Grant {name}")
    except RefusedError as error:
        raise RefusedError(
            *error.args, f"A grant is void once a key that signed it is not active. {_ASK_AGAIN}"
        ) from None


def _material(register: Register, vault: Vault, material: Material, subject: str) -> bytes:
    if material == "text":
        text = load_text(vault, subject)
        if blocks := described("", (), text.screened.blocked) + drift(register, vault, text):
            raise RefusedError(f"Text {subject} has no candidate that may leave the vault.", *blocks)
        # Without the findings, whose offsets would tell the length of what is masked.
        return canonical(text.screened.model_dump(include={"masked", "configuration_digest"})) + b"\n"
    release = register.history.releases.get(subject)
    if not release or not (draft := draft_with(vault, release.attestation.snapshot_digest)):
        raise InputError(f"{subject!r} is not an approved release. See `publish status`.")
    candidate = drafts.candidate_of(vault, draft)
    if digest_of_candidate(vault.secret, candidate) != release.attestation.candidate_digest:
        raise RefusedError(f"The vault's counts are not those that {subject} attests. Restore a backup.")
    return dump(candidate)


def _digest(vault: Vault, data: bytes) -> str:
    return keyed_digest(vault.secret, "export", sha256(data))


def _restorations(vault: Vault) -> int:
    return log.times(vault, "restore") + log.times(vault, "accept-loss")


def _free_path(register: Register, destination: Path) -> Path:
    path = outside_register(register.root, destination, "The destination")
    if os.path.lexists(destination) or not path.parent.is_dir() or not str(path).isprintable():
        shown = files.shown(str(destination))
        raise InputError(f"{shown}: give a new, plainly named file in an existing folder; an export replaces nothing.")
    return path
