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
