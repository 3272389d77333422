"""Compiles Verilator's models, and links them into programs.

This calls the compiler itself, so that the programs share one copy of each model and of Verilator's library.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from .design import CONFIGURATIONS, HARDWARE, OUTPUT, TOP, sources
from .tools import VERSIONS, conda_package, made, run, tell, together, verilator_environment

# A change to any of these makes everything again.
RECIPE: list[str | Path] = [Path(__file__), VERSIONS["verilator"]]
DRIVER = HARDWARE / "driver"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]


def _include() -> Path:
    return conda_package("verilator") / "share/verilator/include"


def _compiler(*arguments: str | Path) -> None:
    [compiler] = re.findall(r"^CXX = (\S+)", (_include() / "verilated.mk").read_text(), re.MULTILINE)
    run(compiler, *arguments, env=verilator_environment())


def _compile(source: Path, folder: Path, *flags: str | Path) -> None:
    folder.mkdir(exist_ok=True)
    language = ["-x", "c", "-std=c99"] if source.suffix == ".c" else ["-std=c++17"]
    headers: list[str | Path] = ["-isystem", _include(), "-isystem", _include() / "vltstd"]
    _compiler(*language, *headers, *flags, "-c", source, "-o", folder / f"{source.stem}.o")


def _compile_together(files: Sequence[Path], unit: Path, *flags: str) -> None:
    """As one unit, so that Verilator's large headers are parsed once."""
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{file.name}"\n' for file in files))
    _compile(unit, unit.parent, *flags)


def library() -> Path:
    folder = OUTPUT / "verilated"
    files = [_include() / f"verilated{part}.cpp" for part in ("", "_threads", "_dpi", "_vpi")]
    return made(folder, RECIPE, lambda: _compile_together(files, folder / "library.cpp", "-O0"))


def model_sources(name: str) -> list[Path]:
    bench = [HARDWARE / "tests/tughra_units.sv"] if name == "units" else []
    return [HARDWARE / "sim/ports.vlt", *sources(), *bench]


def model(name: str) -> Path:
    """A configuration of the core, or "units", which is the tests' bench of separate modules."""
    folder, files = OUTPUT / name, model_sources(name)
    if name == "units":
        top = ["--top", "tughra_units"]
    else:
        top = ["--top", TOP, *(f"-G{key}={value}" for key, value in CONFIGURATIONS[name].items())]

    def make() -> None:
        environment = verilator_environment()
        tell(f"compiling the {name} model")
        # Registers start with random contents, so that nothing can lean on a value that reset does not give it.
        options = ["--cc", "--vpi", "--prefix", "Vtop", "--x-initial", "unique", "--timescale", "1ns/1ns", "-O3"]
        run("verilator", *options, "--Mdir", folder, *top, *files, env=environment)
        parts = sorted(folder.glob("Vtop*.cpp"))
        once = [part for part in parts if part.stem.endswith("__Slow")]
        _compile_together(once, folder / "start.cpp", "-O0")
        _compile_together([part for part in parts if part not in once], folder / "cycle.cpp", "-O1")

    return made(folder, [*RECIPE, *top, *files], make)


def program(name: str, files: Sequence[Path], compile_flags: Sequence[str], link_flags: Sequence[str] = ()) -> Path:
    """Links a model with C and C++ files. The first has `main`, and names the program."""
    parts = together(lambda: model(name), library)
    folder = OUTPUT / f"{name}-{files[0].stem}"

    def make() -> None:
        for file in files:
            if file.suffix != ".h":
                _compile(file, folder, "-isystem", parts[0], "-I", DRIVER, "-I", HARDWARE / "sim", *compile_flags)
        objects = [file for part in (folder, *parts) for file in part.glob("*.o")]
        _compiler(*objects, "-pthread", *link_flags, "-o", folder / files[0].stem)

    inputs: list[str | Path] = [*files, *compile_flags, *link_flags, *(part / "complete" for part in parts)]
    return made(folder, inputs, make) / files[0].stem


def with_driver(build: str, main: Path) -> Path:
    """A program that reaches the simulated core through the C driver."""
    shared = sorted([*HARDWARE.glob("sim/*.h"), *DRIVER.glob("*.[ch]")])
    return program(build, [main, *shared], ["-O1", *STRICT])


def verifier(build: str) -> Path:
    return with_driver(build, HARDWARE / "sim/verifier.cpp")
