"""Settings files: read as people save them, changed in memory, and written only when every one is sound."""

import codecs
import contextlib
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import tomlkit
from tomlkit.exceptions import TOMLKitError

from swc_runtime import json_text
from swc_runtime.causes import cause_of
from swc_runtime.saving import save

Table: TypeAlias = MutableMapping[str, Any]
_Container = TypeVar("_Container", dict[str, Any], list[Any])


class SettingsError(Exception):
    """A settings file cannot be used. The message names the file and the cause."""


class Draft:
    """Changes to the files of a project. Names are relative to its root, or absolute."""

    def __init__(self, root: str) -> None:
        self.root = Path(root)
        self.changes: dict[str, str | None] = {}

    def read(self, name: str) -> str | None:
        """Return a file's text with plain line ends, or None if there is no such file."""
        if name in self.changes:
            return self.changes[name]
        with _blaming(name), contextlib.suppress(FileNotFoundError):
            return (self.root / name).read_text(encoding="utf-8-sig")
        return None

    def write(self, name: str, text: str | None) -> None:
        """Plan to give a file this text, or with None, to delete it."""
        if text != self.read(name):
            self.changes[name] = text

    def drop_mark(self, name: str) -> None:
        """Plan to write a file again if it begins with a byte-order mark."""
        if name not in self.changes and (self.root / name).read_bytes().startswith(codecs.BOM_UTF8):
            self.changes[name] = self.read(name)

    def settings(self, name: str, *, comments: bool = False) -> Table:
        """Return the top-level table of a JSON or TOML file. A missing or blank file has an empty one."""
        text = self.read(name) or ""
        with _blaming(name, text):
            if name.endswith(".toml"):
                return tomlkit.parse(text)
            value = json_text.parse(text, comments=comments) if text.strip() else {}
            if not isinstance(value, dict):
                raise ValueError("it must hold a JSON object")
            return value

    @contextlib.contextmanager
    def editing(self, name: str, *, comments: bool = False) -> Iterator[Table]:
        """Yield a file's settings to be changed in place. A file left with nothing in it is deleted."""
        before, table = self.read(name) or "", self.settings(name, comments=comments)
        with _blaming(name):
            yield table
            if table == self.settings(name, comments=comments):
                return
            if name.endswith(".toml"):
                after = tomlkit.dumps(table).rstrip("\n") + "\n"
            else:
                after = json_text.rewrite(before if before.strip() else "{}\n", table)
        self.write(name, None if after.strip() in ("", "{}") else after)

    def save(self) -> None:
        """Make the changes. A file is replaced in one step, and keeps its links, mode and line ends."""
        for name, text in self.changes.items():
            path = self.root / name
            with _blaming(name, verb="written"):
                if text is not None or path.is_symlink():
                    _replace(path, text or ("{}\n" if ".json" in path.suffix else ""))
                    continue
                path.unlink()
                with contextlib.suppress(OSError):
                    for folder in Path(name).parents[:-1]:
                        (self.root / folder).rmdir()


def child(table: Table, key: str, empty: _Container) -> _Container:
    """Return the table or list under `key`, which is added if it is missing."""
    if table.get(key) is None:
        table[key] = empty
    found = table[key]
    if not isinstance(found, type(empty)):
        raise ValueError(f"`{key}` must be {'a list' if isinstance(empty, list) else 'a table of keys'}")
    return found


def discard(table: Table, key: str, name: str) -> None:
    """Delete `name` from the table under `key`, and that table too if nothing else is in it."""
    if isinstance(inner := table.get(key), dict) and name in inner:
        del inner[name]
        if not inner:
            del table[key]


def lookup(table: object, *keys: str) -> Any:
    """Return the value under a chain of keys, or None."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _replace(path: Path, text: str) -> None:
    newline = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
    save(path, text.replace("\n", newline).encode())


@contextlib.contextmanager
def _blaming(name: str, text: str = "", verb: str = "used") -> Iterator[None]:
    try:
        yield
    except (OSError, RecursionError, ValueError, TOMLKitError) as error:
        raise SettingsError(f"{name} cannot be {verb}: {cause_of(error, text)}.") from error
