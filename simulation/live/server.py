"""Serve the page to this computer alone, and only to whoever has its address."""

import json
import os
import secrets
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from firstwords.encoders.basics.cache import house_libraries
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.progress import showing
from firstwords.simulation.live.panels import forwarding_page, page
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.live.tabs import REQUESTS, Tabs
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.scenario.scenario import Scenario

_HOST = "127.0.0.1"
_NO_TOKEN = (
    "Open the whole address that firstwords printed, with its token. Each start has a new one"
)


class Server(ThreadingHTTPServer):
    tabs: Tabs

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used: {os.strerror(error.errno or 0).lower()}. Choose "
                "another with --port, or give --port 0 for any free one."
            ) from None
        # Every account on this computer can reach the port.
        self.token = secrets.token_urlsafe(24)

    @property
    def address(self) -> str:
        return f"http://{_HOST}:{self.server_port}/?token={self.token}"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self._is_ours(origin=False) and self._has_token():
            self._send("text/html", page(self.server.tabs.plan))

    def do_POST(self) -> None:
        if self._is_ours(origin=True) and self._has_token():
            try:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = REQUESTS.validate_json(body)
            except ValueError:
                self.send_error(HTTPStatus.BAD_REQUEST)
            else:
                self._send("application/json", json.dumps(self.server.tabs.answer(request)))

    def _is_ours(self, origin: bool) -> bool:
        """Any site open in the browser can reach loopback, and must not read a family's words."""
        host = self.headers.get("Host", "")
        ours = host.partition(":")[0] in (_HOST, "localhost")
        if not ours or (origin and self.headers.get("Origin") != f"http://{host}"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return False
        return True

    def _has_token(self) -> bool:
        given = parse_qs(self.path.partition("?")[2]).get("token", [""])[0]
        if not secrets.compare_digest(given.encode(), self.server.token.encode()):
            self.send_error(HTTPStatus.FORBIDDEN, explain=_NO_TOKEN)
            return False
        return True

    def _send(self, kind: str, text: str) -> None:
        content = text.encode()
        with suppress(ConnectionError):  # the tab has gone
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: Any, **__: Any) -> None:
        return


def serve(scenario: Scenario, port: int) -> None:
    """Check the scenario, open its page in the browser, and go on until Ctrl+C."""
    house_libraries()
    with Server(port) as server:
        with showing():
            plan = make_plan(scenario, shown_live=True)
            server.tabs = Tabs(plan)
            with closing(Playback(plan, plan.runs[0])) as first:
                if first.error:
                    raise InputError(first.error)
        print(f"Watch {scenario.name} at {server.address} (Ctrl+C stops it).", flush=True)
        with suppress(KeyboardInterrupt), _forwarding_to(server.address) as file:
            threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()
            server.serve_forever()


@contextmanager
def _forwarding_to(address: str) -> Iterator[Path]:
    """A file that only this account can read. Any account can list a browser's command line, so
    the token must not stand there."""
    with tempfile.TemporaryDirectory(prefix="firstwords-") as folder:
        file = Path(folder) / "watch.html"
        file.write_text(forwarding_page(address), "utf-8")
        yield file
