"""The table of programs. A key is a program, or a program and its subcommands: `gh pr view`.

In each part, a key lists names with commas. `git: log, show` is short for `git log, git show`.
"""

from swc_runtime.engine.programs.program import Program
from swc_runtime.engine.programs.table import coreutils, git, launchers, services, toolchains, wrappers


def _expanded(*parts: dict[str, Program]) -> dict[str, Program]:
    programs = {}
    for part in parts:
        for key, program in part.items():
            parents, _, names = key.rpartition(": ")
            for parent in parents.split(", "):
                for name in names.split(", "):
                    programs[f"{parent} {name}" if parent else name] = program
    return programs


PROGRAMS = _expanded(coreutils.ROWS, git.ROWS, launchers.ROWS, services.ROWS, toolchains.ROWS, wrappers.ROWS)

PARENTS = frozenset(key.rpartition(" ")[0] for key in PROGRAMS if " " in key)
"""The keys that have subcommands."""
