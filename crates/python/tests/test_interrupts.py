"""Ctrl-C is answered promptly by calls that would take seconds.

Each runs in a process of its own, which then exits while the abandoned work is still going.
"""

import subprocess
import sys

import pytest

PROGRAM = """
import mmap, signal, time, tughra
from tughra.credentials import IssuerKey
key = tughra.SigningKey.generate()
public, signature = key.verifying_key, key.sign(b"")
{setup}
signal.signal(signal.SIGALRM, signal.default_int_handler)
start = time.monotonic()
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    {call}
except KeyboardInterrupt:
    print(time.monotonic() - start)
"""
# Zeros that were never written take no memory.
HUGE = "huge = bytes(4 << 30)"
ROWS = "import pyarrow as pa; rows = [pa.chunked_array([pa.array([it] * 40_000)] * 25) for it in (b'', signature)]"
RSA = (
    "from cryptography.hazmat.primitives import asymmetric, serialization as it; "
    "rsa = tughra.SigningKey.load(asymmetric.rsa.generate_private_key(65537, 4096)"
    ".private_bytes(it.Encoding.DER, it.PrivateFormat.PKCS8, it.NoEncryption()))"
)
DOCUMENT = "document = list(range(30_000))"
ISSUER = f"{DOCUMENT}; issuer = IssuerKey.generate(document)"


@pytest.mark.parametrize(
    ("setup", "call"),
    [
        (HUGE, "key.sign(huge)"),
        (HUGE, "key.sign(memoryview(huge))"),
        (HUGE, "public.verify(huge, signature)"),
        (HUGE, "tughra.verify_many(public, [huge] * 9, [signature] * 9)"),
        (HUGE, "tughra.files.sign(key, huge)"),
        ("large = bytes(200 << 20)", "tughra.sign_many(key, [large] * 20)"),
        (RSA, "tughra.sign_many(rsa, [b''] * 1000)"),
        (ROWS, "tughra.verify_many(public, *rows)"),
        (DOCUMENT, "IssuerKey.generate(document, 'ps')"),
        (DOCUMENT, "IssuerKey.generate(document, 'cl')"),
        (ISSUER, "issuer.issue(document)"),
        ("", "key.export('minisign', password='p')"),
    ],
)
def test_a_signal_is_answered_at_once(setup, call):
    program = PROGRAM.format(setup=setup, call=call)
    assert float(subprocess.check_output([sys.executable, "-c", program], text=True, timeout=120)) < 1
