"""The privacy budget: the vault's ledger, the register's signed record of it, and `publish budget`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from publisher.curation import accountant
from publisher.documents.base import dump
from publisher.documents.keys import fingerprint
from publisher.documents.parsing import validate
from publisher.documents.policy import Noise
from publisher.documents.spending import Charge, Spending
from publisher.errors import InputError, RefusedError
from publisher.register import files, git, layout
from publisher.trust.signatures import signer
from publisher.vault import papers
from publisher.vault.service import sign_as_service
from publisher.vault.store import Vault
from publisher.workflow.opening import Folder, Register, open_register, vault_if_here

RECORD = f"{layout.CONTENT}/spending.json"


@dataclass(frozen=True)
class Budget:
    enabled: bool
    epsilon: Decimal
    delta: Decimal
    sigma: Decimal
    epsilon_spent: Decimal
    epsilon_left: Decimal
    releases: int
    releases_left: int
    rho_by_key: dict[str, str]
    record_is_behind: bool  # the vault has a charge that the register lacks


def budget(folder: Folder) -> Budget:
    """What is spent and left. Without the vault, by the register's record alone."""
    with open_register(folder) as register, vault_if_here(register) as vault:
        pooling, public = register.history.content.policy.pooling, recorded(register)
        charges = ledger(register, vault) if vault else public
        spent = accountant.epsilon(accountant.spent(charges), pooling.delta)
        keys = sorted({one.budget_key for one in charges})
        return Budget(
            enabled=pooling.enabled,
            epsilon=Decimal(pooling.epsilon),
            delta=Decimal(pooling.delta),
            sigma=Decimal(pooling.sigma),
            epsilon_spent=spent,
            epsilon_left=max(Decimal(pooling.epsilon) - spent, Decimal(0)),
            releases=len(charges),
            releases_left=accountant.releases_left(charges, pooling),
            rho_by_key={key: f"{accountant.spent(one for one in charges if one.budget_key == key):f}" for key in keys},
            record_is_behind=len(charges) > len(public),
        )


def forecast(sigma: str, releases: int, delta: str) -> Decimal:
    """The epsilon of so many releases."""
    noise = validate(Noise, json.dumps({"sigma": sigma, "delta": delta}), "The options")
    return accountant.epsilon(releases * accountant.price(noise.sigma), noise.delta)


def ledger(register: Register, vault: Vault) -> list[Charge]:
    """Every charge that the vault or the register has, so that rolling either one back forgets nothing."""
    return list(dict.fromkeys([*recorded(register), *papers.every(vault, Charge).values()]))


def keep_ledger(register: Register, vault: Vault, charges: Sequence[Charge]) -> dict[str, bytes]:
    """Put the charges in the vault, and return the register's signed record of them."""
    for charge in charges:
        papers.put(vault, charge.nonce, charge)
    record = Spending(format_version=1, register_id=register.register_id, charges=tuple(charges), signature="-")
    signature = sign_as_service(vault, register.history.content.approvers.service_key, record.message)
    return {RECORD: dump(record.model_copy(update={"signature": signature.decode()}))}


def recorded(register: Register) -> tuple[Charge, ...]:
    """The record starts with the allow list, before anything can be spent. So its absence never reads as zero."""
    contents, data = [entry.content for entry in register.history.entries], files.read(register.root, RECORD)
    if data is None and not any(one.policy.pooling.allowed for one in contents):
        return ()
    # Any service key of the chain will do, so the record outlives a rotation.
    keys = {fingerprint(one.approvers.service_key) for one in contents}
    damaged = RefusedError(f"{RECORD} is missing, or not as the service signed it. Restore it from git.")
    try:
        record = validate(Spending, data or b"", RECORD)
    except InputError:
        raise damaged from None
    key = signer(record.signature.encode(), "service", record.message)
    if key not in keys or record.register_id != register.register_id or data != dump(record):
        raise damaged
    return record.charges


def spending_faults(register: Register, base: str | None) -> list[str]:
    """What is wrong with the record, and whether it has lost a charge since the git commit `base`."""
    try:
        charges = recorded(register)
    except RefusedError as error:
        return list(error.args)
    data = git.file_at(register.root, base, RECORD) if base else None
    if data and not set(validate(Spending, data, f"{RECORD} at {base}").charges) <= set(charges):
        return [f"{RECORD} lacks a charge that it had at {base}. Restore it from there."]
    return []
