"""`companion serve`, as a process."""

import json
import os
import pty
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "none"\n')
    processes = []

    def serve(port=0, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        process = subprocess.Popen(
            [sys.executable, "-m", "companion", "serve", "--host", "127.0.0.1", "--port", str(port)],
            cwd=Path(__file__).parents[2],
            env=inherited | {"COMPANION_HOME": str(tmp_path), **variables},
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.STDOUT,
            text=True,
        )
        processes.append(process)
        return process

    yield serve
    for process in processes:
        process.kill()
        process.communicate()


def line_with(text, process):
    return next(line for line in process.stdout if text in line)


@pytest.mark.parametrize("ending", ["shut_down", "restart"])
def test_it_serves_admits_from_the_keyboard_and_stops_cleanly(serve, tmp_path, ending):
    keyboard, terminal = pty.openpty()
    process = serve(stdin=terminal, COMPANION_SHUTDOWN_FILE=str(tmp_path / "request"))
    port = urlsplit(line_with("The page is at", process).split()[-1]).port
    headers = {"Content-Type": "application/json"}
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:

        def post(path, body):
            connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            response.read()
            return response

        headers["Cookie"] = post("/api/join", {}).headers["Set-Cookie"].partition(";")[0]
        os.write(keyboard, b"a\n")
        line_with("A phone was admitted", process)
        assert post("/api/command", {"command": ending}).status == 200
        assert (tmp_path / "request").exists() == (ending == "shut_down")
        if ending == "shut_down":
            connection.request("GET", "/api/events", headers=headers)
            assert connection.getresponse().readline() == b"event: snapshot\n"
            process.terminate()
        assert "Traceback" not in process.stdout.read()
    assert process.wait() == 0
    assert "A phone was admitted" in (tmp_path / "companion.log").read_text()
    os.close(keyboard)
    os.close(terminal)


def test_a_terminal_gets_a_code_to_scan_above_the_address(serve):
    screen, terminal = pty.openpty()
    serve(stdout=terminal, PYTHONIOENCODING="utf-8")
    os.close(terminal)
    with os.fdopen(screen, encoding="utf-8") as shown:
        above = list(takewhile(lambda line: "The page is at" not in line, shown))
    assert sum("█" in line for line in above) > 10


def test_with_its_port_taken_it_warns_and_is_ready_all_the_same(serve, tmp_path_factory):
    notices = tmp_path_factory.mktemp("systemd") / "notify"
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(str(notices))
        systemd.settimeout(60)
        process = serve(port=taken.getsockname()[1], NOTIFY_SOCKET=str(notices))
        assert "--port" in line_with("is taken", process)
        assert b"there is no page" in systemd.recv(1000)
        assert systemd.recv(1000) == b"READY=1"
        process.terminate()
        assert process.wait() == 0
