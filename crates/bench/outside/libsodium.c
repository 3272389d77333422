#include <sodium.h>

#include "peer.h"

static uint8_t public_key[crypto_sign_PUBLICKEYBYTES], secret_key[crypto_sign_SECRETKEYBYTES];

const char *start(void) { return sodium_init() < 0 ? "failed" : sodium_version_string(); }

static void *generate(const void *curve) { return crypto_sign_keypair(public_key, secret_key) ? NULL : secret_key; }

static bool sign(void *key, const uint8_t *message, struct signature *signature) {
    return crypto_sign_detached(signature->bytes, NULL, message, MESSAGE_BYTES, key) == 0;
}

static bool verify(void *key, const uint8_t *message, const struct signature *signature) {
    return crypto_sign_verify_detached(signature->bytes, message, MESSAGE_BYTES, public_key) == 0;
}

const struct algorithm ALGORITHMS[] = {{"ed25519", NULL, generate, sign, verify}, {0}};
