"""Keyed hashes of many short texts. Python hashes on one core, so a second process takes half of a long list.

That process runs this very file, and starts quickly because it loads nothing but the standard library.
"""

import marshal
import sys
from collections import deque
from contextlib import suppress
from hashlib import blake2b
from io import BytesIO
from itertools import repeat

SIZE = 8  # bytes
_AT_ONCE = 512  # so that the hash objects stay in the processor's cache
_WORTH_A_PROCESS = 200_000


def hashes_in(secret: bytes, purpose: bytes, data: memoryview, lengths: memoryview) -> bytes:
    """Of texts that lie end to end, and have these lengths, which are C ints."""
    if len(lengths) < _WORTH_A_PROCESS:
        return _here(secret, purpose, data, lengths)
    from subprocess import PIPE, Popen

    with Popen([sys.executable, "-I", "-S", __file__], stdin=PIPE, stdout=PIPE) as other:
        assert other.stdin
        assert other.stdout
        half = len(lengths) // 2
        middle = sum(lengths[:half])
        with suppress(BrokenPipeError), other.stdin:
            other.stdin.write(marshal.dumps((secret, purpose, data[:middle], lengths[:half])))
        later = _here(secret, purpose, data[middle:], lengths[half:])
        if len(earlier := other.stdout.read(SIZE * half)) != SIZE * half:  # such as for want of memory
            earlier = _here(secret, purpose, data[:middle], lengths[:half])
    return earlier + later


def hashes_of(secret: bytes, purpose: bytes, texts: list[bytes]) -> bytes:
    """End to end. Each pass is a `map`, which keeps the loop in C."""
    keyed = blake2b(key=secret, person=purpose, digest_size=SIZE)
    each = list(map(blake2b.copy, repeat(keyed, len(texts))))
    deque(map(blake2b.update, each, texts), maxlen=0)
    return b"".join(map(blake2b.digest, each))


def _here(secret: bytes, purpose: bytes, data: memoryview | bytes, lengths: memoryview) -> bytes:
    read = BytesIO(data).read
    pieces = (lengths[at : at + _AT_ONCE].tolist() for at in range(0, len(lengths), _AT_ONCE))
    return b"".join([hashes_of(secret, purpose, list(map(read, piece))) for piece in pieces])


if __name__ == "__main__":
    key, kind, joined, sizes = marshal.loads(sys.stdin.buffer.read())
    sys.stdout.buffer.write(_here(key, kind, joined, memoryview(sizes).cast("i")))
