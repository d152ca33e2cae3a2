"""`publish inspect`: what an export holds, and how to read it. Each use is logged before anything is shown."""

from dataclasses import dataclass, replace
from datetime import date
from secrets import token_hex
from typing import TYPE_CHECKING

from publisher.commands.release.propose import Asked, new_proposal
from publisher.documents.base import dump
from publisher.documents.columns import SETTINGS
from publisher.documents.release import Proposal
from publisher.errors import PublishError
from publisher.progress import Progress, silent
from publisher.protected.vault import log
from publisher.protected.vault.access import commit, vault_of
from publisher.protected.vault.organizations import load_organizations
from publisher.public.chain.pending import with_content
from publisher.public.chain.proposals import check_proposal, last_proposal, proposal_path
from publisher.public.chain.register import Folder, Register, open_register
from publisher.staging.trial import trial_lines

if TYPE_CHECKING:
    from publisher.protected.inspection.report import ExportReport
    from publisher.protected.tables.source import Source


@dataclass(frozen=True)
class Inspection:
    report: "ExportReport"
    proposal: Proposal
    is_proposed: bool  # it is the register's open proposal, and not one made up for a window that ends today
    trial: list[str]  # what that release would show; nothing until the export can be read
    refusal: tuple[str, ...]  # why a build would stop, if it would
    drafted: bool  # the draft of columns.json differs from the working copy's


def inspect(
    folder: Folder, records: "Source", *, sheet: str | None = None, write: bool = False, progress: Progress = silent
) -> Inspection:
    """All that it returns is protected. `write` puts the draft in the working copy of the content registry."""
    from publisher.protected.inspection.report import report_on_export
    from publisher.protected.tables.source import rereadable

    records = rereadable(records)
    with open_register(folder) as opened, vault_of(opened) as vault:
        log.note(vault, "inspect")
        vault.commit()

        progress("Reading the records")
        working = opened.working.in_current_format()
        content = replace(working, columns=working.columns.with_settings(sheet=sheet))
        organizations = load_organizations(vault, content.registry.organizations_digest)
        report, table = report_on_export(records, content, organizations)
        drafted = report.columns != working.columns
        if write and drafted:
            commit(opened, vault, {SETTINGS: dump(report.columns)})

        register = with_content(opened, replace(content, columns=report.columns))
        proposed = _open_proposal(register)
        proposal = proposed or new_proposal(register, f"trial-{token_hex(4)}", date.today(), date.today(), Asked())
        trial, refusal = [], ()
        if table and not report.to_decide:
            progress("Protecting the figures")
            try:
                check_proposal(register, proposal, proposal_path(proposal.snapshot_id))
                trial = trial_lines(register.history, vault, proposal, table)
            except PublishError as error:
                refusal = error.args
        return Inspection(report, proposal, bool(proposed), trial, refusal, drafted)


def _open_proposal(register: Register) -> Proposal | None:
    last = last_proposal(register)
    return last if last and last.snapshot_id not in register.history.releases else None
