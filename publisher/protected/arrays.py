"""Crossings between Arrow and numpy, and work on both cores.

`pa.array`, `pa.scalar` and `to_numpy` each import pandas, which takes longer than reading a small export.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Arrow = Any  # an Arrow array; the stubs of pyarrow.compute cannot follow an element type from call to call
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T")
U = TypeVar("U")

_PART = 2**16
_WORKERS = 2  # each holds a column's working memory, so more would raise the peak


def to_numpy(array: Arrow) -> NDArray[Any]:
    """Numbers or truth values, none of them null."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).view(np.bool_)
    return np.from_dlpack(array)


def to_arrow(numbers: Ints) -> Arrow:
    buffers: Any = [None, pa.py_buffer(np.ascontiguousarray(numbers).data)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def strings(texts: Sequence[str]) -> Arrow:
    encoded = [text.encode() for text in texts]
    return utf8_strings(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))


def utf8_strings(data: bytes, offsets: Ints) -> Arrow:
    buffers: Any = [None, pa.py_buffer(offsets.astype(np.int32).data), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def text_bytes(texts: Arrow) -> NDArray[np.uint8]:
    """The bytes of these strings, end to end."""
    if not len(texts):
        return np.zeros(0, np.uint8)
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32)[texts.offset :]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[len(texts)]]


def narrowed(numbers: Ints, limit: int) -> Ints:
    """Numbers from 0 to the limit, in the smallest type that holds them."""
    return numbers.astype(np.uint8 if limit < 2**8 else np.uint16 if limit < 2**16 else np.int32)


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """The keys in ascending order, and where each of them was."""
    # Unlike `argsort`, sorting a packed number does not slow down once the keys outgrow the processor's cache.
    width = len(keys).bit_length()
    if int(keys.max(initial=0)) >> (63 - width):
        order = keys.argsort()
        return keys.take(order), order
    packed, order = np.left_shift(keys, width, dtype=np.int64), np.arange(len(keys))
    packed |= order
    packed.sort()
    np.bitwise_and(packed, (1 << width) - 1, out=order)
    packed >>= width
    return packed, order


def stirred(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Each number turned into one that looks random, and is the same in every run. It keeps nothing secret."""
    mixed = numbers >> np.uint64(32)
    mixed ^= numbers
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    return mixed


def in_parts(length: int) -> Iterator[slice]:
    """Slices of a long array that are small enough to stay in the processor's cache through many steps."""
    return (slice(start, start + _PART) for start in range(0, length, _PART))


def both(one: Callable[[], T], other: Callable[[], U]) -> tuple[T, U]:
    """Two pieces of work at the same time."""
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(other)
        return one(), later.result()


def in_parallel(work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """Results in order. Items are drawn only a few ahead, so a long file is never in memory at once."""
    pool = ThreadPoolExecutor(_WORKERS)
    pending: deque[Future[U]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 4 * _WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)  # the caller may have stopped early
