import re
import socket
import stat
import threading
import webbrowser
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
import yaml
from typer.testing import CliRunner

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.cli import app
from firstwords.simulation.live.server import Server, serve

STEP = '{"wants": "step", "tab": "a", "step": 1}'


def ask(server, method, path, body=None, host="127.0.0.1:8765", origin=None):
    headers = {"Host": host, "Origin": origin or f"http://{host}"}
    with closing(HTTPConnection("127.0.0.1", server.server_port)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_a_busy_port_is_named(trials):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} cannot be used.*--port"):
            serve(load_scenario(trials), port)


def test_a_fault_in_any_schedule_is_found_before_serving(trials):
    trials["schedules"]["long"] = {"utterances": 7}
    with pytest.raises(InputError, match=r"schedules\.long"):
        serve(load_scenario(trials), 0)


@pytest.mark.parametrize(
    ("host", "origin", "body", "expected"),
    [
        ("127.0.0.1:8765", None, STEP, 200),
        ("localhost:9000", None, STEP, 200),
        ("localhost:9000", None, '{"step": "next"}', 400),
        ("127.0.0.1:8765", "http://site.example", STEP, 403),
        ("site.example:8765", None, STEP, 403),
    ],
)
def test_only_our_own_page_is_answered(trials, serving, host, origin, body, expected):
    server = serving(trials)
    status, text = ask(server, "POST", f"/?token={server.token}", body, host, origin)
    assert (status, "ball" in text) == (expected, expected == 200)


def test_nothing_is_told_without_this_starts_token(trials, serving):
    server = serving(trials)
    other = serving(trials)
    assert "kalman" in ask(server, "GET", f"/?token={server.token}")[1]
    for path in ("/", "/?token=", "/?token=%C3%A9", f"/?token={other.token}"):
        for status, text in (ask(server, "GET", path), ask(server, "POST", path, STEP)):
            assert status == 403 and "Open the whole address" in text
            assert "kalman" not in text and "ball" not in text and server.token not in text


def test_the_command_opens_its_address_through_a_private_file(trials, tmp_path, monkeypatch):
    opened = {}
    has_opened = threading.Event()

    def open_browser(link):
        file = Path(url2pathname(urlsplit(link).path))
        opened.update(link=link, file=file, text=file.read_text())
        opened["mode"] = stat.S_IMODE(file.parent.stat().st_mode)
        has_opened.set()

    def press_ctrl_c(_):
        has_opened.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr(webbrowser, "open", open_browser)
    monkeypatch.setattr(Server, "serve_forever", press_ctrl_c)
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(trials))
    result = CliRunner().invoke(app, ["watch", str(tmp_path / "study.yaml"), "--port", "0"])
    assert result.exit_code == 0
    address, token = re.search(
        r"(http://127\.0\.0\.1:\d+/\?token=(\S{32}))", result.output
    ).groups()
    assert address in opened["text"] and token not in opened["link"]
    assert opened["mode"] == 0o700 and not opened["file"].exists()
