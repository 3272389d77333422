// Sends the records on stdin through the C driver and the simulated core.
//
// Stdout gets each record's verdict code as a byte. With `--time N` it gets cycle counts as JSON instead: for all the
// records together, and for each of the first N alone. All must then be valid.

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "board.h"
#include "records.h"

namespace {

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
