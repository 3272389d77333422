/* What each C library gives driver.c. A key is made once, and is kept in the library's own fastest form. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MESSAGE_BYTES = 64 };

struct signature {
    uint8_t bytes[160];
    size_t length;
    /* For a library whose signatures are objects. It is null at first. */
    void *object;
};

struct algorithm {
    /* The start of the operation's name, or null after the last algorithm. */
    const char *name;
    /* The library's own way of naming the curve. */
    const void *curve;
    void *(*generate)(const void *curve);
    bool (*sign)(void *key, const uint8_t *message, struct signature *signature);
    bool (*verify)(void *key, const uint8_t *message, const struct signature *signature);
};

extern const struct algorithm ALGORITHMS[];

/* Sets the library up, and gives its version. */
const char *start(void);
