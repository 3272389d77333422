import json
from decimal import Decimal

import pytest
import tughra
from tughra.credentials import IssuerKey, PublicKey

PERSON = {"name": "Zoë", "age": 36, "address": {"city": "London", "street": "1 High St"}}


@pytest.mark.parametrize("scheme", ["bbs", "bbs-plus", "ps"])
def test_issuer_holder_and_verifier(scheme, tmp_path, command):
    issuer = IssuerKey.from_json(IssuerKey.generate(PERSON, scheme).to_json())
    public = PublicKey.from_json("\ufeff" + issuer.public_key.to_json())
    assert public.scheme == scheme and "/address/city" in public.pointers
    presentation = public.verify_credential(issuer.issue(PERSON)).present(["/age", "/address/city"], nonce="n")
    assert public.verify_presentation(presentation, nonce=b"n") == {"age": 36, "address": {"city": "London"}}
    for text, nonce in [(presentation, "other"), (presentation.replace("London", "Paris"), "n"), ("{", "n")]:
        with pytest.raises(tughra.InvalidCredential):
            public.verify_presentation(text, nonce=nonce)

    issuer.save(tmp_path / "key")
    (tmp_path / "shown").write_text(presentation)
    assert "London" in command("credential", "verify", "-k", "key", "--nonce", "n", "shown").stdout


def test_mistakes_are_named():
    issuer = IssuerKey.generate(PERSON)
    with pytest.raises(ValueError, match="/extra"):
        issuer.issue({**PERSON, "extra": 1})
    with pytest.raises(ValueError, match="/height"):
        issuer.public_key.verify_credential(issuer.issue(PERSON)).present("/height", nonce="n")
    with pytest.raises(tughra.InvalidKey, match="is needed"):
        IssuerKey.from_json(issuer.public_key.to_json())


def test_json_text_is_a_document_and_not_one_attribute():
    text = json.dumps(PERSON)
    for document in (text, "\ufeff" + text, text.encode()):
        issuer = IssuerKey.generate(document)
        assert sorted(issuer.public_key.pointers) == ["/address/city", "/address/street", "/age", "/name"]
        presentation = issuer.public_key.verify_credential(issuer.issue(document)).present("/age", nonce="n")
        assert issuer.public_key.verify_presentation(presentation, nonce="n") == {"age": 36}
    with pytest.raises(ValueError):
        IssuerKey.generate("person.json")
    with pytest.raises(TypeError, match="template must be a dict"):
        IssuerKey.generate(None)


def test_numbers_keep_their_exact_values():
    text = '{"n": [17.99999999999999999, 1e400, 1e-400, 0.1, 1.50, 10000000000000000000001, %s]}' % ("7" * 5000)
    exact = [Decimal("17.99999999999999999"), Decimal("1e400"), Decimal("1e-400"), 0.1, 1.5, 10**22 + 1]
    issuer = IssuerKey.generate(text)
    public = issuer.public_key
    for document in (text, {"n": [*exact, Decimal("7" * 5000)]}):
        presentation = public.verify_credential(issuer.issue(document)).present("/n", nonce="n")
        *shown, long = public.verify_presentation(presentation, nonce="n")["n"]
        assert shown == exact and list(map(type, shown)) == list(map(type, exact))
        assert long == Decimal("7" * 5000)
    with pytest.raises(ValueError, match="JSON has no number"):
        issuer.issue({"n": [Decimal("NaN")] * 7})


def test_everything_is_disclosed_only_on_request():
    issuer = IssuerKey.generate(PERSON)
    credential = issuer.public_key.verify_credential(issuer.issue(PERSON))
    for unset in ("", ["/age", ""]):
        with pytest.raises(ValueError, match="present_all"):
            credential.present(unset, nonce="n")
    assert issuer.public_key.verify_presentation(credential.present_all(nonce="n"), nonce="n") == PERSON


def test_an_issuers_key_can_have_a_password(tmp_path):
    issuer = IssuerKey.generate(PERSON)
    issuer.save(tmp_path / "key", password="p")
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600
    assert json.loads(issuer.to_json())["secret_key"] not in (tmp_path / "key").read_text()
    assert IssuerKey.from_json(tmp_path / "key", "p").to_json() == issuer.to_json()
    assert PublicKey.from_json(tmp_path / "key").to_json() == issuer.public_key.to_json()
    with pytest.raises(tughra.PasswordNeeded):
        IssuerKey.from_json(tmp_path / "key")
    with pytest.raises(tughra.WrongPassword):
        IssuerKey.from_json(tmp_path / "key", "other")
    with pytest.raises(FileExistsError):
        issuer.save(tmp_path / "key")
