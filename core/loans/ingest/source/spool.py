"""Columns kept on disk while a table is read, so that only one is in memory at a time."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

_ROW_GROUP = 100_000


class _SpooledBlock(NamedTuple):
    start: int
    packed: int
    size: int
    schema: pa.Schema


class Spool:
    def __init__(self, folder: Path) -> None:
        # A file with no name leaves no borrower's data behind if the process is killed.
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._blocks: dict[int | str, list[_SpooledBlock]] = defaultdict(list)

    def close(self) -> None:
        self._file.close()

    def append(self, key: int | str, values: pa.Array) -> None:
        batch = pa.record_batch([values], ["values"])
        plain = batch.serialize()
        start = self._file.seek(0, 2)
        packed = self._file.write(pa.compress(plain, "lz4"))
        self._blocks[key].append(_SpooledBlock(start, packed, plain.size, batch.schema))

    def put(self, name: str, values: pa.Array) -> None:
        """A whole column, in the blocks that `write_parquet` takes."""
        self._blocks[name] = []
        for start in range(0, len(values), _ROW_GROUP):
            self.append(name, values.slice(start, _ROW_GROUP))

    def read(self, key: int | str, most: int | None = None) -> list[pa.Array]:
        """Its blocks, or `most` of them, evenly spaced."""
        blocks = self._blocks[key]
        return [self._read(block) for block in blocks[:: 1 + len(blocks) // most if most else 1]]

    def write_parquet(self, names: Sequence[str], path: Path) -> None:
        schema = pa.schema({name: self._blocks[name][0].schema[0].type for name in names})
        with pq.ParquetWriter(path, schema) as writer:
            for blocks in zip(*(self._blocks[name] for name in names), strict=True):
                writer.write_table(pa.table([self._read(it) for it in blocks], schema=schema))

    def _read(self, block: _SpooledBlock) -> pa.Array:
        self._file.seek(block.start)
        plain = pa.decompress(self._file.read(block.packed), block.size, "lz4")
        return pa.ipc.read_record_batch(plain, block.schema)[0]
