"""What the tests share: how long to run, and the public vectors."""

import json
import os

import pytest

from flow.design import BUILDS, CONFIGURATIONS, ROOT
from flow.records import Record

LONG = bool(os.environ.get("TUGHRA_LONG_TESTS"))
CORES = list(CONFIGURATIONS if LONG else BUILDS)
VECTORS = ROOT.parent / "shared/vectors"
RFC8032 = VECTORS / "rfc8032/rfc8032.json"
SIGN_INPUT = VECTORS / "bernstein-sign-input/sign.input"


def scaled(quick, long):
    return long if LONG else quick


def need_vectors():
    for file in (RFC8032, SIGN_INPUT):
        if not file.exists():
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{file} is missing")


def from_hex(*parts):
    return Record(*map(bytes.fromhex, parts))


def rfc8032():
    vectors = [vector for vector in json.loads(RFC8032.read_text()) if vector["algorithm"] == "Ed25519"]
    assert len(vectors) == 5
    return [from_hex(vector["public_key"], vector["signature"], vector["message"]) for vector in vectors]


def sign_input():
    lines = [line.split(":") for line in SIGN_INPUT.read_text().splitlines()]
    assert len(lines) == 1024
    return [from_hex(key, signed[:128], message) for _, key, message, signed, _ in lines]
