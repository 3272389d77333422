"""Where the design is, and its two builds."""

from pathlib import Path

HARDWARE = Path(__file__).resolve().parent.parent
ROOT = HARDWARE.parent
GENERATED = HARDWARE / "rtl/generated"
OUTPUT = ROOT / "target/hardware"

TOP = "tughra_ed25519"
BUILDS = {"throughput": {"Contexts": 8, "Deep": 1}, "latency": {"Contexts": 1, "Deep": 0}}
# The long tests also try each other number of contexts.
CONFIGURATIONS = BUILDS | {f"contexts-{count}": {"Contexts": count, "Deep": int(count > 2)} for count in (2, 4, 16)}


def sources() -> list[Path]:
    """Packages come before what imports them."""
    return sorted((HARDWARE / "rtl").rglob("*.sv"), key=lambda path: (not path.stem.endswith("_pkg"), path))
