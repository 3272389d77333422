"""JSON Web Tokens: EdDSA on both curves, and HS, RS, PS and ES at 256, 384 and 512."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from numbers import Real
from typing import Any

from . import _json
from ._arguments import Bytes, Source, items, one_or_many, require
from ._errors import InvalidToken
from ._native import SigningKey, TokenSigner, TokenVerifier, VerifyingKey, inspect_token

__all__ = ["Refusal", "Signer", "Unverified", "Verifier", "inspect"]


class Signer:
    """Issues tokens with one key and one header. Build it once; threads may share it.

    `alg` and `kid` default to those of the key's JWK. Without one, `alg` is EdDSA, HS256, RS256 or the curve's ES, and
    `kid` is the thumbprint, under which `tughra key jwks` publishes the key. `kid=""` leaves it out.
    """

    def __init__(
        self, key: SigningKey, *, alg: str | None = None, kid: str | None = None, typ: str | None = "JWT"
    ) -> None:
        self._signer = TokenSigner(key, {"alg": alg, "kid": kid, "typ": typ})

    def sign(self, claims: Mapping[str, Any], *, expires_in: float | timedelta | None = None) -> str:
        """A token of these claims, in which an aware datetime becomes seconds since 1970.

        `expires_in`, in seconds or as a timedelta, adds `exp`. Nothing else is added.
        """
        require("claims", claims, Mapping, "a dict")
        lifetime = None if expires_in is None else _span("expires_in", expires_in)
        if lifetime is not None and lifetime < timedelta(0):
            # A token that has expired already, as tests want one. The library's lifetimes are never negative.
            if "exp" in claims:
                raise ValueError("the claims have an exp already")
            claims, lifetime = {**claims, "exp": int(time.time() + lifetime.total_seconds())}, None
        return self._signer.sign(_write_claims(claims), lifetime)


@dataclass(frozen=True)
class Refusal:
    """A bad token among many, with the exception that `verify` would raise. It is false; the exception would be true."""

    error: InvalidToken

    def __bool__(self) -> bool:
        return False


class Verifier:
    """Checks tokens against fixed keys and demands. Build it once; threads may share it.

    `keys` is a key, a list of keys, or a JWK set or key file as bytes, text or a pathlib.Path. The key decides the
    algorithm, which `algorithms` can narrow. `exp` is required, `nbf` is checked if present, and a token with `aud` is
    refused until `audience` names it. `leeway` is in seconds. `now` fixes the clock, in seconds since 1970.

    `hmac=True` says that the file is a shared secret, or that a set's `oct` keys are the ones to use.
    """

    def __init__(
        self,
        keys: VerifyingKey | SigningKey | Iterable[VerifyingKey | SigningKey] | Source,
        *,
        audience: str | Iterable[str] | None = None,
        issuer: str | Iterable[str] | None = None,
        algorithms: str | Iterable[str] | None = None,
        typ: str | None = None,
        leeway: float | timedelta = 0,
        now: float | datetime | None = None,
        allow_any_audience: bool = False,
        allow_no_expiry: bool = False,
        allow_padding: bool = False,
        hmac: bool = False,
    ) -> None:
        trusted: Any = keys
        if not isinstance(keys, Bytes | str | os.PathLike):
            trusted = one_or_many("keys", keys, VerifyingKey | SigningKey, "a key file's contents or path, or a key")
            if not trusted:
                raise ValueError("no key was given")
        require("now", now, Real | datetime | None, "seconds since 1970 or a datetime")
        if (leeway := _span("leeway", leeway)) < timedelta(0):
            raise ValueError("leeway must not be negative")
        demands = {
            "audience": _demand("audience", audience) or [],
            "issuer": _demand("issuer", issuer) or [],
            "algorithms": _demand("algorithms", algorithms),
            "leeway": leeway,
            "now": _seconds(now) if isinstance(now, datetime) else now,
        }
        options = {
            "typ": typ,
            "allow_any_audience": allow_any_audience,
            "allow_no_expiry": allow_no_expiry,
            "allow_padding": allow_padding,
            "hmac": hmac,
        }
        self._verifier = TokenVerifier(trusted, demands, options)

    @property
    def skipped(self) -> list[str]:
        """Each entry of the key file that is not used, with the reason. A token that may be its is refused with that."""
        return self._verifier.skipped

    def verify(self, token: str | bytes) -> dict[str, Any]:
        """The claims of a good token. Any other raises InvalidToken with the reason, or its subclass ExpiredToken.

        White space and `Bearer ` around the token are ignored. A number that a float would change is a Decimal.
        """
        return _parsed(self._verifier.verify(token))

    def verify_many(self, tokens: Iterable[str | bytes]) -> list[dict[str, Any] | Refusal]:
        """For each token, its claims or a Refusal: the same verdicts as `verify` gives, sooner."""
        results: list[dict[str, Any] | Refusal] = []
        for verdict in self._verifier.verify_many(items("tokens", tokens, "a list of tokens")):
            try:
                results.append(_parsed(verdict) if isinstance(verdict, str) else Refusal(verdict))
            except InvalidToken as error:
                results.append(Refusal(error))
        return results


@dataclass(frozen=True)
class Unverified:
    """What a token says, when nothing has been checked. Anyone could have written it."""

    untrusted_header: dict[str, Any]
    untrusted_claims: dict[str, Any]


def inspect(token: str | bytes) -> Unverified:
    """Decodes a token and verifies nothing: for showing it, or for choosing the Verifier that will check it."""
    header, claims = inspect_token(token)
    return Unverified(_parsed(header), _parsed(claims))


def _demand(name: str, values: str | Iterable[str] | None) -> list[str] | None:
    """An empty list must not come to mean that anything will do."""
    if values is None:
        return None
    if listed := one_or_many(name, values, str, "a str"):
        return listed
    raise ValueError(f"{name} is empty, so no token could pass")


def _parsed(text: str) -> dict[str, Any]:
    try:
        members: dict[str, Any] = _json.loads(text)
    except ValueError as error:
        raise InvalidToken(f"the claims do not fit: {error}") from None
    return members


def _span(name: str, span: float | timedelta) -> timedelta:
    require(name, span, Real | timedelta, "seconds or a timedelta")
    try:
        return span if isinstance(span, timedelta) else timedelta(seconds=float(span))
    except (OverflowError, ValueError):
        raise ValueError(f"{name} is out of range") from None


def _seconds(moment: object) -> int:
    if not isinstance(moment, datetime):
        raise TypeError(f"claims cannot hold a value of the type {type(moment).__name__}, only JSON's and datetime")
    if moment.utcoffset() is None:
        raise ValueError("a datetime needs a time zone, as in datetime.now(timezone.utc)")
    return int(moment.timestamp())


_write_claims = _json.writer(_seconds)
