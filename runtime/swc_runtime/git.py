"""Running git. This is done without `subprocess`, which would take a hook longer to import than git runs."""

import os
import time

from swc_runtime.engine.records import NamedTuple

# A git hook sets these for its own repository, which need not be the one that is asked about.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# Looking must neither get in the way of the user's own git nor start a program that the repository names.
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false")
_SIGKILL = 9


class Answer(NamedTuple):
    """`output` is what git printed, or None if it failed, and then `problem` says why."""

    output: str | None
    problem: str = ""


def git(folder: str, *arguments: str, seconds: float | None = None) -> Answer:
    """Run git in `folder`, with no input, for at most `seconds`."""
    env = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    (out, out_sink), (err, err_sink) = os.pipe(), os.pipe()
    streams = [
        (os.POSIX_SPAWN_DUP2, out_sink, 1),
        (os.POSIX_SPAWN_DUP2, err_sink, 2),
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
    ]
    with open(out, "rb", 0), open(err, "rb", 0):
        try:
            with open(out_sink, "wb", 0), open(err_sink, "wb", 0):
                command = ["git", "-C", folder, *_OPTIONS, *arguments]
                process = os.posix_spawnp("git", command, env, file_actions=streams)
        except FileNotFoundError:
            return Answer(None, "git is not installed")
        except (OSError, ValueError) as error:
            return Answer(None, f"git cannot be run: {error}")
        printed = _read_all((out, err), seconds)
    if printed is None:
        os.kill(process, _SIGKILL)
    failed = os.waitpid(process, 0)[1]
    if printed is None:
        return Answer(None, f"git took more than {seconds} seconds")
    return Answer(None, printed[err].strip()) if failed else Answer(printed[out])


def own_folder(folder: str) -> str:
    """Return git's own folder, which a linked worktree shares with the main one, or "" if there is none."""
    answer = git(folder, "rev-parse", "--path-format=absolute", "--git-common-dir")
    return (answer.output or "").removesuffix("\n")


def _read_all(pipes: tuple[int, ...], seconds: float | None) -> dict[int, str] | None:
    """Read each pipe to its end, or return None when the time is up."""
    import select

    began, waiting = time.monotonic(), select.poll()
    printed, unfinished = {pipe: bytearray() for pipe in pipes}, len(pipes)
    for pipe in pipes:
        waiting.register(pipe, select.POLLIN)
    while unfinished:
        left = None if seconds is None else (began + seconds - time.monotonic()) * 1000
        if left is not None and left <= 0:
            return None
        for pipe, _ in waiting.poll(left):
            if chunk := os.read(pipe, 1 << 16):
                printed[pipe] += chunk
            else:
                waiting.unregister(pipe)
                unfinished -= 1
    return {pipe: os.fsdecode(bytes(content)) for pipe, content in printed.items()}
