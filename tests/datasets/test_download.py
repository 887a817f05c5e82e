import hashlib
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

import mlcore
from mlcore_builtin.datasets import mnist


@pytest.fixture
def server(packed):
    """Mirrors on loopback, which behave as their folder is named."""
    asked = []

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            _, behaviour, name = self.path.split("/")
            body = b"<html>Please sign in</html>" if behaviour == "html" else packed[name]
            self.send_response(403 if behaviour == "forbidden" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:20] if behaviour == "cut" else body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Mirror) as running:
        running.asked = asked
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda project: tmp_path / project)
    return tmp_path / "mlcore" / "mnist"


@pytest.fixture
def load_from(server, packed, cache, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    sums = {name: f"md5:{hashlib.md5(content).hexdigest()}" for name, content in packed.items()}
    monkeypatch.setattr(mnist, "CHECKSUMS", sums)
    with socket.socket() as deaf:
        # Bound but not listening: connections are refused, and nobody else can take the port.
        deaf.bind(("127.0.0.1", 0))

        def load(*behaviours):
            ports = {"deaf": deaf.getsockname()[1]}
            urls = [f"http://127.0.0.1:{ports.get(b, server.server_port)}/{b}/" for b in behaviours]
            monkeypatch.setattr(mnist, "MIRRORS", urls)
            return mlcore.component("dataset", "mnist")

        yield load


def test_files_are_downloaded_once(load_from, server, images):
    assert np.array_equal(load_from("good").X, images.reshape(12, -1))
    assert len(load_from("good")) == 12
    assert len(server.asked) == 4


def test_a_later_mirror_stands_in_for_failing_ones(load_from):
    assert len(load_from("deaf", "forbidden", "html", "cut", "good")) == 12


@pytest.mark.parametrize(
    ("behaviour", "reason"),
    [
        ("forbidden", "HTTP 403"),
        ("html", "wrong checksum"),
        ("cut", "connection failed"),
        ("deaf", "connection failed"),
    ],
)
def test_a_failure_keeps_nothing_and_says_how_to_use_path(load_from, cache, behaviour, reason):
    with pytest.raises(mlcore.InputError, match=f"{reason}.*path=FOLDER"):
        load_from(behaviour)
    assert list(cache.iterdir()) == []


def test_a_damaged_copy_is_fetched_again(load_from, server, cache):
    load_from("good")
    (cache / "t10k-labels-idx1-ubyte.gz").write_bytes(b"damaged")
    assert len(load_from("good")) == 12
    assert server.asked[4:] == ["/good/t10k-labels-idx1-ubyte.gz"]


def test_an_unusable_cache_is_named(load_from, cache):
    cache.parent.write_text("a file in the way")
    with pytest.raises(mlcore.InputError, match=r"Not a directory.*path=FOLDER"):
        load_from("good")


def test_a_terminal_gets_a_progress_bar(load_from, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    load_from("good")
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert printed.out == ""
