"""Commands about one participant."""

import sys
from pathlib import Path

import click

from publisher.cli.common import HERE, confirm, key_option, next_step, warn
from publisher.cli.vault import report_rebuilds
from publisher.errors import InputError

_CASE = "Your reference for this request, for the log. It must not name the person."
_case_option = click.option("--case", metavar="REF", required=True, help=_CASE)
_lineage_option = click.option("--lineage", is_flag=True, help="The identifiers are lineage ids.")
_yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
_many = click.argument("identifiers", metavar="[SUBJECT_ID]...", nargs=-1)
_one = click.argument("identifier", metavar="[SUBJECT_ID]", required=False)


def _read_identifiers(lineage: bool) -> list[str]:
    from publisher.commands.vault.rights import listed_identifiers

    if sys.stdin.isatty():
        click.echo("Type one identifier on each line, then Ctrl-D.", err=True)
    return listed_identifiers(HERE, "-", lineage=lineage)


def _read_identifier(lineage: bool) -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Identifier", err=True))
    if len(given := _read_identifiers(lineage)) != 1:
        raise InputError("Give one identifier.")
    return given[0]


def _never_met(places: tuple[int, ...]) -> str:
    more = f" and {len(places) - 10} more" if len(places) > 10 else ""
    return f"no export built so far had identifier number {', '.join(map(str, places[:10]))}{more}"


@click.command()
@_many
@click.option("--case", metavar="REF", help=_CASE)
@_lineage_option
@click.option("--known-only", is_flag=True, help="Record nothing if the vault has never met one of the identifiers.")
def exclude(identifiers: tuple[str, ...], case: str | None, lineage: bool, known_only: bool) -> None:
    """Leave a person out of every later release, at once.

    With no argument it reads identifiers from standard input, which keeps them out of your shell's history. At a
    terminal it asks before it records one that no export has had. Only `publish readmit` undoes it.
    """
    from publisher.commands.vault.rights import exclude

    def review(unknown: tuple[int, ...]) -> None:
        if known_only:
            raise InputError(f"Nobody was excluded: {_never_met(unknown)}. Check it, and whether it needs --lineage.")
        if is_checked:
            warn(f"{_never_met(unknown)}. It may be mistyped, or need --lineage. Nobody has been excluded yet.")
            click.confirm("Exclude all the same?", abort=True)
        elif doubtful := tuple(place for place in unknown if place in spaced):
            raise InputError(
                f"Nobody was excluded: {_never_met(doubtful)}, which has a space in it. Remove any name or note from "
                "that line. If the space is part of the identifier, give the identifier as an argument."
            )

    is_checked = known_only or sys.stdin.isatty()
    given = identifiers or _read_identifiers(lineage)
    spaced = set() if identifiers else {place for place, one in enumerate(given, 1) if len(one.split()) > 1}
    done = exclude(HERE, given, lineage=lineage, case=case, review=review if is_checked or spaced else None)
    click.echo("Excluded, with everything linked to them, whatever a later export says.")
    click.echo("Approved releases stay as they are, even those not on the site yet: see `publish withdraw`.")
    if done.unknown and not is_checked:
        warn(f"{_never_met(done.unknown)}. If it is mistyped, that person is still counted.")
    report_rebuilds(done.rebuild, "counted them")


@click.command()
@_one
@_case_option
@_lineage_option
def person(identifier: str | None, case: str, lineage: bool) -> None:
    """Show what the vault holds about one person, and whether they are excluded.

    The output is protected: keep it out of logs. Each use is logged.
    """
    from publisher.commands.vault.rights import person

    held = person(HERE, identifier or _read_identifier(lineage), case=case, lineage=lineage)
    click.echo(f"Excluded: {'yes, and erased' if held.is_erased else 'yes' if held.is_excluded else 'no'}")
    if held.identifiers:
        click.echo(f"Identifiers: {held.identifiers}, each kept only as a keyed pseudonym")
    else:
        click.echo("Identifiers: none. No export, mapping or exclusion has had this one; check it, and --lineage.")
    click.echo("Counted in:" if held.appearances else "Counted in: no snapshot that can be tied to them")
    for one in held.appearances:
        row = one.counted_as
        organization, metro = (repr(label) if label else "none" for label in (row.organization, row.metro))
        click.echo(
            f"  {one.snapshot_id}{'' if one.is_released else ' (draft)'}: organization {organization}, metro {metro}, "
            f"evidence {row.evidence_status}, scope {row.scope_supported} supported of {row.scope_total}"
        )
    click.echo(f"Named in screened texts: {', '.join(held.texts) or 'none'}")
    next_step("publish status", err=True)


@click.command()
@_many
@_case_option
@_lineage_option
@_yes_option
def erase(identifiers: tuple[str, ...], case: str, lineage: bool, yes: bool) -> None:
    """Exclude a person, and make their rows in the vault anonymous.

    With no argument it reads identifiers from standard input. It cannot be undone.
    """
    from publisher.commands.vault.rights import erase

    def review() -> None:
        click.confirm("Erase them, with everything linked to them? It cannot be undone.", abort=True)

    asks = sys.stdin.isatty() and not yes
    done = erase(
        HERE, identifiers or _read_identifiers(lineage), case=case, lineage=lineage, review=review if asks else None
    )
    click.echo("Erased. Their rows no longer lead to them, and their pseudonyms stay only on the exclusion list.")
    for name in done.texts:
        click.echo(f"Deleted the screened text {name}, which named them.")
    click.echo("Every earlier backup still ties them to their rows. Make a new one, then destroy the older ones.")
    if done.is_on_server:
        click.echo("So do the server's write-ahead log and its own backups, until they expire. Tell its administrator.")
    report_rebuilds(done.rebuild, "counted them")


@click.command()
@_one
@_case_option
@key_option
@_lineage_option
@_yes_option
def readmit(identifier: str | None, case: str, key: Path, lineage: bool, yes: bool) -> None:
    """Let someone who has consented again be counted again.

    It needs a privacy approver's key. From then on, the export decides whether the person is counted.
    """
    from publisher.commands.vault.rights import readmit

    def review() -> None:
        confirm("This person is excluded. Sign that they have consented again?", yes)

    readmit(HERE, identifier or _read_identifier(lineage), key, case=case, lineage=lineage, review=review)
    click.echo("Readmitted, with everything linked to them. They are counted if an export shows their consent.")
    report_rebuilds()
