// Sends records through the C driver and the simulated core.
//
// Each record on stdin is its message's length in eight bytes, lowest first, then the key, signature and message.
// Stdout gets each record's verdict code as a byte. With `--time N` it gets cycle counts as JSON instead: for all the
// records together, and for each of the first N alone. All must then be valid.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "board.h"

namespace {

[[noreturn]] void fail(const char *cause, int code = 0) {
    std::fprintf(stderr, code ? "%s (code %d)\n" : "%s\n", cause, code);
    std::exit(2);
}

void check(tughra_hw_status status) {
    if (status != TUGHRA_HW_OK) fail("the driver failed", status);
}

std::vector<uint8_t> read_input() {
    std::vector<uint8_t> input;
    for (int byte; (byte = std::getchar()) != EOF;) input.push_back(static_cast<uint8_t>(byte));
    return input;
}

std::vector<tughra_hw_record> split(const std::vector<uint8_t> &input) {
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

std::vector<tughra_hw_verdict> verify(tughra_hw &core, const tughra_hw_record *records, size_t count) {
    std::vector<tughra_hw_verdict> verdicts(count);
    check(tughra_hw_verify(&core, records, count, verdicts.data()));
    return verdicts;
}

// From the cycle of the first beat to that of the last verdict, both included.
unsigned long long cycles(Board &board, tughra_hw &core, const tughra_hw_record *records, size_t count) {
    uint64_t start = board.cycles();
    for (auto verdict : verify(core, records, count)) {
        if (verdict != TUGHRA_HW_VALID) fail("a timed record is not valid", verdict);
    }
    return board.cycles() - start;
}

}  // namespace

int main(int argc, char **argv) {
    bool timing = argc == 3 && std::strcmp(argv[1], "--time") == 0;
    if (argc != 1 && !timing) fail("usage: verifier [--time N] < RECORDS");
    auto input = read_input();
    auto records = split(input);

    Board board;
    tughra_hw core;
    auto port = board.port();
    check(tughra_hw_open(&core, &port, Board::PATIENCE));

    if (timing) {
        std::printf("{\"together\": %llu, ", cycles(board, core, records.data(), records.size()));
        tughra_hw_counters counters;
        check(tughra_hw_read_counters(&core, &counters));
        std::printf("\"products\": %u, \"alone\": [", counters.products);
        for (size_t i = 0; i < records.size() && i < std::strtoul(argv[2], nullptr, 10); i++) {
            std::printf("%s%llu", i ? ", " : "", cycles(board, core, &records[i], 1));
        }
        std::puts("]}");
    } else {
        for (auto verdict : verify(core, records.data(), records.size())) std::putchar(verdict);
    }
    if (std::fflush(stdout) != 0) fail("cannot write the verdicts");
}
