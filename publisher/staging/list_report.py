"""Counting what a revision does to the organization list, under the service's signature."""

from itertools import compress

from publisher.documents.base import dump
from publisher.documents.list_report import ListChanges, ListReport
from publisher.documents.organizations import Organizations
from publisher.documents.registry import Content
from publisher.errors import RefusedError
from publisher.protected.vault.organizations import has_organizations, load_organizations
from publisher.protected.vault.service import sign_as_service
from publisher.protected.vault.store import Vault
from publisher.public.chain.history import History
from publisher.public.chain.list_reports import changes_list
from publisher.public.chain.texts import reporting_key
from publisher.public.repository import layout


def list_report_files(history: History, vault: Vault | None, content: Content) -> dict[str, bytes]:
    """The report and its signature, if the revision binds another list than the one in force."""
    if not changes_list(history, content):
        return {}
    if not vault:
        raise RefusedError(
            "This revision changes the organization list, and only the vault can tell approvers how.",
            "Run the command where the vault is.",
        )
    bound = content.registry.organizations_digest
    before, after = _in_force(history, vault), load_organizations(vault, bound)
    changes = _changes(before, after) if before else None
    report = dump(ListReport(previous=history.head, organizations_digest=bound, listed=len(after.ids), changes=changes))
    try:
        signature = sign_as_service(vault, reporting_key(history, content), report)
    except RefusedError as error:
        raise RefusedError(*error.args, "Get that approved first, in a revision that keeps the list.") from None
    return {layout.LIST_REPORT: report, layout.LIST_REPORT_SIGNATURE: signature}


def _in_force(history: History, vault: Vault) -> Organizations | None:
    if not history.entries:
        return Organizations(ids=(), names=(), parents=(), test=(), edges=())
    bound = history.content.registry.organizations_digest
    return load_organizations(vault, bound) if has_organizations(vault, bound) else None


def _changes(before: Organizations, after: Organizations) -> ListChanges:
    old, new = (dict(zip(one.ids, zip(one.names, one.parents, strict=True), strict=True)) for one in (before, after))
    removed = old.keys() - new.keys()
    edited = [(was, new[key]) for key, was in old.items() if new.get(key, was) != was]
    parents = [(was, now) for (_, was), (_, now) in edited if was != now]
    old_test, new_test = (set(compress(one.ids, one.test)) for one in (before, after))
    return ListChanges(
        added=len(new.keys() - old.keys()),
        removed=len(removed),
        removed_with_parent=sum(bool(old[key][1]) for key in removed),
        renamed=sum(was != now for (was, _), (now, _) in edited),
        parents_added=sum(not was for was, _ in parents),
        parents_changed=sum(map(all, parents)),
        parents_removed=sum(not now for _, now in parents),
        test_marks_added=len(new_test - old_test),
        test_marks_removed=len(old_test - new_test - removed),
        independent_marks_added=len({*after.independent} - {*before.independent}),
        independent_marks_removed=len({*before.independent} - {*after.independent} - removed),
        edges_added=len({*after.edges} - {*before.edges}),
        edges_removed=len({*before.edges} - {*after.edges}),
    )
