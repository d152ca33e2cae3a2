"""A team's store: one schema in a PostgreSQL database.

Commands take turns through an advisory lock, which the server drops with the connection. So a command that has lost
the lock has also lost its transaction, and can write nothing.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg

from publisher.errors import InputError, RefusedError
from publisher.protected.vault import schema
from publisher.protected.vault.address import Address
from publisher.protected.vault.store import Row, Vault, bring_up_to_date
from publisher.public.repository.changes import say_waiting

_SCHEMA, _UNFINISHED = "publish", "publish_new"
_LOCK = int.from_bytes(b"publish", "big")
_SESSION = {
    # Whatever is read after the lock is granted must include all that its last holder wrote.
    "default_transaction_isolation": "read committed",
    "synchronous_commit": "on",
    # A build computes inside its transaction.
    "idle_in_transaction_session_timeout": "0",
    "statement_timeout": "0",
    # The lock of a laptop that has dropped off the network is given up after a minute and a half.
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "6",
}
_APPEND_ONLY = (
    "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''append only''; END'",
    "CREATE TRIGGER log_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON log EXECUTE FUNCTION refuse()",
)


class PostgresVault(Vault):
    def __init__(self, place: str, connection: psycopg.Connection[Any]) -> None:
        self.place, self.role, self._connection = place, connection.info.user, connection

    def execute(self, statement: str, *values: object) -> Sequence[Row]:
        cursor = self._connection.execute(statement.replace("?", "%s"), values or None, binary=True)
        return cursor.fetchall() if cursor.description else []

    def execute_each(self, statement: str, rows: Iterable[Row]) -> None:
        self._connection.cursor().executemany(statement.replace("?", "%s"), rows)

    def stream(self, query: str) -> Iterator[Row]:
        return self._connection.cursor().stream(query, binary=True)

    def commit(self) -> None:
        self._connection.commit()

    def scrub(self) -> None:
        """TRUNCATE gives a table new files. VACUUM FULL would copy old rows that any open transaction could see."""
        self.commit()
        for table in (name for name in schema.TABLES if name != "log"):
            self.execute(f"CREATE UNLOGGED TABLE kept AS SELECT * FROM {table}")
            self.execute(f"TRUNCATE {table}")
            self.execute(f"INSERT INTO {table} SELECT * FROM kept")
            self.execute("DROP TABLE kept")
        self.commit()

    def version(self) -> int:
        return int(self.column("SELECT coalesce(max(version), 0) FROM format")[0])

    def set_version(self, version: int) -> None:
        self.execute("INSERT INTO format VALUES (?)", version)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with TemporaryDirectory(prefix="publish-") as folder:
            yield Path(folder)


@dataclass(frozen=True)
class PostgresStore:
    address: Address

    @property
    def place(self) -> str:
        return str(self.address)

    @contextmanager
    def opened(self, register_id: str) -> Iterator[Vault | None]:
        with self._locked() as vault:
            if not (name := next((one for one in (_SCHEMA, _UNFINISHED) if _has_schema(vault, one)), None)):
                yield None
                return
            if vault.column("SELECT has_schema_privilege('public', ?, 'USAGE')", name)[0]:
                raise RefusedError(f"Every login can open the vault. Run: REVOKE ALL ON SCHEMA {name} FROM PUBLIC")
            if not vault.column("SELECT has_schema_privilege(?, 'USAGE')", name)[0]:
                raise self._not_allowed()
            vault.execute(f"SET search_path = {name}")
            bring_up_to_date(vault, register_id, f"The vault at {self.place}")
            if name == _UNFINISHED:
                _finish_naming(vault)
            yield vault

    @contextmanager
    def created(self) -> Iterator[Vault]:
        with self._locked() as vault:
            if _has_schema(vault, _SCHEMA):
                raise InputError(
                    f"{self.place} already has a vault, and a vault is never replaced.",
                    "Set PUBLISH_VAULT to a new database.",
                )
            vault.execute(f"DROP SCHEMA IF EXISTS {_UNFINISHED} CASCADE")
            vault.execute(f"CREATE SCHEMA {_UNFINISHED}")
            vault.execute(f"SET search_path = {_UNFINISHED}")
            _create_tables(vault)
            yield vault
            _finish_naming(vault)

    @contextmanager
    def _locked(self) -> Iterator[PostgresVault]:
        try:
            with closing(self._connect()) as connection:
                vault = PostgresVault(self.place, connection)
                settings = ", ".join(f"set_config('{key}', '{value}', false)" for key, value in _SESSION.items())
                vault.execute(f"SELECT {settings}")
                # What one person creates must belong to the whole team: to the role that owns the database.
                vault.execute(
                    "SELECT set_config('role', pg_get_userbyid(datdba), false) FROM pg_database "
                    "WHERE datname = current_database() AND pg_has_role(datdba, 'MEMBER')"
                )
                _wait_for_lock(vault)
                connection.autocommit = False
                yield vault
        except psycopg.errors.InsufficientPrivilege:
            raise self._not_allowed() from None
        except psycopg.Error as error:  # The server's own words are left out, since they can quote a row.
            if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
                raise InputError(
                    f"The connection to the vault at {self.place} was lost. Nothing is left half written.",
                    "Run the command again.",
                ) from None
            raise InputError(
                f"The vault at {self.place} could not be used ({type(error).__name__}).",
                "See the server's log, put that right, and run the command again.",
            ) from None

    def _connect(self) -> psycopg.Connection[Any]:
        settings: dict[str, Any] = {"application_name": "publish", **self.address.settings, "client_encoding": "utf8"}
        try:
            return psycopg.connect(autocommit=True, **settings)
        except psycopg.Error as error:
            reason = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")
        raise InputError(f"The vault at {self.place} could not be reached: {reason}.", "Check PUBLISH_VAULT.")

    def _not_allowed(self) -> InputError:
        return InputError(
            f"This login may not use the vault at {self.place}.",
            "Have it made a member of the role that owns the database: GRANT OWNER TO LOGIN.",
        )


def _wait_for_lock(vault: Vault) -> None:
    """It asks again and again, since the server would not notice that a waiting client had given up."""
    attempt = f"SELECT pg_try_advisory_lock({_LOCK})"
    if vault.column(attempt)[0]:
        return
    holders = vault.column(
        "SELECT usename::text FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE datname = current_database() "
        f"AND locktype = 'advisory' AND granted AND objid = {_LOCK % 2**32}::oid"
    )
    say_waiting("".join(["the vault", *(f" (as {name})" for name in holders)]))
    while not vault.column(attempt)[0]:
        time.sleep(0.1)


def _has_schema(vault: Vault, name: str) -> bool:
    return bool(vault.column("SELECT 1 FROM pg_namespace WHERE nspname = ?", name))


def _create_tables(vault: Vault) -> None:
    for name, columns in {**schema.TABLES, "format": "version INTEGER PRIMARY KEY"}.items():
        vault.execute(f"CREATE TABLE {name} ({columns.replace('BLOB', 'BYTEA').replace('INTEGER', 'BIGINT')})")
    for statement in _APPEND_ONLY:
        vault.execute(statement)
    # The planner's statistics would keep samples of the rows, where no erasure reaches.
    query = "SELECT table_name::text, column_name::text FROM information_schema.columns WHERE table_schema = ?"
    for table, column in vault.execute(query, _UNFINISHED):
        vault.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")
    vault.set_version(schema.VERSION)


def _finish_naming(vault: Vault) -> None:
    vault.execute(f"ALTER SCHEMA {_UNFINISHED} RENAME TO {_SCHEMA}")
    vault.execute(f"SET search_path = {_SCHEMA}")
    vault.commit()
