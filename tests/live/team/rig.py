"""A PostgreSQL server of the tests' own, on loopback, with a password."""

import os
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg

PROGRAMS = (Path(__file__).parents[3] / ".live/postgres/tools/bin").resolve()
PASSWORD = "hunter2/p@ss w0rd"
NOBODY = 65534
SWCS_CONNECTIONS = "pg_stat_activity WHERE application_name = 'swc'"


class Server:
    def __init__(self, folder):
        self.folder, self.data = folder, folder / "data"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://swc:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/postgres"
        (folder / "password").write_text(PASSWORD)
        self._account = {}
        if os.geteuid() == 0:
            # PostgreSQL will not run as root.
            self._account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, NOBODY, NOBODY)
        options = ("--auth=scram-sha-256", "--pwfile=password", "--username=swc", "--encoding=UTF8")
        # Only the server crashes here, never the machine, so nothing has to reach the disk.
        hurry = ("--no-sync", "--set=fsync=off", "--set=scram_iterations=1")
        self._run("initdb", *options, *hurry, "--locale=C", "--locale-provider=icu", "--icu-locale=da")
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
                # Neither this nor the Danish order of letters above may make any difference to swc.
                "default_transaction_isolation = 'repeatable read'\n"
                "timezone = 'GMT0'\nlog_timezone = 'GMT0'\n"
            )

    def start(self):
        if not (self.data / "postmaster.pid").exists():
            self._run("pg_ctl", "start", "--wait", "--log=log")

    def crash(self):
        """End the server with no checkpoint, so that it has to recover."""
        if (self.data / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def empty(self):
        hang_up = f"SELECT pg_terminate_backend(pid, 5000) FROM {SWCS_CONNECTIONS}"
        sql(self.url, f"{hang_up}; DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    @contextmanager
    def frozen(self):
        """Stop the processes that serve swc's connections, which leaves their sockets open and silent."""
        backends = [pid for (pid,) in sql(self.url, f"SELECT pid FROM {SWCS_CONNECTIONS}")]
        for pid in backends:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            for pid in backends:
                os.kill(pid, signal.SIGCONT)

    def _run(self, program, *arguments):
        command = [PROGRAMS / program, *arguments, "-D", self.data]
        done = subprocess.run(
            command, cwd=self.folder, env={}, capture_output=True, text=True, check=False, **self._account
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def running_server():
    assert PROGRAMS.is_dir(), "Run tests/live/install/postgres.sh first."
    with tempfile.TemporaryDirectory(prefix="swc-postgres-", dir="/tmp") as folder:
        server = Server(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.crash()


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []
