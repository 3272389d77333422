"""Ed25519's curve in plain integers (RFC 8032, section 5.1). Slow and variable-time: for tables and tests."""

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)

Point = tuple[int, int]
Projective = tuple[int, int, int]
IDENTITY: Point = (0, 1)


def recover_x(y: int, odd: int) -> int | None:
    """The x of that parity on the curve, if there is one. Zero stands for either parity."""
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * SQRT_MINUS_ONE % P):
        if x * x % P == square:
            return x if x % 2 == odd else -x % P
    return None


def _base_point() -> Point:
    y = 4 * pow(5, -1, P) % P
    x = recover_x(y, 0)
    assert x is not None
    return x, y


BASE = _base_point()


def _add(first: Projective, second: Projective) -> Projective:
    """The curve's addition law, which has no exceptions, with its denominators cleared."""
    (x1, y1, z1), (x2, y2, z2) = first, second
    z, xx, yy = z1 * z2 % P, x1 * x2 % P, y1 * y2 % P
    product = D * xx * yy % P
    under_x, under_y = (z * z + product) % P, (z * z - product) % P
    return z * (x1 * y2 + x2 * y1) * under_y % P, z * (yy + xx) * under_x % P, under_x * under_y % P


def _affine(point: Projective) -> Point:
    inverse = pow(point[2], -1, P)
    return point[0] * inverse % P, point[1] * inverse % P


def add(first: Point, second: Point) -> Point:
    return _affine(_add((*first, 1), (*second, 1)))


def multiply(scalar: int, point: Point) -> Point:
    total = (*IDENTITY, 1)
    for bit in f"{scalar:b}":
        total = _add(total, total)
        if bit == "1":
            total = _add(total, (*point, 1))
    return _affine(total)
