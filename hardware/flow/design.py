"""Where the design is, and its two builds."""

from pathlib import Path

HARDWARE = Path(__file__).resolve().parent.parent
ROOT = HARDWARE.parent
GENERATED = HARDWARE / "rtl/generated"
OUTPUT = ROOT / "target/hardware"

TOP = "tughra_ed25519"
BUILDS = {"throughput": {"Contexts": 8, "Deep": 1}, "latency": {"Contexts": 1, "Deep": 0}}


def sources() -> list[Path]:
    """Packages come before what imports them."""
    return sorted((HARDWARE / "rtl").rglob("*.sv"), key=lambda path: (not path.stem.endswith("_pkg"), path))
