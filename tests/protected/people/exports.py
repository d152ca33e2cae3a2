"""Small exports, and the way from one to a census."""

import csv
import io
from dataclasses import replace

import pytest

from publisher.documents.columns import COLUMNS, Columns
from publisher.documents.organizations import Organizations
from publisher.errors import InputError
from publisher.protected.people.census import take_census
from publisher.protected.vault.memory import Memory
from tests import examples

SECRET = bytes(range(32))
EMPTY = Memory(SECRET, (), (), (), (), ())
METROS = {"ZRH": "Zürich", "sao": "São Paulo", "007": "Bond Hill"}
CONTENT = examples.content(METROS)
PROPOSAL = examples.proposal(METROS)  # the window ends on 2024-03-31, and the release date is 2024-04-15
DEFAULTS = {
    "lineage_id": "",
    "organization_id": "acme",
    "metro_id": "ZRH",
    "metro_consent": "true",
    "consent_grant": "register_publication_v1",
    "consent_granted_on": "2023-06-21",
    "consent_expires_on": "",
    "record_status": "active",
    "evidence_status": "current",
    "protocol_id": "corroboration_v1",
    "scope_total": "5",
    "scope_supported": "3",
    "updated_on": "2024-01-15",
}


def listing(parents, test=(), edges=()):
    """An organization list, from each id's parent."""
    ids = tuple(sorted(parents))
    return Organizations(
        ids=ids,
        names=("",) * len(ids),
        parents=tuple(parents[each] for each in ids),
        test=tuple(each in test for each in ids),
        edges=tuple(edges),
    )


ORGANIZATIONS = listing({"acme": "", "acme-eu": "acme", "acme-us": "acme", "bolt": "", "qa": ""}, test=["qa"])


def with_columns(headers=None, values=(), absent=()):
    return replace(CONTENT, columns=Columns(headers=headers or {}, values=values, absent=absent))


def row(subject_id, **changes):
    return {"subject_id": subject_id, **DEFAULTS, **changes}


def grid(rows, without=()):
    header = [name for name in {**dict.fromkeys(COLUMNS), **rows[0]} if name not in without]
    return [header, *([each[name] for name in header] for each in rows)]


def text(cells, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(cells)
    return out.getvalue()


def saved(folder, data):
    """A file of these bytes, this text or these rows."""
    data = text(grid(data)) if isinstance(data, list) else data
    path = folder / "export"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def census(folder, data, memory=EMPTY, content=CONTENT, proposal=PROPOSAL, organizations=ORGANIZATIONS, **reading):
    content = replace(content, columns=content.columns.model_copy(update=reading))
    return take_census(saved(folder, data), content, proposal, organizations, memory)


def refusal(folder, data, **settings):
    """The message, without the file's name that starts each line."""
    with pytest.raises(InputError) as caught:
        census(folder, data, **settings)
    prefix = f"{folder / 'export'}: "
    lines = [line for line in caught.value.args if not line.startswith("`publish inspect")]
    assert all(line.startswith(prefix) for line in lines)
    return "\n".join(lines).replace(prefix, "")


def after(memory, taken):
    """The memory once that census is stored."""
    packed = taken.packed
    identifiers, people = (*memory.identifiers, packed.identifiers), (*memory.people, packed.people)
    memory = replace(memory, mappings=(*memory.mappings, *filter(None, [packed.mapping])))
    return replace(memory, identifiers=identifiers, people=people, retained=(*memory.retained, len(memory.people)))


def left_out(taken):
    return {cause: group.subjects for cause, group in taken.left_out.items()}


def metros_of(people):
    return [people.metros[at] if at >= 0 else None for at in people.metro]
