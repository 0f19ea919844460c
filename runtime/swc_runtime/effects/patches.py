"""Patches that may change several files: Codex's `apply_patch` format, and unified diffs."""

import os
import re
from collections.abc import Iterator

from swc_runtime.effects.files import Files
from swc_runtime.engine.effects import Unparseable

_HEADER = r"\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)"
_GIT_HEADER = r'diff --git (".*?"|.*?) ("b/(?:[^"\\]|\\.)*+"|b/.*|\S++)$'


class _Patched:
    """One file of a patch. `old` is None if the patch creates it, and `new` if the patch deletes it."""

    def __init__(self, old: str | None, new: str | None) -> None:
        self.old, self.new = old, new
        self.added: list[str] = []
        self.removed = 0
        self.binary = False

    def count(self, line: str) -> None:
        if line.startswith("+"):
            self.added.append(line[1:] + "\n")
        self.removed += line.startswith("-")


def apply_patch(files: Files, text: str, cwd: str, strip: int | None = None) -> None:
    """Note each file that the patch changes. `strip` is how many folders to drop, as for `patch -p`."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    enveloped = any(line.strip() == "*** Begin Patch" for line in lines[:3]) or re.match(_HEADER, text)
    files.effort.spend(len(lines) * 2)
    patched = list(_enveloped(lines) if enveloped else _unified(lines, strip))
    if not patched:
        files.add(Unparseable("its patch names no file"))
    for each in patched:
        old, new = (name and os.path.join(cwd, name) for name in (each.old, each.new))
        size = None if each.binary else max(len(each.added), each.removed)
        if old and new and old != new:
            files.copy(old, new, move=True)
            files.change(new, "write", size)
        elif old and new:
            # A diff that removes nothing can create the file that it names.
            files.change(new, "edit" if enveloped or each.removed or os.path.exists(new) else "write", size)
        elif new:
            files.write(new, None if each.binary else "".join(each.added))
        elif old:
            files.delete(old)


def _enveloped(lines: list[str]) -> Iterator[_Patched]:
    current = _Patched(None, None)
    for line in lines:
        header = re.match(_HEADER, line)
        if not header:
            current.count(line)
        elif header[1] == "Move to":
            current.new = header[2].strip()
        else:
            path = header[2].strip()
            current = _Patched(
                None if header[1] == "Add File" else path, None if header[1] == "Delete File" else path
            )
            yield current


def _unified(lines: list[str], strip: int | None) -> Iterator[_Patched]:
    current, announced = _Patched(None, None), False
    old_left = new_left = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if (
            (old_left > 0 or new_left > 0)
            and line[:1] in ("", " ", "+", "-")
            and not line.startswith("--- a/")
        ):
            current.count(line)
            old_left -= not line.startswith("+")
            new_left -= not line.startswith("-")
        elif hunk := re.match(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@", line):
            old_left, new_left = int(hunk[1] or 1), int(hunk[2] or 1)
        elif names := re.match(_GIT_HEADER, line):
            current, announced = _Patched(_name(names[1], strip), _name(names[2], strip)), True
            old_left = new_left = 0
            yield current
        elif line.startswith("--- ") and following.startswith("+++ "):
            if not announced:
                current = _Patched(None, None)
                yield current
            current.old, current.new = _name(line[4:], strip), _name(following[4:], strip)
            announced, old_left, new_left = False, 0, 0
        elif not line.startswith("+++ "):
            _extended_header(current, line)


def _extended_header(current: _Patched, line: str) -> None:
    if line.startswith(("new file mode", "copy from ")):
        current.old = None
    elif line.startswith("deleted file mode"):
        current.new = None
    elif line.startswith("rename from "):
        current.old = _name(line.removeprefix("rename from "), 0)
    elif line.startswith(("rename to ", "copy to ")):
        current.new = _name(line.partition(" to ")[2], 0)
    elif line != "-- ":
        current.count(line)  # Models miscount their hunks, and some tools forgive that.
    current.binary |= line.startswith(("GIT binary patch", "copy from "))


def _name(text: str, strip: int | None) -> str | None:
    name = text.partition("\t")[0].strip()
    if name.startswith('"'):
        name = os.fsdecode(os.fsencode(name.strip('"')).decode("unicode_escape").encode("latin-1"))
    if name == "/dev/null":
        return None
    return name.split("/", name.startswith(("a/", "b/")) if strip is None else strip)[-1]
