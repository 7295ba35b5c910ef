import socket
import threading
from http.client import HTTPConnection

import pytest

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.live import server
from firstwords.simulation.live.tabs import Tabs


def test_a_busy_port_is_named(trials):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} cannot be used.*--port"):
            server.serve(load_scenario(trials), port)


def test_a_fault_in_any_schedule_is_found_before_serving(trials):
    trials["schedules"]["long"] = {"utterances": 7}
    with pytest.raises(InputError, match=r"schedules\.long"):
        server.serve(load_scenario(trials), 0)


@pytest.mark.parametrize(
    ("host", "origin", "body", "status"),
    [
        ("127.0.0.1:8765", "http://127.0.0.1:8765", '{"tab": "a", "step": 1}', 200),
        ("localhost:9000", "http://localhost:9000", '{"tab": "a", "step": 1}', 200),
        ("localhost:9000", "http://localhost:9000", '{"step": "next"}', 400),
        ("127.0.0.1:8765", "http://site.example", '{"tab": "a", "step": 1}', 403),
        ("site.example:8765", "http://site.example:8765", '{"tab": "a", "step": 1}', 403),
    ],
)
def test_only_our_own_page_is_answered(trials, plan_of, host, origin, body, status):
    with server.Server(0) as own:
        own.tabs = Tabs(plan_of(trials))
        threading.Thread(target=own.handle_request).start()
        connection = HTTPConnection("127.0.0.1", own.server_port)
        connection.request("POST", "/", body, {"Host": host, "Origin": origin})
        response = connection.getresponse()
        assert (response.status, b"ball" in response.read()) == (status, status == 200)
        connection.close()
