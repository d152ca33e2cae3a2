"""A column as its distinct texts and a code for each row, so that each text is interpreted only once."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from publisher.protected.arrays import Arrow, Ints, Mask, narrowed, strings, to_arrow, to_numpy
from publisher.protected.tables.distinct import distinct
from publisher.protected.tables.folding import SPACE, fold

_MANY_ROWS = 100_000


@dataclass(frozen=True)
class Coded:
    """Row `i` holds `values[codes[i]]`. After `joined`, `rewritten` or `replaced`, no value is listed twice."""

    values: Arrow
    codes: Ints

    @classmethod
    def of(cls, texts: Arrow) -> "Coded":
        """From an Arrow array of strings, plain or dictionary-typed, without nulls."""
        encoded = texts.dictionary_encode()
        return cls(encoded.dictionary, narrowed(to_numpy(encoded.indices), len(encoded.dictionary)))

    @classmethod
    def constant(cls, text: str, rows: int) -> "Coded":
        return cls(strings([text]), np.zeros(rows, np.uint8))

    @classmethod
    def joined(cls, parts: Sequence["Coded"]) -> "Coded":
        """The parts, one below the other."""
        parts = [part for part in parts if len(part.values)]
        if not parts:
            return cls.constant("", 0)
        texts: Arrow = pa.chunked_array([part.values for part in parts])
        if 2 * len(texts) > sum(len(part.codes) for part in parts) > _MANY_ROWS:
            values, codes = distinct(texts.combine_chunks())
            places = np.split(codes, np.cumsum([len(part.values) for part in parts[:-1]]))
        else:
            encoded = texts.dictionary_encode()
            values, places = encoded.chunks[-1].dictionary, [to_numpy(chunk.indices) for chunk in encoded.chunks]
        recoded = (narrowed(place, len(values)) for place in places)
        return cls(values, np.concatenate([new.take(part.codes) for new, part in zip(recoded, parts, strict=True)]))

    def rewritten(self, values: Arrow) -> "Coded":
        """With a new text for each value."""
        return Coded.joined([Coded(values, self.codes)])

    def replaced(self, replacements: Mapping[str, str]) -> "Coded":
        """With each value replaced whose folded text is a key."""
        written = strings(list(replacements))
        _, short = self._up_to(max((len(normalize("NFD", text).encode()) for text in replacements), default=0))
        if not to_numpy(pc.is_in(folded(short), written)).any():
            return self
        found = pc.index_in(folded(self.values), written)
        return self.rewritten(pc.coalesce(strings(list(replacements.values())).take(found), self.values))

    def only(self, rows: Mask) -> "Coded":
        """These rows, without the values that no longer occur."""
        used = np.zeros(len(self.values), np.bool_)
        used[self.codes[rows]] = True
        codes = narrowed(np.cumsum(used) - 1, len(used)).take(self.codes[rows])
        return Coded(self.values.take(to_arrow(np.flatnonzero(used))), codes)

    def texts(self) -> list[str]:
        values: list[str] = self.values.to_pylist()
        return values

    def each_row(self) -> list[str]:
        return list(map(self.texts().__getitem__, self.codes.tolist()))

    def mapped(self, meaning: Callable[[str], int], dtype: DTypeLike) -> NDArray[Any]:
        """The meaning of each row's text."""
        return np.array([meaning(text) for text in self.texts()], dtype).take(self.codes)

    def where(self, chosen: Mask) -> Mask:
        """The rows that hold one of the chosen values."""
        return chosen.take(self.codes) if chosen.any() else np.zeros(len(self.codes), np.bool_)

    def among(self, texts: Collection[str]) -> Mask:
        return self.where(to_numpy(pc.is_in(self.values, strings(list(texts)))))

    def matching(self, pattern: str, longest: int, among: Mask | bool = True) -> Mask:
        """The rows whose text is among these values, is at most that many bytes long, and matches."""
        chosen, short = self._up_to(longest, among)
        chosen[chosen.copy()] = to_numpy(pc.match_substring_regex(short, pattern))
        return self.where(chosen)

    def _up_to(self, longest: int, among: Mask | bool = True) -> tuple[Mask, Arrow]:
        """The short values. Passing over the others saves a search through a million identifiers."""
        chosen = (self.lengths() <= longest) & among
        return chosen, self.values if chosen.all() else self.values.take(to_arrow(np.flatnonzero(chosen)))

    def lengths(self) -> Ints:
        """Of each value, in bytes."""
        return to_numpy(pc.binary_length(self.values))

    def blank(self) -> Mask:
        return self.where(self.lengths() == 0)


def trimmed(values: Arrow) -> Arrow:
    return pc.utf8_trim(values, SPACE)


def folded(values: Arrow) -> Arrow:
    """`fold` of each value, which must be trimmed already."""
    return beyond_ascii(pc.ascii_lower(values), fold)


def beyond_ascii(values: Arrow, change: Callable[[str], str]) -> Arrow:
    """With the change made to each value that is not ASCII. Arrow has no case folding, so those go through Python."""
    beyond: Arrow = pc.invert(pc.string_is_ascii(values))
    if not to_numpy(beyond).any():
        return values
    return pc.replace_with_mask(values, beyond, strings([change(text) for text in values.filter(beyond).to_pylist()]))


def cell_text(value: object, exact_below: float = 1e15) -> str:
    """A typed cell as text. A float that may have lost digits shows it as a spreadsheet would."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < exact_below else f"{value:e}"
    if isinstance(value, Decimal) and value.is_finite() and value == value.to_integral_value():
        return str(int(value))
    return "" if value is None else str(value)
