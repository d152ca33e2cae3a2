"""Identifiers, without what spreadsheets and other programs add to them."""

from dataclasses import dataclass
from typing import Final
from unicodedata import normalize

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from publisher.documents.columns import SETTINGS
from publisher.protected.arrays import Arrow, Ints, Mask, text_bytes, to_arrow, to_numpy
from publisher.protected.tables.coded import Coded, beyond_ascii, folded
from publisher.protected.tables.distinct import distinct
from publisher.protected.tables.folding import CASE_MARK
from publisher.protected.tables.table import TextTable
from publisher.protected.tables.values import BLANK, plain

UNDECLARED_CASE: Final = f"differ only in letter case; set case_sensitive_ids to true or false in {SETTINGS}."
PLACEHOLDER: Final = "a placeholder, which would join several people into one; give an identifier, or a blank"

_PLACEHOLDER = (
    r"(?i)^[^\pL\pN]*(n/a|n\.a|null|none|nil|unknown|undefined|missing|tbd|blank|empty|anonymous|deleted|redacted"
    r"|not[ _-]?(set|available|applicable|provided))?[^\pL\pN]*$"
)
_IS_DIGIT = np.array([bytes([byte]).isdigit() for byte in range(256)])
_DAMAGED = {
    r"(?i)^\d([.,]\d+e\+?|e\+)\d+$|^-?(\d{17,}|9\d{15})[.,]0+$": "rounded these identifiers",
    r"^[1-9]\d{0,2}((,\d{3})+(\.0+)?|\.000)$": "may have put a thousands separator in these identifiers",
}
# A spreadsheet's two guards for text, the quotes of SQL, and the fraction of a whole number.
_ADDED = r"""^(?:="\s*(.*\S)\s*"|'(\d+)|'([^'\s]+)'|(-?\d+)[.,]0+)$"""


@dataclass(frozen=True)
class Identifiers:
    """A column of identifiers."""

    texts: Arrow  # distinct and never blank, in the form that `compared` gives
    codes: NDArray[np.int32]  # for each row, an index into `texts`, or BLANK
    spellings: Arrow  # distinct, as they are written
    spelled: Ints  # for each spelling, an index into `texts`, or BLANK
    case_sensitive: bool


def bare(spellings: Arrow) -> Arrow:
    """Without what a program added, and with accents encoded one way. The same array, if that changes nothing."""
    if _holds(spellings, b".,\"'") and to_numpy(pc.match_substring_regex(spellings, _ADDED)).any():
        spellings = pc.replace_substring_regex(spellings, _ADDED, r"\1\2\3\4")
    return beyond_ascii(spellings, lambda text: normalize("NFC", text))


def compared(texts: Arrow, case_sensitive: bool) -> Arrow:
    """The form in which identifiers are compared, and of which their pseudonyms are made."""
    return pc.binary_replace_slice(texts, 0, 0, CASE_MARK) if case_sensitive else folded(texts)


def identifiers(coded: Coded, case_sensitive: bool) -> Identifiers:
    exact = bare(coded.values)
    texts, spelled = compared(exact, case_sensitive), np.arange(len(exact), dtype=np.int32)
    # Finding equal texts takes long, and only some changes can have made any.
    if exact is not coded.values or not (case_sensitive or texts.equals(exact) or pc.ascii_upper(exact).equals(exact)):
        texts, places = distinct(texts)
        spelled = places.astype(np.int32)
    if len(blank := spelled[coded.lengths() == 0]):
        texts = texts.take(to_arrow(np.delete(np.arange(len(texts)), blank[0])))
        spelled = np.where(spelled == blank[0], BLANK, spelled - (spelled > blank[0])).astype(np.int32)
    return Identifiers(texts, spelled.take(coded.codes), coded.values, spelled, case_sensitive)


def read_identifiers(table: TextTable, column: str, case_sensitive: bool | None) -> Identifiers:
    """A column that keeps its case, checked for values that would join or part people by mistake."""
    coded = plain(table, column)
    refuse_damaged(table, column)
    table.refuse(column, coded.matching(_PLACEHOLDER, longest=18, among=_may_be_words(coded)), f"{PLACEHOLDER}.")
    found = identifiers(coded, bool(case_sensitive))
    if case_sensitive is None and np.count_nonzero(found.spelled >= 0) > len(found.texts):
        exact = Coded.of(bare(coded.values))
        owner = np.zeros(len(exact.values), np.int32)
        owner[exact.codes] = found.spelled - BLANK
        table.refuse(column, np.bincount(owner).take(found.codes - BLANK) > 1, f"identifiers {UNDECLARED_CASE}")
    return found


def bare_column(table: TextTable, column: str, coded: Coded | None = None) -> Coded:
    """The ids of a list, such as organizations, that a column holds."""
    refuse_damaged(table, column)
    coded = coded or table.column(column)
    return coded.rewritten(bare(coded.values))


def refuse_damaged(table: TextTable, column: str) -> None:
    coded = table.column(column)
    if _holds(coded.values, b".,+"):
        for pattern, harm in _DAMAGED.items():
            text = f"a spreadsheet {harm}; export again with the column set to Text."
            table.refuse(column, coded.matching(pattern, longest=40), text)


def _may_be_words(coded: Coded) -> Mask:
    """The values that are not blank, and have no digit at their end or middle. No other can be a placeholder."""
    lengths, padded = coded.lengths(), np.append(np.uint8(0), text_bytes(coded.values))
    ends = lengths.cumsum()
    last, middle = (padded.take(place) for place in (ends, ends - lengths // 2))
    return np.asarray((lengths > 0) & ~_IS_DIGIT.take(last) & ~_IS_DIGIT.take(middle))


def _holds(texts: Arrow, characters: bytes) -> bool:
    """Whether any text may have one of these. Most columns have none, and are spared a search of each value."""
    return any(map(text_bytes(texts).tobytes().__contains__, characters))
