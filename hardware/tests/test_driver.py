"""Runs driver.cpp."""

from pathlib import Path

import pytest

import support
from flow import report, simulation
from flow.tools import run
from support import scaled


def passes(core, *arguments):
    program = simulation.with_driver(core, Path(__file__).with_name("driver.cpp"))
    return run(program, *map(str, arguments), feed=report.workload(20)) == "passed\n"


@pytest.mark.parametrize("core", support.CORES)
def test_calls_and_failures(core):
    assert passes(core)


# First cycle, last cycle and stride: while the packet arrives, through a request's life, and in a full core.
@pytest.mark.parametrize(
    ("core", "cycles"),
    [
        ("latency", (0, 24, 1)),
        ("latency", (25, 5200, scaled(251, 1))),
        ("throughput", (0, 9500, scaled(997, 7))),
        ("throughput", (9501, 25_000, scaled(3001, 53))),
    ],
)
def test_reset_recovers(core, cycles):
    assert passes(core, *cycles)
