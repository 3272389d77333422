"""The commands of `hardware/run`."""

import argparse
import json
import os
import signal
import subprocess
from functools import partial
from pathlib import Path

from generator import verilog

from . import report, simulation
from .design import BUILDS, GENERATED, HARDWARE, OUTPUT, ROOT, TOP
from .tools import Failure, conda_package, python_packages, run, tell, together, verilator_environment

NOT_DONE = 2


def built(package: str) -> Path:
    """A package's program, in a build of its own that leaves others alone."""
    program = OUTPUT / "cargo/debug" / package
    if not program.exists():
        tell("compiling the record reader")
    options = ["--locked", "--quiet", "--package", package, "--bin", package, "--no-default-features"]
    # It only reads records, and optimising it would take several times as long.
    options += [f"--config=profile.dev{scope}.opt-level=0" for scope in ("", ".package.tughra-eddsa")]
    run("cargo", "build", *options, "--target-dir", program.parent.parent, cwd=ROOT)
    return program


def reader() -> Path:
    """The program that reads records and gives them to the core: the one in $TUGHRA_SIMULATED, or else a new build."""
    return Path(given).resolve() if (given := os.environ.get("TUGHRA_SIMULATED")) else built("tughra-simulated")


def software() -> Path:
    """The command that the tests compare the core with: the one in $TUGHRA, or else a new build."""
    return Path(given).resolve() if (given := os.environ.get("TUGHRA")) else built("tughra")


def verify(arguments: argparse.Namespace) -> int:
    options = ["json" * arguments.json, arguments.encoding, arguments.threads, *arguments.key]
    program, simulator = together(reader, lambda: simulation.verifier(arguments.build))
    try:
        os.execv(program, [program, simulator, arguments.file, *options])
    except OSError as error:
        raise Failure(f"cannot run {program}: {error.strerror}") from error


def test(arguments: argparse.Namespace) -> int:
    models = (partial(simulation.model, name) for name in [*BUILDS, "units"])
    programs, simulated, *_ = together(python_packages, reader, *models, simulation.library)
    environment = os.environ | {"TUGHRA": str(software()), "TUGHRA_SIMULATED": str(simulated)}
    environment["TUGHRA_LONG_TESTS"] = "1" * arguments.long
    options = ["--numprocesses=logical", "--maxprocesses=8", "--dist=worksteal", "-k", arguments.k]
    return subprocess.call([programs / "python", "-m", "pytest", *options], cwd=HARDWARE, env=environment)


def show_report(arguments: argparse.Namespace) -> int:
    figures = report.measure(with_synthesis=not arguments.cycles_only)
    print(json.dumps(figures, indent=2) if arguments.json else report.table(figures))
    return 0


def generate(_: argparse.Namespace) -> int:
    for name, text in verilog.files().items():
        (GENERATED / name).write_text(text)
    return 0


def lint(_arguments: argparse.Namespace) -> int:
    if {file.name: file.read_text() for file in GENERATED.iterdir()} != verilog.files():
        raise Failure(f"{GENERATED} is not what the generator writes; run: hardware/run generate")
    programs, _ = together(python_packages, partial(conda_package, "verilator"))
    work = OUTPUT / "lint"
    # Through FuseSoC, which checks the core file too: its lint target is Verilator's -Wall.
    for build in BUILDS:
        parameters = [f"--{name}={value}" for name, value in BUILDS[build].items()]
        command = ["run", "--clean", "--target=lint", f"--work-root={work / build}", f"tughra:ip:{TOP}", *parameters]
        run(programs / "fusesoc", "--cores-root", HARDWARE, *command, cwd=ROOT, env=verilator_environment())
    bench = ["--top", "tughra_units", *map(str, simulation.model_sources("units"))]
    run("verilator", "--lint-only", "-Wall", "-Wno-UNUSEDPARAM", *bench, env=verilator_environment())
    run(programs / "ruff", "format", "--check", cwd=HARDWARE)
    run(programs / "ruff", "check", cwd=HARDWARE)
    run(programs / "mypy", "--strict", "--cache-dir", work / "mypy", "flow", "generator", "run", cwd=HARDWARE)
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="hardware/run",
        description="Simulate, test and measure the Ed25519 verification core. Tools are installed on first use.",
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "verify",
        help="check records on the simulated core",
        epilog="Records and output are those of `tughra bulk verify`. "
        "Exit status: 0 all valid; 1 some record failed; 2 the job could not be done.",
    )
    command.set_defaults(action=verify)
    command.add_argument("--build", choices=BUILDS, default="throughput", help="(default: throughput)")
    whose = command.add_mutually_exclusive_group()
    whose.add_argument("-k", "--key", action="append", default=[], metavar="KEYS", help="only these keys count")
    whose.add_argument("--any-key", action="store_true", help="each record's own key counts (the default)")
    command.add_argument("--json", action="store_true", help="report each failed record as a JSON object")
    command.add_argument("--encoding", default="", help="how keys and signatures are written, such as base58")
    command.add_argument("--threads", default="", metavar="N", help="cores to simulate at once (default: all)")
    command.add_argument("--alg", type=str.lower, choices=["ed25519"], help="the core has no other algorithm")
    command.add_argument("--rule", choices=["strict"], help="the core has no other rule")
    command.add_argument("file", metavar="FILE", help="records as JSON or CSV; - is standard input")

    command = commands.add_parser("test", help="run the tests of the units, the core, the driver and this command")
    command.set_defaults(action=test)
    command.add_argument("--long", action="store_true", help="with many more cases, and every number of contexts")
    command.add_argument("-k", default="", metavar="EXPRESSION", help="only the tests that match, as in pytest")

    command = commands.add_parser("report", help="measure cycles, area and logic delay")
    command.set_defaults(action=show_report)
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.add_argument("--cycles-only", action="store_true", help="leave out synthesis")

    commands.add_parser("lint", help="check the RTL, the Python and the generated files").set_defaults(action=lint)
    commands.add_parser("generate", help="write the microcode and tables again").set_defaults(action=generate)
    return top


def main() -> int:
    arguments = parser().parse_args()
    try:
        return int(arguments.action(arguments))
    except (Failure, OSError) as failure:
        tell(f"error: {failure}")
        return NOT_DONE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
