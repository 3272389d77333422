/* Signs three messages, and verifies them: once, with a prepared key, and in bulk. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tughra.h>

enum { COUNT = 3 };

static void check(tughra_status status) {
    if (status != TUGHRA_OK) {
        fprintf(stderr, "%s\n", tughra_status_message(status));
        exit(1);
    }
}

static tughra_bytes text(const char *string) {
    return (tughra_bytes){(const uint8_t *)string, strlen(string)};
}

int main(void) {
    const tughra_bytes messages[COUNT] = {text("pay 5"), text("pay 6"), text("pay 7")};
    uint8_t public_key[TUGHRA_ED25519_PUBLIC_KEY_BYTES];
    uint8_t signatures[COUNT][TUGHRA_ED25519_SIGNATURE_BYTES];

    tughra_signing_key *key;
    check(tughra_signing_key_generate(TUGHRA_ED25519, &key));
    check(tughra_signing_key_public(key, public_key, sizeof public_key));
    check(tughra_sign_many(key, messages, COUNT, (uint8_t *)signatures, sizeof signatures));
    tughra_signing_key_free(key);

    check(tughra_verify(TUGHRA_ED25519, TUGHRA_RULE_STRICT, public_key, sizeof public_key, messages[0].data,
                        messages[0].len, signatures[0], sizeof signatures[0]));

    tughra_prepared_key *prepared;
    check(tughra_prepared_key_new(TUGHRA_ED25519, public_key, sizeof public_key, &prepared));
    check(tughra_prepared_key_verify(prepared, TUGHRA_RULE_STRICT, messages[1].data, messages[1].len, signatures[1],
                                     sizeof signatures[1]));
    tughra_prepared_key_free(prepared);

    tughra_record records[COUNT];
    for (int i = 0; i < COUNT; i++) {
        records[i] = (tughra_record){{public_key, sizeof public_key}, messages[i], {signatures[i], sizeof signatures[i]}};
    }
    records[1].message = text("pay 600");

    tughra_status verdicts[COUNT];
    tughra_status status = tughra_verify_many(TUGHRA_ED25519, TUGHRA_RULE_STRICT, records, COUNT, 1, verdicts);
    if (status < 0) {
        check(status);
    }
    for (int i = 0; i < COUNT; i++) {
        printf("%d: %s\n", i, verdicts[i] == TUGHRA_OK ? "valid" : tughra_status_message(verdicts[i]));
    }
    return 0;
}
