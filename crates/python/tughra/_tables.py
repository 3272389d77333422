"""Columns of lists, NumPy, pandas, Polars and Arrow, in and out. No library is imported unless the caller's is."""

import sys
from collections.abc import Set as AbstractSet
from typing import Any, Protocol, TypeAlias

from ._arguments import is_instance, is_of_pyarrow, items
from ._native import wrong_type


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Arrow: TypeAlias = ArrowArray | ArrowStream


def is_arrow(column: Any) -> bool:
    if is_instance(column, "pandas", "Series"):
        return is_instance(column.array, "pandas.arrays", "ArrowExtensionArray")
    return hasattr(column, "__arrow_c_array__") or hasattr(column, "__arrow_c_stream__")


def cells(name: str, column: Any) -> object:
    """A list, or an object that offers Arrow's PyCapsule interface."""
    if isinstance(column, list):
        return column
    if isinstance(column, AbstractSet) or is_instance(column, "pandas", "DataFrame"):
        raise wrong_type(name, "a list or a column", column)
    dtype: Any = getattr(column, "dtype", None)
    if is_instance(dtype, "numpy", "dtype") and dtype.kind == "S":
        raise TypeError(
            f"{name} has NumPy's dtype S, which drops trailing zero bytes; use a list or dtype=object, "
            "and do not call astype(bytes)"
        )
    if is_instance(column, "pandas", "Index") or is_instance(column, "pandas.api.extensions", "ExtensionArray"):
        return cells(name, sys.modules["pandas"].Series(column))  # Only a Series tells which of its values are nulls.
    if is_instance(column, "pandas", "Series"):
        if is_arrow(column):
            return column.array.__arrow_array__()
        return column.astype(object).where(column.notna(), None).tolist()
    # Polars, and what wraps it, exports such a column to Arrow as plain bytes that are the objects' addresses.
    holds_objects = str(dtype) == "Object"
    return column if is_arrow(column) and not holds_objects else items(name, column, "a list or a column")


def model_among(*columns: object) -> object:
    """The first column of a table library, which the result is to resemble."""
    return next((column for column in columns if is_arrow(column) or is_instance(column, "pandas", "Series")), None)


def like(model: Any, result: object, numpy_type: type) -> Any:
    """A list or an Arrow array, as a column of the model's library."""
    if is_instance(model, "polars", "Series"):
        return sys.modules["polars"].Series(result)
    if is_instance(model, "pandas", "Series"):
        pandas = sys.modules["pandas"]
        if isinstance(result, list):
            return pandas.Series(result, index=model.index, dtype=numpy_type)
        return pandas.Series(pandas.arrays.ArrowExtensionArray(sys.modules["pyarrow"].array(result)), index=model.index)
    if is_of_pyarrow(model):
        return sys.modules["pyarrow"].array(result)
    return result
