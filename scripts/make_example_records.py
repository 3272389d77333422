#!/usr/bin/env python3
"""Write the signed records in examples/, with the `cryptography` package.

Seeds come from public names and Ed25519 is deterministic, so every run is the same.
"""

import base64
import hashlib
import json
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

RECORD_COUNT = 48
ACCOUNTS = ("payroll", "treasury", "caf\u00e9", "refunds", "escrow")
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def example_key(name: str) -> Ed25519PrivateKey:
    seed = hashlib.sha256(f"example key: {name}".encode()).digest()
    return Ed25519PrivateKey.from_private_bytes(seed)


def make_webhook(number: int) -> dict[str, object]:
    """Make one request as a gateway logs it. The time and the body are signed."""
    timestamp = 1_790_000_000 + 47 * number
    event = {"type": "invoice.paid", "invoice": number, "cents": number * 1370}
    body = json.dumps(event)
    signature = example_key("app").sign(f"{timestamp}.{body}".encode())
    return {
        "id": f"evt-{number}",
        "timestamp": timestamp,
        "body": body,
        "sig": to_base64(signature),
    }


def make_record(number: int) -> dict[str, object]:
    """Make one signed transfer. Records take turns at the ways of writing bytes."""
    payer = ACCOUNTS[number % len(ACCOUNTS)]
    payee = ACCOUNTS[(number + 2) % len(ACCOUNTS)]
    key = example_key(payer)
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
    for name, make in ("records.jsonl", make_record), ("webhooks.jsonl", make_webhook):
        records = map(make, range(1, RECORD_COUNT + 1))
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (EXAMPLES / name).write_bytes("".join(lines).encode())
    public_key = example_key("app").public_key()
    pem = public_key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    (EXAMPLES / "app.pub").write_bytes(pem)


if __name__ == "__main__":
    main()
