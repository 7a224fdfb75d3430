"""Writes this folder's files, each with the library that it is named for.

Run it here, with pandas, pyarrow, fastparquet, Polars, DuckDB, openpyxl, XlsxWriter and xlwt; or
with the argument `spark`, and PySpark.
"""

import datetime
import decimal
import shutil
import sys
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

pd.options.future.infer_string = False  # Which fastparquet needs.
ROWS = pd.DataFrame(
    {
        "x": [None if i == 1 else i * 5 % 17 / 4 for i in range(12)],
        "day": [datetime.date(2024, 1, 1) + datetime.timedelta(i * 17 % 90) for i in range(12)],
        "y": np.round(np.sin(np.arange(12)), 3),
        "kind": ["a, b"] * 6 + ["it's"] * 6,
    }
)
NOON = datetime.datetime(2024, 6, 1, 12)


def parquet():
    import duckdb
    import polars

    for codec in "snappy", "gzip", "brotli", "zstd", "lz4":
        ROWS.to_parquet(f"same/pandas-{codec}.parquet", compression=codec)
    table = pa.Table.from_pandas(ROWS)
    pq.write_table(table, "same/pyarrow-groups.parquet", row_group_size=5, data_page_version="2.0")
    encodings = {"x": "BYTE_STREAM_SPLIT", "day": "DELTA_BINARY_PACKED", "kind": "DELTA_BYTE_ARRAY"}
    pq.write_table(
        table, "same/pyarrow-delta.parquet", use_dictionary=False, column_encoding=encodings
    )
    ROWS.astype({"day": "datetime64[ns]"}).to_parquet(
        "same/fastparquet.parquet", engine="fastparquet", compression="LZ4"
    )
    polars.from_arrow(table).write_parquet("same/polars.parquet")
    duckdb.sql("copy (from 'same/polars.parquet') to 'same/duckdb.parquet'")
    types = {
        "half": pa.array([np.float16(0.5), None]),
        "single": pa.array([-999.9, None], pa.float32()),
        "small": pa.array([-3, None], pa.int8()),
        "long": pa.array([2**53 + 1, None]),
        "unsigned": pa.array([2**63 + 1, None], pa.uint64()),
        "price": pa.array([decimal.Decimal("-1.50"), None]),
        "flag": pa.array([True, None]),
        "code": pa.array(["007", None]),
        "region": pa.array(["NA", None]),
        "grade": pa.array([10, None]).dictionary_encode(),
        "key": pa.array([uuid.UUID(int=2**127 + 1).bytes, None], pa.uuid()),
        "blob": pa.array([b"\x00\xff", None]),
        "list": pa.array([[1, 2], None]),
        "record": pa.array([{"a": 1, "b": "c"}, None]),
        "day": pa.array([NOON.date(), None]),
        "local": pa.array([NOON, None], pa.timestamp("ns")),
        "instant": pa.array([NOON, None], pa.timestamp("ms", "Europe/Berlin")),
        "clock": pa.array([NOON.time(), None]),
        "seconds": pa.array([90, None], pa.duration("s")),
        "nanos": pa.array([90 * 10**9, None], pa.duration("ns")),
    }
    pq.write_table(pa.table(types), "types/pyarrow.parquet")
    shared = pa.table(types).select(["price", "instant", "nanos", "region"])
    polars.from_arrow(shared).write_parquet("types/polars.parquet")
    duckdb.sql(
        "copy (select -1.50 price, timestamptz '2024-06-01 12:00:00Z' instant,"
        " interval 90 second nanos, 'NA' region) to 'types/duckdb.parquet'"
    )
    frame = shared.drop(["price"]).to_pandas().astype({"region": object})
    frame.to_parquet("types/fastparquet.parquet", engine="fastparquet")


def workbooks():
    import openpyxl
    import xlwt

    ROWS.to_excel("same/openpyxl.xlsx", index=False, startrow=2, startcol=1, engine="openpyxl")
    ROWS.to_excel("same/xlsxwriter.xlsx", index=False, engine="xlsxwriter")
    ROWS.set_index(["kind", "day"]).to_excel("merged.xlsx", engine="openpyxl")
    rows = [list(ROWS), *ROWS.astype(object).where(ROWS.notna(), None).values.tolist()]
    book = openpyxl.Workbook(iso_dates=True)
    book.active.append(["About the trial"])
    sheet = book.create_sheet("Data")
    old = xlwt.Workbook()
    old_sheet = old.add_sheet("Data")
    for i, row in enumerate(rows):
        sheet.append(row)
        sheet.cell(i + 1, 1).number_format = r"_-* #,##0.00\ _D_M_-"
        for j, cell in enumerate(row):
            old_sheet.write(i, j, cell, xlwt.easyxf(num_format_str="dd/mm/yy" if j == 1 else "0"))
    book.save("same/iso-dates.xlsx")
    old.save("same/xlwt.xls")
    book.copy_worksheet(sheet).title = "June"
    book.save("two-tables.xlsx")
    mixed = {"a": ["1,5", 2.25], "wait": [datetime.timedelta(hours=36), None], "b": ["#DIV/0!", 1]}
    book = openpyxl.Workbook()
    for row in list(mixed), *zip(*mixed.values(), strict=True):
        book.active.append(row)
    book.save("mixed.xlsx")
    for engine in "openpyxl", "xlsxwriter":
        ROWS.assign(x="=C2*2").to_excel(f"formulas-{engine}.xlsx", index=False, engine=engine)


def spark():
    from pyspark.sql import SparkSession

    session = SparkSession.builder.master("local[1]").getOrCreate()
    rows = session.read.parquet("same/polars.parquet")
    rows.write.partitionBy("kind").parquet("same/spark-partitions", compression="lz4")
    rows.repartitionByRange(2, "kind").write.parquet("same/spark-parts")
    session.sql(
        "select -1.50 price, timestamp '2024-06-01 12:00:00Z' instant,"
        " interval 90 seconds nanos, 'NA' region"
    ).write.parquet("types/spark")
    for checksum in Path().rglob(".*.crc"):
        checksum.unlink()


if sys.argv[1:] == ["spark"]:
    spark()
else:
    for folder in "same", "types":
        shutil.rmtree(folder, ignore_errors=True)
        Path(folder).mkdir()
    ROWS.to_csv("rows.csv", index=False)
    parquet()
    workbooks()
