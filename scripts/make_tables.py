#!/usr/bin/env python3
"""Writes the base points' comb tables to crates/eddsa/tables, from the curves' definitions in RFC 8032.

For digits of `width` bits, row i holds 1 to 2^(width-1) times 2^(width i) B. An entry is y + x, y - x and 2dxy, each
in little-endian bytes. It shares no code with the engine, whose tests compute every entry again.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

Point = tuple[int, int]


@dataclass(frozen=True)
class Curve:
    """The curve -x^2 + y^2 = 1 + d x^2 y^2 modulo p, and a base point whose order has `order_bits` bits."""

    p: int
    d: int
    base: Point
    order_bits: int

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2) = first, second
        cross = self.d * x1 * x2 * y1 * y2
        return (
            (x1 * y2 + y1 * x2) * pow(1 + cross, -1, self.p) % self.p,
            (y1 * y2 + x1 * x2) * pow(1 - cross, -1, self.p) % self.p,
        )

    def entry(self, point: Point) -> bytes:
        x, y = point
        length = (self.p.bit_length() + 7) // 8
        return b"".join((value % self.p).to_bytes(length, "little") for value in (y + x, y - x, 2 * self.d * x * y))

    def comb(self, width: int) -> bytes:
        entries = []
        row_base = self.base
        for _ in range(0, self.order_bits + 1, width):
            multiple = (0, 1)
            for _ in range(1 << (width - 1)):
                multiple = self.add(multiple, row_base)
                entries.append(self.entry(multiple))
            row_base = self.add(multiple, multiple)
        return b"".join(entries)


def ed25519() -> Curve:
    p = 2**255 - 19
    x = 15112221349535400772501151409588531511454012693041857206046113283949847762202
    return Curve(p, -121665 * pow(121666, -1, p) % p, (x, 4 * pow(5, -1, p) % p), 253)


def ed448() -> Curve:
    """The curve that the engine works on, and the image there of Ed448's base point under the 4-isogeny."""
    p = 2**448 - 2**224 - 1
    x = int(
        "22458004029592430018760433409989603624678964163256413424612546168695"
        "0415467406032909029192869357953282578032075146446173674602635247710"
    )
    y = int(
        "29881921007848149267601793044393067343754404015408024209592824137233"
        "1506189835876003536878655418784733982303233503462500531545062832660"
    )
    image = (2 * x * y * pow(y * y - x * x, -1, p) % p, (y * y + x * x) * pow(2 - y * y - x * x, -1, p) % p)
    return Curve(p, -39082 % p, image, 446)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare the tables, and write nothing")
    arguments = parser.parse_args()
    folder = Path(__file__).resolve().parent.parent / "crates" / "eddsa" / "tables"
    for name, curve, width in [("ed25519", ed25519(), 5), ("ed25519", ed25519(), 7), ("ed448", ed448(), 5)]:
        path, table = folder / f"{name}-width{width}.bin", curve.comb(width)
        if not arguments.check:
            path.write_bytes(table)
        elif path.read_bytes() != table:
            raise SystemExit(f"{path} is not what this script writes")


if __name__ == "__main__":
    main()
