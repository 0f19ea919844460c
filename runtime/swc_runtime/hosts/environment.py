"""A state's `env` and `hide` in a host's shell, without rewriting any command.

Claude Code runs the lines of `CLAUDE_ENV_FILE` before each command. swc adds one that reads a script of the
session's own, and brings that script up to date whenever it admits a command.
"""

import os

from swc_runtime.engine.permissions import is_hidden
from swc_runtime.engine.situation import Worker
from swc_runtime.project import state_folder
from swc_runtime.runs.types import Caller


def changes(worker: Worker | None) -> tuple[list[str], dict[str, str]]:
    """Return the variables to unset and those to set."""
    if worker is None:
        return [], {}
    state = worker.state
    names = {*os.environ, *state.hide} if state.hide else ()
    return sorted(name for name in names if is_hidden(state, name)), dict(state.env)


def attach(caller: Caller) -> None:
    """At the start of a session, have its shell read the script."""
    if target := os.environ.get("CLAUDE_ENV_FILE"):
        from shlex import quote

        script = _script(caller)
        os.makedirs(state_folder(), mode=0o700, exist_ok=True)
        os.makedirs(os.path.dirname(script), mode=0o700, exist_ok=True)
        with open(script, "a", encoding="utf-8"), open(target, "a", encoding="utf-8") as file:
            file.write(f"if [ -f {quote(script)} ]; then . {quote(script)}; fi\n")


def is_attached(caller: Caller) -> bool:
    return os.path.exists(_script(caller))


def publish(caller: Caller, worker: Worker | None) -> None:
    """Make the script say what the state does."""
    unset, values = changes(worker)
    lines = [f"unset {name}\n" for name in unset if _is_shell_name(name)]
    for name in filter(_is_shell_name, values):
        from shlex import quote

        lines.append(f"export {name}={quote(values[name])}\n")
    script = _script(caller)
    if lines or os.path.getsize(script):
        with open(fresh := f"{script}.{os.getpid()}", "w", encoding="utf-8") as file:
            file.writelines(lines)
        os.replace(fresh, script)


def detach(caller: Caller) -> None:
    if is_attached(caller):
        os.unlink(_script(caller))


def _script(caller: Caller) -> str:
    return os.path.join(state_folder(), "shells", ascii(caller.session).encode().hex()[:200])


def _is_shell_name(name: str) -> bool:
    return name.isascii() and name.isidentifier()
