import json
import threading
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from companion.demo.wiring import open_demo
from companion.errors import CompanionError
from companion.vision.pictures import from_jpeg


@pytest.fixture(scope="module")
def url():
    with open_demo(0, "dittle") as (loop, url):
        running = threading.Thread(target=loop.run)
        running.start()
        yield url.rstrip("/")
        loop.stop()
        running.join()


def fetch(url, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json", **headers})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return reply.status, reply.read(), reply.headers["X-Number"]
    except HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.read(), None


def state_once(url, done):
    query = ""
    for _ in range(200):
        _, body, number = fetch(f"{url}/api/demo/state{query}")
        if done(state := json.loads(body)):
            return state
        query = f"?after={number}"
    pytest.fail(f"Stuck at {state}")


def test_it_serves_its_page_on_loopback(url):
    assert url.startswith("http://127.0.0.1:")
    assert b"/static/demo/demo.js" in fetch(url)[1]


def test_the_state_carries_the_notes_of_the_buzzers_pin(url):
    assert state_once(url, lambda state: any(note["hertz"] for note in state["notes"]))["game"] == "dittle"


def test_a_command_from_the_phone_sends_the_players_away(url):
    assert state_once(url, lambda state: "moves" in state["caption"])["watching"]
    assert fetch(f"{url}/api/command", {"command": "tap"})[0] == 200
    assert "Drag a die" in state_once(url, lambda state: not state["watching"])["caption"]


def test_the_picture_follows_the_light(url):
    _, bright, number = fetch(f"{url}/api/demo/picture")
    assert fetch(f"{url}/api/demo/control", {"control": "light", "percent": 30})[0] == 200
    state_once(url, lambda state: state["light"] == 30)
    dim = fetch(f"{url}/api/demo/picture?after={number}")[1]
    fetch(f"{url}/api/demo/control", {"control": "light", "percent": 100})
    assert from_jpeg(dim).mean() < 0.5 * from_jpeg(bright).mean()


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("state?after=soon", None, {}, 400),
        ("control", [], {}, 400),
        ("control", {"control": 3}, {}, 400),
        ("control", {"control": "light", "percent": -1}, {}, 400),
        ("control", {"control": "wave"}, {"Origin": "http://elsewhere.invalid"}, 403),
    ],
)
def test_a_bad_request_gets_a_sentence(url, path, body, headers, status):
    answer, text, _ = fetch(f"{url}/api/demo/{path}", body, **headers)
    assert answer == status
    assert json.loads(text)["error"].endswith(".")


def test_a_second_demo_on_the_same_port_says_so(url):
    with pytest.raises(CompanionError, match="--port"), open_demo(int(url.rpartition(":")[2])):
        pass
