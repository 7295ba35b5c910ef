"""Serve the page to this computer alone."""

import json
import os
import threading
import webbrowser
from contextlib import closing, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from firstwords.encoders.basics.cache import house_libraries
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.progress import showing
from firstwords.simulation.live.panels import page
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.live.tabs import Request, Tabs
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.scenario.scenario import Scenario

_HOST = "127.0.0.1"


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


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self._is_ours(origin=False):
            self._send("text/html", page(self.server.tabs.plan))

    def do_POST(self) -> None:
        if self._is_ours(origin=True):
            try:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request.model_validate_json(body)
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
            plan = make_plan(scenario)
            server.tabs = Tabs(plan)
            with closing(Playback(plan.runs[0])) as first:
                if first.error:
                    raise InputError(first.error)
        address = f"http://{_HOST}:{server.server_port}"
        print(f"Watch {scenario.name} at {address} (Ctrl+C stops it).", flush=True)
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
