"""Commands that make a release."""

import gc
import re
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from publisher.cli.common import FILE, HERE, ROLE, date_order_option, next_step, progress, sheet_option, warn

if TYPE_CHECKING:
    from publisher.workflow.summary import Summary

_DATE = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def demo(folder: Path) -> None:
    """Make a synthetic register in DIR, through the real commands.

    Its keys and exports are throwaway ones, in a temporary folder.
    """
    from click.testing import CliRunner

    from publisher.workflow.demo import demo

    def run(*arguments: str) -> str:
        click.echo(f"$ publish {' '.join(re.sub('/.*/', '', one) for one in arguments)}")
        done = CliRunner().invoke(command, ["-C", str(root), *arguments])
        if done.exit_code:
            click.echo(done.output, err=True, nl=False)
            raise click.exceptions.Exit(done.exit_code)
        return done.stdout

    command, root = click.get_current_context().find_root().command, folder.resolve()
    private = demo(root, run, click.echo)
    click.echo(f"\nAll of it is synthetic. The throwaway keys and exports are in {private}")
    click.echo(f"Open {(root / 'site' / 'index.html').as_uri()}")
    next_step(f"publish -C {folder} status")


def _approvers(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[tuple[str, Path]]:
    if not all("=" in value for value in values):
        raise click.BadParameter("write ROLE=KEY.pub, such as privacy=first.pub")
    pairs = (value.split("=", 1) for value in values)
    return [(ROLE(role, option, context), FILE(str(Path(key).expanduser()), option, context)) for role, key in pairs]


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--metros", type=FILE, required=True, help="A table with metro_id and name.")
@click.option("--organizations", type=FILE, required=True, help="A table with organization_id; it stays in the vault.")
@click.option(
    "--approver",
    "approvers",
    multiple=True,
    required=True,
    metavar="ROLE=KEY.pub",
    callback=_approvers,
    help="privacy or publication, and an OpenSSH public key whose comment names its owner. Repeat for each.",
)
@click.option("--single-operator", is_flag=True, help="A pilot in which one person may sign twice. Every page says so.")
@sheet_option
def init(folder: Path, **options: Any) -> None:
    """Start a register in DIR, with its vault."""
    from publisher.workflow.init import init

    started = init(folder, **options)
    click.echo(f"Started a synthetic register in {folder}. Its vault is {started.vault}")
    click.echo("Set its title, publisher and contact in content_registry/registry.json before it is approved.")
    for role in started.roles_without_spare:
        warn(
            f"no spare {role} approver. If that one key is lost, nothing can be approved again: `publish approver add`."
        )
    next_step("publish approve registry --key KEY", f"in {folder}, once by each approver")


@click.command()
@click.argument("snapshot_id", metavar="ID")
@click.option("--from", "start", type=_DATE, metavar="DATE", required=True, help="The window's first day, YYYY-MM-DD.")
@click.option("--to", "end", type=_DATE, metavar="DATE", required=True, help="The window's last day.")
@click.option("--release-date", type=_DATE, metavar="DATE", help="Consent must be unexpired on it. Today by default.")
@click.option(
    "--hold", multiple=True, metavar="CELL_ID", help="Hide this cell for a privacy review, until it is lifted."
)
@click.option("--lift", multiple=True, metavar="CELL_ID", help="Lift a hold that would carry over.")
@click.option("--supersedes", metavar="ID", help="The release that this one corrects.")
@click.option("--change-record", metavar="COPY_ID", help="The change record, from the content registry.")
@click.option("--new-population", is_flag=True, help="Declare that these are other people than in the last release.")
@click.option("--replace", is_flag=True, help="Start an existing proposal again.")
def propose(snapshot_id: str, start: datetime, end: datetime, release_date: datetime | None, **options: Any) -> None:
    """Ask for a release: write snapshots/ID/proposal.json."""
    from publisher.workflow.propose import propose

    day = release_date.date() if release_date else None
    proposal = propose(HERE, snapshot_id, start.date(), end.date(), release_date=day, **options)
    click.echo(
        f"Wrote snapshots/{snapshot_id}/proposal.json: {len(proposal.cells)} cells, for {proposal.release_date}."
    )
    if proposal.holds:
        click.echo(f"Held: {', '.join(proposal.holds)}")
    next_step(f"publish build {snapshot_id} --records FILE")


@click.command()
@click.argument("snapshot_id", metavar="[ID]", required=False)
@click.option("--records", type=FILE, help="The export: CSV, TSV, xlsx or Parquet.")
@click.option("--dry-run", is_flag=True, help="Protect and gate, print the summary, and write nothing.")
@sheet_option
@date_order_option
def build(snapshot_id: str | None, records: Path | None, **options: Any) -> None:
    """Protect an export and stage a draft; with no ID, write site/.

    With an ID and --records, it needs the vault. With neither, it verifies the chain and writes the site from the
    approved releases alone.
    """
    if snapshot_id and records:
        from publisher.workflow.build import build

        summary = build(
            HERE, snapshot_id, records, progress=(lambda step: None) if options["dry_run"] else progress, **options
        )
        _print_summary(summary, options["dry_run"])
    elif snapshot_id or records or any(options.values()):
        raise click.UsageError("Give both an ID and --records to build a release, or nothing to write the site.")
    else:
        from publisher.workflow.publishing import build_site

        built = build_site(HERE, progress=progress)
        click.echo(f"{'Wrote the site' if built.changed else 'The site is up to date'}: {built.home.as_uri()}")
        for name in built.newly_withdrawn:
            click.echo(f"{name} is now a notice. After deploying, purge from caches what `publish purge {name}` lists.")
        next_step("publish verify", "then commit, and deploy site/")


def _print_summary(summary: "Summary", dry_run: bool) -> None:
    name, hidden = summary.snapshot.snapshot_id, summary.figures.hidden
    click.echo(
        f"Dry run of {name}: it passes the gate. Nothing was written." if dry_run else f"Staged {name} as a draft."
    )
    click.echo(f"Figures: {summary.figures.published} published, {sum(hidden.values())} hidden")
    for reason, number in hidden.items():
        click.echo(f"  {number:>6}  {reason}")
    click.echo("People left out, as a rough part of all in the export:" if summary.left_out else "Nobody was left out.")
    for cause, part in summary.left_out.items():
        click.echo(f"  {part:>10}  {cause}")
    if summary.undeclared:
        click.echo(
            f"Undeclared metros: {summary.undeclared} of the people name one, and count in the global cell only."
        )
    if summary.unproven:
        click.echo(f"Other protocols: {summary.unproven} of the people are current under one, and read as none.")
    if summary.left_out or summary.unproven:
        bindings = summary.snapshot.bindings
        click.echo(f"The proposal needs consent_grant {bindings.consent_grant} and protocol_id {bindings.protocol}.")
    if summary.fall:
        click.echo(f"The population fell sharply since the last release, by {summary.fall}. Is the export whole?")
    if summary.too_few_changes_since:
        click.echo(
            f"Every cell is hidden: too few people differ from {summary.too_few_changes_since}. Wait for more change."
        )
    if summary.unapproved_edits:
        click.echo("The content registry has changes that are not approved yet. This build did not use them.")
    if dry_run:
        next_step(f"publish build {name} --records FILE")
    else:
        click.echo(f"Snapshot digest: {summary.snapshot.snapshot_digest}")
        click.echo("`publish explain CELL` says why a figure is hidden; `publish serve` previews the pages.")
        next_step("publish diff", f"then `publish approve {name} --key KEY`, by each approver")


@click.command()
@click.argument("cell")
@click.option("--release", metavar="ID", help="The release or draft. By default, the latest build.")
def explain(cell: str, release: str | None) -> None:
    """Show a cell's exact counts, and why each hidden figure is hidden.

    CELL is a metro's id or name, or `global`. The output is protected: keep it out of logs. Each use is logged.
    """
    from publisher.workflow.explain import explain

    click.echo("\n".join(explain(HERE, cell, release)))
    click.echo("\nThese counts are protected: do not paste them anywhere. This viewing was logged.")
    next_step("publish status")


@click.command()
@click.argument("snapshot_id", metavar="[ID]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
def serve(snapshot_id: str | None, port: int) -> None:
    """Preview the site on this machine, with drafts marked as unapproved."""
    from publisher.workflow.serve import serve

    gc.enable()  # the one command that runs for long
    serve(HERE, snapshot_id, port=port, ready=lambda url: click.echo(f"Serving {url} (Ctrl-C stops it)"))
    next_step("publish status")


COMMANDS = [demo, init, propose, build, explain, serve]
