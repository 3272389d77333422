"""The numbers in the core's read-only memories."""

from collections.abc import Iterator

from . import curve
from .curve import D, P
from .program import BASE_WINDOW, CONSTANTS, HALF_BITS


def field_words() -> Iterator[tuple[int, str]]:
    """Four words for each odd multiple of B, then of 2^126 B. Three are the point's; the fourth may be a constant."""
    half = pow(2, -1, P)
    constants = iter(CONSTANTS.items())
    for shift in (0, HALF_BITS):
        point = curve.multiply(1 << shift, curve.BASE)
        twice = curve.add(point, point)
        for multiple in range(1, 1 << (BASE_WINDOW - 1), 2):
            x, y = point
            yield (y - x) * half % P, f"{multiple} * 2^{shift} B"
            yield (y + x) * half % P, ""
            yield D * x * y % P, ""
            name, value = next(constants, ("", 0))
            yield value, name and f"#{name}"
            point = curve.add(point, twice)


def root_fractions(degree: int, count: int) -> list[int]:
    """The first 64 bits after the point of the roots of the first primes (FIPS 180-4, sections 4.2.3 and 5.3.5)."""
    primes = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, n))]
    fractions = []
    for prime in primes[:count]:
        root = 0
        for bit in reversed(range(70)):
            if (root | 1 << bit) ** degree <= prime << (64 * degree):
                root |= 1 << bit
        fractions.append(root % 2**64)
    return fractions
