"""The `tughra` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command on this process's arguments, and returns its exit status."""
    # Python's own handler only sets a flag, which nothing would read before the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["tughra", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
