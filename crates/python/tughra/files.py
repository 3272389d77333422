"""Detached signatures of files of any size, in constant memory: OpenSSH's SSHSIG, minisign's, and raw EdDSA."""

import io
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import BinaryIO

from ._io import Bytes, Path, Source, contents
from ._native import MAX_SIGNATURE_BYTES, SigningKey, VerifyingKey, sign_stream, verify_stream

__all__ = ["Verified", "sign", "verify"]


@dataclass(frozen=True)
class Verified:
    """What a good signature tells: its format, the key that made it, and minisign's trusted comment."""

    format: str
    key: VerifyingKey
    trusted_comment: str | None


def sign(
    key: SigningKey,
    file: str | Path | BinaryIO | Bytes,
    *,
    format: str | None = None,
    namespace: str | None = None,
    trusted_comment: str | None = None,
    variant: str | None = None,
    context: Bytes | str | None = None,
) -> bytes:
    """The contents of a signature file for a path, an open binary file from its position, or bytes.

    The format is "sshsig", "minisign" or "raw". The default is sshsig; minisign if there is a trusted comment; and raw
    for Ed448, or with a variant or a context. The namespace is sshsig's, and "file" by default.
    """
    with _opened(file) as stream:
        return sign_stream(key, stream, format, (namespace, variant, context), trusted_comment)


def verify(
    keys: VerifyingKey | Iterable[VerifyingKey],
    file: str | Path | BinaryIO | Bytes,
    signature: Source,
    *,
    namespace: str | None = None,
    variant: str | None = None,
    context: Bytes | str | None = None,
) -> Verified:
    """Checks that one of the keys signed the file, or raises InvalidSignature with the reason.

    The signature is the contents of a signature file in any of the formats, or its pathlib.Path.
    """
    keys = [keys] if isinstance(keys, VerifyingKey) else list(keys)
    signature = contents(signature, MAX_SIGNATURE_BYTES)
    with _opened(file) as stream:
        format, index, trusted_comment = verify_stream(keys, stream, signature, (namespace, variant, context))
    return Verified(format, keys[index], trusted_comment)


def _opened(file: str | Path | BinaryIO | Bytes) -> AbstractContextManager[BinaryIO]:
    if isinstance(file, str | os.PathLike):
        return open(file, "rb", buffering=0)
    if isinstance(file, io.TextIOBase):
        raise TypeError('the file is open as text; open it with "rb"')
    return io.BytesIO(file) if isinstance(file, Bytes) else nullcontext(file)
