"""A tool call in no host's terms, and the effects that it is broken into before it is judged.

A path here is resolved and uses `/`. Inside the project it is relative to the root, which is itself "".
Outside the project it is absolute (`/etc/hosts`, `C:/Users/a`).
"""

from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.values import Data

Words: TypeAlias = tuple[str, ...]
Kind: TypeAlias = Literal["reads", "checks", "files", "other", "rewrites", "destroys", "person"]
"""The rows of the shell table, mildest first."""
Manner: TypeAlias = Literal["edit", "write", "redirect"]
Listing: TypeAlias = Callable[[], Iterable[str | None]]
"""Yields the paths of files, and last of all None if there are too many to list.

It walks the disk, so it is called only when a rule depends on the answer.
"""


class ToolCall(NamedTuple):
    """A tool under the host's name for it (`mcp__SERVER__tool` for MCP), and the folder that it runs in.

    A tool that `sieves` asks about each file that its search meets, and leaves out those that are refused.
    """

    tool: str
    arguments: Data
    cwd: str
    sieves: bool = False


class Site(NamedTuple):
    """Where a project is, in resolved absolute paths. `guarded` is what else the agent may never change."""

    root: str = "/project"
    home: str = "/home/user"
    scratch: tuple[str, ...] = ("/tmp",)
    guarded: tuple[str, ...] = ()


SOMEWHERE = Site()
"""The site of a call that is only imagined."""


class Reading(NamedTuple):
    """Reads one file, or with `names_only`, lists a folder.

    `version` is equal for two readings only if they take the same part of an unchanged file; `rereads` does
    not count a reading without one. `link` is the path as written, where that led through a symbolic link.
    """

    path: str
    version: str = ""
    names_only: bool = False
    link: str | None = None


class Search(NamedTuple):
    """Reads what is under a folder. `files` yields those that it would really read, given its filters."""

    path: str
    files: Listing


class Change(NamedTuple):
    """Changes one path: an `edit` of an existing file, or a `write` that creates, replaces, moves or deletes.

    `lines` is the larger of lines added and lines removed, or None where that cannot be known beforehand.
    A folder has `contents`, the files that change with it. A `redirect` is the shell's `>` or `>>`.
    `disposable` marks the removal of a folder that tools fill, in which nothing is anyone's settings.
    """

    path: str
    how: Manner
    lines: int | None = None
    contents: Listing | None = None
    link: str | None = None
    disposable: bool = False


class Command(NamedTuple):
    """One simple command. The files that it names are effects of their own, beside it.

    `words` is the command itself, seen through its wrappers (`git push` for `timeout 9 git -C a push`), and
    `spellings` is each other form on the way there, starting with the one written.

    `kind` is its row in the table of programs: it only `reads`; is a well-known test, build or lint run
    (`checks`); creates, moves or deletes named `files`; `rewrites` files past the editing tools; `destroys`;
    is one of swc's commands for a `person`; or is any `other`.

    An entry admits the command only if it holds, for each of `dangers`, one of the words there: `sed -i` has
    `(("-i", "--in-place"),)`. No entry admits a command with an `objection`, a clause such as "it sets PATH".
    `open_ended` means that some arguments are not known until it runs (`$x`, `xargs`).
    `alters` means that it is known to change the work tree.
    A `distant` command runs on another machine or by another shell, so only `deny` and `ask` entries bear on
    it. With no `words`, it is one that could not be read, and so could be any.
    """

    words: Words
    kind: Kind
    spellings: tuple[Words, ...] = ()
    dangers: tuple[Words, ...] = ()
    objection: str = ""
    open_ended: bool = False
    alters: bool = False
    distant: bool = False


class Variable(NamedTuple):
    """Expands an environment variable. With no `name` it may show any of them, as `env` and `${!x}` do."""

    name: str | None


class Unparseable(NamedTuple):
    """A part of the call whose effects cannot be told. `reason` is a clause: "a quote is not closed"."""

    reason: str


Effect: TypeAlias = Reading | Search | Change | Command | Variable | Unparseable


class Effects(NamedTuple):
    """All that one call would do. A tool that swc knows nothing of has no `parts`, and is judged by name."""

    tool: str
    parts: tuple[Effect, ...] = ()
    site: Site = SOMEWHERE
