"""`publish propose`: write what a release asks for."""

import json
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from publisher.documents.base import dump
from publisher.documents.formats import FORMAT_VERSION, FORMATS
from publisher.documents.keys import fingerprint
from publisher.documents.parsing import parse
from publisher.documents.release import Bindings, Proposal
from publisher.documents.vocabulary import GLOBAL
from publisher.errors import InputError
from publisher.protected.vault.access import commit
from publisher.public.chain.pending import with_pending_revision, with_working_copy
from publisher.public.chain.proposals import IMPLEMENTED, check_proposal, last_proposal, proposal_path
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.repository import files, layout

_SCHEDULED, _CORRECTED = "scheduled_release_v1", "corrected_records_v1"


class Asked(NamedTuple):
    """What a proposal asks for beyond an ordinary release today."""

    release_date: date | None = None
    hold: Sequence[str] = ()
    lift: Sequence[str] = ()
    supersedes: str | None = None
    change_record: str | None = None
    new_population: bool = False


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
    """Declare the global cell and every metro, with every measure. Bindings and holds carry over."""
    with open_register(folder) as opened:
        register = with_pending_revision(opened) if opened.history.entries else with_working_copy(opened)
        terms = Asked(release_date, hold, lift, supersedes, change_record, new_population)
        proposal = new_proposal(register, snapshot_id, start, end, terms)
        path = proposal_path(snapshot_id)
        if (existing := files.read(register.root, path)) != dump(proposal):
            if existing is not None and not replace:
                raise InputError(f"{path} exists. Edit it, or add --replace to start it again.")
            commit(register, None, {layout.folder_of("release", snapshot_id): {layout.PROPOSAL: dump(proposal)}})
        return proposal


def new_proposal(register: Register, snapshot_id: str, start: date, end: date, terms: Asked) -> Proposal:
    content, last = register.history.content, last_proposal(register)
    cells = [GLOBAL, *content.metro]
    bindings = {kind: next(iter(content.copy.ids(kind)), "none") for kind in Bindings.model_fields}  # type: ignore[arg-type]
    bindings |= last.bindings.model_dump() if last else {}
    bindings |= IMPLEMENTED | {"change_record": terms.change_record or (_CORRECTED if terms.supersedes else _SCHEDULED)}
    held = _holds(register, last, cells, terms.hold, terms.lift)
    asked = {
        "format_version": FORMAT_VERSION,
        "snapshot_id": snapshot_id,
        "window": {"start": start.isoformat(), "end": end.isoformat()},
        "release_date": (terms.release_date or date.today()).isoformat(),
        "supersedes": terms.supersedes,
        "new_population": terms.new_population,
        "bindings": bindings,
        "approvers": [
            {"role": one.role, "key_fingerprint": fingerprint(one.key)} for one in content.approvers.active()
        ],
        "measures": FORMATS[content.copy.format_version].measures,
        "holds": held,
        "cells": cells,
    }
    proposal = parse(Proposal, json.dumps(asked).encode(), "the proposal")
    check_proposal(register, proposal, "the proposal")
    return proposal


def _holds(
    register: Register, last: Proposal | None, cells: Sequence[str], hold: Sequence[str], lift: Sequence[str]
) -> list[str]:
    """A hold ends only when it is lifted: not with a proposal that was abandoned, nor with a metro's new id."""
    released = register.history.last_release
    carried = {*(last.holds if last else ()), *(released.proposal.holds if released else ())}
    find = register.history.content.find_cell
    hold, lift = ([one if one in carried else find(one) or one for one in typed] for typed in (hold, lift))
    if unknown := ({*hold} | {*lift} - carried) - {*cells}:
        raise InputError(f"{min(unknown)!r} is not a cell, or names several. Give a metro's id, or {GLOBAL}.")
    held = carried - {*lift} | {*hold}
    if gone := held - {*cells}:
        raise InputError(
            f"{min(gone)} is held, but no longer a metro. Add --lift for it, and --hold for any successor."
        )
    return [cell_id for cell_id in cells if cell_id in held]
