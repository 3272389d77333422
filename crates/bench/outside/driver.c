/* Times one library's calls on request. ../src/outside.rs has the protocol. */

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "peer.h"

enum { SAMPLES = 64, MAX_ALGORITHMS = 8 };

static uint8_t messages[SAMPLES][MESSAGE_BYTES];
static struct signature signatures[MAX_ALGORITHMS][SAMPLES];
static void *keys[MAX_ALGORITHMS];

static long long processor_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Even operations sign, and odd ones verify what was last signed. */
static bool call(size_t operation, size_t sample) {
    size_t index = operation / 2;
    struct signature *signature = &signatures[index][sample];
    return operation % 2 ? ALGORITHMS[index].verify(keys[index], messages[sample], signature)
                         : ALGORITHMS[index].sign(keys[index], messages[sample], signature);
}

int main(void) {
    printf("%s", start());
    for (size_t index = 0; ALGORITHMS[index].name; index++) {
        const struct algorithm *algorithm = &ALGORITHMS[index];
        keys[index] = algorithm->generate(algorithm->curve);
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            memset(messages[sample], (int)sample, MESSAGE_BYTES);
            if (!keys[index] || !call(2 * index, sample)) return 1;
        }
        assert(!algorithm->verify(keys[index], messages[1], &signatures[index][0]));
        printf(" %s_sign %s_verify", algorithm->name, algorithm->name);
    }
    printf("\n");
    for (size_t operation, first, end; fflush(stdout) == 0 && scanf("%zu %zu %zu", &operation, &first, &end) == 3;) {
        long long begun = processor_ns();
        for (size_t number = first; number < end; number++) {
            if (!call(operation, number % SAMPLES)) return 1;
        }
        printf("%lld\n", processor_ns() - begun);
    }
    return 0;
}
