"""Telling a work tree from whatever another machine has at the same path.

A marker is a small file with a random name for the tree. It also holds its own inode number, so a mount of
the tree has the marker and a copy of it does not.
"""

import fcntl
import os
from collections.abc import Sequence
from typing import BinaryIO

from swc_runtime.git import git
from swc_runtime.runs.types import RunError


def mark(workdir: str) -> list[str]:
    """Return the path of the marker of `workdir`, and the name in it. It is made if need be."""
    repository = (git(workdir, "rev-parse", "--absolute-git-dir").output or "").removesuffix("\n")
    # Making `.swc` would turn this folder into the root of every project below it.
    folder = next(filter(os.path.isdir, (repository, os.path.join(workdir, ".swc"))), workdir)
    path = os.path.join(folder, ".swc-work-tree")
    try:
        with open(path, "a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            name = _name(file)
            if name is None:
                name = os.urandom(16).hex()
                file.truncate(0)
                file.write(f"{name} {os.fstat(file.fileno()).st_ino}\n".encode())
                file.flush()
                os.fsync(file.fileno())
    except OSError as error:
        raise RunError(
            f"The work tree cannot be marked for a shared store: {path}: {error.strerror}."
        ) from error
    return [path, name]


def is_marked(workdir: str, marker: Sequence[str]) -> bool:
    """Tell whether `workdir` is the very tree for which `mark` gave `marker`."""
    try:
        with open(marker[0], "rb") as file:
            return _name(file) == marker[1] and os.path.isdir(workdir)
    except OSError:
        return False


def _name(file: BinaryIO) -> str | None:
    file.seek(0)
    name, _, inode = file.read(100).decode(errors="replace").strip().partition(" ")
    return name if inode == str(os.fstat(file.fileno()).st_ino) else None
