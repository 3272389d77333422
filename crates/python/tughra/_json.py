"""JSON in which no number changes its value. One that a float or an int cannot hold is a Decimal."""

import json
import math
import os
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

# The json module cannot write a number from its digits. So a Decimal is written as a string between two of these
# marks, which nobody outside this process can know, and the marks are then cut out with their quotes.
_MARK = os.urandom(16).hex()


def loads(text: str) -> Any:
    """Raises ValueError for an exponent beyond a Decimal's, which is about 10^18."""
    try:
        return _DECODER.decode(text)
    except ValueError:  # Python limits the digits of an int.
        return _LONG_DECODER.decode(text)


def writer(convert: Callable[[object], object]) -> Callable[[object], str]:
    """A function that writes JSON. `convert` is given each value of a type that JSON lacks, and may raise TypeError."""

    def default(value: object) -> object:
        if isinstance(value, Decimal):
            if not value.is_finite():
                raise ValueError(f"JSON has no number {value}")
            return f"{_MARK}{Decimal(value)}{_MARK}"
        return dict(value) if isinstance(value, Mapping) else convert(value)

    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=default).encode
    return lambda value: encode(value).replace(f'"{_MARK}', "").replace(f'{_MARK}"', "")


def _fraction(digits: str) -> float | Decimal:
    """A float if it prints as the same number, as 0.1 does."""
    rounded = float(digits)
    if repr(rounded) == digits:
        return rounded
    exact = _decimal(digits)
    return rounded if math.isfinite(rounded) and Decimal(repr(rounded)) == exact else exact


def _integer(digits: str) -> int | Decimal:
    try:
        return int(digits)
    except ValueError:
        return _decimal(digits)


def _decimal(digits: str) -> Decimal:
    try:
        exact = Decimal(digits)
    except ArithmeticError:
        exact = Decimal("NaN")  # As it is where the caller's context traps nothing.
    if exact.is_nan():
        raise ValueError("a number's exponent is too large for Python")
    return exact


_DECODER = json.JSONDecoder(parse_float=_fraction)
_LONG_DECODER = json.JSONDecoder(parse_float=_fraction, parse_int=_integer)
