"""Verdicts for a Spark DataFrame, computed on the executors a batch of Arrow at a time. Needs the extra `spark`."""

import pyarrow
from pyspark.sql import Column, DataFrame
from pyspark.sql.functions import arrow_udf  # type: ignore[attr-defined, unused-ignore]
from pyspark.sql.types import BinaryType, BooleanType, NullType, StringType

from ._bulk import verify_many
from ._native import VerifyingKey

__all__ = ["with_verdicts"]


def with_verdicts(
    frame: DataFrame,
    *,
    public_key: str | Column | VerifyingKey = "public_key",
    message: str | Column = "message",
    signature: str | Column = "signature",
    output: str = "valid",
    rule: str = "strict",
    algorithm: str | None = None,
) -> DataFrame:
    """The frame with a boolean column `output`, which holds `tughra.verify_many`'s verdicts and is never null.

    The three inputs are names or expressions of binary type; the message may be a string. `public_key` may be one
    VerifyingKey for every row. Only they leave the JVM. A column that already has the name `output` is replaced.
    """
    one_key = public_key if isinstance(public_key, VerifyingKey) else None
    inputs = {"message": message, "signature": signature}
    if not isinstance(public_key, VerifyingKey):
        inputs["public_key"] = public_key

    # A mistake is reported here and now, and not by each task when the job runs.
    verify_many(one_key or [], [], [], rule, algorithm=algorithm)
    for role, field in zip(inputs, frame.select(*inputs.values()).schema, strict=True):
        is_text_message = role == "message" and isinstance(field.dataType, StringType)
        if not (is_text_message or isinstance(field.dataType, BinaryType | NullType)):
            found = field.dataType.simpleString()
            raise TypeError(f"{role} must be binary, not {found}; decode text with unhex or unbase64")

    def verdicts(messages: pyarrow.Array, signatures: pyarrow.Array, *keys: pyarrow.Array) -> pyarrow.Array:
        return verify_many(one_key or keys[0], messages, signatures, rule, algorithm=algorithm)

    return frame.withColumn(output, arrow_udf(verdicts, BooleanType())(*inputs.values()))
