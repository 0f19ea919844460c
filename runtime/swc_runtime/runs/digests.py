"""Fingerprints that nobody can make collide."""

import os

# This is `hashlib.blake2b`. Importing it from there would load OpenSSL into every hook.
from _blake2 import blake2b


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=16).hexdigest()


def path_stamp(path: str) -> str:
    """Return the stamp of the file at `path`, or nothing if there is none."""
    try:
        return file_stamp(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def file_stamp(status: os.stat_result) -> str:
    """Sum up a file's status. Any write changes it, even one that puts the old time back."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"
