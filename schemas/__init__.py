"""The JSON Schemas, generated from `publisher.documents` by `make schemas`."""
