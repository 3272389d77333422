/* The options come first: the other headers depend on them. */
#include <wolfssl/options.h>

#include <wolfssl/version.h>
#include <wolfssl/wolfcrypt/ecc.h>
#include <wolfssl/wolfcrypt/ed25519.h>
#include <wolfssl/wolfcrypt/ed448.h>
#include <wolfssl/wolfcrypt/hash.h>

#include "peer.h"

static WC_RNG generator;

const char *start(void) { return wolfCrypt_Init() || wc_InitRng(&generator) ? "failed" : LIBWOLFSSL_VERSION_STRING; }

/* Ed448's calls end with a context. */
#define EDWARDS(name, key_bytes, signature_bytes, ...)                                                                 \
    static void *name##_generate(const void *curve) {                                                                  \
        static name##_key key;                                                                                         \
        return wc_##name##_init(&key) || wc_##name##_make_key(&generator, key_bytes, &key) ? NULL : &key;              \
    }                                                                                                                  \
    static bool name##_sign(void *key, const uint8_t *message, struct signature *signature) {                          \
        word32 length = signature_bytes;                                                                               \
        return wc_##name##_sign_msg(message, MESSAGE_BYTES, signature->bytes, &length, key, ##__VA_ARGS__) == 0;       \
    }                                                                                                                  \
    static bool name##_verify(void *key, const uint8_t *message, const struct signature *signature) {                  \
        int holds = 0;                                                                                                 \
        wc_##name##_verify_msg(signature->bytes, signature_bytes, message, MESSAGE_BYTES, &holds, key, ##__VA_ARGS__); \
        return holds;                                                                                                  \
    }

EDWARDS(ed25519, ED25519_KEY_SIZE, ED25519_SIG_SIZE)
EDWARDS(ed448, ED448_KEY_SIZE, ED448_SIG_SIZE, NULL, 0)

struct nist_curve {
    int key_bytes;
    enum wc_HashType hash;
};

struct nist_key {
    enum wc_HashType hash;
    ecc_key pair;
    uint8_t digest[WC_MAX_DIGEST_SIZE];
};

static void *nist_generate(const void *named) {
    const struct nist_curve *curve = named;
    struct nist_key *key = malloc(sizeof *key);
    key->hash = curve->hash;
    return wc_ecc_init(&key->pair) || wc_ecc_make_key(&generator, curve->key_bytes, &key->pair) ? NULL : key;
}

/* Gives the digest's length. */
static word32 hash(struct nist_key *key, const uint8_t *message) {
    wc_Hash(key->hash, message, MESSAGE_BYTES, key->digest, sizeof key->digest);
    return (word32)wc_HashGetDigestSize(key->hash);
}

static bool nist_sign(void *held, const uint8_t *message, struct signature *signature) {
    struct nist_key *key = held;
    word32 length = sizeof signature->bytes;
    int status = wc_ecc_sign_hash(key->digest, hash(key, message), signature->bytes, &length, &generator, &key->pair);
    signature->length = length;
    return status == 0;
}

static bool nist_verify(void *held, const uint8_t *message, const struct signature *signature) {
    struct nist_key *key = held;
    int holds = 0;
    wc_ecc_verify_hash(signature->bytes, (word32)signature->length, key->digest, hash(key, message), &holds, &key->pair);
    return holds;
}

const struct algorithm ALGORITHMS[] = {
    {"ed25519", NULL, ed25519_generate, ed25519_sign, ed25519_verify},
    {"ed448", NULL, ed448_generate, ed448_sign, ed448_verify},
    {"ecdsa_p256", &(struct nist_curve){32, WC_HASH_TYPE_SHA256}, nist_generate, nist_sign, nist_verify},
    {"ecdsa_p384", &(struct nist_curve){48, WC_HASH_TYPE_SHA384}, nist_generate, nist_sign, nist_verify},
    {"ecdsa_p521", &(struct nist_curve){66, WC_HASH_TYPE_SHA512}, nist_generate, nist_sign, nist_verify},
    {0},
};
