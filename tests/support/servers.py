"""Real servers that the tests start for themselves, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.bot_process import free_port


def eventually(condition, seconds=90):
    """Wait for something that another thread or process does. The limit only stops a hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class ChromaServer:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self.start()

    def start(self):
        program = Path(sys.executable).with_name("chroma")
        options = ["--path", self._folder, "--host", "127.0.0.1", "--port", str(self._port)]
        self._process = subprocess.Popen([program, "run", *options], stdout=subprocess.DEVNULL)
        eventually(lambda: listening(self._port))

    @contextmanager
    def hung(self):
        """Connections are accepted, and nothing is answered."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def close(self):
        self._process.kill()
        self._process.wait()


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder, self._port = programs, folder, free_port()
        self.url = f"postgresql://munshi@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "--username=munshi", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -F"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments, "--pgdata", f"{self._folder}/data"],
            user=_SERVER_USER,
            cwd=self._folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )


_SERVER_USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root


@contextmanager
def postgres():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0
    )
    if not found:
        assert not os.environ.get("CI"), "CI must install PostgreSQL"
        pytest.skip("needs PostgreSQL's initdb")
    with tempfile.TemporaryDirectory() as folder:
        if _SERVER_USER:
            shutil.chown(folder, _SERVER_USER)
        server = Postgres(Path(found).resolve().parent, folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()
