"""Screened texts in the vault, and the private review of one."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from publisher.documents.base import digest, keyed_digest, sha256
from publisher.documents.protected import KeptText
from publisher.errors import InputError, RefusedError
from publisher.screening.configuration import configuration_digest
from publisher.trust.approval import holders
from publisher.trust.chain import read_history
from publisher.trust.history import History
from publisher.trust.signatures import sign, signer
from publisher.trust.texts import settings_for
from publisher.vault import identities, log, papers
from publisher.vault.store import Vault
from publisher.workflow.opening import Folder, Register, open_register, vault_of

ID_LENGTH = 16


@dataclass(frozen=True)
class Review:
    text: KeptText
    screened_at: str
    drift: list[str]


def review(folder: Folder, name: str, key: Folder) -> Review:
    """A screened text, for a privacy approver's eyes. The viewing is logged, and approves nothing."""
    with open_register(folder) as register:
        challenge = f"publish review {register.register_id} {secrets.token_hex(32)}".encode()
        viewer = signer(sign(Path(key), "identity", challenge), "identity", challenge) or ""
        _require_privacy_role(register.history, viewer)
        with vault_of(register, may_be_stale=True) as vault:
            text = load_text(vault, name)
            at = [one.at for one in log.events(vault) if (one.action, one.detail) == ("screen", {"text": name})]
            found = Review(text, at[-1], drift(register, vault, text))
            # Git does not wait for the lock, so a revocation may have been pulled since the first check.
            _require_privacy_role(read_history(register.root), viewer)
            log.note(vault, "review", text=name, key=viewer)
            vault.commit()
            return found


def text_id(vault: Vault, text: KeptText) -> str:
    """Keyed, since it is printed: a plain hash of a short note falls to guessing."""
    return keyed_digest(vault.secret, "text", text)[:ID_LENGTH]


def load_text(vault: Vault, name: str) -> KeptText:
    if not (text := papers.get(vault, KeptText, name)):
        raise InputError("The vault has no screened text with that id. Give the id that `publish screen` printed.")
    if sha256(text.source.encode()) != text.source_digest or text_id(vault, text) != name:
        raise RefusedError(f"The stored text {name} does not match its hash. Run `publish screen FILE` again.")
    return text


def vocabulary_digest(register: Register, vault: Vault) -> str:
    """Changes whenever the screen could know another organization or subject. The vault's tables only grow."""
    revisions = (*(entry.content for entry in register.history.entries), register.working)
    lists = sorted({content.registry.organizations_digest for content in revisions})
    tables = identities.identifier_blocks(vault), identities.mappings(vault), identities.exclusions(vault)
    return digest([lists, *map(len, tables)])


def drift(register: Register, vault: Vault, text: KeptText) -> list[str]:
    """Why today's screen might not give this candidate."""
    reasons = []
    if text.screened.configuration_digest != configuration_digest(settings_for(register.history, register.working)):
        reasons.append("blocked (configuration_drift): the screen's configuration has changed; screen it again")
    if text.vocabulary_digest != vocabulary_digest(register, vault):
        reasons.append("blocked (vocabulary_drift): the organizations or subjects have changed; screen it again")
    return reasons


def _require_privacy_role(history: History, viewer: str) -> None:
    if not holders(history.content.approvers.active("privacy"), viewer):
        raise RefusedError("Private review needs the key of an active privacy approver, and this is not one.")
