"""Writes the small Parquet files that the tests read. Needs pandas, pyarrow, Polars and DuckDB."""

import datetime
import decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent

# One table, as each library saves it when it is given no options.
rain = {
    "city": ["Köln", "Oslo", "Köln", "Oslo", "Bern"],
    "rain": [1.5, 2.0, 2.5, None, 1000.0],
    "day": [1, 2, 3, 4, 5],
}
table = pa.table(rain)
pq.write_table(table, HERE / "pyarrow.parquet")
pd.DataFrame(rain, index=[3, 1, 4, 15, 9]).to_parquet(HERE / "pandas.parquet")
pl.DataFrame(rain).write_parquet(HERE / "polars.parquet")
duckdb.from_arrow(table).write_parquet(str(HERE / "duckdb.parquet"))

# A column of each type, in two row groups. The nested ones come first, since each is stored as several.
texts = ["ß", None, ""]
columns = {
    "struct": pa.array([{"a": 1, "b": 2}] * 3),
    "list": pa.array([[1], [], [2, 3]]),
    "bool": pa.array([True, None, False]),
    "f32": pa.array([0.5, None, float("nan")], pa.float32()),
    "string": pa.array(texts),
    "large": pa.array(texts, pa.large_string()),
    "view": pa.array(texts, pa.string_view()),
    "dictionary": pa.array(texts).dictionary_encode(),
    "null": pa.nulls(3),
    "huge": pa.array([1, 2, 2**64 - 1], pa.uint64()),
    "date": pa.array([datetime.date(2013, 1, 1)] * 3),
    "timestamp": pa.array([1, 2, 3], pa.timestamp("ns")),
    "decimal": pa.array([decimal.Decimal("1.5")] * 3),
    "binary": pa.array([b"\xff"] * 3),
    "brotli": pa.array([1, 2, 3]),
}
for bits in [8, 16, 32, 64]:
    most = 2 ** (bits - 1) - 1
    columns[f"i{bits}"] = pa.array([-most - 1, None, most], f"int{bits}")
    columns[f"u{bits}"] = pa.array([0, None, min(2**bits - 1, 2**63 - 1)], f"uint{bits}")
required = pa.field("required", pa.int64(), nullable=False)
pq.write_table(
    pa.table(columns).append_column(required, [[1, 2, 3]]),
    HERE / "types.parquet",
    row_group_size=2,
    compression={"string": "gzip", "i64": "gzip", "brotli": "brotli"},
    write_statistics=False,
)
