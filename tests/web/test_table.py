import json
import threading
from pathlib import Path

import numpy as np
import pytest

from companion.play.gestures import GESTURES
from companion.vision.light import TOO_DARK
from companion.vision.pictures import from_jpeg
from companion.web import streams
from companion.web.limits import MAX_STREAMS_PER_PHONE
from companion.web.routes import table as table_routes
from hardware.camera import Frame
from hardware.power import REQUEST_VARIABLE
from tests.web.client import Phone, routes_of


class DimCamera:
    def capture(self):
        return Frame(np.random.default_rng(0).integers(0, 50, (960, 1280, 3), np.uint8), 1000.0)

    def close(self):
        pass


@pytest.fixture
def watched(build):
    house = build(camera=DimCamera, admit_all=True)
    house.wait(0.1)
    return house


def test_a_command_answers_with_its_result(phone):
    reply = phone.send("start", game="dotto", players=["Ada", "Ben"], rules={"handicap": [5, 0]})
    assert [(p["name"], p["handicap"]) for p in reply.json["game"]["view"]["players"]] == [("Ada", 5), ("Ben", 0)]
    assert phone.get("/api/snapshot").json == reply.json


def test_a_refusal_gives_the_tables_own_words(phone):
    reply = phone.send("start", game="dotto", players=9)
    assert (reply.status, reply.json) == (400, {"error": "Dotto is for 1 to 5 players, not 9."})


def test_a_stream_starts_with_the_table_as_it_is_and_follows_the_button(house, phone):
    house.ask("start", game="dotto")
    stream = phone.listen()
    assert next(stream.snapshots())["game"]["view"]["phase"] == "ready"
    house.tap()
    assert stream.until(house.page)[-1]["game"]["view"]["phase"] == "running"


def test_an_idle_stream_is_only_pinged(phone, monkeypatch):
    monkeypatch.setattr(streams, "PING_SECONDS", 0.001)
    stream = phone.listen()
    assert [stream.next_event()[0] for _ in range(3)] == ["snapshot", "ping", "ping"]


def test_a_stalled_phone_holds_up_nobody_and_then_skips_to_the_newest(house, phone):
    stalled, keen = phone.listen(), phone.listen()
    house.ask("start", game="ditto")
    changes = 150
    for number in range(changes):
        house.ask("recount", player=1, cards=10 + number % 40)
        keen.until(house.page)
    assert len(stalled.until(house.page)) < changes / 2


def test_a_phones_oldest_stream_makes_way(house, phone):
    oldest, *others = [phone.listen() for _ in range(MAX_STREAMS_PER_PHONE + 1)]
    house.ask("start", game="dotto")
    assert all(snapshot["mode"] == "idle" for snapshot in oldest.snapshots())
    assert all(stream.until(house.page) for stream in others)


def test_nothing_served_depends_on_the_deadline(build, tmp_path):
    def served(house):
        phone = Phone(house)
        paths = [path for method, path in routes_of(house.server) if method == "GET"]
        # The stream is read below, and the others hold the server's port.
        paths = set(paths) - {"/api/events", "/api/phones", "/api/address.svg", "/card"}
        # These hold the data folder's name, and the time of day.
        paths -= {"/api/doctor", "/api/backup"}
        bodies = {path: phone.get(path).body for path in paths}
        started = json.loads(bodies["/api/games/1"])["started"].encode()
        return {path: body.replace(started, b"") for path, body in bodies.items()}, next(
            phone.listen().snapshots()
        )

    houses = [build(tmp_path / str(seed), seed=seed, admit_all=True) for seed in (1, 2)]
    for house in houses:
        house.ask("start", game="dotto", rules={"buzz_at": 5})
        house.ask("tap")
    first, second = (house.buzzer.scheduled[1] - house.now for house in houses)
    assert abs(first - second) > 5
    assert min(first, second) >= 20
    for house in houses:
        house.wait(min(first, second) - 0.2)
    assert served(houses[0]) == served(houses[1])


def test_phones_share_each_picture_and_none_is_made_unasked_or_on_the_tables_thread(watched, monkeypatch):
    encode, threads = table_routes.to_jpeg, []

    def counted(image, **options):
        threads.append(threading.current_thread())
        return encode(image, **options)

    monkeypatch.setattr(table_routes, "to_jpeg", counted)
    Phone(watched).listen()
    watched.wait(0.5)
    assert threads == []
    replies = [Phone(watched).get("/api/live.jpg") for _ in range(5)]
    assert len(threads) == 1
    watched.now += table_routes.LIVE_SECONDS
    Phone(watched).get("/api/live.jpg")
    assert len(threads) == 2
    assert threading.current_thread() not in threads
    assert from_jpeg(replies[-1].body).shape == (480, 640, 3)
    assert replies[-1].headers["Cache-Control"] == "no-store"


def test_advice_is_about_the_live_picture(watched):
    assert Phone(watched).get("/api/advice").json == {"advice": [TOO_DARK]}


@pytest.mark.parametrize("path", ["/api/live.jpg", "/api/setup/taken.jpg", "/api/setup/overlay.jpg"])
def test_a_picture_that_is_not_there_is_said_to_be_missing(phone, path):
    reply = phone.get(path)
    assert (reply.status, reply.json["error"][-1]) == (404, ".")


def test_shutting_down_is_offered_only_in_the_installed_service(phone, monkeypatch, tmp_path):
    monkeypatch.delenv(REQUEST_VARIABLE, raising=False)
    about = phone.get("/api/about").json
    assert (about["can_shut_down"], len(about["gestures"])) == (False, len(GESTURES))
    assert phone.send("shut_down").status == 400
    monkeypatch.setenv(REQUEST_VARIABLE, str(tmp_path / "request"))
    assert phone.get("/api/about").json["can_shut_down"]


def test_the_code_and_the_card_carry_the_address(house, phone):
    assert phone.get("/api/phones").json["address"] == house.server.url
    assert house.server.url.encode() in phone.get("/card").body
    assert b"<svg" in phone.get("/api/address.svg").body


def test_every_set_has_a_view(house, phone):
    for name in {game["set"] for game in house.page["games"]}:
        assert phone.get(f"/static/games/{name}.js").headers["Content-Type"].startswith("text/javascript")
        assert phone.get(f"/static/games/{name}.css").status == 200


def test_the_manual_lists_every_route_and_every_key_of_the_snapshot(house):
    manual = (Path(__file__).parents[2] / "docs/reference/api.md").read_text()
    house.ask("start", game="dotto")
    routes = [f"{r.method} {r.resource.canonical}" for r in house.server.app.router.routes() if r.method != "HEAD"]
    keys = [*house.page, *house.page["game"], *house.page["games"][0]]
    assert [name for name in routes + keys if f"`{name}`" not in manual] == []
