import json

import pytest
from aiohttp import web

from companion.web import phones
from tests.web.client import PUBLIC_PATHS, Phone, routes_of

WATCHED = {"/api/about", "/api/snapshot", "/api/events"}


@pytest.fixture
def guest(house):
    return house.admitted("Gran", guest=True)


def may_play(phone):
    return {200: True, 403: False}[phone.send("repeat").status]


def test_a_guest_is_refused_every_route_but_watching(build, tmp_path):
    async def added_later(request):
        return web.json_response({})

    house = build(routes=[web.get("/api/added", added_later)])
    guest = house.admitted(guest=True)
    house.ask("start", game="dotto")
    before, files = house.page, {path: path.read_bytes() for path in tmp_path.iterdir()}
    closed = [route for route in routes_of(house.server) if route[1] not in PUBLIC_PATHS | WATCHED]
    secrets = {"/api/backup", "/api/log.txt", "/api/settings", "/api/wrong-call.zip", "/api/live.jpg"}
    assert secrets < {path for _, path in closed}
    for method, path in closed:
        reply = guest.request(method, path, '{"command": "put_away"}' if method == "POST" else None)
        assert (method, path, reply.status) == (method, path, 403)
    assert (house.page, {path: path.read_bytes() for path in tmp_path.iterdir()}) == (before, files)


def test_a_guest_follows_the_game_and_is_still_a_guest_after_a_restart(build, house, guest):
    stream = guest.listen()
    house.ask("start", game="dotto")
    assert stream.until(house.page)[-1]["mode"] == "playing"
    returning = Phone(build(), guest.cookie)
    assert returning.get("/api/join").json == {"state": "admitted", "guest": True}
    assert not may_play(returning)


def test_only_the_button_lets_a_guest_that_asks_play(house, guest):
    assert guest.post("/api/join", {}).json == {"state": "asking"}
    assert not may_play(guest)
    assert guest.request("DELETE", "/api/join").json == {"state": "admitted", "guest": True}
    guest.post("/api/join", {})
    house.taps_then_hold(2)
    assert may_play(guest)
    assert [(each["name"], each["guest"]) for each in guest.get("/api/phones").json["phones"]] == [("Gran", False)]


def test_an_owner_changes_what_another_phone_may_do(phone, guest):
    address = f"/api/phones/{phone.get('/api/phones').json['phones'][1]['id']}"
    assert guest.post(address, {"guest": False}).status == 403
    phone.post(address, {"guest": False})
    assert may_play(guest)
    stream = guest.listen()
    phone.post(address, {"guest": True})
    assert (may_play(guest), len(list(stream.snapshots()))) == (False, 1)
    assert (phone.post(address, {"guest": "no"}).status, phone.post(f"{address}0", {"guest": True}).status) == (
        400,
        404,
    )


def test_guests_make_way_before_owners(tmp_path):
    known = phones.Phones(tmp_path / "phones.json")
    for number in range(phones.MAX_PHONES + 1):
        known.add(phones.digest_of(str(number)), "A phone", guest=number > 0)
    assert (bool(known.holding("0")), known.holding("1")) == (True, None)


def test_a_release_without_guests_will_not_open_their_list(guest, tmp_path):
    assert json.loads((tmp_path / "phones.json").read_text())["version"] > 1
