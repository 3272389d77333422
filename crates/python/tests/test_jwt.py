import json
from datetime import datetime, timedelta, timezone

import jwt as pyjwt
import pytest
import tughra
from tughra import jwt

CLAIMS = {"sub": "zoë", "aud": "api", "iss": "us", "exp": 4_102_444_800, "large": 10**40, "list": [1.5, None]}


@pytest.mark.parametrize(
    ("kind", "alg"),
    [
        ("ed25519", "EdDSA"),
        ("ed448", "EdDSA"),
        ("hmac", "HS256"),
        ("rsa", "RS256"),
        ("rsa", "PS384"),
        ("p256", "ES256"),
    ],
)
def test_pyjwt_and_the_package_check_each_other(kind, alg):
    secret = "a shared secret of enough length, for once"
    key = tughra.SigningKey.from_hmac_secret(secret) if kind == "hmac" else tughra.SigningKey.generate(kind)
    signing, verifying = (secret, secret) if kind == "hmac" else (key.export(), key.verifying_key.export())
    assert pyjwt.decode(jwt.Signer(key, alg=alg).sign(CLAIMS), verifying, [alg], audience="api") == CLAIMS
    assert jwt.Verifier(key, audience="api").verify(pyjwt.encode(CLAIMS, signing, alg)) == CLAIMS


@pytest.mark.parametrize(
    ("claims", "refusing", "cause", "accepting"),
    [
        ({}, {}, "exp.* is missing", {"allow_no_expiry": True}),
        ({"exp": 100}, {"now": 280}, "expired 3 minutes ago", {"now": 280, "leeway": timedelta(minutes=4)}),
        ({"exp": 9e9, "aud": "a"}, {}, "no audience was given", {"allow_any_audience": True}),
        ({"exp": 9e9, "aud": "a"}, {"audience": "ab"}, "audience is a, wanted ab", {"audience": ["b", "a"]}),
        ({"exp": 9e9, "iss": "a"}, {"issuer": "b"}, "issuer is a", {"issuer": "a"}),
        ({"exp": 9e9}, {"typ": "at+jwt"}, "typ", {"typ": "JWT"}),
        ({"exp": 9e9}, {"algorithms": ["RS256"]}, "wanted RS256", {"algorithms": ["EdDSA"]}),
    ],
)
def test_each_demand(key, claims, refusing, cause, accepting):
    token = jwt.Signer(key).sign(claims)
    with pytest.raises(tughra.InvalidToken, match=cause) as refusal:
        jwt.Verifier(key.verifying_key, **refusing).verify(token)
    assert isinstance(refusal.value, tughra.ExpiredToken) == ("expired" in cause)
    assert jwt.Verifier(key.verifying_key, **accepting).verify(token) == claims


@pytest.mark.parametrize("demand", ["audience", "issuer", "algorithms"])
def test_an_empty_demand_is_not_the_absence_of_one(key, demand):
    with pytest.raises(ValueError, match="is empty"):
        jwt.Verifier(key.verifying_key, **{demand: []})


def test_a_key_set_chooses_by_kid(key, tmp_path):
    publics = {"old": tughra.SigningKey.generate().verifying_key, "new": key.verifying_key}
    keys = [{**json.loads(public.export("jwk")), "kid": kid} for kid, public in publics.items()]
    (tmp_path / "jwks").write_text(json.dumps({"keys": keys}))
    verifier = jwt.Verifier(tmp_path / "jwks", allow_no_expiry=True)
    assert verifier.verify(jwt.Signer(key, kid="new").sign({})) == {}
    with pytest.raises(tughra.InvalidToken):
        verifier.verify(jwt.Signer(key, kid="old").sign({}))


def test_many_tokens_get_a_verdict_each(key):
    good, expired = (jwt.Signer(key).sign({"n": 1}, expires_in=seconds) for seconds in (60, -60))
    too_many_digits = pyjwt.PyJWS().encode(b'{"exp":9e9,"n":%s}' % (b"1" * 5000), key.export(), "EdDSA")
    tokens = [good, good.encode(), expired, good[:-4], "\ud800", b"\xff", too_many_digits]
    verdicts = jwt.Verifier(key.verifying_key).verify_many(tokens)
    assert [verdict["n"] for verdict in verdicts if verdict] == [1, 1]
    assert [type(refusal.error) for refusal in verdicts[2:]] == [tughra.ExpiredToken, *[tughra.InvalidToken] * 4]


def test_times_and_claims_that_cannot_be_issued(key):
    signer, moment = jwt.Signer(key, kid="k"), datetime(2100, 1, 1, tzinfo=timezone.utc)
    token = jwt.inspect(signer.sign({"exp": moment}))
    assert (token.untrusted_header["kid"], token.untrusted_claims) == ("k", {"exp": 4_102_444_800})
    for claims, cause in [({"exp": moment.replace(tzinfo=None)}, "time zone"), ({"exp": "soon"}, "wrong type")]:
        with pytest.raises(ValueError, match=cause):
            signer.sign(claims)
