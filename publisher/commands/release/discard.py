"""`publish discard`: set aside something that is pending."""

from pathlib import Path

from publisher.errors import InputError, RefusedError
from publisher.protected.vault import drafts, log
from publisher.protected.vault.access import commit, vault_if_here, vault_of
from publisher.protected.vault.approvals import was_approved
from publisher.protected.vault.outlines import outline_of
from publisher.protected.vault.retention import released_digests, retained_drafts, undecided_drafts
from publisher.protected.vault.store import Vault
from publisher.public.chain.dropped import fetch_approvals
from publisher.public.chain.pending import address_of, is_staged, staged, unapproved
from publisher.public.chain.register import Folder, Register, open_register
from publisher.public.diff.figures import tally
from publisher.public.repository import layout
from publisher.staging.draft import unstaged
from publisher.staging.revision import dropped_revision


def discard(folder: Folder, name: str, *, seen: bool | None = None) -> list[str]:
    """Drop a pending revision with its edits, a withdrawal, an unbuilt proposal, or a draft, whose proposal stays.

    A draft needs `seen`: whether anyone outside the team could have seen it. If so, later releases are protected
    against it too. They are against an unseen one only if other builds repeat its figures; this returns their ids.
    """
    if seen is False:  # before the lock, since git may wait for a passphrase
        fetch_approvals(Path(folder).resolve(), name)
    with open_register(folder) as register:
        address = kind, subject = address_of(register.history, name)
        if kind == "registry" and subject == register.history.next_revision:
            if not register.history.entries:
                raise InputError(
                    "The first revision cannot be discarded, since there is no earlier one to go back to.",
                    f"To change it, edit {layout.CONTENT}/ and run `publish revise`.",
                )
            commit(register, None, dropped_revision(register))
        elif kind == "release" and seen is not None:
            return _discard_draft(register, subject, seen)
        elif address not in unapproved(register):
            raise InputError(f"{name!r} is not pending. See `publish status`.")
        elif kind == "release" and (is_staged(register, address) or _awaits_answer(register, subject)):
            raise InputError(f"Say whether anyone outside the team could have seen {name}: --seen or --unseen.")
        else:
            commit(register, None, {layout.folder_of(*address): None})
    return []


def cost_of_seen(folder: Folder, snapshot_id: str) -> list[str]:
    """What it would cost to call this id's latest draft seen. Nothing if it counts as seen already.

    It is a step apart from `discard`, so that nothing is locked while the user decides.
    """
    with open_register(folder) as register, vault_if_here(register) as vault:
        own = _unreleased_drafts(register, vault, snapshot_id) if vault else []
        if not vault or all(draft.state == "seen" for draft in own):
            return []
        figures, policy = tally(drafts.snapshot_of(vault, own[-1])), register.content.policy
    then = (
        "can only repeat their bands. One that leaves its band is hidden, and so are a few that are near an edge"
        if policy.confirm_bands
        else "are hidden if anyone differs at all, because the policy does not confirm bands"
    )
    return [
        "A seen draft is kept for good, and every later build is compared with it. That cannot be taken back.",
        f"Until {policy.min_subjects} people in a cell differ from the draft, its {figures.published} published "
        f"figures {then}. Its {sum(figures.hidden.values())} hidden figures stay hidden for as long.",
    ]


def _unreleased_drafts(register: Register, vault: Vault, snapshot_id: str) -> list[drafts.Draft]:
    released = released_digests(register.history)
    own = (one for one in drafts.all_drafts(vault) if one.snapshot_id == snapshot_id)
    return [one for one in own if one.snapshot_digest not in released]


def _awaits_answer(register: Register, snapshot_id: str) -> bool:
    with vault_if_here(register) as vault:
        undecided = undecided_drafts(register.history, vault) if vault else []
    return any(draft.snapshot_id == snapshot_id for draft in undecided)


def _discard_draft(register: Register, snapshot_id: str, seen: bool) -> list[str]:
    state: drafts.State = "seen" if seen else "unseen"
    with vault_of(register) as vault:
        own = _unreleased_drafts(register, vault, snapshot_id)
        chosen = [draft for draft in own if draft.undecided]
        # One turns out to have been seen after all. Which one cannot be told, so each is taken to have been.
        if not chosen and seen and ("release", snapshot_id) not in staged(register):
            chosen = [draft for draft in own if draft.state == "unseen"]
        if not chosen and snapshot_id in register.history.releases:
            raise InputError(f"{snapshot_id} is released. To take it off the site, use `publish withdraw`.")
        if not own and not is_staged(register, ("release", snapshot_id)):
            raise InputError(f"There is no draft of {snapshot_id!r}. See `publish status`.")
        if not chosen and own and own[-1].state != state:
            raise InputError(f"The draft of {snapshot_id} counts as seen, and that cannot be taken back.")
        if not seen and any(was_approved(vault, draft) for draft in chosen):
            raise RefusedError(
                f"A draft of {snapshot_id} was once approved, so readers may have it, though this chain does not.",
                f"Bring it back with git, or run `publish discard {snapshot_id} --seen`.",
            )
        for draft in chosen:
            drafts.set_state(vault, draft, state)
            log.record(vault, "discard", release=snapshot_id, snapshot=draft.snapshot_digest, state=state)
        commit(register, vault, unstaged(register, snapshot_id))
        return [] if seen else _kept_by(register, vault, snapshot_id)


def _kept_by(register: Register, vault: Vault, snapshot_id: str) -> list[str]:
    """The ids of the builds that repeat bands or reasons from an unseen draft of this id, and so keep it retained."""
    retained = retained_drafts(register.history, vault)
    own = _unreleased_drafts(register, vault, snapshot_id)
    kept = {one.snapshot_digest for one in own if one.state == "unseen" and one in retained}
    return sorted({one.snapshot_id for one in retained if kept and kept & {*outline_of(vault, one).rests_on}})
