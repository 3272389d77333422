"""Times the installed package beside PyNaCl, PyJWT and the Rust call, on one thread, in interleaved rounds.

    cargo build --release --package tughra-python --example time_verify_many
    python scripts/bench_python.py target/release/examples/time_verify_many

Prints operation, peer, ns_min and ns_median for each item, tab-separated. Every result is checked.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import jwt
import pyarrow
import tughra
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl import signing

RECORDS = 16_384
SINGLES = 256
ROUNDS = 60

Columns = tuple[list[bytes], list[bytes], list[bytes]]
Timers = dict[tuple[str, str], Callable[[], float]]


def make_records(count: int) -> Columns:
    """Distinct keys and 64-byte messages."""
    rng = random.Random(0)
    keys = [tughra.SigningKey.from_seed(rng.randbytes(32)) for _ in range(count)]
    messages = [rng.randbytes(64) for _ in keys]
    return [bytes(key.verifying_key) for key in keys], messages, list(map(tughra.SigningKey.sign, keys, messages))


def timer(work: Callable[[], object], expected: object, items: int) -> Callable[[], float]:
    def run() -> float:
        start = time.perf_counter_ns()
        result = work()
        elapsed = time.perf_counter_ns() - start
        if result != expected:
            raise AssertionError("a timed call gave a wrong result")
        return elapsed / items

    return run


def singles(columns: Columns) -> Timers:
    rows = list(zip(*columns, strict=True))[:SINGLES]
    messages = columns[1][:SINGLES]
    ours, theirs = tughra.SigningKey.from_seed(bytes(32)), signing.SigningKey(bytes(32))
    signatures = [ours.sign(message) for message in messages]
    our_rows = [(tughra.VerifyingKey.from_bytes(key), message, signature) for key, message, signature in rows]
    their_rows = [(signing.VerifyKey(key), message, signature) for key, message, signature in rows]
    prepared, signed = ours.verifying_key.prepare(), list(zip(messages, signatures, strict=True))
    passed = [None] * SINGLES
    calls: dict[tuple[str, str], tuple[Callable[[], object], object]] = {
        ("sign", "tughra"): (lambda: list(map(ours.sign, messages)), signatures),
        ("sign", "pynacl"): (lambda: [theirs.sign(message).signature for message in messages], signatures),
        ("verify", "tughra"): (lambda: [key.verify(m, s) for key, m, s in our_rows], passed),  # type: ignore[func-returns-value]
        ("verify", "tughra/prepared"): (lambda: [prepared.verify(m, s) for m, s in signed], passed),  # type: ignore[func-returns-value]
        ("verify", "pynacl"): (lambda: [key.verify(m, s) for key, m, s in their_rows], messages),
        ("verify_many", "pynacl"): (lambda: [signing.VerifyKey(key).verify(m, s) for key, m, s in rows], messages),
    }
    return {name: timer(work, expected, SINGLES) for name, (work, expected) in calls.items()}


def bulk(columns: Columns) -> Timers:
    keys, messages, signatures = map(pyarrow.array, columns)
    verdicts = [True] * RECORDS
    return {
        ("verify_many", "tughra/lists"): timer(lambda: tughra.verify_many(*columns), verdicts, RECORDS),
        ("verify_many", "tughra/arrow"): timer(
            lambda: tughra.verify_many(keys, messages, signatures), pyarrow.array(verdicts), RECORDS
        ),
    }


def tokens() -> Timers:
    key, now = tughra.SigningKey.generate(), int(time.time())
    claims = [
        {"sub": f"user-{n}", "iss": "issuer", "aud": "api", "iat": now, "exp": now + 3600} for n in range(SINGLES)
    ]
    issued = list(map(tughra.jwt.Signer(key).sign, claims))
    verifier = tughra.jwt.Verifier(key.verifying_key, audience="api", issuer="issuer")
    parsed = Ed25519PublicKey.from_public_bytes(bytes(key.verifying_key))

    def decode(token: str) -> object:
        return jwt.decode(token, parsed, ["EdDSA"], audience="api", issuer="issuer")

    return {
        ("check_token", "tughra"): timer(lambda: list(map(verifier.verify, issued)), claims, SINGLES),
        ("check_token", "pyjwt"): timer(lambda: list(map(decode, issued)), claims, SINGLES),
    }


def main(rust_program: str) -> None:
    columns = make_records(RECORDS)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "records")
        file.write_bytes(b"".join(map(b"".join, zip(*columns, strict=True))))
        with subprocess.Popen([rust_program, file], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:

            def time_rust() -> float:
                assert rust.stdin and rust.stdout
                print(file=rust.stdin, flush=True)
                return int(rust.stdout.readline()) / RECORDS

            timers = singles(columns) | bulk(columns) | {("verify_many", "tughra/rust"): time_rust} | tokens()
            rounds = [[run() for run in timers.values()] for _ in range(ROUNDS)]
    print(f"back end: {tughra.backend()}", file=sys.stderr)
    for (operation, peer), times in zip(timers, zip(*rounds, strict=True), strict=True):
        print(operation, peer, round(min(times)), round(statistics.median(times)), sep="\t")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
