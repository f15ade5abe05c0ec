"""A table on a fake clock behind the real server, and phones that speak plain HTTP to it."""

import json
import re
import select
from contextlib import ExitStack, closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage, IncompleteRead

from companion.storage.paths import Home
from companion.web.server import PageServer
from tests.support import Family

PATIENCE = 30
PUBLIC_PATHS = {"/", "/static/app.js", "/api/join", "/api/messages"}
_EXAMPLES = {"{id}": "1", "{format}": "txt", "{name}": "app.js"}


def routes_of(server):
    """Every route that the router has, as a method and an address that reaches it."""
    return sorted(
        (route.method, re.sub(r"\{\w+\}", lambda part: _EXAMPLES[part[0]], route.resource.canonical))
        for route in server.app.router.routes()
    )


class House(Family):
    def __init__(self, folder, *, camera=None, seed=1, **serving):
        super().__init__(folder, camera=camera, seed=seed)
        self.stack = ExitStack()
        self.stack.callback(self.controller.close)
        self.server = self.stack.enter_context(
            PageServer(self.loop, Home(folder), clock=lambda: self.now, **serving)
        )

    def connect(self):
        connection = HTTPConnection("127.0.0.1", self.server.port, timeout=PATIENCE)
        connection.connect()
        return self.stack.enter_context(closing(connection))

    def admitted(self, name="Kitchen", **asked):
        phone = Phone(self)
        phone.post("/api/join", {"name": name, **asked})
        self.taps_then_hold(2)
        assert phone.state == "admitted"
        return phone


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Phone:
    def __init__(self, house, cookie=""):
        self.house = house
        self.cookie = cookie

    def request(self, method, path, body=None, headers=()):
        with closing(self.house.connect()) as connection:
            sent = {"Content-Type": "application/json", "Cookie": self.cookie, **dict(headers)}
            connection.request(method, path, body, sent)
            # This thread is also the table's, so it obeys commands while it waits.
            for _ in range(PATIENCE * 200):
                if select.select([connection.sock], [], [], 0.005)[0]:
                    break
                self.house.loop.step()
            response = connection.getresponse()
            self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
            return Reply(response.status, response.headers, response.read())

    def get(self, path, headers=()):
        return self.request("GET", path, headers=headers)

    def post(self, path, body, headers=()):
        return self.request("POST", path, json.dumps(body), headers)

    def send(self, command, **args):
        return self.post("/api/command", {"command": command, "args": args})

    @property
    def state(self):
        return self.get("/api/join").json["state"]

    def listen(self):
        connection = self.house.connect()
        connection.request("GET", "/api/events", headers={"Cookie": self.cookie})
        return Stream(connection.getresponse())


class Stream:
    def __init__(self, response):
        assert response.status == 200
        assert response.headers["Content-Type"] == "text/event-stream"
        self._response = response

    def next_event(self):
        """None once the server has hung up."""
        try:
            name, data, _ = (self._response.readline().decode() for _ in range(3))
        except (ConnectionError, IncompleteRead):
            return None
        return (name.removeprefix("event: ").strip(), json.loads(data.removeprefix("data: "))) if name else None

    def snapshots(self):
        while event := self.next_event():
            if event[0] == "snapshot":
                yield event[1]

    def until(self, wanted):
        """The snapshots up to and including that one."""
        seen = []
        for snapshot in self.snapshots():
            seen.append(snapshot)
            if snapshot == json.loads(json.dumps(wanted)):
                return seen
        raise AssertionError("The stream ended first.")
