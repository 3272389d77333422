// The Verilated core behind the driver's port. Each offer of a beat, and each look for one, takes a cycle.
#pragma once

#include <cstdint>

#include "Vtop.h"
#include "tughra_hw.h"
#include "verilated.h"

class Board {
public:
    static constexpr uint32_t PATIENCE = 100000;

    Board() : core(randomised(context)) { reset(); }
    ~Board() { core.final(); }

    void reset() {
        core.s_axis_tvalid = core.m_axis_tready = 0;
        core.s_axil_awvalid = core.s_axil_wvalid = core.s_axil_arvalid = 0;
        core.s_axil_bready = core.s_axil_rready = 1;
        core.aresetn = 0;
        tick();
        core.aresetn = 1;
    }

    tughra_hw_port port() {
        return {
            this,
            [](void *self, uint32_t offset) { return of(self).read(offset); },
            [](void *self, uint32_t offset, uint32_t value) { of(self).write(offset, value); },
            [](void *self, uint64_t data, uint8_t keep, bool last) { return of(self).send(data, keep, last); },
            [](void *self, uint64_t *data) { return of(self).receive(data); },
        };
    }

    // A beat that is refused stays on offer, as AXI demands. If it goes meanwhile, the next call says so.
    bool send(uint64_t data, uint8_t keep, bool last) {
        if (!offering) {
            offering = true;
            core.s_axis_tvalid = 1;
            core.s_axis_tdata = data;
            core.s_axis_tkeep = keep;
            core.s_axis_tlast = last;
        }
        if (core.s_axis_tvalid) tick();
        offering = core.s_axis_tvalid;
        return !offering;
    }

    bool receive(uint64_t *data) {
        bool valid = core.m_axis_tvalid;
        *data = core.m_axis_tdata;
        core.m_axis_tready = 1;
        tick();
        core.m_axis_tready = 0;
        return valid;
    }

    uint64_t cycles() const { return elapsed; }

private:
    VerilatedContext context;
    Vtop core;
    uint64_t elapsed = 0;
    bool offering = false;

    static Board &of(void *self) { return *static_cast<Board *>(self); }

    static VerilatedContext *randomised(VerilatedContext &context) {
        context.threads(1);
        context.randReset(2);
        context.randSeed(25519);
        return &context;
    }

    // No output of the core depends on an input within a cycle, so handshakes can be judged before the edge.
    void tick() {
        bool beat = core.s_axis_tready, address = core.s_axil_arready, store = core.s_axil_awready;
        core.aclk = 0;
        core.eval();
        core.aclk = 1;
        core.eval();
        elapsed++;
        if (beat) core.s_axis_tvalid = 0;
        if (address) core.s_axil_arvalid = 0;
        if (store) core.s_axil_awvalid = core.s_axil_wvalid = 0;
        if (!core.aresetn) offering = false;
    }

    uint32_t read(uint32_t offset) {
        core.s_axil_araddr = offset & 0x3f;
        core.s_axil_arvalid = 1;
        while (!core.s_axil_rvalid) tick();
        uint32_t value = core.s_axil_rdata;
        tick();
        return value;
    }

    void write(uint32_t offset, uint32_t value) {
        core.s_axil_awaddr = offset & 0x3f;
        core.s_axil_wdata = value;
        core.s_axil_wstrb = 0xf;
        core.s_axil_awvalid = core.s_axil_wvalid = 1;
        while (!core.s_axil_bvalid) tick();
        tick();
    }
};
