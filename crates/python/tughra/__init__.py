"""Sign and verify, fast: messages, tables, files, tokens and credentials. The code has had no outside audit.

`tughra.files`, `tughra.jwt`, `tughra.credentials` and `tughra.spark` each do one further job.
"""

from . import credentials, files, jwt
from ._bulk import sign_many, verify_many
from ._errors import (
    Error,
    ExpiredToken,
    InvalidCredential,
    InvalidKey,
    InvalidSignature,
    InvalidToken,
    PasswordNeeded,
    WrongPassword,
)
from ._native import VERSION as _VERSION
from ._native import SigningKey, VerifyingKey, backend

__version__ = _VERSION
__all__ = [
    "Error",
    "ExpiredToken",
    "InvalidCredential",
    "InvalidKey",
    "InvalidSignature",
    "InvalidToken",
    "PasswordNeeded",
    "SigningKey",
    "VerifyingKey",
    "WrongPassword",
    "backend",
    "credentials",
    "files",
    "jwt",
    "sign_many",
    "verify_many",
]
