"""Environment variables: those that change what runs, and the commands that set or show them."""

import re

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.usage import UNKNOWN, Usage

_HIJACKING = [
    "PATH",
    "HOME",
    "SHELL",
    "ENV",
    "BASH_ENV",
    "SHELLOPTS",
    "BASHOPTS",
    "PS4",
    "PROMPT_COMMAND",
    "CDPATH",
    "GLOBIGNORE",
    "EXECIGNORE",
    "ZDOTDIR",
    "BASH_CMDS",
    "BASH_ALIASES",
    "PAGER",
    "MANPAGER",
    "EDITOR",
    "VISUAL",
    "BROWSER",
    "LESSOPEN",
    "LESSCLOSE",
    "GCONV_PATH",
    "XDG_CONFIG_HOME",
    "PYTHONSTARTUP",
    "PYTHONHOME",
    "PYTHONINSPECT",
    "PYTHONUSERBASE",
    "PYTEST_PLUGINS",
    "PYTEST_ADDOPTS",
    "NODE_OPTIONS",
    "PERL5OPT",
    "PERL5LIB",
    "RUBYOPT",
    "RUSTC",
    "RUSTC_WRAPPER",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTDOC",
    "CARGO_HOME",
    "GOFLAGS",
    "GOROOT",
    "CC",
    "CXX",
    "MAKEFLAGS",
    "MAKEFILES",
    "JAVA_TOOL_OPTIONS",
    "RIPGREP_CONFIG_PATH",
    "TAR_OPTIONS",
    "AWKPATH",
    "GH_PAGER",
    "GH_BROWSER",
    "BAT_PAGER",
    "KUBECONFIG",
    "KUBECTL_EXTERNAL_DIFF",
    "DOCKER_CONFIG",
    "SSH_ASKPASS",
    "NPM_CONFIG_SCRIPT_SHELL",
    "NPM_CONFIG_NODE_OPTIONS",
    "NPM_CONFIG_USERCONFIG",
]
_HIJACKING_STARTS = ("LD_", "DYLD_", "GIT_", "BASH_FUNC_", "CARGO_BUILD_RUSTC", "CARGO_ALIAS_", "SWC_")
_HARMLESS_STARTS = ("GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_TERMINAL_PROMPT", "GIT_OPTIONAL_LOCKS")
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB")
_UPDATING = ("INSTA_UPDATE", "UPDATE_EXPECT", "UPDATE_SNAPS", "UPDATE_SNAPSHOTS", "UPDATE_GOLDEN", "TRYBUILD")
"""These make a test run rewrite what it expects, as `jest -u` does."""
_IDLE_PROGRAMS = ("", "cat", "less", "true", ":", "false")
_TUNING = {
    "NODE_OPTIONS": r"--(max[-_]old[-_]space[-_]size=\d+|(experimental|trace|no|enable)-(?!loader)[\w-]+)",
    "GOFLAGS": r"-(mod|count|tags|p|timeout|buildvcs)=\S+|-v|-race|-trimpath",
    "PYTEST_ADDOPTS": r"-[qvxs]+|--(tb|color|maxfail|durations)=\w+|--no-(header|cov)",
    "MAKEFLAGS": r"-j\d*|-s",
}
"""Variables that are harmless as long as each of their words is like this."""


def split_assignment(word: str) -> tuple[str, str] | None:
    """Return the name and the value of `NAME=value`, or None for any other word."""
    name, equals, value = word.partition("=")
    if name.endswith(("+", "]")):
        name, value = name.partition("[")[0].removesuffix("+"), UNKNOWN + value
    return (name, value) if equals and name.isidentifier() and name.isascii() else None


def assign(usage: Usage, name: str, value: str) -> None:
    usage.assignments.append((name, value))
    if name in _UPDATING and value not in ("", "0", "no", "false"):
        usage.raise_to("other", f"{name}={value}")
        usage.alters_tree = True
    # An agent may write to scratch space in any state, so no code is to be loaded from there.
    from_scratch = name in _SEARCH_PATHS and any(map(usage.setting.is_scratch, value.split(":")))
    if from_scratch or _hijacks(name.upper() if name.startswith("npm_") else name, value):
        usage.object(f"it sets {name}, which changes what runs")


def _hijacks(name: str, value: str) -> bool:
    if name in _TUNING:
        return not all(re.fullmatch(_TUNING[name], word) for word in value.split())
    if name.endswith(("PAGER", "EDITOR")) and value in _IDLE_PROGRAMS:
        return False
    if name.startswith("CARGO_TARGET_"):
        return name.endswith(("_RUNNER", "_LINKER"))
    if name.startswith(_HIJACKING_STARTS):
        return not name.startswith(_HARMLESS_STARTS)
    return name in _HIJACKING or UNKNOWN in name


def show(usage: Usage, name: str) -> None:
    usage.variables.append(None if UNKNOWN in name or name == "*" else name)


def env(usage: Usage, arguments: Arguments, words: Words) -> Words:
    rest = [word for text in arguments.values("split") for word in text.split()]
    if any(mark in word for word in rest for mark in "\\'\"$"):
        usage.opaque = "`env -S` is given quotes or variables"
    rest += arguments.operands[arguments.operands[:1] == ["-"] :]
    if all("=" in word for word in rest):
        show(usage, "*")
        return ()
    return tuple(rest)


def declare(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if arguments.has("reference") and words[0] != "export":
        usage.opaque = "it makes one variable stand for another"
    if not arguments.operands and not arguments.has("functions"):
        show(usage, "*")
    for operand in arguments.operands:
        if assignment := split_assignment(operand):
            assign(usage, *assignment)
        elif UNKNOWN in operand:
            assign(usage, UNKNOWN, UNKNOWN)
        elif arguments.has("show"):
            show(usage, operand)
    return ()


def set_(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if len(words) == 1:
        show(usage, "*")
    if "keyword" in words or any(re.fullmatch(r"-\w*k\w*", word) for word in words):
        usage.object("it makes arguments into assignments")
    return ()


def shopt(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if "-s" in words and not {"nullglob", "globstar", "failglob", "extglob"} >= set(arguments.operands):
        usage.opaque = "it changes how the shell reads commands"
    return ()


def alias(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if any("=" in word or UNKNOWN in word for word in words):
        usage.opaque = "it makes one command stand for another"
    return ()


def read(usage: Usage, arguments: Arguments, words: Words) -> Words:
    usage.fed_by = "elsewhere" if arguments.has("descriptor") else "stdin"
    for name in [*arguments.operands, *arguments.values("array")] or ["REPLY", "MAPFILE"]:
        assign(usage, name, UNKNOWN)
    return ()


def printf(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if len(words) > 2 and words[1].startswith("-v"):
        assign(usage, words[1][2:] or words[2], UNKNOWN)
    return ()


def envsubst(usage: Usage, arguments: Arguments, words: Words) -> Words:
    text = " ".join(arguments.operands) or usage.setting.stdin or UNKNOWN
    for name in [UNKNOWN] if UNKNOWN in text else re.findall(r"\$\{?(\w+)", text):
        show(usage, name)
    return ()


def ps(usage: Usage, arguments: Arguments, words: Words) -> Words:
    # Without a dash, `e` prints each process's environment.
    if any(word.isalpha() and "e" in word for word in arguments.operands) or "environ" in " ".join(words):
        show(usage, "*")
    return ()
