"""Measures both builds, by simulation and by synthesis."""

import json
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from random import Random

from . import simulation, synthesis
from .design import BUILDS
from .records import for_verifier, random_record
from .tools import run, tell

STREAMED = 1024
ALONE = 64

Figures = dict[str, float]

LABELS = {
    "cycles_per_verification": "Cycles a verification, sustained",
    "lone_request_cycles": "Cycles for a lone request, mean",
    "lone_request_cycles_max": "Cycles for a lone request, most",
    "multiplier_busy_percent": "Multiplier busy, %",
    "dsp": "DSP",
    "lut": "LUT",
    "ff": "Flip-flops",
    "bram36": "BRAM36",
    "logic_delay_ns": "Logic delay, ns (not a clock rate)",
}


def workload(count: int) -> bytes:
    """Valid signatures of 64-byte messages, each under its own key."""
    random = Random(0)
    return for_verifier(random_record(random) for _ in range(count))


def cycles(build: str, records: bytes, count: int) -> Figures:
    """The sustained figure includes filling and draining the core."""
    counts = json.loads(run(simulation.verifier(build), "--time", str(ALONE), feed=records))
    return {
        "cycles_per_verification": round(counts["together"] / count),
        "lone_request_cycles": round(statistics.mean(counts["alone"])),
        "lone_request_cycles_max": max(counts["alone"]),
        "multiplier_busy_percent": round(100 * counts["products"] / counts["together"], 1),
    }


def measure(with_synthesis: bool) -> dict[str, Figures]:
    tell(f"simulating {STREAMED} verifications on each build")
    records = workload(STREAMED)
    figures = {build: cycles(build, records, STREAMED) for build in BUILDS}
    if with_synthesis:
        tell("synthesising both builds, which takes some minutes")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for build, synthesised in zip(BUILDS, pool.map(synthesis.synthesise, BUILDS)):
                figures[build] |= synthesised
    return figures


def table(figures: dict[str, Figures]) -> str:
    rows = [["", *figures]]
    for key in figures["throughput"]:
        rows.append([LABELS[key], *(f"{build[key]:,g}" for build in figures.values())])
    return "\n".join(f"{label:36}" + "".join(f"{cell:>12}" for cell in cells) for label, *cells in rows)
