"""Tiny Debian archives on loopback. The server is also the proxy, so no request can leave the machine."""

import contextlib
import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TRUSTING = 'Acquire::AllowInsecureRepositories "true";\nAPT::Get::AllowUnauthenticated "true";\n'
"""For the apt.conf of a root that installs from them, as they are not signed."""


def _tar(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def _deb(control):
    members = {"debian-binary": b"2.0\n", "control.tar": _tar({"./control": control}), "data.tar": _tar({})}
    return b"!<arch>\n" + b"".join(
        f"{name:16}{0:<12}{0:<6}{0:<6}{100644:<8}{len(data):<10}`\n".encode() + data
        for name, data in members.items()
    )


def package(name, version, **fields):
    fields = {"Package": name, "Version": version, "Architecture": "all", "Description": name} | fields
    return "".join(f"{field}: {value}\n" for field, value in fields.items())


class Archives:
    def __init__(self):
        self.files = {}
        self.asked = []
        self.address = None

    def publish(self, folder, suite, controls, release=""):
        index = ""
        for control in controls:
            deb = _deb(control)
            digest = hashlib.sha256(deb).hexdigest()
            self.files[f"{folder}/pool/{digest}.deb"] = deb
            index += f"{control}Filename: pool/{digest}.deb\nSize: {len(deb)}\nSHA256: {digest}\n\n"
        listed = "main/binary-all/Packages"
        self.files[f"{folder}/dists/{suite}/{listed}"] = index.encode()
        self.files[f"{folder}/dists/{suite}/Release"] = (
            f"Origin: Test\nCodename: {suite}\nDate: Wed, 01 Jan 2025 00:00:00 UTC\n"
            f"Components: main\n{release}SHA256:\n"
            f" {hashlib.sha256(index.encode()).hexdigest()} {len(index)} {listed}\n"
        ).encode()


@contextlib.contextmanager
def serving():
    archives = Archives()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            archives.asked.append(self.path)
            body = archives.files.get(unquote(urlsplit(self.path).path))
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        archives.address = f"http://127.0.0.1:{server.server_port}"
        yield archives
        server.shutdown()
