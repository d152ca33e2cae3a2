"""Commands that look after the vault."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from publisher.cli.common import FILE, HERE, date_order_option, next_step, sheet_option, warn
from publisher.cli.progress import shown_progress
from publisher.errors import InputError


def report_rebuilds(names: tuple[str, ...] = (), why: str = "") -> None:
    for name in names:
        click.echo(f"The draft of {name} {why}. It must be rebuilt: close any pull request that has it.")
    if names:
        click.echo("Commit .publish-stamp and push it at once, so that approvers without the vault refuse that draft.")
    else:
        click.echo("Commit .publish-stamp, so that a vault restored without this is noticed.")
    next_step(f"publish discard {names[0]} --seen|--unseen" if names else "publish backup FILE")


@click.command("map")
@click.argument("mapping", metavar="FILE", type=FILE)
@sheet_option
def map_identifiers(mapping: Path, sheet: str | None) -> None:
    """Say which new identifiers are the same people as old ones.

    FILE is a table with old_id and new_id, and optionally kind (subject or lineage). It cannot be undone.
    """
    from publisher.commands.vault.identifiers import map_identifiers

    mapped = map_identifiers(HERE, mapping, sheet=sheet)
    click.echo("Recorded the mapping, as keyed pseudonyms.")
    if mapped.matches_nobody:
        warn("no export built so far had any of these identifiers. Check how they are written, and their kind.")
    report_rebuilds(mapped.rebuild, "was built without it")


def _passphrase(*, confirm: bool) -> str:
    if given := os.environ.get("PUBLISH_PASSPHRASE"):
        return given
    if not sys.stdin.isatty():
        raise InputError("Set PUBLISH_PASSPHRASE to the backup's passphrase, or run this at a terminal.")
    return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=confirm))


def _report_staleness(lines: list[str]) -> None:
    click.echo("\n".join(lines) or "The vault is current.")
    next_step("publish status")


@click.command()
@click.argument("target", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
def backup(target: Path) -> None:
    """Write an encrypted copy of the vault.

    It asks for a passphrase, or reads PUBLISH_PASSPHRASE. The file restores into a folder or into PostgreSQL.
    """
    from publisher.commands.vault.recovery import backup

    passphrase = _passphrase(confirm=True)
    with shown_progress(in_log=False) as progress:
        backup(HERE, target, passphrase, progress=progress)
    click.echo(f"Wrote {target}. Keep it, and its passphrase, away from this machine and from each other.")
    next_step("publish status")


@click.command()
@click.argument("source", metavar="FILE", type=FILE)
def restore(source: Path) -> None:
    """Bring the vault back from a backup. It never replaces a vault."""
    from publisher.commands.vault.recovery import restore

    passphrase = _passphrase(confirm=False)
    with shown_progress(in_log=False) as progress:
        lacking = restore(HERE, source, passphrase, progress=progress)
    click.echo("Restored the vault.")
    _report_staleness(lacking)


@click.command()
@click.argument("snapshot_id", metavar="[ID]", required=False)
@click.option("--records", type=FILE, help="The export that release ID was built from.")
@click.option("--accept-loss", is_flag=True, help="Go on without the events that the vault lost. Approvers are told.")
@sheet_option
@date_order_option
def recover(snapshot_id: str | None, records: Path | None, accept_loss: bool, **options: Any) -> None:
    """Bring a stale vault up to date, when no newer backup exists."""
    from publisher.commands.vault import recovery

    if snapshot_id and records and not accept_loss:
        lacking = recovery.recover(HERE, snapshot_id, records, **options)
        click.echo(f"The vault now has {snapshot_id}.")
        _report_staleness(lacking)
    elif accept_loss and not (snapshot_id or records):
        recovery.accept_loss(HERE)
        _report_staleness([])
    else:
        raise click.UsageError("Give either an ID and --records, or --accept-loss.")


@click.command()
def organizations() -> None:
    """Show how the pending organization list differs from the approved one.

    The output is protected: keep it out of logs. Each use is logged.
    """
    from publisher.commands.vault.views import organization_changes

    click.echo("\n".join(organization_changes(HERE)) or "The organization list is as it was approved.")
    next_step("publish diff")


@click.command()
def log() -> None:
    """Check and print the vault's audit log."""
    from publisher.commands.vault.views import audit_log

    for event in audit_log(HERE):
        detail = (f"{key}={value}" for key, value in event.detail.items())
        click.echo(" ".join([event.at, event.action, *detail, f"by {event.by or 'someone unrecorded'}"]))
    next_step("publish status", err=True)
