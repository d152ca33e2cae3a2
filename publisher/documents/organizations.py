"""The protected organization list. It lives in the vault, and the content registry binds its keyed digest."""

from publisher.documents.base import Document
from publisher.documents.edges import Edge


class Organizations(Document):
    """Columns of one length, sorted by id, since a list can have a million entries. Ids are trimmed and lowercase."""

    ids: tuple[str, ...]
    names: tuple[str, ...]  # "" where there is none
    parents: tuple[str, ...]  # "" where there is none
    test: tuple[bool, ...]
    edges: tuple[Edge, ...]  # two organizations that an edge joins count as one
