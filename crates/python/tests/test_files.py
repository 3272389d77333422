import io
import shutil
import subprocess

import pytest
import tughra
from tughra import files

DATA = bytes(range(256)) * 9000  # Several pieces.


@pytest.mark.parametrize("format", ["sshsig", "minisign", "signify", "raw"])
def test_the_command_and_the_package_check_each_other(format, tmp_path, command):
    key, other = tughra.SigningKey.generate(), tughra.SigningKey.generate()
    key.save(tmp_path / "key")
    (tmp_path / "data").write_bytes(DATA)
    (tmp_path / "ours").write_bytes(files.sign(key, str(tmp_path / "data"), format=format))
    assert command("verify", "-k", "key", "-s", "ours", "data").returncode == 0
    assert command("sign", "-k", "key", "--format", format, "-o", "theirs", "data").returncode == 0
    verified = files.verify([other.verifying_key, key.verifying_key], tmp_path / "data", tmp_path / "theirs")
    assert (verified.format, verified.key) == (format, key.verifying_key)
    with pytest.raises(tughra.InvalidSignature, match="changed"):
        files.verify(key.verifying_key, DATA + b"x", tmp_path / "theirs")


def test_a_stream_is_signed_from_its_position_and_a_pipe_too(key, tmp_path, need):
    stream = io.BytesIO(DATA)
    stream.read(5)
    assert files.sign(key, stream, format="raw") == key.sign(DATA[5:])
    assert files.sign(key, b"", format="raw") == key.sign(b"")
    (tmp_path / "data").write_bytes(DATA)
    with subprocess.Popen([need(shutil.which("cat"), "cat"), tmp_path / "data"], stdout=subprocess.PIPE) as cat:
        assert files.sign(key, cat.stdout, format="raw") == key.sign(DATA)


def test_a_file_that_changes_between_the_passes_is_not_signed(key):
    class Changing(io.BytesIO):
        def read(self, size):
            piece = super().read(size)
            self.getbuffer()[0] += 1
            return piece

    with pytest.raises(OSError, match="changed while"):
        files.sign(key, Changing(bytes(10)), format="raw")


def test_options_and_faults(tmp_path):
    key = tughra.SigningKey.generate()
    public = key.verifying_key
    assert files.verify(public, b"d", files.sign(key, b"d", trusted_comment="v1")).trusted_comment == "v1"
    signature = files.sign(key, b"d", namespace="git")
    assert files.verify(public, b"d", signature.decode(), namespace="git").format == "sshsig"
    with pytest.raises(tughra.InvalidSignature, match="wrong namespace"):
        files.verify(public, b"d", signature)
    with pytest.raises(tughra.InvalidSignature, match="wrong key"):
        files.verify(tughra.SigningKey.generate().verifying_key, b"d", signature, namespace="git")
    with pytest.raises(ValueError, match="only an sshsig"):
        files.sign(key, b"d", format="raw", namespace="git")
    with pytest.raises(FileNotFoundError, match="absent"):
        files.sign(key, tmp_path / "absent")
    with pytest.raises(TypeError, match="open as text"):
        files.sign(key, io.StringIO("d"))


def test_a_streams_own_exception_comes_through(key):
    class Failing:
        def read(self, size):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        files.sign(key, Failing())


@pytest.mark.parametrize("format", ["sshsig", "minisign"])
def test_an_open_file_that_grows_while_it_is_read_once_is_not_signed(format, tmp_path):
    class Growing(io.FileIO):
        def read(self, size):
            if not self.tell():
                with open(self.name, "ab") as same:
                    same.write(b"more")
            return super().read(size)

    key = tughra.SigningKey.generate()
    with open(tmp_path / "data", "w+b") as unflushed:
        unflushed.write(b"a"), unflushed.seek(0), unflushed.write(b"b")
        files.verify(key.verifying_key, b"", files.sign(key, unflushed, format=format))
    with Growing(tmp_path / "data") as file, pytest.raises(OSError, match="changed while"):
        files.sign(key, file, format=format)
