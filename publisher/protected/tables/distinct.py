"""Finding the distinct texts of a long column in which few repeat, such as the identifiers of a million people.

A hash table of them all outgrows the processor's cache. Sorting a number made from each text is several times as fast,
and leaves only the texts whose numbers agree to be compared.
"""

from typing import Final

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from publisher.protected.arrays import Arrow, Ints, in_parts, sorted_with_order, stirred, text_bytes, to_arrow, to_numpy

_WORD: Final = 8  # bytes
_MOST_WORDS: Final = 8
_OWN_BYTES: Final = np.array([256**size - 1 for size in range(_WORD + 1)], np.uint64)  # of a word, by a text's length


def distinct(texts: Arrow) -> tuple[Arrow, Ints]:
    """Each text once, in the order in which they first occur, and the place of each text among those."""
    numbers, order = sorted_with_order((_numbers(texts) >> (len(texts).bit_length() + 1)).view(np.int64))
    agree = np.flatnonzero(numbers[1:] == numbers[:-1])
    suspect = np.zeros(len(texts), bool)
    suspect[order[agree]] = suspect[order[agree + 1]] = True
    suspects = np.flatnonzero(suspect)
    codes = to_numpy(texts.take(to_arrow(suspects)).dictionary_encode().indices)
    first = np.arange(len(texts), dtype=np.int32)
    first[suspects] = suspects[np.unique(codes, return_index=True)[1]][codes]
    new = first == np.arange(len(texts), dtype=np.int32)
    if new.all():
        return texts, first
    return texts.take(to_arrow(np.flatnonzero(new))), (new.cumsum(dtype=np.int32) - 1).take(first)


def _numbers(texts: Arrow) -> NDArray[np.uint64]:
    """From each word of a text, or from the first words and the last of a long one. Equal texts give equal numbers."""
    padded = np.append(text_bytes(texts), np.zeros(_WORD, np.uint8))
    word_at = np.ndarray(len(padded) - _WORD + 1, "<u8", padded, strides=(1,))
    lengths = to_numpy(pc.binary_length(texts))
    words = min(-(-int(lengths.max(initial=0)) // _WORD), _MOST_WORDS)
    numbers, end = np.zeros(len(texts), np.uint64), 0
    for part in in_parts(len(texts)):
        length = lengths[part]
        start = end + length.cumsum() - length
        beyond, own = np.maximum(length - _WORD, 0), _OWN_BYTES.take(np.minimum(length, _WORD))
        for word in range(words):
            place = start + (beyond if word == words - 1 else np.minimum(beyond, _WORD * word))
            numbers[part] = stirred(numbers[part] ^ word_at[place] & own)
        end = start[-1] + length[-1]
    return numbers
