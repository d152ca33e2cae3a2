"""Commands that make a release."""

import gc
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from publisher.cli.common import EXPORT, HERE, next_step, warn
from publisher.cli.process import make_room_for
from publisher.cli.progress import shown_progress

_DATE = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("snapshot_id", metavar="ID")
@click.option("--from", "start", type=_DATE, metavar="DATE", required=True, help="The window's first day, YYYY-MM-DD.")
@click.option("--to", "end", type=_DATE, metavar="DATE", required=True, help="The window's last day.")
@click.option("--release-date", type=_DATE, metavar="DATE", help="The day it goes public. Today by default.")
@click.option("--hold", multiple=True, metavar="CELL", help="Hide this cell for a privacy review, until it is lifted.")
@click.option("--lift", multiple=True, metavar="CELL", help="Lift a hold that would carry over.")
@click.option("--supersedes", metavar="ID", help="The release that this one corrects.")
@click.option("--change-record", metavar="COPY_ID", help="The change record, from the content registry.")
@click.option("--new-population", is_flag=True, help="Declare that these are other people than in the last release.")
@click.option("--replace", is_flag=True, help="Start an existing proposal again.")
def propose(snapshot_id: str, start: datetime, end: datetime, release_date: datetime | None, **options: Any) -> None:
    """Ask for a release: write snapshots/ID/proposal.json."""
    from publisher.commands.release.propose import propose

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
@click.option("--records", type=EXPORT, metavar="FILE", help="The export: CSV, xlsx or Parquet; - for standard input.")
@click.option("--dry-run", is_flag=True, help="Protect and gate, print the summary, and write nothing.")
def build(snapshot_id: str | None, records: str | None, **options: Any) -> None:
    """Protect an export and stage a draft; with no ID, write site/.

    With an ID and --records, it needs the vault. With neither, it verifies the chain and writes the site from the
    approved releases alone.
    """
    if snapshot_id and records:
        make_room_for(Path(records))
        from publisher.cli.summary import print_summary
        from publisher.commands.release.build import build

        with shown_progress(in_log=not options["dry_run"]) as progress:
            summary = build(HERE, snapshot_id, records, progress=progress, **options)
        print_summary(summary, options["dry_run"])
    elif snapshot_id or records or any(options.values()):
        raise click.UsageError("Give both an ID and --records to build a release, or nothing to write the site.")
    else:
        from publisher.commands.release.build_site import build_site

        with shown_progress(with_bar=False) as progress:
            built = build_site(HERE, progress=progress)
        for path in built.restored:
            click.echo(f"Restored {path} from a copy with its signed digest.")
        for fault in (*built.faults, *built.warnings):
            warn(fault)
        click.echo(f"{'Wrote the site' if built.changed else 'The site is up to date'}: {built.home.as_uri()}")
        for name, day in built.embargoed.items():
            click.echo(f"{name} is dated {day}, and stays off the site until that day and any earlier release's.")
        for name in built.newly_withdrawn:
            click.echo(f"{name} is now a notice. After deploying, purge from caches what `publish purge {name}` lists.")
        next_step("publish verify", "then commit, and deploy site/")


@click.command()
@click.argument("snapshot_id", metavar="[ID]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
def serve(snapshot_id: str | None, port: int) -> None:
    """Preview the site on this machine, with drafts marked as unapproved.

    It follows the register as it changes. ID may also be `registry` or `ID.withdrawal`.
    """
    from publisher.commands.release.serve import serve

    gc.enable()  # the one command that runs for long
    serve(HERE, snapshot_id, port=port, ready=lambda url: click.echo(f"Serving {url} (Ctrl-C stops it)"))
    next_step("publish status")
