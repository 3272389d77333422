"""Times `with_verdicts` from Parquet to Parquet, on a local cluster: python scripts/bench_spark.py EXECUTORS

Beside it runs the same job with a function that takes the same Arrow batches and verifies nothing, which is Spark's
own time. Prints the best of each in seconds, after a round that warms the JVMs.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import local_spark
import pyarrow
import pyarrow.parquet
from bench_python import make_records
from pyspark.sql import SparkSession
from pyspark.sql.functions import arrow_udf  # type: ignore[attr-defined, unused-ignore]
from pyspark.sql.types import BooleanType
from tughra.spark import with_verdicts

FILES = 8
FILE_ROWS = 125_000
ROUNDS = 3


def main(executors: int, folder: Path) -> None:
    names, source, output = ["public_key", "message", "signature"], folder / "records", folder / "checked"
    source.mkdir()
    # The files are alike, but no key occurs twice in a batch.
    table = pyarrow.table(list(make_records(FILE_ROWS)), names)
    for number in range(FILES):
        pyarrow.parquet.write_table(table, source / f"{number}.parquet")

    os.environ.update(local_spark.environment(executors, folder, sys.executable))
    spark = SparkSession.builder.getOrCreate()
    records = spark.read.parquet(str(source))

    def nothing(*columns: pyarrow.Array) -> pyarrow.Array:
        return columns[0].is_valid()

    jobs = {
        "with_verdicts": with_verdicts(records),
        "spark_alone": records.withColumn("valid", arrow_udf(nothing, BooleanType())(*names)),
    }
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(1 + ROUNDS):
        for name, job in jobs.items():
            start = time.perf_counter()
            job.write.mode("overwrite").parquet(str(output))
            seconds[name].append(time.perf_counter() - start)
            valid = pyarrow.parquet.read_table(output, columns=["valid"])["valid"].combine_chunks().true_count
            if valid != FILES * FILE_ROWS:
                raise AssertionError("a timed job gave a wrong result")
    spark.stop()
    for name, (_, *times) in seconds.items():
        print(name, f"{min(times):.2f} s", f"{FILES * FILE_ROWS / min(times):,.0f} records a second", sep="\t")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__), Path(scratch))
