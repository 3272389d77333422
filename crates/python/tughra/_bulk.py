"""Bulk calls, on whichever kind of column the caller has. No table library is imported unless the caller's is."""

import sys
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, Protocol, TypeAlias, overload

from ._io import Bytes
from ._native import SigningKey, VerifyingKey, sign_column, verify_columns


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Arrow: TypeAlias = ArrowArray | ArrowStream
Keys: TypeAlias = VerifyingKey | Bytes | Iterable[VerifyingKey | Bytes | None]
Messages: TypeAlias = Iterable[Bytes | str | None]
Signatures: TypeAlias = Iterable[Bytes | None]


@overload
def verify_many(
    public_keys: Keys | Arrow,
    messages: Arrow,
    signatures: Signatures | Arrow,
    rule: str = ...,
    *,
    algorithm: str | None = ...,
    threads: int = ...,
) -> Any: ...
@overload
def verify_many(
    public_keys: Keys,
    messages: Messages,
    signatures: Signatures,
    rule: str = ...,
    *,
    algorithm: str | None = ...,
    threads: int = ...,
) -> list[bool]: ...
@overload
def verify_many(
    public_keys: Keys | Arrow,
    messages: Messages,
    signatures: Signatures | Arrow,
    rule: str = ...,
    *,
    algorithm: str | None = ...,
    threads: int = ...,
) -> Any: ...
def verify_many(
    public_keys: Keys | Arrow,
    messages: Messages | Arrow,
    signatures: Signatures | Arrow,
    rule: str = "strict",
    *,
    algorithm: str | None = None,
    threads: int = 1,
) -> Any:
    """A verdict for each row: what `VerifyingKey.verify` would decide, whatever the other rows hold.

    Lists give a list of bool. Columns of pyarrow, Polars or pandas give a column of the same library, and Arrow data
    is not copied. `public_keys` may be one key for every row. Messages may be text, which stands for its UTF-8.

    A null, or a key or signature of the wrong length, is False. Columns of unequal length raise ValueError.
    A key's length tells its curve, unless `algorithm` admits only "ed25519" or "ed448".
    """
    if threads < 1:
        raise ValueError("threads must be at least 1")
    if isinstance(public_keys, Bytes):
        public_keys = VerifyingKey.from_bytes(public_keys)
    keys = public_keys if isinstance(public_keys, VerifyingKey) else _column("public_keys", public_keys)
    columns = keys, _column("messages", messages), _column("signatures", signatures)
    model, as_arrow = _model((messages, signatures, public_keys))
    return _like(model, verify_columns(columns, rule, algorithm, threads, as_arrow), bool)


@overload
def sign_many(key: SigningKey, messages: Arrow) -> Any: ...
@overload
def sign_many(key: SigningKey, messages: Iterable[Bytes | str]) -> list[bytes]: ...
@overload
def sign_many(key: SigningKey, messages: Messages) -> Any: ...
def sign_many(key: SigningKey, messages: Messages | Arrow) -> Any:
    """What `key.sign` gives for each message, sooner, in a list or a column like the one given. A null gives a null."""
    model, as_arrow = _model((messages,))
    return _like(model, sign_column(key, _column("messages", messages), as_arrow), object)


def _is(column: object, library: str, kind: str) -> bool:
    return isinstance(column, getattr(sys.modules.get(library), kind, ()))


def _is_arrow(column: Any) -> bool:
    if _is(column, "pandas", "Series"):
        return _is(column.array, "pandas.arrays", "ArrowExtensionArray")
    return hasattr(column, "__arrow_c_array__") or hasattr(column, "__arrow_c_stream__")


def _column(name: str, column: Any) -> object:
    """A list, or an object that offers Arrow's PyCapsule interface."""
    if isinstance(column, Bytes | str | AbstractSet | Mapping):
        raise TypeError(f"{name} must be a list or a column, not {type(column).__name__}")
    if _is(column, "pandas", "Series"):
        if _is_arrow(column):
            return column.array.__arrow_array__()
        return column.astype(object).where(column.notna(), None).tolist()
    if _is(column, "numpy", "ndarray") and column.dtype.kind == "S":
        raise TypeError(f"{name} has NumPy's dtype S, which drops trailing zero bytes; use a list or dtype=object")
    return column if isinstance(column, list) or _is_arrow(column) else list(column)


def _model(columns: tuple[object, ...]) -> tuple[object, bool]:
    """The first column of a table library, which the result is to resemble, and whether it is Arrow's."""
    model = next((column for column in columns if _is_arrow(column) or _is(column, "pandas", "Series")), None)
    return model, _is_arrow(model)


def _like(model: Any, result: object, numpy_type: type) -> Any:
    if _is(model, "polars", "Series"):
        return sys.modules["polars"].Series(result)
    if _is(model, "pandas", "Series"):
        pandas = sys.modules["pandas"]
        if isinstance(result, list):
            return pandas.Series(result, index=model.index, dtype=numpy_type)
        return pandas.Series(pandas.arrays.ArrowExtensionArray(sys.modules["pyarrow"].array(result)), index=model.index)
    if _is(model, "pyarrow", "Array") or _is(model, "pyarrow", "ChunkedArray"):
        return sys.modules["pyarrow"].array(result)
    return result
