"""A stand-in for the Hub on loopback: the real client talks to it."""

import base64
import hashlib
import json
import re
import shutil
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _http

from hf_arheadline.cli.main import main

ROOT = Path(__file__).parents[2]
WRITER, READER = "hf_secretwriter", "hf_secretreader"  # both are tokens of the user "desk"
REPO = r"(?P<id>[\w.-]+/[\w.-]+)"


@dataclass
class Repo:
    private: bool
    commits: list = field(default_factory=list)  # (branch, message, files)

    def files(self, branch="main"):
        return next((files for name, _, files in self.commits[::-1] if name == branch), {})

    @property
    def sha(self):
        return hashlib.sha1(repr(self.commits).encode()).hexdigest()


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.token, self.reading_token = f"http://127.0.0.1:{self.server_port}", WRITER, READER
        self.repos, self.blobs, self.requests = {}, {}, []
        self.faults = {}  # a part of a path -> (a status or "cut", how many times or None for always)

    def add(self, name, private=True, files=None):
        self.repos[name] = Repo(private, [("main", "earlier", files)] if files else [])
        return self.repos[name]


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hub.requests.append(path)
        for part, (fault, times) in hub.faults.items():
            if part in path and sum(part in earlier for earlier in hub.requests) <= (times or 999):
                return None if fault == "cut" else self.send(fault, b"<html>Made to fail</html>")
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        for pattern, serve, tokens in ROUTES:
            if match := re.fullmatch(pattern, path):
                parts = match.groupdict()
                repo = hub.repos.get(parts.get("id"))
                is_open = tokens is None or (READER in tokens and repo and not repo.private)
                if not is_open and token not in tokens:
                    return self.send(403 if token == READER else 401, {"error": "refused"})
                if "id" in parts and repo is None:
                    return self.send(404, {}, {"X-Error-Code": "RepoNotFound"})
                return serve(self, repo, **parts)
        return self.send(404, {})

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def send(self, status, body, headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass

    def create(self, _):
        asked = json.loads(self.body)
        name = f"{asked['organization'] or 'desk'}/{asked['name']}"
        if not name.startswith("desk/"):
            return self.send(403, {"error": "no rights in this namespace"})
        status = 409 if name in self.server.repos else 200
        self.server.repos.setdefault(name, Repo(asked.get("visibility") == "private"))
        return self.send(status, {"url": f"{self.server.url}/{name}"})

    def agree(self, *_, **__):
        self.send(200, {})

    def info(self, repo, id, branch):
        siblings = [
            {"rfilename": name} for name in repo.files("main" if branch in (None, repo.sha) else branch)
        ]
        self.send(200, {"id": id, "sha": repo.sha, "private": repo.private, "siblings": siblings})

    def tree(self, repo, id, folder):
        files = {} if folder else repo.files()
        self.send(
            200, [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]
        )

    def preupload(self, repo, id):
        modes = [
            {"path": name, "uploadMode": "lfs" if "safetensors" in name else "regular", "shouldIgnore": False}
            for name in (file["path"] for file in json.loads(self.body)["files"])
        ]
        self.send(200, {"files": modes})

    def batch(self, repo, id):
        objects = json.loads(self.body)["objects"]
        for one in (one for one in objects if one["oid"] not in self.server.blobs):
            one["actions"] = {"upload": {"href": f"{self.server.url}/blobs/{one['oid']}"}}
        self.send(200, {"transfer": "basic", "objects": objects})

    def blob(self, _, oid):
        self.server.blobs[hashlib.sha256(self.body).hexdigest()] = self.body
        self.send(200, {})

    def commit(self, repo, id, branch):
        header, *lines = map(json.loads, self.body.splitlines())
        files = dict(repo.files(branch))
        for kind, value in ((line["key"], line["value"]) for line in lines):
            if kind == "deletedFile":
                del files[value["path"]]
            elif kind == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            else:
                files[value["path"]] = base64.b64decode(value["content"])
        repo.commits.append((branch, header["value"]["summary"], files))
        self.send(200, {"commitUrl": f"{self.server.url}/{id}/commit/{repo.sha}", "commitOid": repo.sha})

    def download(self, repo, id, name):
        headers = {"X-Repo-Commit": repo.sha}
        if (content := repo.files().get(name)) is None:
            return self.send(404, {}, headers | {"X-Error-Code": "EntryNotFound"})
        return self.send(200, content, headers | {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'})


ROUTES = [
    ("/api/repos/create", Handler.create, [WRITER]),
    ("/api/validate-yaml", Handler.agree, None),
    (f"/api/models/{REPO}/(?:auth-check/write|branch/.+)", Handler.agree, [WRITER]),
    (f"/api/models/{REPO}/preupload/.+", Handler.preupload, [WRITER]),
    (f"/api/models/{REPO}/commit/(?P<branch>.+)", Handler.commit, [WRITER]),
    (f"/{REPO}\\.git/info/lfs/objects/batch", Handler.batch, [WRITER]),
    ("/blobs/(?P<oid>.+)", Handler.blob, None),
    (f"/api/models/{REPO}(?:/revision/(?P<branch>.+))?", Handler.info, [WRITER, READER]),
    (f"/api/models/{REPO}/tree/[^/]+(?P<folder>/.+)?", Handler.tree, [WRITER, READER]),
    (f"/{REPO}/resolve/[^/]+/(?P<name>.+)", Handler.download, [WRITER, READER]),
]


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    """`hub.environment` points another process at it. This one has read its own already, so it is patched."""
    server, home = Hub(), tmp_path_factory.mktemp("hub-home")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    server.environment = {
        "HF_ENDPOINT": server.url,
        "HF_TOKEN": WRITER,
        "HF_HOME": str(home),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    monkeypatch.setenv("HF_TOKEN", WRITER)
    for name, value in {
        "ENDPOINT": server.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(home / "hub"),
        "HF_TOKEN_PATH": str(home / "token"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_XET": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # which remembers its endpoint
    monkeypatch.setattr(_http, "time", SimpleNamespace(sleep=lambda _: None))  # the pauses between retries
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def saved(monkeypatch):
    """The folder of the tiny saved models. The adapter names its base from the repository's root."""
    monkeypatch.chdir(ROOT)
    return ROOT / "tests" / "fixtures" / "models"


@pytest.fixture
def publish(capsys):
    """Run the command. With `fails`, return the one line that it must end with; else what it logged."""

    def run(*arguments, fails=False):
        capsys.readouterr()
        status, logged = main(["publish", *map(str, arguments)]), capsys.readouterr().err
        assert status == fails, logged
        if fails:
            assert logged.splitlines()[-1].startswith("arheadline publish: ")
        return logged.splitlines()[-1] if fails else logged

    return run


@pytest.fixture
def model(saved, tmp_path):
    """A pointer model that a test may change."""
    return shutil.copytree(saved / "pointer", tmp_path / "model")
