"""Rows of a Parquet file."""

from collections.abc import Collection, Iterable, Iterator
from itertools import repeat

import pyarrow as pa
import pyarrow.parquet as pq

from core.documents.tables.delimited import Row
from core.documents.tables.unpacking import MAX_BYTES, UnpackedFile, damage_explained
from core.documents.tables.workbooks import cell_text
from core.errors import InputError

_BATCH = 10_000


def parquet_header(source: UnpackedFile) -> list[str]:
    with damage_explained(source.name):
        file = pq.ParquetFile(source.file)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_BYTES:
            raise InputError(f"{source.name} unpacks to over the limit of {MAX_BYTES >> 30} GB.")
        return list(file.schema_arrow.names)


def parquet_rows(source: UnpackedFile, only: Collection[int] | None) -> Iterator[Row]:
    """Columns outside `only` are never decoded, and come back blank."""
    names = parquet_header(source)
    wanted = [name for place, name in enumerate(names) if only is None or place in only]
    line = 1
    with damage_explained(source.name):
        schema = pq.ParquetFile(source.file).schema_arrow
        flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
        file = pq.ParquetFile(source.file, read_dictionary=[it for it in wanted if it in flat])
        for batch in file.iter_batches(_BATCH, columns=wanted):
            read = dict(zip(batch.schema.names, batch.columns, strict=True))
            columns = [_texts(read[n]) if n in read else repeat("", len(batch)) for n in names]
            yield from enumerate(map(list, zip(*columns, strict=True)), start=line)
            line += len(batch)


def _texts(column: pa.Array) -> Iterable[str]:
    if pa.types.is_nested(column.type):
        return repeat("", len(column))
    if pa.types.is_float32(column.type) or pa.types.is_decimal(column.type):
        column = column.cast(pa.string()).cast(pa.float64())
    if not pa.types.is_dictionary(column.type):
        column = column.dictionary_encode()
    texts = [*map(cell_text, column.dictionary.to_pylist()), ""]
    return map(texts.__getitem__, column.indices.cast(pa.int64()).fill_null(-1).to_pylist())
