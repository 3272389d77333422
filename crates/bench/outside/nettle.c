#include <nettle/ecc-curve.h>
#include <nettle/ecdsa.h>
#include <nettle/eddsa.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include "peer.h"

const char *start(void) {
    static char version[32];
    snprintf(version, sizeof version, "%d.%d", nettle_version_major(), nettle_version_minor());
    return version;
}

static void random_bytes(void *context, size_t length, uint8_t *bytes) {
    if (getentropy(bytes, length)) abort();
}

struct edwards_curve {
    void (*derive)(uint8_t *, const uint8_t *);
    void (*sign)(const uint8_t *, const uint8_t *, size_t, const uint8_t *, uint8_t *);
    int (*verify)(const uint8_t *, size_t, const uint8_t *, const uint8_t *);
};

struct edwards_key {
    const struct edwards_curve *curve;
    uint8_t seed[ED448_KEY_SIZE], public[ED448_KEY_SIZE];
};

static void *edwards_generate(const void *curve) {
    struct edwards_key *key = malloc(sizeof *key);
    key->curve = curve;
    random_bytes(NULL, sizeof key->seed, key->seed);
    key->curve->derive(key->public, key->seed);
    return key;
}

static bool edwards_sign(void *held, const uint8_t *message, struct signature *signature) {
    struct edwards_key *key = held;
    key->curve->sign(key->public, key->seed, MESSAGE_BYTES, message, signature->bytes);
    return true;
}

static bool edwards_verify(void *held, const uint8_t *message, const struct signature *signature) {
    struct edwards_key *key = held;
    return key->curve->verify(key->public, MESSAGE_BYTES, message, signature->bytes);
}

struct nist_curve {
    const struct ecc_curve *(*get)(void);
    const struct nettle_hash *hash;
};

struct nist_key {
    const struct nettle_hash *hash;
    struct ecc_scalar secret;
    struct ecc_point public;
    uint8_t digest[SHA512_DIGEST_SIZE];
};

static void *nist_generate(const void *named) {
    const struct nist_curve *curve = named;
    struct nist_key *key = malloc(sizeof *key);
    key->hash = curve->hash;
    ecc_scalar_init(&key->secret, curve->get());
    ecc_point_init(&key->public, curve->get());
    ecdsa_generate_keypair(&key->public, &key->secret, NULL, random_bytes);
    return key;
}

static const uint8_t *digest(struct nist_key *key, const uint8_t *message) {
    struct sha512_ctx largest;
    key->hash->init(&largest);
    key->hash->update(&largest, MESSAGE_BYTES, message);
    key->hash->digest(&largest, key->hash->digest_size, key->digest);
    return key->digest;
}

static bool nist_sign(void *held, const uint8_t *message, struct signature *signature) {
    struct nist_key *key = held;
    if (!signature->object) dsa_signature_init(signature->object = malloc(sizeof(struct dsa_signature)));
    ecdsa_sign(&key->secret, NULL, random_bytes, key->hash->digest_size, digest(key, message), signature->object);
    return true;
}

static bool nist_verify(void *held, const uint8_t *message, const struct signature *signature) {
    struct nist_key *key = held;
    return ecdsa_verify(&key->public, key->hash->digest_size, digest(key, message), signature->object);
}

#define EDWARDS(prefix) \
    &(struct edwards_curve){prefix##_public_key, prefix##_sign, prefix##_verify}, edwards_generate, edwards_sign, edwards_verify
#define NIST(get, hash) &(struct nist_curve){get, &hash}, nist_generate, nist_sign, nist_verify

const struct algorithm ALGORITHMS[] = {
    {"ed25519", EDWARDS(ed25519_sha512)},
    {"ed448", EDWARDS(ed448_shake256)},
    {"ecdsa_p256", NIST(nettle_get_secp_256r1, nettle_sha256)},
    {"ecdsa_p384", NIST(nettle_get_secp_384r1, nettle_sha384)},
    {"ecdsa_p521", NIST(nettle_get_secp_521r1, nettle_sha512)},
    {0},
};
