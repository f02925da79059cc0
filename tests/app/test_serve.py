import argparse
import errno
import json
import os
import re
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from hf_arheadline.cli import serve
from hf_arheadline.cli.main import main


def test_the_command_serves_on_loopback_with_a_key_and_stops_on_sigterm(articles, tmp_path):
    (tmp_path / "key").write_text("a-key\r\n", "utf-8-sig")  # as Notepad saves it
    flags = ["--port=0", "--model=starter-tiny", "--device=cpu", f"--api_key_file={tmp_path / 'key'}"]
    command = [Path(sys.executable).with_name("arheadline"), "serve", *flags]
    home = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=home) as process:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stderr.readline())[1]
            connection, body = HTTPConnection("127.0.0.1", int(port)), json.dumps({"inputs": articles[0]})
            connection.request("POST", "/summarize", body)
            assert json.load(connection.getresponse())["code"] == "unauthorized"
            connection.request("POST", "/summarize", body, {"Authorization": "Bearer a-key"})
            assert json.load(connection.getresponse())[0]["summary_text"]
            table = f"id,الخبر,generated_headline\n1,{articles[0][:50]},x".encode()
            connection.request("POST", "/file?name=a.csv", table, {"Authorization": "Bearer a-key"})
            assert connection.getresponse().headers["X-Notices"] == "column_kept"  # and nothing is logged
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.stderr.read(), process.wait()) == ("", 0)
    assert not list(tmp_path.rglob("Microsoft"))  # where ONNX Runtime's telemetry keeps its device id


@pytest.mark.parametrize("host", ["0.0.0.0", "", "0", "::"])
def test_listening_beyond_loopback_needs_a_key_or_a_proxy(host, capsys, monkeypatch):
    def unavailable(*_, **__):  # so that nothing listens
        raise OSError(errno.EADDRINUSE, "")

    monkeypatch.setattr(socket, "create_server", unavailable)
    for key, flags, is_allowed in ((None, [], False), (None, ["--behind_proxy"], True), ("a-key", [], True)):
        monkeypatch.setenv(serve.KEY_VARIABLE, key) if key else monkeypatch.delenv(serve.KEY_VARIABLE, False)
        assert main(["serve", f"--host={host}", *flags]) == 1
        assert ("already in use" if is_allowed else "--behind_proxy") in capsys.readouterr().err


def test_an_origin_is_taken_as_a_browser_writes_it():
    assert serve._origin("HTTPS://CMS.Example:443/admin/") == "https://cms.example"
    assert serve._origin("http://localhost:3000") == "http://localhost:3000"
    for wrong in ("*", "null", "cms.example", "https://*.example"):
        with pytest.raises(argparse.ArgumentTypeError):
            serve._origin(wrong)


def test_faults_get_one_line(capsys, monkeypatch, tmp_path):
    def fault(*arguments):
        assert main(["serve", *arguments]) == 1
        [line] = capsys.readouterr().err.splitlines()
        return line

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in fault(f"--port={taken.getsockname()[1]}")
    assert "no such model" in fault("--port=0", "--model=missing")
    for content in (b"\n", "a-key".encode("utf-16"), b"two words"):
        (tmp_path / "key").write_bytes(content)
        assert "just the API key" in fault(f"--api_key_file={tmp_path / 'key'}")
    monkeypatch.setenv(serve.KEY_VARIABLE, "")  # as from a secret that was not found
    assert serve.KEY_VARIABLE in fault()
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    assert ".[serve]" in fault()
