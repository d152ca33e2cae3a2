"""`publish explain`: exact counts, and the basis of each figure. Each use is logged before anything is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from publisher.documents.candidate import Candidate, CandidateCell
from publisher.documents.registry import Content
from publisher.documents.vocabulary import GLOBAL
from publisher.errors import InputError
from publisher.protected.vault import drafts, log
from publisher.protected.vault.access import vault_of
from publisher.protected.vault.drafts import Draft
from publisher.protected.vault.outlines import outline_of
from publisher.protected.vault.retention import released_digests
from publisher.protected.vault.staleness import staleness
from publisher.protected.vault.store import Vault
from publisher.public.chain.history import History
from publisher.public.chain.pending import with_pending_revision
from publisher.public.chain.register import Folder, open_register

if TYPE_CHECKING:
    from publisher.protected.disclosure.explanation import Explanation


@dataclass(frozen=True)
class Explained:
    snapshot_id: str
    cells: Sequence["Explanation"]
    whole: bool  # no one cell was asked for
    stale: Sequence[str]  # what the vault has lost, if anything

    def lines(self) -> list[str]:
        warning = [*self.stale, "So this may not be the latest build.", ""] if self.stale else []
        if not self.whole:
            (one,) = self.cells
            return [*warning, f"{one.name} ({one.cell.cell_id}) in {self.snapshot_id}", *one.lines()]
        measures = ", ".join(figure.measure_id for figure in self.cells[0].cell.measures)
        return [*warning, f"The basis in {self.snapshot_id} of: {measures}", *(one.brief() for one in self.cells)]

    def as_json(self) -> dict[str, Any]:
        cells = [one.as_json() for one in self.cells]
        return {"snapshot_id": self.snapshot_id, "stale_vault": bool(self.stale), "cells": cells}


def explain(folder: Folder, cell: str | None = None, snapshot_id: str | None = None) -> list[str]:
    """A cell's exact counts, why each hidden figure is hidden and what would clear it; by default in the last build.

    With no cell, it gives the basis of every figure.
    """
    return explained(folder, cell, snapshot_id).lines()


def explained(folder: Folder, cell: str | None, snapshot_id: str | None) -> Explained:
    from publisher.protected.disclosure.explanation import Explanation

    with open_register(folder) as register, vault_of(register, may_be_stale=True) as vault:
        stale = staleness(register, vault)
        draft = _draft(register.history, vault, snapshot_id, stale)
        candidate = drafts.candidate_of(vault, draft)
        history = register.history.up_to(candidate.registry_digest) or with_pending_revision(register).history
        content = history.content
        cells = candidate.cells if cell is None else [_named(candidate, cell, content)]
        ages = _ages(vault, draft, candidate, cells)
        log.note(vault, "explain", release=candidate.snapshot_id, cell="*" if cell is None else cells[0].cell_id)
        vault.commit()

    ids = {one.snapshot_digest: one.snapshot_id for one in candidate.compared_with}
    explanations = [
        Explanation(
            cell=one,
            name=content.cell_names.get(one.cell_id, one.cell_id),
            policy=content.policy,
            predecessor=ids[one.predecessor.snapshot_digest] if one.predecessor else None,
            ages=ages,
        )
        for one in cells
    ]
    return Explained(candidate.snapshot_id, explanations, cell is None, stale)


def _draft(history: History, vault: Vault, snapshot_id: str | None, stale: Sequence[str]) -> Draft:
    """The latest build of that id, unless one was released."""
    released = released_digests(history)
    found = [draft for draft in drafts.all_drafts(vault) if snapshot_id in (None, draft.snapshot_id)]
    if snapshot_id:
        found.sort(key=lambda draft: draft.snapshot_digest in released)
    if not found:
        advice = stale or ["Run `publish build ID --records FILE` first; a dry run keeps nothing."]
        raise InputError("There is no such build to explain.", *advice)
    return found[-1]


def _named(candidate: Candidate, cell: str, content: Content) -> CandidateCell:
    cell_id = content.find_cell(cell) or cell
    cells = [one for one in candidate.cells if one.cell_id == cell_id]
    if not cells:
        raise InputError(f"{candidate.snapshot_id} has no single cell {cell!r}. Give a metro's id, or {GLOBAL}.")
    return cells[0]


def _ages(vault: Vault, draft: Draft, candidate: Candidate, cells: Sequence[CandidateCell]) -> dict[str, int]:
    """The days since the window of each release that these cells are measured against."""
    wanted = {change.against for cell in cells for change in (cell.change, cell.wait) if change}
    wanted |= {figure.changed_since for cell in cells for figure in cell.measures if figure.changed_since}
    digests = {one.snapshot_digest for one in candidate.compared_with if one.snapshot_id in wanted}
    earlier = [outline_of(vault, one) for one in drafts.all_drafts(vault) if one.snapshot_digest in digests]
    end = outline_of(vault, draft).window.end
    return {one.snapshot_id: (end - one.window.end).days for one in earlier}
