import ast
import signal
import subprocess
import sys
from pathlib import Path

import tughra
from tughra import _native


def test_the_guide(run_examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples("python.md")


def test_the_command_has_its_exit_statuses(command, tmp_path):
    (tmp_path / "data").write_text("one")
    assert command("key", "generate", "-o", "key").returncode == 0
    assert command("sign", "-k", "key", "data").returncode == 0
    (tmp_path / "data").write_text("two")
    assert command("verify", "-k", "key.pub", "data").returncode == 1
    assert command("verify", "-k", "absent", "data").returncode == 2
    assert command("--version").stdout == f"tughra {tughra.__version__}\n"


def test_ctrl_c_ends_the_command(tmp_path):
    tughra.SigningKey.generate().save(tmp_path / "key")
    with subprocess.Popen(
        [sys.executable, "-m", "tughra", "sign", "-k", tmp_path / "key", "-"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        process.stdin.write(bytes(4 << 20))  # More than a pipe holds, so the command is reading by now.
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT


def test_the_stubs_name_what_the_native_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stubs = ast.parse(Path(_native.__file__).with_name("_native.pyi").read_text()).body
    assert public(node.name for node in stubs if hasattr(node, "name")) == public(
        name for name, value in vars(_native).items() if callable(value)
    )
    for node in stubs:
        if isinstance(node, ast.ClassDef):
            assert public(method.name for method in node.body) == public(vars(getattr(_native, node.name)))
