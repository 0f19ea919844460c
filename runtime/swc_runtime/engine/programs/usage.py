"""What one simple command does, as far as its words tell."""

from typing import Literal, get_args

from swc_runtime.engine.effects import Command, Kind, Words
from swc_runtime.engine.records import NamedTuple

UNKNOWN = "\0"
"""Stands, inside a word, for text that is not known until the command runs. No real argument can hold it."""

_KINDS = get_args(Kind)
_LOCAL_DESTROYERS = ("rm", "git", "find", "shred", "truncate", "rimraf", "rsync", "srm", "wipe")
_HISTORY_ONLY = ("push", "branch", "reflog", "gc", "prune", "update-ref", "stash")


class Walk(NamedTuple):
    """The files under a folder that a program visits.

    `globs` are as ripgrep takes them: the last that matches decides, and if any has no leading `!`, a file
    must match one. `git` is a git command that lists the files, for a program that takes them from git.
    With `whole_folders`, a folder that matches a glob brings all that it holds.
    """

    path: str
    hidden: bool = True
    ignored: bool = True
    globs: Words = ()
    follows_links: bool = False
    depth: int | None = None
    git: Words = ()
    skips_links: bool = False
    whole_folders: bool = False


class Setting:
    """What the words alone do not tell.

    `stdin` is the text on the standard input, if there is one. `wild` says that the command line itself
    computes the unknown parts of the words, so that they may be flags or code, not only names and numbers.
    """

    stdin: str | None = None
    wild = False

    def is_scratch(self, path: str) -> bool:
        return path == "/dev/null"

    def charge(self, words: int) -> None:
        """Hear of work that takes as long as so many words do. This may raise, to end the work."""

    def exists(self, path: str) -> bool:
        return False

    def local(self, path: str) -> str:
        """Name a path from the project's root if it is inside, or else from `~` if it is under that."""
        return path.removeprefix("./")


class Usage:
    """The findings about one command. Paths are as typed, and relative to the last of `directories`."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.kind: Kind = "reads"
        self.spellings: list[Words] = []
        self.dangers: list[Words] = []
        self.objection = ""
        self.opaque = ""
        """Why nobody can tell what the command runs, if that is so."""
        self.alters_tree = False
        self.directories: list[str] = []
        """Each is entered in turn before the program runs, as by `git -C`."""
        self.paths: list[tuple[str, str]] = []
        """A role, such as `read` or `delete`, and the path that has it."""
        self.walks: list[tuple[str, Walk]] = []
        """A role, and the files that have it. Those with the role `name` are only printed."""
        self.transfers: list[tuple[str, str, str]] = []
        """`copy`, `move`, `link` or `symlink`; a source; and the file or folder that receives it."""
        self.variables: list[str | None] = []
        """The environment variables that it shows. None stands for all of them."""
        self.assignments: list[tuple[str, str]] = []
        self.commands: list[Words] = []
        """Further commands, as after `find -exec`. Their unknown words are the files that this one names."""
        self.scripts: list[tuple[str, Words]] = []
        """Shell text that it runs, each with its `$0`, `$1` and so on."""
        self.distant: list[str] = []
        """Shell text that runs where the project's paths mean nothing, as under `ssh`."""
        self.typed: list[str] = []
        """Keys for a terminal, which are shell text unless some other program is reading them."""
        self.fed_by: Literal["", "stdin", "elsewhere"] = ""
        """What supplies its unknown arguments, as under `xargs`, or the values that it assigns."""
        self.prints = ""
        self.strip: int | None = None
        """How many leading folders its patch's paths lose."""

    def raise_to(self, kind: Kind, *spellings: str) -> None:
        """Note that the command is at least of this kind, because of a word that has these spellings."""
        self.kind = max(self.kind, kind, key=_KINDS.index)
        if spellings:
            self.dangers.append(tuple(dict.fromkeys(spellings)))

    def object(self, clause: str) -> None:
        """Note that the command is not what its words suggest, so that no entry may admit it."""
        self.raise_to("other")
        self.objection = self.objection or clause

    def output(self, path: str, *spellings: str) -> None:
        """Note a file that is written past the editing tools. Writing to scratch space is no edit."""
        if path == "-":
            return
        self.paths.append(("write", path))
        if not self.setting.is_scratch(path):
            self.raise_to("rewrites", *spellings)

    @property
    def words(self) -> Words:
        return self.spellings[-1] if self.spellings else ()

    @property
    def command(self) -> Command:
        others = tuple(each for each in dict.fromkeys(self.spellings) if each != self.words)
        open_ended = any(UNKNOWN in word for word in self.words)
        dangers = tuple(dict.fromkeys(self.dangers))
        alters = self.alters_tree or (self.kind == "destroys" and _discards_files(self.words))
        return Command(self.words, self.kind, others, dangers, self.objection, open_ended, alters)


def _discards_files(words: Words) -> bool:
    """Tell whether what a destroying command destroys is in the work tree."""
    program, subcommand = (*words, "", "")[:2]
    return program in _LOCAL_DESTROYERS and not (program == "git" and subcommand in _HISTORY_ONLY)
