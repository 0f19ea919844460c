"""One row of the table of programs, and the notation in which its flags and operands are written."""

from swc_runtime.engine.effects import Kind
from swc_runtime.engine.records import NamedTuple


class Program(NamedTuple):
    """A program or a subcommand.

    `flags` lists those that matter, as `NAME|NAME`, a mark and a role: `-o|--output=output`. The mark is `=`
    for a flag with a value, `?` for one whose value must be attached, `#` for two values and `:` for none.

    `operands` gives each operand a role, and the last role repeats. `default` stands in for absent operands.

    | Role | The value or operand is |
    |---|---|
    | none, `text` | of no concern |
    | `read`, `list`, `mention` | read; only listed; read if it is a file that exists |
    | `write`, `edit`, `delete`, `folder` | created or replaced; changed; removed; a new folder |
    | `touch`, `consume` | changed by no lines; read and then removed |
    | `copy`, `move`, `link` | with the other operands, sources and a target |
    | `fixed` | changed if the command fixes, as `ruff check --fix` does |
    | `tree`, `attachment` | read with all that is under it; read if it is written `@FILE` |
    | `scrap`, `database` | a folder that is emptied; read, or changed if it is the run store |
    | `manifest` | the file that says what to run, which must be in the project |
    | `output` | written past the editing tools |
    | `unpack` | a folder that receives files |
    | `patch`, `strip` | a patch to apply; how many folders its paths lose |
    | `chdir` | the folder to run in |
    | `variable`, `passed` | an environment variable to show; the same, unless it is given a value |
    | `query` | a jq query |
    | `command`, `shell` | with all that follows, another command; the same as shell text |
    | `code`, `distant` | shell text by itself; the same, but run on another machine or by another shell |
    | `script`, `scriptfile` | the program's pattern or script; a file that holds it |

    | Role | The flag |
    |---|---|
    | `runs`, `runs-value` | runs some other program; runs its value, which is also `distant` |
    | `environment` | shows the whole environment |
    | `really` | undoes a `dry` one |
    | `as-shell` | makes a `command` into `shell` text |
    | `fixes` | makes a checker change files |
    | `rewrites`, `destroys` | puts the command in that row of the shell table |
    | `dry`, `check` | makes the command one that only reads, or only checks |

    Any other role is a mark for the row's `reader`, the function in this package that knows its finer points.

    `alters` says that the program is known to change the work tree. `prints` says what it puts out: `facts`
    such as numbers and hashes, `names` of files, or some of the `lines` that it is given. Where flags can
    make it print more than facts, `plain` lists those that do not.
    `same_as` is the usual spelling of the row. With `clusters`, `-ab` means `-a -b`.
    An entry must name a program that `launches`, since it changes what the command can do or see.
    One that `opens_shell` hands its input to a shell when it is given no command.
    Where a row is `sketchy`, the program's own words are also taken as an unknown program's are.
    """

    kind: Kind
    flags: str = ""
    operands: str = "text"
    default: str = ""
    reader: str = ""
    alters: bool = False
    prints: str = ""
    same_as: str = ""
    clusters: bool = True
    plain: str = ""
    launches: bool = False
    opens_shell: bool = False
    sketchy: bool = False


def wrapper(flags: str = "", operands: str = "command", reader: str = "") -> Program:
    """Describe a program that only runs another."""
    return Program("reads", flags, operands, reader=reader)


def launcher(flags: str = "", operands: str = "command", reader: str = "", shell: bool = False) -> Program:
    """Describe a program that runs another with other rights, surroundings or instruments."""
    return Program("other", flags, operands, reader=reader, launches=True, opens_shell=shell)


def fixer(flags: str = "", operands: str = "text", clusters: bool = True) -> Program:
    """Describe a program whose job is to change the work tree, such as a formatter."""
    return Program("other", flags, operands, alters=True, clusters=clusters)


def alias(usual: str) -> Program:
    return Program("other", same_as=usual)


READS = Program("reads")
FACTS = Program("reads", prints="facts")
CHECKS = Program("checks")
OTHER = Program("other")
DESTROYS = Program("destroys")
FIXER = fixer()
