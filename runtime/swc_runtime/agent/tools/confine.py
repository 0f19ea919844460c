"""Run a command on Linux so that it writes only beneath some paths, and none of its processes outlive it.

    python confine.py PATH... -- PROGRAM ARGUMENT...

There are three processes. The first is the one that swc kills. The second, in a session of its own, adopts
whatever the command leaves behind, and ends all of that when the command or the first is gone. The third is
the command. This starts for every command, so it imports little, and nothing of swc.
"""

import ctypes
import os
import signal
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVILEGES = 1, 36, 38
_WRITE_FILE, _MAKE_OR_REMOVE, _REFER, _TRUNCATE = 1 << 1, 0b1_1111_1111 << 4, 1 << 13, 1 << 14
_CANNOT_START = 126

_libc = ctypes.CDLL(None, use_errno=True)


def main(writable: list[str], command: list[str]) -> int:
    first = os.getpid()
    if second := os.fork():
        return _status(os.waitpid(second, 0)[1])
    awaited = {signal.SIGCHLD, signal.SIGTERM}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    os.setsid()
    _libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    _libc.prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGTERM), 0, 0, 0)
    if os.getppid() != first:
        return _CANNOT_START
    if not (third := os.fork()):
        _become(command, writable)
    try:
        while signal.sigwait(awaited) == signal.SIGCHLD:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == third:
                    return _status(ended[1])
        return _CANNOT_START
    finally:
        _end_descendants()


def _become(command: list[str], writable: list[str]) -> None:
    try:
        os.setpgid(0, 0)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        _restrict_writes(writable)
        os.execv(command[0], command)
    except OSError as error:
        print(f"swc could not start the command: {error}", file=sys.stderr, flush=True)
        os._exit(_CANNOT_START)


def _restrict_writes(writable: list[str]) -> None:
    version = _libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)
    # The first version of Landlock forbids every move between folders, which build tools need.
    if version < 2:
        return
    on_files = _WRITE_FILE | (_TRUNCATE if version >= 3 else 0)
    on_folders = on_files | _MAKE_OR_REMOVE | _REFER
    rules = _checked(_libc.syscall(_CREATE_RULESET, struct.pack("=Q", on_folders), ctypes.c_size_t(8), 0))
    for path in filter(os.path.exists, writable):
        rule = struct.pack("=Qi", on_folders if os.path.isdir(path) else on_files, os.open(path, os.O_PATH))
        _checked(_libc.syscall(_ADD_RULE, rules, 1, rule, 0))
    _checked(_libc.prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0))
    _checked(_libc.syscall(_RESTRICT_SELF, rules, 0))


def _end_descendants() -> None:
    """Kill this process's children. Theirs then become its own, and go the same way."""
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()
    except ChildProcessError:
        return


def _children() -> list[int]:
    found = []
    for name in filter(str.isdecimal, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        except (OSError, IndexError):
            continue
    return found


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result


def _status(waited: int) -> int:
    code = os.waitstatus_to_exitcode(waited)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    split = sys.argv.index("--")
    os._exit(main(sys.argv[1:split], sys.argv[split + 1 :]))
