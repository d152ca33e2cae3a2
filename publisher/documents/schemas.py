"""The JSON Schemas, generated from the models. `python -m publisher.documents.schemas DIR` writes them."""

import json
import sys
from importlib.resources import files
from pathlib import Path

from publisher.documents.base import Document
from publisher.documents.candidate import Candidate
from publisher.documents.chain import Chain, Item
from publisher.documents.counts import Counts
from publisher.documents.registry import Content
from publisher.documents.release import Attestation, Proposal, Snapshot, Withdrawal
from publisher.documents.spending import Spending
from publisher.documents.waivers import ScreenReport

MODELS: list[type[Document]] = [Proposal, Candidate, Snapshot, Attestation, Withdrawal, Item, Chain]
MODELS += [Counts, Spending, ScreenReport]
MODELS += Content.files().values()


def schema_name(model: type[Document]) -> str:
    return f"{model.__name__.lower()}.schema.json"


def packaged(model: type[Document]) -> bytes:
    return files("publisher.schemas").joinpath(schema_name(model)).read_bytes()


def generated(model: type[Document]) -> bytes:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
    return (json.dumps(schema, indent=2) + "\n").encode()


if __name__ == "__main__":
    for each in MODELS:
        Path(sys.argv[1], schema_name(each)).write_bytes(generated(each))
