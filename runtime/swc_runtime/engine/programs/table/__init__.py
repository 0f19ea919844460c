"""The table of programs. A key is a program, or a program and its subcommands: `gh pr view`.

In each part, a key lists names with commas. `git: log, show` is short for `git log, git show`.
"""

from swc_runtime.engine.programs.program import Program
from swc_runtime.engine.programs.table import coreutils, git, services, toolchains, wrappers

PROGRAMS: dict[str, Program] = {}
PARENTS: set[str] = set()
"""The keys that have subcommands."""

for _part in (coreutils, git, services, toolchains, wrappers):
    for _key, _program in _part.ROWS.items():
        _parents, _, _names = _key.rpartition(": ")
        for _parent in _parents.split(", "):
            PARENTS.add(_parent)
            for _name in _names.split(", "):
                PROGRAMS[f"{_parent} {_name}" if _parent else _name] = _program
