"""What the modules share in taking their arguments."""

import os
from collections.abc import Iterable
from typing import TypeAlias

Bytes: TypeAlias = bytes | bytearray | memoryview
Path: TypeAlias = os.PathLike[str]
Source: TypeAlias = Bytes | str | Path
"""A small file's contents, or its path. A str is always contents: a stranger's text must never name a file."""


def contents(source: Source, limit: int) -> Bytes | str:
    """Of a file over the limit it reads one byte too many, which is enough for the file to be refused."""
    if not isinstance(source, os.PathLike):
        return source
    with open(source, "rb") as file:
        return file.read(limit + 1)


def one_or_many(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
