"""What the modules share in taking their arguments. A wrong type is a TypeError that names the argument."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._native import could_be_secret, is_view_of_other_items, wrong_type

Bytes: TypeAlias = bytes | bytearray | memoryview
Path: TypeAlias = os.PathLike[str]
Source: TypeAlias = Bytes | str | Path
"""A small file's contents, or its path. A str is always contents: a stranger's text must never name a file."""


def is_of(value: object, kind: Any) -> bool:
    """As isinstance, but a memoryview counts only if it is of bytes."""
    return isinstance(value, kind) and not is_view_of_other_items(value)


def is_instance(column: object, library: str, kind: str) -> bool:
    return isinstance(column, getattr(sys.modules.get(library), kind, ()))


def is_of_pyarrow(column: object) -> bool:
    return is_instance(column, "pyarrow", "Array") or is_instance(column, "pyarrow", "ChunkedArray")


def require(name: str, value: object, kind: Any, takes: str) -> None:
    if not is_of(value, kind):
        raise wrong_type(name, takes, value)


def items(name: str, values: Any, takes: str) -> list[Any]:
    """The items of a collection. Text, bytes and other buffers are one value, though Python can iterate over them."""
    if is_of_pyarrow(values):
        return list(values.to_pylist())
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise wrong_type(name, takes, values)
    if hasattr(values, "__array_interface__") and getattr(values, "ndim", None) == 1:
        return list(values.tolist())  # type: ignore[attr-defined]
    if hasattr(values, "__array_interface__") or _has_buffer(values):
        raise wrong_type(name, takes, values)
    return list(values)


def one_or_many(name: str, values: Any, kind: Any, takes: str) -> list[Any]:
    """A list of values of this kind, from one of them or from a collection."""
    if is_of(values, kind):
        return [values]
    listed = items(name, values, f"{takes}, or a list of those")
    for index, value in enumerate(listed):
        require(f"{name}[{index}]", value, kind, takes)
    return listed


def read_if_path(source: object, limit: int) -> bytes | None:
    """The native module reads a `Source` with this, so that a failure is Python's usual OSError."""
    if not isinstance(source, os.PathLike):
        return None
    try:
        with open(source, "rb") as file:
            return file.read(limit)
    except OSError as error:
        if not could_be_secret(os.fsdecode(source)):
            raise
        number, cause = error.errno, error.strerror
    # Raised out here, so that the first exception, which quotes the path, is not its context.
    raise OSError(number, f"{cause}; the path is not shown, as it could be a key: give a key's text as a str")


def _has_buffer(value: Any) -> bool:
    try:
        memoryview(value)
    except TypeError:
        return False
    return True
