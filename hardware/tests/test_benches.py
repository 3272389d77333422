"""Runs the cocotb benches, each in its own simulation."""

import pytest
from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

import support
from flow import simulation
from flow.design import CONFIGURATIONS, TOP


def simulate(model, top, bench, folder, **options):
    libraries = config.libs_dir
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lcocotbvpi_verilator"]
    program = simulation.program(model, [config.share_dir / "lib/verilator/verilator.cpp"], ["-O0"], linking)
    (folder / top).symlink_to(program)
    plusargs = ["+verilator+rand+reset+2", "+verilator+seed+25519", *options.pop("plusargs", [])]
    results = get_runner("verilator").test(
        bench, top, hdl_toplevel_lang="verilog", build_dir=folder, seed=0, plusargs=plusargs, **options
    )
    ran, failed = get_results(results)
    assert ran and not failed


def simulate_core(core, folder, test_filter):
    plusargs = [f"+contexts={CONFIGURATIONS[core]['Contexts']}"]
    simulate(core, TOP, "bench_core", folder, test_filter=test_filter, plusargs=plusargs)


def test_arithmetic_units(tmp_path):
    simulate("units", "tughra_units", "bench_units", tmp_path)


@pytest.mark.parametrize("core", support.CORES)
def test_core(core, tmp_path):
    simulate_core(core, tmp_path, "^(?!.*public_vectors)")


@pytest.mark.parametrize("core", support.CORES)
def test_core_on_public_vectors(core, tmp_path):
    support.need_vectors()
    simulate_core(core, tmp_path, "public_vectors")
