import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tughra

ROOT = Path(__file__).parents[3]


@pytest.fixture(params=["ed25519", "ed448"])
def key(request):
    return tughra.SigningKey.from_seed(bytes(range({"ed25519": 32, "ed448": 57}[request.param])))


@pytest.fixture
def command(tmp_path):
    """Runs the installed `tughra` in the test's folder."""

    def run(*arguments):
        program = Path(sys.executable).with_name("tughra")
        return subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def run_examples():
    """Runs a page's Python examples in order, in the current folder, and gives their variables."""

    def run(page):
        examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
        assert examples
        variables = {}
        for number, example in enumerate(examples, 1):
            exec(compile(example, f"{page}, example {number}", "exec"), variables)  # noqa: S102
        return variables

    return run


@pytest.fixture(scope="session")
def need():
    """Skips a test that lacks something, or fails it in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.getenv("CI") == "true" else pytest.skip)(f"needs {what}")
        return found

    return check
