"""A result on disk: one Parquet file, with its provenance in the metadata."""

import json
import zlib
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from twistlib.errors import InputError
from twistlib.files import replacing

FORMAT = 1


def write(path: Path, table: pd.DataFrame, provenance: dict[str, Any]) -> None:
    """Write a result whole or not at all."""
    arrow = pa.Table.from_pandas(table)
    record = json.dumps(provenance | {"format": FORMAT, "layout": _layout(arrow)})
    arrow = arrow.replace_schema_metadata(arrow.schema.metadata | {b"twistlib": record})
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        pq.write_table(arrow, partial, compression="zstd", write_page_checksum=True)


def _layout(arrow: pa.Table) -> int:
    """A checksum of a table's shape and labels. Parquet's own cover only the values."""
    return zlib.crc32(
        repr((arrow.column_names, len(arrow), arrow.schema.metadata[b"pandas"])).encode()
    )


def read(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A stored table and its provenance."""
    try:
        arrow = pq.ParquetFile(path, page_checksum_verification=True).read()
        provenance = json.loads((arrow.schema.metadata or {})[b"twistlib"])
        if provenance.get("layout") not in (None, _layout(arrow)):
            raise ValueError("its layout has changed")
        table = arrow.to_pandas() if provenance["format"] <= FORMAT else None
    except (pa.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"the result {path} is damaged; delete it to compute it again") from error
    if table is None:
        raise InputError(f"the result {path} was written by a newer twistlib; upgrade to read it")
    return table, provenance
