"""The compiled templates, kept in the user's cache folder. Compiling them takes longer than a small site's pages."""

from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from platformdirs import user_cache_path

from publisher.documents.base import sha256


class CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Jinja notices a changed template by itself, but neither its own upgrade nor a change to how it is set up."""

    def __init__(self, set_up_in: Path) -> None:
        version = sha256(jinja2.__version__.encode() + set_up_in.read_bytes())[:16]
        super().__init__(str(user_cache_path("publish") / "templates" / version))

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # whatever is wrong with the file, the template is compiled afresh
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a machine with no cache folder compiles every time
            Path(self.directory).mkdir(mode=0o700, parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
