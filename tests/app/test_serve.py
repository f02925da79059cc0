import json
import os
import re
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

from hf_arheadline.cli import serve
from hf_arheadline.cli.main import main


def test_the_command_serves_the_starter_on_loopback_and_stops_quietly(articles, tmp_path):
    command = [Path(sys.executable).with_name("arheadline"), "serve", "--port=0"]
    home = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=home) as process:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stderr.readline())[1]
            connection = HTTPConnection("127.0.0.1", int(port))
            connection.request("POST", "/summarize", json.dumps({"inputs": articles[0]}))
            assert json.load(connection.getresponse())[0]["summary_text"]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)
    assert not list(tmp_path.rglob("Microsoft"))  # where ONNX Runtime's telemetry keeps its device id


def test_faults_get_one_line(capsys, monkeypatch):
    def fault(*arguments):
        assert main(["serve", *arguments]) == 1
        [line] = capsys.readouterr().err.splitlines()
        return line

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in fault(f"--port={taken.getsockname()[1]}")
    assert "no such model" in fault("--port=0", "--model=missing")
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    assert ".[serve]" in fault()
