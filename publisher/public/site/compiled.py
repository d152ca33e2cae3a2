"""The compiled templates, kept for the next command. Compiling them takes longer than a small site's pages.

They are code, so they lie beside Python's own compiled files. The user's cache folder will not do: some CI jobs put it
inside the checkout, where a pull request can write.
"""

from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from publisher.documents.base import sha256


class CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Jinja notices a changed template by itself, but neither its own upgrade nor a change to how it is set up."""

    def __init__(self, set_up_in: Path) -> None:
        version = sha256(jinja2.__version__.encode() + set_up_in.read_bytes())[:16]
        super().__init__(str(Path(cache_from_source(set_up_in)).parent), f"template.{version}.%s")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # whatever is wrong with the file, the template is compiled afresh
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a read-only installation compiles every time
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
