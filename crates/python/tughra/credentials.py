"""An issuer signs many attributes once. The holder later shows only some, and no two showings can be linked.

Keys, credentials and presentations are the JSON text of the files that `tughra credential` reads and writes. Whoever
has a credential can present it: there is no holder binding.
"""

import json
from collections.abc import Iterable
from typing import Any

from . import _native
from ._errors import InvalidCredential
from ._io import Bytes, Path, one_or_many

__all__ = ["Credential", "IssuerKey", "PublicKey"]


class Credential:
    """A credential that has been checked, from `PublicKey.verify_credential`."""

    def __init__(self, native: _native.Credential) -> None:
        self._native = native

    def present(self, disclose: str | Iterable[str], *, nonce: Bytes | str) -> str:
        """A fresh presentation for the verifier's nonce, which shows what these JSON Pointers lead to."""
        return self._native.present(one_or_many(disclose), nonce)


class PublicKey:
    """An issuer's public key. The first use prepares it, so keep it. Threads may share it."""

    def __init__(self, native: _native.IssuerPublicKey) -> None:
        self._native = native

    @classmethod
    def from_json(cls, text: str) -> "PublicKey":
        """Reads a public key file, or the public half of a secret one. Raises InvalidKey."""
        return cls(_native.IssuerPublicKey.from_json(_without_mark(text)))

    def to_json(self) -> str:
        """The text of the public key file."""
        return self._native.to_json()

    @property
    def scheme(self) -> str:
        """The name that `IssuerKey.generate` takes."""
        return self._native.scheme()

    @property
    def pointers(self) -> list[str]:
        """The JSON Pointer of each attribute."""
        return self._native.pointers()

    def verify_credential(self, credential: str) -> Credential:
        """The holder's check of a credential, and of this key. Raises InvalidCredential."""
        return Credential(self._native.verify_credential(_without_mark(credential)))

    def verify_presentation(self, presentation: str, *, nonce: Bytes | str) -> Any:
        """The document with all that is hidden left out. Raises InvalidCredential.

        The holder chose what to disclose, so see that the result has what you asked for.
        """
        disclosed = self._native.verify_presentation(_without_mark(presentation), nonce)
        try:
            return json.loads(disclosed)
        except ValueError as error:  # Python limits the digits of an integer.
            raise InvalidCredential(f"the attributes do not fit: {error}") from None


class IssuerKey:
    """An issuer's secret key, for documents of one shape."""

    def __init__(self, native: _native.IssuerKey) -> None:
        self._native = native

    @classmethod
    def generate(cls, template: Any, scheme: str = "bbs") -> "IssuerKey":
        """A key for documents of the template's shape. Its values are ignored.

        The scheme is "bbs", "bbs-shake256", "bbs-plus", "bbs-plus-g2", "ps", "cl" or "cl-2048".
        """
        return cls(_native.IssuerKey.generate(scheme, json.dumps(template, allow_nan=False)))

    @classmethod
    def from_json(cls, text: str) -> "IssuerKey":
        """Reads a secret key file. Raises InvalidKey."""
        return cls(_native.IssuerKey.from_json(_without_mark(text)))

    def to_json(self) -> str:
        """The text of the secret key file."""
        return self._native.to_json()

    def save(self, path: str | Path) -> None:
        """Writes the secret key to a new file that only its owner can read. Raises FileExistsError if there is one."""
        self._native.save(path)

    @property
    def public_key(self) -> PublicKey:
        """The public half."""
        return PublicKey(self._native.public_key())

    def issue(self, attributes: Any) -> str:
        """The credential for a document. A missing or extra attribute raises ValueError, which names it."""
        return self._native.issue(json.dumps(attributes, allow_nan=False))


def _without_mark(text: str) -> str:
    """`Path.read_text` keeps the byte-order mark that some editors write."""
    return str.removeprefix(text, "\ufeff")
