"""`publish build` with no id: write site/ from the chain."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from publisher.errors import RefusedError
from publisher.progress import Progress, silent
from publisher.protected.vault.access import commit, note_if_possible
from publisher.public.chain.dropped import undone_withdrawals
from publisher.public.chain.history import History
from publisher.public.chain.register import Folder, open_register
from publisher.public.chain.soundness import approved_file_faults, gate_faults, lost_files
from publisher.public.deployment.hosts import host_warnings
from publisher.public.deployment.writing import due_site, found_site, rewrite, written_from
from publisher.public.repository import layout
from publisher.public.repository.background import in_background

_LEFT = "The site is left as it was."


@dataclass(frozen=True)
class Built:
    home: Path
    changed: bool
    newly_withdrawn: tuple[str, ...]
    embargoed: dict[str, date]  # approved releases that wait for their release date, or for an earlier one's
    restored: tuple[str, ...]  # signed files that were missing, and have been put back from a copy
    faults: tuple[str, ...]  # what is still wrong, and did not hold up a withdrawal
    warnings: tuple[str, ...]  # the site lacks its charts, or is near a known host's limit


def build_site(folder: Folder, *, progress: Progress = silent) -> Built:
    """Verify the chain, then write site/ from its approved items alone. It needs no vault.

    Once the chain has a withdrawal, no fault in a folder stops this: nothing here tells whether the host has it yet.
    A withdrawal that git has undone always does, since the site would get that release back.
    """
    with open_register(folder) as register:
        root, history = register.root, register.history
        history.require_approved()
        progress("Checking the releases")
        with in_background(lambda: (approved_file_faults(root, history), found_site(root))) as on_disk:
            on_site = written_from(root, history).releases  # those went through the gate when they were put there
            faults = gate_faults(entry for name, entry in history.releases.items() if name not in on_site)
            if undone := undone_withdrawals(register):
                raise RefusedError(*undone.values(), _LEFT)
            _refuse(history, faults)
            wanted = due_site(root, history)
            file_faults, found = on_disk()
        restored = {}
        if file_faults and (lost := lost_files(root, history)):
            with suppress(RefusedError, OSError):  # then they are still among the faults
                commit(register, None, lost)
                file_faults, restored = approved_file_faults(root, history), lost
        _refuse(history, faults := file_faults + faults)

        progress("Writing the site")
        site = rewrite(root, found, wanted)
        _refuse(history, site.strays)
        commit(register, None, site.changes)
        if published := [name for name in wanted.after.releases if name not in wanted.before.releases]:
            note_if_possible(register, "publish", release=published[-1])  # and so the vault learns of each approval
        if site.strays_folder in site.changes:
            faults.append(f"Stray files were moved from {layout.SITE}/ to {site.strays_folder}/. Delete that folder.")
        return Built(
            home=root / layout.SITE / "index.html",
            changed=bool(site.changes),
            newly_withdrawn=tuple(name for name in wanted.after.withdrawals if name not in wanted.before.withdrawals),
            embargoed={
                name: entry.proposal.release_date
                for name, entry in history.releases.items()
                if name not in wanted.after.releases
            },
            restored=tuple(restored),
            faults=(*faults, *site.lacking),
            warnings=(*wanted.plan.warnings, *host_warnings(site.sizes, wanted.after)),
        )


def _refuse(history: History, faults: list[str]) -> None:
    if faults and not history.withdrawals:
        raise RefusedError(*faults, _LEFT)
