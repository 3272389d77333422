#!/usr/bin/env python3
"""Write examples/records.jsonl: a small ledger, signed by the `cryptography` package.

Seeds come from public names and Ed25519 is deterministic, so every run is the same.
"""

import base64
import hashlib
import json
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

RECORD_COUNT = 48
ACCOUNTS = ("payroll", "treasury", "caf\u00e9", "refunds", "escrow")
OUTPUT = Path(__file__).resolve().parent.parent / "examples" / "records.jsonl"


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def make_record(number: int) -> dict[str, str]:
    """Make one signed transfer. Records take turns at the ways of writing bytes."""
    payer = ACCOUNTS[number % len(ACCOUNTS)]
    payee = ACCOUNTS[(number + 2) % len(ACCOUNTS)]
    seed = hashlib.sha256(f"example key: {payer}".encode()).digest()
    key = Ed25519PrivateKey.from_private_bytes(seed)
    text = f"transfer {number}: {payer} pays {payee} {number * 137 % 1000}.00"
    message = text.encode()
    field, value, encode = (
        ("message_base64", to_base64(message), to_base64),
        ("message", text, bytes.hex),
        ("message_hex", message.hex(), bytes.hex),
    )[number % 3]
    return {
        "id": f"tx-{number}",
        field: value,
        "public_key": encode(key.public_key().public_bytes_raw()),
        "signature": encode(key.sign(message)),
    }


def main() -> None:
    records = map(make_record, range(1, RECORD_COUNT + 1))
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    OUTPUT.write_bytes("".join(lines).encode())


if __name__ == "__main__":
    main()
