"""`publish build ID`: the contract's section 4, from a records export to a staged draft."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from publisher.documents.base import digest, keyed_digest, sha256
from publisher.documents.candidate import Candidate
from publisher.documents.release import Compared, Proposal, Snapshot
from publisher.errors import RefusedError
from publisher.gate.verdict import run_gate
from publisher.records.settings import DateOrder, Reading
from publisher.register import files, layout
from publisher.site.charts import chart_worker
from publisher.trust.history import History
from publisher.vault import drafts, identities, log
from publisher.vault.drafts import Draft
from publisher.vault.organizations import load_organizations
from publisher.vault.store import Vault
from publisher.workflow.banding import banded
from publisher.workflow.opening import Folder, Progress, Register, commit, open_register, silent, vault_of
from publisher.workflow.propose import bound_proposal
from publisher.workflow.retention import memory_of, retained_drafts, undecided_drafts
from publisher.workflow.summary import Summary, summarize

if TYPE_CHECKING:
    from publisher.records.census import Census


def build(
    folder: Folder,
    snapshot_id: str,
    records: Folder,
    *,
    dry_run: bool = False,
    sheet: str | None = None,
    date_order: DateOrder | None = None,
    progress: Progress = silent,
) -> Summary:
    """Protect an export, gate the result, and stage it as a draft. A dry run stops at the gate, writing nothing."""
    with open_register(folder) as register, vault_of(register) as vault:
        history, content = register.history, register.history.content
        edited = register.working != content

        # Step 1: bind the purpose, consent grant, population, window and transformation version.
        proposal = bound_proposal(register, snapshot_id)

        with nullcontext() if dry_run else chart_worker(proposal, content) as charts:
            # Steps 2 and 3: join rows into people, and leave out those who may not be counted.
            progress("Reading the records")
            retained = retained_drafts(history, vault)
            census = census_of(vault, retained, history, proposal, Path(records), Reading(sheet, date_order))
            last_size = _require_same_population(history, proposal, census, retained)
            repeated = _same_draft(history, vault, proposal, census)

            # Steps 4 to 10: floors, remainders, changes, holds and the audit; then bands and reasons.
            progress("Protecting the figures")
            candidate = (
                drafts.candidate_of(vault, repeated)
                if repeated
                else _protect(history, vault, proposal, census, retained)
            )
            snapshot = banded(candidate, proposal, content, vault.secret)
            gate = run_gate(
                content=content, proposal=proposal, candidate=candidate, snapshot=snapshot, secret=vault.secret
            )
            if failures := gate.lines(snapshot_id):
                raise RefusedError(*failures)

            # Step 11: attest, with no person-level data. Step 12, the two approvals, is `approve`.
            if charts:
                progress("Rendering the pages")
                from publisher.site.release import render_release
                from publisher.workflow.attest import attested_files

                if not repeated:
                    _retain(history, vault, proposal, census, candidate, snapshot)
                pages = render_release(snapshot, content, charts)
                data = attested_files(history, vault, proposal, candidate, snapshot, census.fingerprint, pages)
                _stage(register, vault, snapshot_id, data)
        return summarize(census, last_size, candidate, snapshot, edited)


def census_of(
    vault: Vault, retained: Sequence[Draft], history: History, proposal: Proposal, records: Path, reading: Reading
) -> "Census":
    from publisher.records.census import take_census
    from publisher.records.export import read_export

    content = history.content
    organizations = load_organizations(vault, content.registry.organizations_digest)
    return take_census(
        read_export(records, content, proposal, organizations, reading),
        content,
        proposal,
        organizations,
        memory_of(vault, retained),
    )


def keep_people(vault: Vault, draft: Draft, census: "Census", snapshot: Snapshot, candidate: Candidate | None) -> None:
    packed = census.pack()
    identities.add_identifier_block(vault, packed.identifiers)
    drafts.add_draft(vault, draft, snapshot, candidate, packed.people)


def _require_same_population(history: History, proposal: Proposal, census: "Census", retained: Sequence[Draft]) -> int:
    """Changed identifiers would make every difference look large. Returns the size of the last release."""
    import numpy as np

    if not retained:
        return 0
    last = history.last_release.attestation.snapshot_digest if history.last_release else retained[-1].snapshot_digest
    index = [draft.snapshot_digest for draft in retained].index(last)
    before, now = census.earlier[index], census.people
    shared = int(np.isin(now.person, before.person, kind="table").sum())
    if 10 * shared < min(len(before), len(now)) and not proposal.new_population:
        raise RefusedError(
            f"Under a tenth of the people are in both this export and {retained[index].snapshot_id}, so changes since "
            "then cannot be protected.",
            "If the identifiers changed, map the old to the new with `publish map FILE`. If these really are other "
            "people, propose again with --replace --new-population.",
        )
    return len(before)


def _same_draft(history: History, vault: Vault, proposal: Proposal, census: "Census") -> Draft | None:
    """The draft that these very inputs gave, if they did. A draft from other people must be discarded first."""
    name = proposal.snapshot_id
    earlier = [draft for draft in undecided_drafts(history, vault) if draft.snapshot_id == name]
    if any(draft.state == "void" or draft.people_digest != census.fingerprint for draft in earlier):
        raise RefusedError(
            f"The vault has a draft of {name} from different people. Could anyone outside the team have seen it?",
            f"If so, or if it was ever pushed in public: `publish discard {name} --seen`. "
            f"If not: `publish discard {name} --unseen`. Then build again.",
        )
    return next((one for one in earlier if one.inputs_digest == _inputs(history, vault, proposal, census)), None)


def _inputs(history: History, vault: Vault, proposal: Proposal, census: "Census") -> str:
    inputs = [census.fingerprint, sorted(census.unstable.items()), digest(proposal), history.head, log.stamp(vault)]
    return keyed_digest(vault.secret, "inputs", inputs)


def _protect(
    history: History, vault: Vault, proposal: Proposal, census: "Census", retained: Sequence[Draft]
) -> Candidate:
    from publisher.disclosure.protection import Retained, protect

    earlier = [
        Retained(draft.snapshot_id, people, drafts.snapshot_of(vault, draft).table)
        for draft, people in zip(retained, census.earlier, strict=True)
    ]
    return Candidate(
        format_version=1,
        snapshot_id=proposal.snapshot_id,
        serial=drafts.next_serial(vault),
        registry_digest=history.revision.digest,
        proposal_digest=digest(proposal),
        bindings=proposal.bindings,
        compared_with=tuple(
            Compared(snapshot_id=one.snapshot_id, snapshot_digest=one.snapshot_digest) for one in retained
        ),
        cells=protect(census.people, census.unstable, proposal, history.content.policy, earlier),
    )


def _retain(
    history: History, vault: Vault, proposal: Proposal, census: "Census", candidate: Candidate, snapshot: Snapshot
) -> None:
    log.record(vault, "build", release=snapshot.snapshot_id, snapshot=snapshot.snapshot_digest)
    inputs = _inputs(history, vault, proposal, census)
    draft = Draft(candidate.serial, snapshot.snapshot_id, snapshot.snapshot_digest, census.fingerprint, inputs, "open")
    keep_people(vault, draft, census, snapshot, candidate)


def _stage(register: Register, vault: Vault, snapshot_id: str, data: dict[str, bytes]) -> None:
    """A draft that is already staged, byte for byte, is left alone with its signatures."""
    folder = layout.folder_of("release", snapshot_id)
    found = files.digests(register.root, folder)
    unsigned = {path: one for path, one in found.items() if path not in layout.APPROVALS}
    same = unsigned.keys() == data.keys() and all(sha256(data[path]) == one for path, one in unsigned.items())
    commit(register, vault, {} if same else {folder: data})
