"""Run a command in a fresh network namespace, where the only thing to reach is the scripted model.

Usage: enclosed.py SOCKET PORT COMMAND...
"""

import contextlib
import fcntl
import os
import socket
import struct
import subprocess
import sys
import threading

SET_INTERFACE_FLAGS, UP = 0x8914, 1

_AS_ROOT = ["--map-root-user"] if os.geteuid() else []
WITHOUT_NETWORK = ["unshare", *_AS_ROOT, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


def pour(source, sink):
    with contextlib.suppress(OSError):
        while chunk := source.recv(1 << 16):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)


def relay(listener, path):
    while True:
        inner, _ = listener.accept()
        outer = socket.socket(socket.AF_UNIX)
        outer.connect(path)
        for ends in ((inner, outer), (outer, inner)):
            threading.Thread(target=pour, args=ends, daemon=True).start()


def main(path, port, *command):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this namespace has more than loopback"
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    listener = socket.create_server(("127.0.0.1", int(port)))
    threading.Thread(target=relay, args=(listener, path), daemon=True).start()
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
