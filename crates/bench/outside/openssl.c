#include <openssl/evp.h>
#include <stdlib.h>

#include "peer.h"

struct curve {
    const char *type, *group, *hash;
};

/* ECDSA reuses its contexts and hashes for itself, as `openssl speed` does. EdDSA has only the one-shot calls. */
struct key {
    EVP_MD *hash;
    EVP_PKEY_CTX *signing, *verifying;
    EVP_MD_CTX *signing_whole, *verifying_whole;
    EVP_PKEY *pair;
};

const char *start(void) { return OpenSSL_version(OPENSSL_VERSION_STRING); }

static void *generate(const void *named) {
    const struct curve *curve = named;
    struct key *key = calloc(1, sizeof *key);
    key->pair = EVP_PKEY_Q_keygen(NULL, NULL, curve->type, curve->group);
    if (curve->hash) {
        key->hash = EVP_MD_fetch(NULL, curve->hash, NULL);
        EVP_PKEY_sign_init(key->signing = EVP_PKEY_CTX_new(key->pair, NULL));
        EVP_PKEY_verify_init(key->verifying = EVP_PKEY_CTX_new(key->pair, NULL));
    } else {
        EVP_DigestSignInit(key->signing_whole = EVP_MD_CTX_new(), NULL, NULL, NULL, key->pair);
        EVP_DigestVerifyInit(key->verifying_whole = EVP_MD_CTX_new(), NULL, NULL, NULL, key->pair);
    }
    return key;
}

static bool sign(void *held, const uint8_t *message, struct signature *signature) {
    struct key *key = held;
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned length;
    signature->length = sizeof signature->bytes;
    if (!key->hash) {
        return EVP_DigestSignInit(key->signing_whole, NULL, NULL, NULL, NULL) == 1 &&
               EVP_DigestSign(key->signing_whole, signature->bytes, &signature->length, message, MESSAGE_BYTES) == 1;
    }
    return EVP_Digest(message, MESSAGE_BYTES, digest, &length, key->hash, NULL) == 1 &&
           EVP_PKEY_sign(key->signing, signature->bytes, &signature->length, digest, length) == 1;
}

static bool verify(void *held, const uint8_t *message, const struct signature *signature) {
    struct key *key = held;
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned length;
    if (!key->hash) {
        return EVP_DigestVerifyInit(key->verifying_whole, NULL, NULL, NULL, NULL) == 1 &&
               EVP_DigestVerify(key->verifying_whole, signature->bytes, signature->length, message, MESSAGE_BYTES) == 1;
    }
    return EVP_Digest(message, MESSAGE_BYTES, digest, &length, key->hash, NULL) == 1 &&
           EVP_PKEY_verify(key->verifying, signature->bytes, signature->length, digest, length) == 1;
}

const struct algorithm ALGORITHMS[] = {
    {"ed25519", &(struct curve){"ED25519", NULL, NULL}, generate, sign, verify},
    {"ed448", &(struct curve){"ED448", NULL, NULL}, generate, sign, verify},
    {"ecdsa_p256", &(struct curve){"EC", "P-256", "SHA256"}, generate, sign, verify},
    {"ecdsa_p384", &(struct curve){"EC", "P-384", "SHA384"}, generate, sign, verify},
    {"ecdsa_p521", &(struct curve){"EC", "P-521", "SHA512"}, generate, sign, verify},
    {0},
};
