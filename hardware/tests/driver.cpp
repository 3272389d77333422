// The C driver against the simulated core. Stdin has valid records, more than the core has contexts.
//
// With no arguments this tries each call and each failure. With FIRST LAST STRIDE it resets the core at those cycles.

#include <algorithm>
#include <string>

#include "board.h"
#include "records.h"

#define EXPECT(condition) ((condition) ? void() : fail("not so: " #condition, __LINE__))

namespace {

using Records = std::vector<tughra_hw_record>;
using Verdicts = std::vector<tughra_hw_verdict>;

// The board behind a link that can go dead or change what it carries.
struct Link {
    Board board;
    tughra_hw_port direct = board.port();
    tughra_hw core;
    uint64_t dead_from = UINT64_MAX, reply_flips = 0, header_flips = 0;
    uint32_t register_flips[2] = {};
    bool stray_reply = false;

    static Link &of(void *self) { return *static_cast<Link *>(self); }
    bool alive() const { return board.cycles() < dead_from; }

    const tughra_hw_port port = {
        this,
        [](void *self, uint32_t offset) {
            Link &link = of(self);
            return link.direct.read(&link.board, offset) ^ (offset < 8 ? link.register_flips[offset / 4] : 0);
        },
        [](void *self, uint32_t offset, uint32_t value) { of(self).direct.write(&of(self).board, offset, value); },
        [](void *self, uint64_t data, uint8_t keep, bool last) {
            Link &link = of(self);
            bool sent = link.alive() && link.board.send(data ^ link.header_flips, keep, last);
            if (sent) link.header_flips = 0;
            return sent;
        },
        [](void *self, uint64_t *data) {
            Link &link = of(self);
            if (link.stray_reply) *data = TUGHRA_HW_VALID << 8 | 1;
            if (link.stray_reply) return true;
            if (!link.alive() || !link.board.receive(data)) return false;
            *data ^= link.reply_flips;
            return true;
        },
    };

    tughra_hw_status open() { return tughra_hw_open(&core, &port, Board::PATIENCE); }

    void restart() {
        board.reset();
        dead_from = UINT64_MAX;
        check(open());
    }

    tughra_hw_counters counters() {
        tughra_hw_counters counters;
        check(tughra_hw_read_counters(&core, &counters));
        return counters;
    }

    // A call that fails leaves no verdict, whatever was in its place before.
    tughra_hw_status failure(const tughra_hw_record *record) {
        tughra_hw_verdict verdict = TUGHRA_HW_VALID;
        tughra_hw_status status = tughra_hw_verify(&core, record, 1, &verdict);
        EXPECT(verdict == TUGHRA_HW_NO_VERDICT);
        return status;
    }
};

tughra_hw_record forged(tughra_hw_record record) {
    record.message = nullptr;
    record.message_length = 0;
    return record;
}

void opening(Link &link, const Records &records) {
    tughra_hw_port partial = link.port;
    partial.receive = nullptr;
    EXPECT(tughra_hw_open(nullptr, &link.port, 1) == TUGHRA_HW_BAD_ARGUMENT);
    EXPECT(tughra_hw_open(&link.core, nullptr, 1) == TUGHRA_HW_BAD_ARGUMENT);
    EXPECT(tughra_hw_open(&link.core, &partial, 1) == TUGHRA_HW_BAD_ARGUMENT);
    EXPECT(tughra_hw_open(&link.core, &link.port, 0) == TUGHRA_HW_BAD_ARGUMENT);
    for (uint32_t &flips : link.register_flips) {
        flips = 2;
        EXPECT(link.open() == TUGHRA_HW_NO_CORE);
        flips = 0;
    }
    link.stray_reply = true;
    EXPECT(link.open() == TUGHRA_HW_BUSY);
    link.stray_reply = false;

    tughra_hw_counters counters;
    EXPECT(link.failure(&records[0]) == TUGHRA_HW_NOT_OPEN);
    EXPECT(tughra_hw_read_counters(&link.core, &counters) == TUGHRA_HW_NOT_OPEN);
    EXPECT(tughra_hw_clear_counters(&link.core) == TUGHRA_HW_NOT_OPEN);
    EXPECT(link.open() == TUGHRA_HW_OK);
}

void bad_arguments(Link &link, const Records &records) {
    for (auto part : {&tughra_hw_record::public_key, &tughra_hw_record::signature, &tughra_hw_record::message}) {
        tughra_hw_record record = records[0];
        record.*part = nullptr;
        EXPECT(link.failure(&record) == TUGHRA_HW_BAD_ARGUMENT);
    }
    EXPECT(link.failure(nullptr) == TUGHRA_HW_BAD_ARGUMENT);
    EXPECT(tughra_hw_verify(&link.core, records.data(), 1, nullptr) == TUGHRA_HW_BAD_ARGUMENT);
    EXPECT(tughra_hw_read_counters(&link.core, nullptr) == TUGHRA_HW_BAD_ARGUMENT);
    EXPECT(tughra_hw_verify(&link.core, nullptr, 0, nullptr) == TUGHRA_HW_OK);
    EXPECT(link.counters().requests == 0);
}

void verdicts_and_counters(Link &link, Records records) {
    Verdicts expected(records.size(), TUGHRA_HW_VALID);
    link.header_flips = 0x100;
    expected[0] = TUGHRA_HW_BAD_HEADER;
    for (size_t at : {2u, 5u}) {
        records[at] = forged(records[at]);
        expected[at] = TUGHRA_HW_MISMATCH;
    }
    // The tags wrap in the middle.
    link.core.next_tag = UINT32_MAX - 3;
    EXPECT(verify(link.core, records.data(), records.size()) == expected);

    tughra_hw_counters counters = link.counters();
    EXPECT(counters.requests == records.size() && counters.valid == records.size() - 3);
    EXPECT(counters.invalid == 2 && counters.malformed == 1);
    EXPECT(0 < counters.products && counters.products < counters.busy_cycles);
    check(tughra_hw_clear_counters(&link.core));
    EXPECT(link.counters().products == 0);
}

void broken_links(Link &link, const Records &records) {
    // The format, the verdict, the reserved bits and the tag.
    for (int bit : {1, 9, 16, 63}) {
        link.reply_flips = uint64_t{1} << bit;
        EXPECT(link.failure(&records[0]) == TUGHRA_HW_BAD_REPLY);
        link.reply_flips = 0;
        EXPECT(link.failure(&records[0]) == TUGHRA_HW_NOT_OPEN);
        link.restart();
    }
    // A reply with the right tag, before its request has gone.
    link.dead_from = link.board.cycles() + 5;
    link.stray_reply = true;
    EXPECT(link.failure(&records[0]) == TUGHRA_HW_BAD_REPLY);
    link.stray_reply = false;
    EXPECT(link.open() == TUGHRA_HW_BUSY);
    link.restart();

    link.dead_from = link.board.cycles() + 5;
    EXPECT(link.failure(&records[0]) == TUGHRA_HW_TIMEOUT);
    EXPECT(link.failure(&records[0]) == TUGHRA_HW_NOT_OPEN);
}

void reset_at(uint64_t cycle, Link &link, const Records &records) {
    Verdicts verdicts(records.size());
    link.dead_from = link.board.cycles() + cycle;
    EXPECT(tughra_hw_verify(&link.core, records.data(), records.size(), verdicts.data()) == TUGHRA_HW_TIMEOUT);
    EXPECT(std::is_sorted(verdicts.rbegin(), verdicts.rend()) && verdicts[0] <= TUGHRA_HW_VALID);
    link.restart();

    // Anything left over from the first record would spoil this one, or pass for its verdict.
    tughra_hw_record record = cycle % 2 ? forged(records[0]) : records[1];
    if (verify(link.core, &record, 1)[0] != (cycle % 2 ? TUGHRA_HW_MISMATCH : TUGHRA_HW_VALID)) {
        fail(("a wrong verdict after a reset at cycle " + std::to_string(cycle)).c_str());
    }
    EXPECT(link.counters().requests == 1 && link.counters().products < 2300);
    check(link.open());
}

}  // namespace

int main(int argc, char **argv) {
    auto input = read_input();
    auto records = split(input);
    Link link;
    if (argc == 4) {
        check(link.open());
        for (uint64_t cycle = std::stoul(argv[1]); cycle <= std::stoul(argv[2]); cycle += std::stoul(argv[3])) {
            reset_at(cycle, link, records);
        }
    } else {
        opening(link, records);
        bad_arguments(link, records);
        verdicts_and_counters(link, records);
        broken_links(link, records);
    }
    std::puts("passed");
}
