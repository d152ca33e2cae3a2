"""`publish build ID`: the contract's section 4, from a records export to a staged draft."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from publisher.progress import Progress, silent
from publisher.protected.vault import drafts
from publisher.protected.vault.access import vault_of
from publisher.public.chain.pending import with_pending_revision, with_working_copy
from publisher.public.chain.proposals import bound_proposal
from publisher.public.chain.register import Folder, open_register
from publisher.public.repository.background import meanwhile
from publisher.public.site.charts.worker import chart_worker
from publisher.staging.banding import banded
from publisher.staging.candidate import new_candidate, take_in
from publisher.staging.draft import retain_draft, same_draft, stage_draft
from publisher.staging.gating import require_gate
from publisher.staging.revision import with_first_edits
from publisher.staging.summary import Summary, registry_use
from publisher.staging.turnout import assess_turnout, keep_assessment

if TYPE_CHECKING:
    from publisher.protected.tables.source import Source


def build(
    folder: Folder,
    snapshot_id: str,
    records: "Source",
    *,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Protect an export, gate the result, and stage it as a draft.

    `records` is a path, `-` for standard input, or a pandas DataFrame.

    A draft follows the pending revision, if there is one. A dry run uses the working copy of the content registry,
    signed or not, and stops at the gate, writing nothing.
    """
    with open_register(folder) as opened, vault_of(opened) as vault:
        register = with_working_copy(opened) if dry_run else with_pending_revision(with_first_edits(opened, vault))
        history, content = register.history, register.history.content
        registry = registry_use(opened, register, dry_run)

        # Step 1: bind the purpose, consent grant, population, window and transformation version.
        proposal = bound_proposal(register, snapshot_id)

        with nullcontext() if dry_run else chart_worker(content) as drawing:
            # Steps 2 and 3: join rows into people, and leave out those who may not be counted.
            progress("Reading the records")
            census, retained, last_size = take_in(history, vault, proposal, records)
            assessed = assess_turnout(vault, retained, census, last_size, content.policy)
            turnout = assessed.turnout
            repeated = same_draft(history, vault, proposal, census)

            # Steps 4 to 10: floors, remainders, changes, holds and the audit; then bands and reasons.
            progress("Protecting the figures")
            candidate = (
                drafts.candidate_of(vault, repeated)
                if repeated
                else new_candidate(history, vault, proposal, census, retained)
            )
            with nullcontext() if dry_run or repeated else meanwhile(census.prepare_to_keep):
                snapshot = banded(candidate, proposal, content, vault.secret)
                require_gate(vault, content, proposal, candidate, snapshot, snapshot_id)
                summary = Summary(snapshot, turnout, registry, tuple(census.notes))
                if not drawing:
                    return summary
                progress("Rendering the pages")
                from publisher.public.site.release import render_release
                from publisher.staging.attestation import attested_files

                pages = render_release(snapshot, content, drawing)

        # Step 11: attest, with no person-level data. Step 12, the two approvals, is `approve`.
        if not repeated:
            retain_draft(history, vault, proposal, census, candidate, snapshot)
        keep_assessment(vault, snapshot.snapshot_digest, assessed)
        data = attested_files(history, vault, proposal, candidate, snapshot, census.fingerprint, turnout, pages)
        stage_draft(register, vault, snapshot_id, data)
        return summary
