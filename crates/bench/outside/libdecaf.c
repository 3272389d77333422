#include <decaf/ed255.h>
#include <decaf/ed448.h>
#include <sys/random.h>

#include "peer.h"

/* The library does not tell its version. */
const char *start(void) { return "system"; }

#define EDWARDS(bits, no_context)                                                                                   \
    static uint8_t public_##bits[DECAF_EDDSA_##bits##_PUBLIC_BYTES];                                                \
    static void *generate_##bits(const void *curve) {                                                               \
        static decaf_eddsa_##bits##_keypair_t pair;                                                                 \
        uint8_t seed[DECAF_EDDSA_##bits##_PRIVATE_BYTES];                                                           \
        if (getentropy(seed, sizeof seed)) return NULL;                                                             \
        decaf_ed##bits##_derive_keypair(pair, seed);                                                                \
        decaf_ed##bits##_keypair_extract_public_key(public_##bits, pair);                                           \
        return pair;                                                                                                \
    }                                                                                                               \
    static bool sign_##bits(void *pair, const uint8_t *message, struct signature *signature) {                      \
        decaf_ed##bits##_keypair_sign(signature->bytes, pair, message, MESSAGE_BYTES, 0, no_context, 0);            \
        return true;                                                                                                \
    }                                                                                                               \
    static bool verify_##bits(void *pair, const uint8_t *message, const struct signature *signature) {              \
        return decaf_ed##bits##_verify(signature->bytes, public_##bits, message, MESSAGE_BYTES, 0, no_context, 0) == \
               DECAF_SUCCESS;                                                                                       \
    }

EDWARDS(25519, DECAF_ED25519_NO_CONTEXT)
EDWARDS(448, NULL)

const struct algorithm ALGORITHMS[] = {
    {"ed25519", NULL, generate_25519, sign_25519, verify_25519},
    {"ed448", NULL, generate_448, sign_448, verify_448},
    {0},
};
