"""Detached signatures of files of any size, in constant memory: OpenSSH's SSHSIG, minisign's, signify's and raw EdDSA."""

import io
import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

from ._arguments import Bytes, Path, Source, one_or_many
from ._native import SigningKey, VerifyingKey, sign_file, verify_file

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

    The format is "sshsig", "minisign", "signify" or "raw". The default is sshsig; minisign if there is a trusted
    comment; and raw for Ed448, or with a variant or a context. The namespace is sshsig's, and "file" by default.
    A file that changes meanwhile raises OSError.
    """
    options = {"namespace": namespace, "variant": variant, "context": context}
    before = _state(_binary(file))
    signature = sign_file(key, file, options | {"format": format, "trusted_comment": trusted_comment})
    if _state(file) != before:
        raise OSError("the file changed while it was being signed")
    return signature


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
    keys = one_or_many("keys", keys, VerifyingKey, "a VerifyingKey")
    options = {"namespace": namespace, "variant": variant, "context": context}
    format, index, trusted_comment = verify_file(keys, _binary(file), signature, options)
    return Verified(format, keys[index], trusted_comment)


def _binary(file: object) -> object:
    if isinstance(file, io.TextIOBase):
        raise TypeError('file must be open in binary mode, but is open as text; open it with "rb"')
    return file


def _state(file: Any) -> tuple[int, int, int] | None:
    """The size and times of the regular file behind a file object. The library itself watches only what it opens."""
    try:
        if file.writable():
            file.flush()
        status = os.fstat(file.fileno())
    except (AttributeError, OSError):
        return None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if stat.S_ISREG(status.st_mode) else None
