// Reads records from stdin and verifies them, or ends the program.
//
// A record is its message's length in eight bytes, lowest first, then the key, signature and message.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "tughra_hw.h"

[[noreturn]] inline void fail(const char *cause, int code = 0) {
    std::fprintf(stderr, code ? "%s (code %d)\n" : "%s\n", cause, code);
    std::exit(2);
}

inline void check(tughra_hw_status status) {
    if (status != TUGHRA_HW_OK) fail("the driver failed", status);
}

inline std::vector<uint8_t> read_input() {
    std::vector<uint8_t> input;
    for (int byte; (byte = std::getchar()) != EOF;) input.push_back(static_cast<uint8_t>(byte));
    return input;
}

inline std::vector<tughra_hw_record> split(const std::vector<uint8_t> &input) {
    constexpr size_t KEY = 8, SIGNATURE = KEY + 32, MESSAGE = SIGNATURE + 64;
    std::vector<tughra_hw_record> records;
    for (size_t at = 0; at < input.size();) {
        if (input.size() - at < MESSAGE) fail("a record is cut short");
        const uint8_t *record = &input[at];
        size_t length = 0;
        for (size_t i = KEY; i-- > 0;) length = length << 8 | record[i];
        if (input.size() - at - MESSAGE < length) fail("a message is cut short");
        records.push_back({record + KEY, record + SIGNATURE, record + MESSAGE, length});
        at += MESSAGE + length;
    }
    return records;
}

inline std::vector<tughra_hw_verdict> verify(tughra_hw &core, const tughra_hw_record *records, size_t count) {
    std::vector<tughra_hw_verdict> verdicts(count);
    check(tughra_hw_verify(&core, records, count, verdicts.data()));
    return verdicts;
}
