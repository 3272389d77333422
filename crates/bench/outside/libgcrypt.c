#include <gcrypt.h>

#include "peer.h"

struct curve {
    /* S-expressions. The second takes a length and bytes. */
    const char *generation, *data;
    /* Zero for EdDSA, which takes the message itself. */
    int hash;
};

struct key {
    const struct curve *curve;
    gcry_sexp_t secret, public;
};

const char *start(void) {
    const char *version = gcry_check_version(NULL);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    return version;
}

static void *generate(const void *curve) {
    struct key *key = malloc(sizeof *key);
    gcry_sexp_t request, pair;
    key->curve = curve;
    if (gcry_sexp_new(&request, key->curve->generation, 0, 1) || gcry_pk_genkey(&pair, request)) return NULL;
    key->secret = gcry_sexp_find_token(pair, "private-key", 0);
    key->public = gcry_sexp_find_token(pair, "public-key", 0);
    return key;
}

static gcry_sexp_t data_of(const struct curve *curve, const uint8_t *message) {
    uint8_t digest[64];
    gcry_sexp_t data = NULL;
    if (curve->hash) gcry_md_hash_buffer(curve->hash, digest, message, MESSAGE_BYTES);
    int length = curve->hash ? (int)gcry_md_get_algo_dlen(curve->hash) : MESSAGE_BYTES;
    gcry_sexp_build(&data, NULL, curve->data, length, curve->hash ? digest : message);
    return data;
}

static bool sign(void *held, const uint8_t *message, struct signature *signature) {
    struct key *key = held;
    gcry_sexp_t data = data_of(key->curve, message), made = NULL;
    bool is_done = gcry_pk_sign(&made, data, key->secret) == 0;
    gcry_sexp_release(data);
    gcry_sexp_release(signature->object);
    signature->object = made;
    return is_done;
}

static bool verify(void *held, const uint8_t *message, const struct signature *signature) {
    struct key *key = held;
    gcry_sexp_t data = data_of(key->curve, message);
    bool holds = gcry_pk_verify(signature->object, data, key->public) == 0;
    gcry_sexp_release(data);
    return holds;
}

#define EDWARDS(name, hash) \
    &(struct curve){"(genkey(ecc(curve " name ")(flags eddsa)))", "(data(flags eddsa)(hash-algo " hash ")(value %b))", 0}
#define NIST(name, hash) &(struct curve){"(genkey(ecc(curve " name ")))", "(data(flags raw)(value %b))", hash}

const struct algorithm ALGORITHMS[] = {
    {"ed25519", EDWARDS("Ed25519", "sha512"), generate, sign, verify},
    {"ed448", EDWARDS("Ed448", "shake256"), generate, sign, verify},
    {"ecdsa_p256", NIST("nistp256", GCRY_MD_SHA256), generate, sign, verify},
    {"ecdsa_p384", NIST("nistp384", GCRY_MD_SHA384), generate, sign, verify},
    {"ecdsa_p521", NIST("nistp521", GCRY_MD_SHA512), generate, sign, verify},
    {0},
};
