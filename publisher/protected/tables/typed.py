"""Parquet files and DataFrames. Typed values become the text that a CSV file would hold, and are checked as that."""

from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from publisher.protected.arrays import Arrow, in_parallel, strings, to_numpy
from publisher.protected.tables.coded import Coded, cell_text
from publisher.protected.tables.header import Parts, Piece, TableSpec, find_header, positions
from publisher.protected.tables.limits import MAX_ROWS, MAX_TEXT_BYTES, MIB
from publisher.protected.tables.problems import Problems

if TYPE_CHECKING:
    from pandas import DataFrame

_BATCH_ROWS = 65_536
_EXACT_BELOW = {16: 2**11, 32: 2**24, 64: 2**53}  # by a float's bits


def read_parquet(file: IO[bytes], spec: TableSpec, problems: Problems) -> Parts:
    """Rows are numbered as if the header were the first."""
    import pyarrow.parquet as pq

    try:
        metadata = pq.read_metadata(file)
        schema = metadata.schema.to_arrow_schema()
        header = find_header([schema.names], spec)
        yield header
        names = {column: schema.names[at] for column, at in positions(header, spec, problems).items()}
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        if metadata.num_rows > MAX_ROWS or sum(group.total_byte_size for group in groups) > MAX_TEXT_BYTES:
            raise problems.fatal(f"larger than the limit of {MAX_ROWS:,} rows or {MAX_TEXT_BYTES // MIB:,} MiB.")
        if nested := [column for column, name in names.items() if pa.types.is_nested(schema.field(name).type)]:
            raise problems.fatal(f"column {spec.headers[nested[0]]} is nested; export one value in each row.")
        chunks = [group.column(at) for group in groups for at in range(metadata.num_columns)]
        delta = {chunk.path_in_schema for chunk in chunks if any("DELTA" in each for each in chunk.encodings)}
        in_utc = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "INT96"}  # as Spark and Hive write
        reader = pq.ParquetFile(
            file,
            read_dictionary=[name for name in names.values() if name not in delta],
            coerce_int96_timestamp_unit="us",  # nanoseconds wrap around after 2262
            pre_buffer=False,
            page_checksum_verification=True,
        )

        def as_text(batch: pa.RecordBatch) -> tuple[int, dict[str, Coded]]:
            typed = {name: batch[name] for name in names.values()}
            typed |= {name: typed[name].cast(pa.timestamp("us", "UTC")) for name in in_utc & typed.keys()}
            return len(batch), {column: _coded(typed[name]) for column, name in names.items()}

        row = 2
        for size, columns in in_parallel(as_text, reader.iter_batches(_BATCH_ROWS, columns=list(names.values()))):
            yield Piece(np.arange(row, row := row + size, dtype=np.int32), columns)
    except (pa.ArrowException, OSError, ValueError):  # the library's message may quote a value
        raise problems.fatal("is a damaged Parquet file, or one with unusual types; export it again.") from None


def read_frame(frame: "DataFrame", spec: TableSpec, problems: Problems) -> Parts:
    """Rows are numbered as in Parquet. A named index is read as a column."""
    from pandas.api.types import infer_dtype

    levels = [at for at, name in enumerate(frame.index.names) if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    header = find_header([list(map(str, frame.columns))], spec)
    yield header
    columns = {}
    for column, at in positions(header, spec, problems).items():
        cells: Any = frame.iloc[:, at]
        try:
            if cells.dtype == object and infer_dtype(cells) not in ("string", "bytes"):  # Arrow would coerce them
                columns[column] = coded_cells(cells.to_numpy())
            else:
                whole = pa.array(cells, from_pandas=True)
                columns[column] = _coded(whole.combine_chunks() if isinstance(whole, pa.ChunkedArray) else whole)
        except (pa.ArrowException, TypeError, ValueError):
            raise problems.fatal(f"column {spec.headers[column]} holds more than text, numbers and dates.") from None
    yield Piece(np.arange(2, 2 + len(frame), dtype=np.int32), columns)


def coded_cells(cells: np.ndarray) -> Coded:
    """From Python's objects, of any mix of types."""
    import pandas as pd

    codes, values = pd.factorize(cells)
    return Coded(strings(["", *map(cell_text, values)]), codes.astype(np.int32) + 1)


def _coded(column: Arrow) -> Coded:
    is_uuid = column.type == pa.uuid()
    encoded = (column.storage if isinstance(column, pa.ExtensionArray) else column).dictionary_encode()
    encoded.validate(full=True)
    # Each batch comes with its whole row group's dictionary; null is kept here as one more value.
    used = encoded.indices.dictionary_encode(null_encoding="encode")
    values = encoded.dictionary.take(used.dictionary)
    if is_uuid:
        texts = strings([cell_text(value) for value in pa.ExtensionArray.from_storage(pa.uuid(), values).to_pylist()])
    elif pa.types.is_floating(values.type):  # whole numbers end up as floats in any column that has blanks
        exact_below = _EXACT_BELOW[values.type.bit_width]
        texts = strings([cell_text(value, exact_below) for value in values.cast(pa.float64()).to_pylist()])
    elif pa.types.is_decimal(values.type):
        texts = pc.replace_substring_regex(values.cast(pa.string()), r"(\.0+|^(0)E-\d+)$", r"\2")
    else:
        texts = values.cast(pa.string())
    return Coded(pc.coalesce(texts, strings([""])[0]), to_numpy(used.indices))
