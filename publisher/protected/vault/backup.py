"""A vault as one file that a passphrase opens.

The age library streams only to a key, so a backup is a zip file of two age files: `key.age`, a new key under the
passphrase, and `rows.age`, the vault's rows under that key. Format version 1 was one age file of the SQLite database.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import pyrage

from publisher.errors import InputError
from publisher.progress import Progress, advance
from publisher.protected.vault import schema
from publisher.protected.vault.rows import Rows, add_rows, all_rows, read_rows, write_rows
from publisher.protected.vault.sqlite import open_file
from publisher.protected.vault.store import Vault, bring_up_to_date

MIN_PASSPHRASE = 12
_KEY, _ROWS = "key.age", "rows.age"
_MAKING_KEY = "Turning the passphrase into a key"
_AGE = b"age-encryption.org/"


def write_backup(vault: Vault, file: IO[bytes], passphrase: str, progress: Progress) -> None:
    if len(passphrase) < MIN_PASSPHRASE:
        raise InputError(f"A backup's passphrase needs at least {MIN_PASSPHRASE} characters.")
    progress(_MAKING_KEY)
    key = pyrage.x25519.Identity.generate()
    with ZipFile(file, "w") as archive:
        archive.writestr(_KEY, pyrage.passphrase.encrypt(f"{key}\n".encode(), passphrase))
        progress("Encrypting the vault")
        total = sum(vault.column(f"SELECT count(*) FROM {table}")[0] for table in schema.TABLES)
        with (
            archive.open(_ROWS, "w", force_zip64=True) as encrypted,
            _pipe_to(lambda plain: pyrage.encrypt_io(plain, encrypted, [key.to_public()])) as plain,
        ):
            write_rows(_reported(all_rows(vault), count(1).__next__, total), plain)


def read_backup(backup: Path, passphrase: str, register_id: str, vault: Vault, progress: Progress) -> None:
    """Fill an empty vault. Only the backup's last bytes show that it is whole, so nothing here commits."""
    progress(_MAKING_KEY)
    with backup.open("rb") as file:
        is_version_1 = file.read(len(_AGE)) == _AGE
    if is_version_1:
        _read_version_1(backup, passphrase, register_id, vault)
        return
    try:
        with ZipFile(backup) as archive, archive.open(_ROWS) as encrypted:
            key = pyrage.x25519.Identity.from_str(_decrypted(archive.read(_KEY), passphrase, backup).decode().strip())
            progress("Restoring the vault")
            with _pipe_from(lambda plain: pyrage.decrypt_io(encrypted, plain, [key])) as plain:
                rows = read_rows(plain, str(backup))
                add_rows(vault, _reported(rows, encrypted.tell, archive.getinfo(_ROWS).file_size))
    except (BadZipFile, EOFError, KeyError, OSError, ValueError, pyrage.DecryptError, pyrage.IdentityError):
        raise InputError(f"{backup}: the file is damaged or unreadable, or is not a backup.") from None
    bring_up_to_date(vault, register_id, str(backup))


def _reported(rows: Rows, done: Callable[[], int], total: int) -> Rows:
    for row in rows:
        yield row
        advance(done(), total)


def _read_version_1(backup: Path, passphrase: str, register_id: str, vault: Vault) -> None:
    with vault.scratch() as folder:  # SQLite keeps a database in memory only up to 1 GiB
        (file := folder / "backup.sqlite").write_bytes(_decrypted(backup.read_bytes(), passphrase, backup))
        with open_file(file, str(backup)) as old:
            bring_up_to_date(old, register_id, str(backup))
            add_rows(vault, all_rows(old))


def _decrypted(data: bytes, passphrase: str, backup: Path) -> bytes:
    try:
        return bytes(pyrage.passphrase.decrypt(data, passphrase))
    except pyrage.DecryptError as error:
        if "work parameter" in str(error):  # age times this machine, and gives up on a key that would take long
            raise InputError(f"{backup}: this machine is too slow or too busy to open it. Try a faster one.") from None
        raise InputError(f"{backup}: the passphrase is wrong, or the file is damaged or not a backup.") from None


# The library runs its own loop over a file, as the vault does over rows. So it gets a thread, and a pipe joins them.
@contextmanager
def _pipe_to(consume: Callable[[IO[bytes]], None]) -> Iterator[IO[bytes]]:
    reading, writing = os.pipe()
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(_with_file, reading, "rb", consume)
        with suppress(BrokenPipeError), os.fdopen(writing, "wb") as file:  # the thread's own error says why it left
            yield file
        work.result()


@contextmanager
def _pipe_from(produce: Callable[[IO[bytes]], None]) -> Iterator[IO[bytes]]:
    reading, writing = os.pipe()
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(_with_file, writing, "wb", produce)
        with os.fdopen(reading, "rb") as file:
            yield file
        work.result()


def _with_file(descriptor: int, mode: str, use: Callable[[IO[bytes]], None]) -> None:
    with os.fdopen(descriptor, mode) as file:
        use(file)
