"""What one simple command does, as far as its words tell."""

from typing import Literal, NamedTuple, TypeAlias

# Stands, inside a word, for text that is not known until the command runs. No real argument can hold it.
UNKNOWN = "\0"

Words: TypeAlias = tuple[str, ...]

# The rows of the shell table:
#   read     only reads
#   check    a well-known test, build or lint run
#   files    creates, moves or deletes the files that it names
#   edit     edits past the editing tools
#   destroy  throws work away
#   other    anything else
#   person   one of swc's commands that only a person may run
#   opaque   its program, or the script that it hands to a shell, is not a literal
Kind: TypeAlias = Literal["read", "check", "files", "edit", "destroy", "other", "person", "opaque"]


class Danger(NamedTuple):
    """Something that an entry must spell out, in one of `spellings`, before it admits the command.

    `why` completes a sentence about the first spelling, as in "`-i` edits files in place".
    """

    spellings: Words
    why: str


class Search(NamedTuple):
    """A recursive read of a folder's contents.

    `globs` are as ripgrep takes them: if any has no leading `!`, only files that match one are read.
    """

    path: str
    hidden: bool = True
    ignored: bool = True
    globs: Words = ()
    follows_links: bool = False


class Command(NamedTuple):
    """A simple command with its wrappers looked through. Paths are as typed, relative to `directories`."""

    words: Words  # Normalised: `uv run python3 -m pytest -q` is `pytest -q`.
    kind: Kind
    forms: tuple[Words, ...] = ()  # Every spelling from the typed one to `words`; an entry may match any.
    dangers: tuple[Danger, ...] = ()
    rewrites: bool = False  # Known to change the work tree, as formatters and `git checkout` do.
    directories: Words = ()  # Entered in turn before the program runs, as by `git -C`.
    reads: Words = ()  # Files whose contents it takes in.
    lists: Words = ()  # Paths of which it sees only names and sizes.
    searches: tuple[Search, ...] = ()
    writes: Words = ()  # Files that it creates, replaces or changes.
    deletes: Words = ()  # Files, or folders with all that they hold.
    folders: Words = ()  # Folders that it creates.
    copies: tuple[tuple[str, str], ...] = ()  # A source, and the file or folder that receives it.
    patches: Words = ()  # Files that hold a patch to apply; `-` is the standard input.
    variables: Words = ()  # Environment variables that it prints. UNKNOWN stands for all of them.
    runs: tuple[Words, ...] = ()  # Further commands, as after `find -exec`.
    scripts: Words = ()  # Shell text that it runs, as after `sh -c`.
    feeds: bool = False  # The standard input supplies further arguments, as under `xargs`.
