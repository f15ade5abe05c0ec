import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.web import address, limits
from companion.web.address import EVERY_ADDRESS, host_in, is_loopback, is_ours, listening_socket, url_for
from tests.web.client import Phone

START = {"command": "start", "args": {"game": "dotto"}}


@pytest.fixture
def named_table(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Table.example.org")


@pytest.mark.usefixtures("named_table")
def test_the_table_answers_to_its_own_names_only():
    ours = [
        "table.local:8080",
        "TABLE.local.",
        "table",
        "table-2.local",
        "table.lan",
        "[::1]:80",
        "192.0.2.7:8080",
    ]
    foreign = ["", "rebound.example", "table.local.rebound.example", "table.com", "mytable.local", "192.0.2.8"]
    malformed = ["table.local@rebound.example", "table.local:80:80", "table.local/", "127.0.0.1.rebound.example"]
    assert [host for host in ours + foreign + malformed if is_ours(host_in(host), "192.0.2.7")] == ours


@pytest.mark.usefixtures("named_table")
def test_a_routers_domain_is_ours_but_not_the_public_ending_that_it_is_under(monkeypatch, tmp_path):
    monkeypatch.setattr(address, "RESOLVER_SETTINGS", tmp_path / "resolv.conf")
    assert is_ours("table.fritz.box") and not is_ours("table.school.example")
    address.RESOLVER_SETTINGS.write_text("# search old.example\nsearch box. School.example.\n")
    ours = ["table.fritz.box", "table-2.fritz.box", "table.speedport.ip", "table.school.example"]
    foreign = ["table.box", "table.other.box", "table.myfritz.box", "table.a.fritz.box", "a.fritz.box"]
    foreign += ["table.fritz.box.example", "table.old.example", "other.school.example"]
    assert list(filter(is_ours, ours + foreign)) == ours


def test_a_number_is_ours_however_the_socket_spells_it():
    assert is_ours("192.0.2.7", "::ffff:192.0.2.7") and not is_ours("192.0.2.8", "::ffff:192.0.2.7")
    assert is_ours(host_in("[FE80:0::1]:8080"), "fe80::1%wlan0")
    assert is_loopback("::ffff:127.0.0.1") and not is_loopback("::ffff:192.0.2.7")


@pytest.mark.parametrize("has_ipv6", [True, False])
def test_every_address_means_ipv6_too_where_there_is_any(monkeypatch, has_ipv6):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        has_ipv6 = False
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: has_ipv6)
    with listening_socket(EVERY_ADDRESS, 0) as server:
        assert server.family == (socket.AF_INET6 if has_ipv6 else socket.AF_INET)
        for host in ["127.0.0.1", "::1"][: 1 + has_ipv6]:
            with socket.create_connection((host, server.getsockname()[1])), server.accept()[0] as taken:
                assert address.plain(taken.getpeername()[0]) == host


@pytest.mark.usefixtures("named_table")
def test_addresses():
    assert url_for("0.0.0.0", 8080) == "http://table.local:8080/"
    assert url_for("::1", 8080) == "http://[::1]:8080/"


@given(st.text())
def test_nothing_under_a_foreign_domain_is_ours(text):
    assert not is_ours(host_in(f"{text}.example"))


@pytest.mark.parametrize("path", ["/", "/api/join", "/api/snapshot"])
def test_a_foreign_host_gets_nothing(phone, path):
    assert phone.get(path, {"Host": "rebound.example"}).status == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({"Content-Encoding": "gzip"}, 415),
    ],
)
def test_a_request_that_another_site_could_make_changes_nothing(house, phone, headers, status):
    assert phone.post("/api/command", START, headers).status == status
    assert house.page["mode"] == "idle"


def test_the_page_itself_may_command_and_a_link_may_open_it(house, phone):
    assert phone.post("/api/command", START, {"Origin": house.server.url.rstrip("/")}).status == 200
    assert phone.get("/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}).status == 200


@pytest.mark.parametrize("path", ["/", "/api/snapshot", "/api/live.jpg", "/api/nothing", "/card"])
def test_every_reply_is_locked_down(phone, path):
    headers = phone.get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"] or path == "/card"
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Cache-Control"] == ("no-cache" if path == "/" else "no-store")
    assert "Access-Control-Allow-Origin" not in headers


@pytest.mark.parametrize("name", ["../server.py", "%2e%2e/server.py", "..%2fserver.py", "css", "app.js%00"])
def test_only_the_shell_is_served_as_files(phone, name):
    assert phone.get(f"/static/{name}").status == 404


def test_a_body_over_the_limit_is_refused_unread(house, phone):
    def claiming(size):
        return {"Content-Length": str(size + 1)}

    assert phone.request("POST", "/api/command", headers=claiming(limits.MAX_BODY_BYTES)).status == 413
    assert (
        Phone(house).request("POST", "/api/join", headers=claiming(limits.MAX_STRANGER_BODY_BYTES)).status == 413
    )
    assert phone.request("POST", "/api/command", headers={"Transfer-Encoding": "chunked"}).status == 411


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b"[" * 50_000, b"{}", b'{"command": 1}', b'{"command": "tap", "args": []}'],
    ids=range(7),
)
def test_a_malformed_command_gets_one_line(house, phone, body):
    reply = phone.request("POST", "/api/command", body)
    assert (reply.status, reply.json["error"].startswith("Send ")) == (400, True)
    assert house.warnings == {}


def test_what_is_not_http_is_refused_quietly(house, phone):
    line = house.connect().sock
    line.sendall(b"\x16\x03\x01 hello\r\n\r\n")
    assert b" 400 " in line.recv(100)
    assert phone.state == "admitted"


@pytest.mark.parametrize(
    ("rate", "ask"),
    [
        (limits.REQUESTS, lambda phone: phone.get("/api/join")),
        (limits.COMMANDS, lambda phone: phone.send("hold")),
    ],
)
def test_rates_are_enforced_and_recover(house, phone, rate, ask):
    house.now += 60
    assert [ask(phone).status for _ in range(rate.burst + 1)] == [200] * rate.burst + [429]
    house.now += 1
    assert ask(phone).status == 200


def test_asking_to_join_is_rationed(house):
    phone = Phone(house)
    statuses = [phone.post("/api/join", {}).status for _ in range(limits.JOINS.burst + 1)]
    assert statuses == [200] * limits.JOINS.burst + [429]


def test_one_address_running_dry_leaves_the_others_alone():
    throttle = limits.Throttle(limits.Rate(burst=1, per_second=1), lambda: 0.0)
    assert [throttle.allows(asker) for asker in "aab"] == [True, False, True]


def was_dropped(connection):
    try:
        return connection.sock.recv(1) == b""
    except ConnectionError:
        return True


@pytest.mark.parametrize("limit", ["MAX_CONNECTIONS", "MAX_CONNECTIONS_PER_ADDRESS"])
def test_connections_are_limited_and_silent_ones_make_way(house, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 4)
    silent = [house.connect() for _ in range(4)]
    assert was_dropped(house.connect())
    house.now += limits.QUIET_SECONDS + 1
    assert Phone(house).state == "outside"
    assert all(was_dropped(connection) for connection in silent)
