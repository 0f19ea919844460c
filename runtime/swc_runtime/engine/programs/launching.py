"""Programs that are handed a command to start: in a session, later, on a change, or on another machine."""

import re
import shlex
from collections.abc import Sequence
from itertools import takewhile

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.running import interpreter
from swc_runtime.engine.programs.table import PROGRAMS
from swc_runtime.engine.programs.usage import UNKNOWN, Usage

_CONTAINER_SWITCHES = (
    r"-[itdTPq]+|--(?:rm|init|detach|interactive|tty|no-TTY|no-tty|privileged|read-only|publish-all|quiet"
    r"|build|no-deps|service-ports|use-aliases|remove-orphans|quiet-pull|no-healthcheck|oom-kill-disable)"
)
"""The flags of `docker run` and `exec` that take no value. They are far fewer than the others."""


def marked(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Return what follows `--`, or the flag that the row gives as its `mark`."""
    marks = {"--", *(name for each in arguments.options if each.role == "mark" for name in each.spellings)}
    return next((words[at + 1 :] for at, word in enumerate(words) if word in marks), ())


def with_environment(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Look through `op run` and its like, in which the mark before the command may be left out."""
    program, _, *rest = words
    # Without a mark, these first name a folder or a profile.
    return marked(usage, arguments, words) or tuple(rest[program in ("direnv", "aws-vault", "nvm") :])


def script(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """On BSD a command follows the transcript's name, and on Linux more flags may."""
    transcript, command = arguments.operands[:1], tuple(arguments.operands[1:])
    if command and command[0].startswith("-"):
        return (*words[: -len(command) - 1], *command, *transcript)
    return command


def parallel(usage: Usage, arguments: Arguments, words: Words) -> Words:
    is_given = ":::" in words or "::::" in words or arguments.has("read")
    usage.fed_by = "elsewhere" if is_given else "stdin"
    template = " ".join(takewhile(lambda word: not word.startswith(":::"), arguments.operands))
    if template:
        filled = re.sub(r"\{[./\d]*\}", UNKNOWN, template)
        usage.scripts.append((filled if UNKNOWN in filled else f"{filled} {UNKNOWN}", ()))
    elif [word for word in words if word.startswith(":::")] == [":::"]:
        usage.scripts += [(command, ()) for command in arguments.operands[1:]]
    elif is_given:
        usage.opaque = "it puts its commands together as it runs"
    elif usage.setting.stdin is not None:
        return ("sh",)
    return ()


def cargo_watch(usage: Usage, arguments: Arguments, words: Words) -> Words:
    usage.scripts += [(f"cargo {command}", ()) for command in arguments.values("cargo")]
    if arguments.operands:
        usage.scripts.append((" ".join(arguments.after_dashes or ["cargo", *arguments.operands]), ()))
    return ()


def screen(usage: Usage, arguments: Arguments, words: Words) -> Words:
    operands = arguments.operands
    if not arguments.has("remote"):
        start(usage, () if arguments.has("session") else operands)
    elif operands[:1] == ["stuff"]:
        usage.typed.append(re.sub(r"\\[nr]|\\01[25]|\^[A-Z]|\r", "\n", " ".join(operands[1:])))
    elif operands[:1] == ["screen"]:
        usage.scripts.append((shlex.join(operands), ()))
    elif operands[:1] == ["exec"]:
        start(usage, operands[1:])
    return ()


def start(usage: Usage, command: Sequence[str]) -> None:
    if command:
        usage.scripts.append((shlex.join(command), ()))


def crontab(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if not arguments.has("dry", "remove"):
        table = UNKNOWN if arguments.operands not in ([], ["-"]) else usage.setting.stdin or UNKNOWN
        usage.distant.append(re.sub(r"(?m)^[ \t]*(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})", "", table))
    return ()


def ssh(usage: Usage, arguments: Arguments, words: Words) -> Words:
    # More flags may follow the host.
    command = Arguments(PROGRAMS["ssh"], tuple(arguments.operands[1:]), in_order=True).operands
    if command or usage.setting.stdin is not None:
        usage.distant.append(" ".join(command) or "sh")
    return ()


def container(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read `docker run` and `exec`: flags, then an image or a container, and then the command."""
    rest = iter(words[3 if words[1] == "compose" else 2 :])
    for word in rest:
        if not word.startswith("-"):
            break
        takes_value = "=" not in word and (word.startswith("--") or len(word.lstrip("-itdTPq")) == 1)
        if takes_value and word != "--" and not re.fullmatch(_CONTAINER_SWITCHES, word):
            next(rest, "")
    if command := [*filter(None, arguments.values("entrypoint")), *rest]:
        usage.distant.append(shlex.join(command))
    return ()


def pod(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if command := marked(usage, arguments, words):
        usage.distant.append(shlex.join(command))
    return ()


def other_shell(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read `fish -c` and its like, whose simple commands are written as in Bash."""
    usage.distant += arguments.values("inline")
    return interpreter(usage, arguments, words)
