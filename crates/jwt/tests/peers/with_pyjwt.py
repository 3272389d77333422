"""Checks each token on standard input with PyJWT, and prints PyJWT's own token of the same claims."""

import base64
import json
import sys

import jwt

for case in json.load(sys.stdin):
    claims = jwt.decode(case["token"], base64.b64decode(case["public"]), algorithms=[case["alg"]], audience="api")
    print(jwt.encode(claims, base64.b64decode(case["secret"]), algorithm=case["alg"]))
