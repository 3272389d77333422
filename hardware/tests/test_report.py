"""The cycle targets, which no processor's speed affects, and how Yosys's output is read."""

import pytest

from flow import report, synthesis
from flow.tools import Failure


@pytest.fixture(autouse=True)
def few_lone_requests(monkeypatch):
    monkeypatch.setattr(report, "ALONE", 4)


def test_sustained_cycles():
    figures = report.cycles("throughput", report.workload(64), 64)
    assert 2000 < figures["cycles_per_verification"] <= 2400
    assert 90 < figures["multiplier_busy_percent"] <= 100


def test_lone_request_cycles():
    figures = report.cycles("latency", report.workload(4), 4)
    assert 4000 < figures["lone_request_cycles"] <= figures["lone_request_cycles_max"] <= 9800


def test_area_counts_memories_and_shift_registers():
    cells = {"LUT2": 5, "LUT6": 1, "RAM32M": 2, "SRL16E": 3, "CARRY4": 9, "RAMB36E1": 2, "RAMB18E1": 3, "FDRE": 7}
    assert synthesis.area(cells) == {"dsp": 0, "lut": 17, "ff": 7, "bram36": 3.5}
    with pytest.raises(Failure, match="LDCE"):
        synthesis.area(cells | {"LDCE": 1})


def test_a_path_with_untimed_cells_is_no_figure():
    log = "Latest arrival time in 'top' is 6125:\n"
    assert synthesis.logic_delay_ns(log) == 6.125
    for broken in ("", "Warning: Module 'CARRY4' has no timing arcs!\n" + log):
        with pytest.raises(Failure):
            synthesis.logic_delay_ns(broken)
