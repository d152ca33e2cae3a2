"""A vault as one file, encrypted to a passphrase in the age format."""

import sqlite3
from pathlib import Path

import pyrage

from publisher.errors import InputError
from publisher.vault.store import Vault

MIN_PASSPHRASE = 12


def encrypted(vault: Vault, passphrase: str) -> bytes:
    if len(passphrase) < MIN_PASSPHRASE:
        raise InputError(f"A backup's passphrase needs at least {MIN_PASSPHRASE} characters.")
    return bytes(pyrage.passphrase.encrypt(vault.database.serialize(), passphrase))


def decrypted(backup: Path, passphrase: str) -> sqlite3.Connection:
    try:
        data = pyrage.passphrase.decrypt(backup.read_bytes(), passphrase)
    except pyrage.DecryptError:
        raise InputError(f"{backup}: the passphrase is wrong, or the file is damaged or not a backup.") from None
    database = sqlite3.connect(":memory:")
    database.deserialize(data or b"\0")
    return database
