"""Commands that change a register: its content registry, its approvers, and what it shows."""

from pathlib import Path
from typing import Any

import click

from publisher.cli.common import (
    FILE,
    HERE,
    ROLE,
    confirm,
    metro_column_option,
    next_step,
    organization_column_option,
    sheet_option,
    warn,
)


def report_staged(differs: bool) -> None:
    if differs:
        click.echo("Staged a revision of the content registry. It has no effect until two approvers sign it.")
        click.echo("A release that you propose and build now follows it, and is approved together with it.")
        next_step("publish diff", "then `publish approve registry --key KEY`, or go on to the release")
    else:
        click.echo("The content registry is as it was approved, so there is nothing to sign.")
        next_step("publish status")


@click.command()
@click.option("--metros", type=FILE, help="A whole new metro list.")
@click.option("--organizations", type=FILE, help="A whole new organization list. It needs the vault.")
@click.option("--redrawn", multiple=True, metavar="METRO_ID", help="Mark a break in this metro's history.")
@metro_column_option
@organization_column_option
@sheet_option
def revise(**options: Any) -> None:
    """Stage your edits to content_registry/ for approval."""
    from publisher.commands.governance.revise import revise

    report_staged(revise(HERE, warn=warn, **options))


@click.command()
@click.argument("language")
def translate(language: str) -> None:
    """Add a language, such as fr or pt-BR, and write its catalog.

    Run it again after the registry's wording changes. It adds the new texts, and leaves the rest as it is.
    """
    from publisher.commands.governance.translate import translate

    done = translate(HERE, language)
    click.echo(f"The registry lists {done.tag}. Its catalog is {done.path}.")
    if done.by_model:
        click.echo("A language model wrote the translations that come with publish. Have a fluent reader check them.")
    if done.blank:
        click.echo(f"Entries with an empty msgstr: {done.blank}. Until you translate one, it is shown as it is.")
    next_step("publish revise", "then `publish serve` shows the result")


def _report_approvers(differs: bool) -> None:
    from publisher.commands.governance.approvers import roles_without_spare

    for role in roles_without_spare(HERE):
        warn(f"this leaves no spare {role} approver. If one more key is lost, nothing can be approved again.")
    report_staged(differs)


@click.group()
def approver() -> None:
    """Add, retire or revoke an approver."""


@approver.command()
@click.argument("role", type=ROLE)
@click.argument("public_key", metavar="KEY.pub", type=FILE)
def add(role: Any, public_key: Path) -> None:
    """Add the key's owner, whom its comment names, to a role."""
    from publisher.commands.governance.approvers import add_approver

    _report_approvers(add_approver(HERE, role, public_key))


@approver.command()
@click.argument("who")
def retire(who: str) -> None:
    """Retire a person by name, or one key by its fingerprint. They may still sign this revision."""
    from publisher.commands.governance.approvers import retire_approver

    _report_approvers(retire_approver(HERE, who))


@approver.command()
@click.argument("who")
def revoke(who: str) -> None:
    """Revoke a lost or stolen key, by its owner's name or its fingerprint. It never signs again."""
    from publisher.commands.governance.approvers import revoke_approver

    _report_approvers(revoke_approver(HERE, who))


@click.command("rotate-key")
def rotate_key() -> None:
    """Give the service a new signing key."""
    from publisher.commands.governance.approvers import rotate_service_key

    report_staged(rotate_service_key(HERE))


@click.command()
@click.argument("name")
@click.option("--seen/--unseen", default=None, help="For a draft: could anyone outside the team have seen it?")
@click.option("--yes", "-y", is_flag=True, help="At a terminal, go on without asking.")
def discard(name: str, seen: bool | None, yes: bool) -> None:
    """Set aside a draft, or anything else that is pending.

    Later releases are protected against a seen draft, as against a release. A draft that was pushed in public is
    seen. NAME may also be an unbuilt proposal, `ID.withdrawal`, or `registry`, which undoes its edits too.
    """
    from publisher.commands.release.discard import cost_of_seen, discard
    from publisher.public.repository.layout import CONTENT, REGISTRY

    if seen and (cost := cost_of_seen(HERE, name)):
        click.echo("\n".join(cost))
        confirm("If it may have been seen, that is the only safe answer. Go on?", yes)
    if is_revision := name.partition(".")[0] == REGISTRY:
        confirm(f"This undoes every edit in {CONTENT}/ since the last approval, and deletes new files. Go on?", yes)
    later = discard(HERE, name, seen=seen)
    click.echo(f"Discarded {name}." + (" Later releases will be protected against it." if seen else ""))
    if is_revision:
        click.echo(f"{CONTENT}/ is again as it was last approved.")
    if later:
        click.echo(f"Builds are still compared with it, because its figures are repeated in {', '.join(later)}.")
    next_step("publish status" if seen is None else f"publish build {name} --records FILE")


@click.command()
@click.argument("snapshot_id", metavar="ID")
@click.option(
    "--reason",
    required=True,
    metavar="COPY_ID",
    help="A withdrawal_reason in the content registry, such as privacy_concern_v1 or data_error_v1.",
)
def withdraw(snapshot_id: str, reason: str) -> None:
    """Ask to replace a release's pages and files with a notice."""
    from publisher.commands.governance.withdraw import withdraw

    name = withdraw(HERE, snapshot_id, reason)
    click.echo(f"Staged {name}. The release stays on the site until two approvers sign.")
    next_step(f"publish approve {name} --key KEY", "by each approver, then `publish build`")


@click.command()
@click.argument("snapshot_id", metavar="ID")
def purge(snapshot_id: str) -> None:
    """List the addresses to purge from caches after a withdrawal or correction."""
    from publisher.commands.governance.withdraw import addresses_to_purge

    click.echo("\n".join(addresses_to_purge(HERE, snapshot_id)))
    next_step("publish verify", err=True)
