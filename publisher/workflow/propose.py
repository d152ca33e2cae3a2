"""`publish propose`: write what a release asks for. Also step 1 of the contract's section 4, which reads it back."""

import json
from collections.abc import Sequence
from datetime import date

from publisher.documents.base import dump
from publisher.documents.keys import fingerprint
from publisher.documents.parsing import parse
from publisher.documents.release import Bindings, Proposal
from publisher.documents.vocabulary import GLOBAL, MEASURES, SUPPRESSION_VERSION, TRANSFORMATION_VERSION
from publisher.errors import InputError
from publisher.gate.verdict import run_gate
from publisher.register import files, layout
from publisher.trust.admission import release_panel
from publisher.workflow.items import unapproved
from publisher.workflow.opening import Folder, Register, commit, open_register

_IMPLEMENTED = {"transformation_version": TRANSFORMATION_VERSION, "suppression_version": SUPPRESSION_VERSION}
_SCHEDULED, _CORRECTED = "scheduled_release_v1", "corrected_records_v1"


def propose(
    folder: Folder,
    snapshot_id: str,
    start: date,
    end: date,
    *,
    release_date: date | None = None,
    hold: Sequence[str] = (),
    lift: Sequence[str] = (),
    supersedes: str | None = None,
    change_record: str | None = None,
    new_population: bool = False,
    replace: bool = False,
) -> Proposal:
    """Declare the global cell and every metro, with all five measures. Bindings and holds carry over."""
    with open_register(folder) as register:
        content, last = register.history.content, _last_proposal(register)
        cells = [GLOBAL, *content.metro]
        bindings = {kind: next(iter(content.copy.ids(kind)), "none") for kind in Bindings.model_fields}  # type: ignore[arg-type]
        bindings |= last.bindings.model_dump() if last else {}
        bindings |= _IMPLEMENTED | {"change_record": change_record or (_CORRECTED if supersedes else _SCHEDULED)}
        held = _holds(register, last, cells, hold, lift)
        asked = {
            "format_version": 1,
            "snapshot_id": snapshot_id,
            "window": {"start": start.isoformat(), "end": end.isoformat()},
            "release_date": (release_date or date.today()).isoformat(),
            "supersedes": supersedes,
            "new_population": new_population,
            "bindings": bindings,
            "approvers": [
                {"role": one.role, "key_fingerprint": fingerprint(one.key)} for one in content.approvers.active()
            ],
            "measures": MEASURES,
            "holds": held,
            "cells": cells,
        }
        proposal = parse(Proposal, json.dumps(asked).encode(), "the proposal")
        _check(register, proposal, "the proposal")
        path = _path(snapshot_id)
        if (existing := files.read(register.root, path)) != dump(proposal):
            if existing is not None and not replace:
                raise InputError(f"{path} exists. Edit it, or add --replace to start it again.")
            commit(register, None, {layout.folder_of("release", snapshot_id): {layout.PROPOSAL: dump(proposal)}})
        return proposal


def bound_proposal(register: Register, snapshot_id: str) -> Proposal:
    """A release's proposal, once its purpose, consent grant, population, window and versions all resolve."""
    register.history.require_approved()
    _check_id(register, snapshot_id)
    path = _path(snapshot_id)
    if ("release", snapshot_id) not in unapproved(register) or (data := files.read(register.root, path)) is None:
        raise InputError(f"There is no proposal {snapshot_id!r}. Run `publish propose ID --from DATE --to DATE`.")
    proposal = parse(Proposal, data, path)
    if proposal.snapshot_id != snapshot_id:
        raise InputError(f"{path}: $.snapshot_id must be its folder's name.")
    _check(register, proposal, path)
    return proposal


def _holds(
    register: Register, last: Proposal | None, cells: Sequence[str], hold: Sequence[str], lift: Sequence[str]
) -> list[str]:
    """A hold ends only when it is lifted: not with a proposal that was abandoned, nor with a metro's new id."""
    released = register.history.last_release
    carried = {*(last.holds if last else ()), *(released.proposal.holds if released else ())}
    if unknown := ({*hold} | {*lift} - carried) - {*cells}:
        raise InputError(f"{min(unknown)!r} is not a cell. Give a metro's id, or {GLOBAL}.")
    held = carried - {*lift} | {*hold}
    if gone := held - {*cells}:
        raise InputError(
            f"{min(gone)} is held, but no longer a metro. Add --lift for it, and --hold for any successor."
        )
    return [cell_id for cell_id in cells if cell_id in held]


def _check(register: Register, proposal: Proposal, source: str) -> None:
    history = register.history
    _check_id(register, proposal.snapshot_id)
    if lines := run_gate(content=history.content, proposal=proposal).lines(source):
        raise InputError(*lines)
    for kind, version in _IMPLEMENTED.items():
        if getattr(proposal.bindings, kind) != version:
            raise InputError(f"{source}: $.bindings.{kind}: this version of publish implements {version} only.")
    if proposal.supersedes not in (None, *history.releases):
        raise InputError(f"{source}: $.supersedes: must be the id of an approved release.")
    if not release_panel(history.content, proposal).can_approve():
        raise InputError(f"{source}: $.approvers: must name two people with two keys.")


def _check_id(register: Register, snapshot_id: str) -> None:
    if snapshot_id.casefold() == layout.REGISTRY:
        raise InputError(f"{layout.REGISTRY} is the name of the pending revision. Choose another id.")
    if snapshot_id.casefold() in map(str.casefold, register.history.releases):
        raise InputError(
            f"{snapshot_id} is released, and a release never changes.",
            f"To correct it: `publish propose NEW_ID --from DATE --to DATE --supersedes {snapshot_id}`.",
        )


def _path(snapshot_id: str) -> str:
    return f"{layout.folder_of('release', snapshot_id)}/{layout.PROPOSAL}"


def _last_proposal(register: Register) -> Proposal | None:
    """The last release's, unless one that is not yet approved has a later window or date."""
    last = register.history.last_release
    paths = [_path(subject) for kind, subject in unapproved(register) if kind == "release"]
    open_ones = [parse(Proposal, data, path) for path in paths if (data := files.read(register.root, path))]
    proposals = [last.proposal, *open_ones] if last else open_ones
    return max(proposals, key=lambda one: (one.release_date, one.window.end), default=None)
