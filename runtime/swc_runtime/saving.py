"""Writing a file so that a reader, or a failure, finds either all of the old one or all of the new."""

import os
import stat
from contextlib import suppress


def save(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file at `path`, through any link and keeping its mode. Missing folders are made."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        # A device or a pipe, such as /dev/stdout, must be written to and never replaced.
        with open(path, "wb") as device:
            device.write(content)
        return
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    draft = os.path.join(os.path.dirname(target), f".swc-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
