import errno
import json

import pytest
from aiohttp import web

from companion.web import phones
from companion.web.admission import ASKING_SECONDS, MAX_ASKING
from tests.web.client import PUBLIC_PATHS, Phone, routes_of


def asking(house, name="Guest"):
    phone = Phone(house)
    assert phone.post("/api/join", {"name": name}).status == 200
    return phone


@pytest.mark.parametrize("stranger", [Phone, asking, lambda house: Phone(house, "companion_phone=guess")])
def test_only_the_shell_and_joining_are_open_to_a_stranger(house, stranger):
    house.ask("start", game="dotto", players=["Ada", "Ben"])
    phone = stranger(house)
    house.wait(0.1)
    before = house.page
    closed = [(method, path) for method, path in routes_of(house.server) if path not in PUBLIC_PATHS]
    assert len(closed) > 15
    for method, path in [*closed, ("GET", "/api/nothing"), ("PUT", "/api/join")]:
        reply = phone.request(method, path, '{"command": "put_away"}' if method == "POST" else None)
        assert (path, reply.status) == (path, 401)
    assert house.page == before


def test_the_button_admits_the_phone_that_asked(house):
    phone, bystander = asking(house), Phone(house)
    assert phone.state == "asking"
    house.taps_then_hold(2)
    assert (phone.state, bystander.state) == ("admitted", "outside")
    assert phone.get("/api/snapshot").json["notice"]["text"] == "A phone was admitted."


def test_the_cookie_is_hidden_from_scripts_and_other_sites(house):
    cookie = Phone(house).post("/api/join", {}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie


def test_other_programs_cookies_do_not_lock_a_phone_out(house, phone):
    assert Phone(house, f'odd,name=1; prefs={{"a": [1, 2]}}; {phone.cookie}').state == "admitted"


def test_a_phone_cannot_choose_its_own_token(house):
    phone = Phone(house, "companion_phone=chosen")
    phone.post("/api/join", {})
    house.taps_then_hold(2)
    assert (phone.state, Phone(house, "companion_phone=chosen").state) == ("admitted", "outside")


def test_no_command_admits_a_phone(house, phone):
    guest = asking(house)
    for command in ("admit", "admit_phone", "hold", "tap", "tap", "hold"):
        phone.send(command)
    assert guest.state == "asking"


def test_a_slow_series_admits_and_starts_no_game(house):
    guest = asking(house)
    for seconds in (0.1, 0.1, 1.2):
        house.press(seconds)
        house.wait(3)
    assert (guest.state, house.page["mode"], house.page["asking_phone"]) == ("admitted", "idle", False)


@pytest.mark.parametrize("round_running", [False, True])
def test_a_phone_joins_during_a_game_and_the_game_is_as_it_was(house, round_running):
    house.ask("start", game="dotto")
    if round_running:
        house.tap()
    before, guest = house.kinds, asking(house)
    house.taps_then_hold(2)
    assert (guest.state, house.kinds) == ("admitted", before)


def test_a_phone_that_keeps_asking_cannot_keep_the_button(house):
    stranger = asking(house)
    for _ in range(6):
        house.tap()
    assert (house.page["mode"], house.page["asking_phone"]) == ("idle", True)
    house.tap()
    assert (house.page["mode"], stranger.state) == ("playing", "asking")


def test_a_wager_of_two_lets_no_stranger_in(house):
    house.ask("start", game="ditto")
    house.ask("reveal", cards=["3", "3"])
    stranger = asking(house)
    house.taps_then_hold(2)
    assert (stranger.state, house.view["stake"]) == ("asking", 2)


def test_every_phone_is_told_when_the_list_of_phones_changes(house, phone):
    house.admitted("Guest")
    before = house.page["phones_changed"]
    phone.request("DELETE", f"/api/phones/{phone.get('/api/phones').json['phones'][1]['id']}")
    house.wait(0.1)
    assert house.page["phones_changed"] > before


def test_with_two_asking_nobody_is_admitted_until_one_stops(house):
    first, second = asking(house), asking(house)
    house.taps_then_hold(2)
    assert (first.state, second.state) == ("crowded", "crowded")
    assert house.page["notice"]["error"]
    second.request("DELETE", "/api/join")
    house.taps_then_hold(2)
    assert (first.state, second.state) == ("admitted", "outside")


def test_asking_twice_is_still_one_phone(house):
    phone = asking(house)
    assert phone.post("/api/join", {}).json == {"state": "asking"}


def test_a_request_lapses(house):
    phone = asking(house)
    house.now += ASKING_SECONDS + 1
    house.taps_then_hold(2)
    assert phone.state == "outside"


def test_newcomers_cannot_push_out_a_phone_that_is_asking(house):
    first, *_ = [asking(house) for _ in range(MAX_ASKING)]
    assert "Too many phones" in Phone(house).post("/api/join", {}).json["error"]
    assert first.state == "crowded"


@pytest.mark.parametrize("name", ["x" * 25, "bell\a", "\ud800", 7, None])
def test_a_bad_name_is_refused(house, name):
    reply = Phone(house).post("/api/join", {"name": name})
    assert (reply.status, "24 printable" in reply.json["error"]) == (400, True)


def test_forgetting_a_phone_ends_its_stream_and_only_its_own(house, phone):
    guest = house.admitted("Guest")
    own_stream, guest_stream = phone.listen(), guest.listen()
    listed = phone.get("/api/phones").json["phones"]
    assert [(p["name"], p["this"], p["connected"]) for p in listed] == [
        ("Kitchen", True, True),
        ("Guest", False, True),
    ]
    assert phone.request("DELETE", f"/api/phones/{listed[1]['id']}").status == 200
    house.ask("start", game="dotto")
    assert all(snapshot["mode"] == "idle" for snapshot in guest_stream.snapshots())
    assert guest.get("/api/snapshot").status == 401
    assert own_stream.until(house.page)[-1]["mode"] == "playing"
    assert phone.request("DELETE", f"/api/phones/{listed[1]['id']}").status == 404


def test_phones_are_remembered_by_a_hash_in_a_private_file(build, house, phone, tmp_path):
    forgotten = house.admitted("Guest")
    phone.request("DELETE", f"/api/phones/{phone.get('/api/phones').json['phones'][1]['id']}")
    file = tmp_path / "phones.json"
    assert phone.cookie.partition("=")[2] not in file.read_text()
    assert file.stat().st_mode & 0o077 == 0
    restarted = build()
    digest = json.loads(file.read_text())["phones"][0]["digest"]
    cookies = [phone.cookie, forgotten.cookie, f"companion_phone={digest}"]
    assert [Phone(restarted, cookie).state for cookie in cookies] == ["admitted", "outside", "outside"]


def test_a_version_1_file_opens(build, tmp_path):
    digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    entry = {"digest": digest, "name": "Kitchen", "admitted": "2026-01-02T03:04:05+00:00"}
    (tmp_path / "phones.json").write_text(json.dumps({"version": 1, "phones": [entry]}))
    assert Phone(build(), "companion_phone=abc").send("start", game="dotto").status == 200


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00{", b"[]", b'{"version": 1}', b'{"version": 1, "phones": [{"digest": 1}]}']
)
def test_a_damaged_list_is_set_aside(build, tmp_path, caplog, content):
    (tmp_path / "phones.json").write_bytes(content)
    phone = build().admitted()
    assert (tmp_path / "phones-damaged-1.json").read_bytes() == content
    assert "damaged" in caplog.text
    assert Phone(build(), phone.cookie).state == "admitted"


def test_a_newer_list_is_never_written_over(build, tmp_path):
    (tmp_path / "phones.json").write_text('{"version": 3}')
    assert "newer companion" in build().admitted().get("/api/phones").json["warning"]
    assert (tmp_path / "phones.json").read_text() == '{"version": 3}'


def test_on_a_read_only_disk_phones_come_and_go_with_a_warning(house, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(phones, "write_atomically", refuse)
    phone = house.admitted()
    listed = phone.get("/api/phones").json
    assert "Read-only file system" in listed["warning"]
    assert "next restart" in phone.request("DELETE", f"/api/phones/{listed['phones'][0]['id']}").json["warning"]
    assert phone.state == "outside"


def test_a_full_list_drops_the_oldest_phone(tmp_path):
    known = phones.Phones(tmp_path / "phones.json")
    for number in range(phones.MAX_PHONES + 1):
        known.add(phones.digest_of(str(number)), "A phone")
    assert (known.holding("0"), len(known.all())) == (None, phones.MAX_PHONES)


async def hello(request):
    return web.json_response({"hello": True})


def test_added_routes_are_behind_the_same_guards(build):
    house = build(routes=[web.get("/api/hello", hello)])
    assert Phone(house).get("/api/hello").status == 401
    assert house.admitted().get("/api/hello").json == {"hello": True}


def test_a_server_that_admits_everyone_still_refuses_other_sites(build):
    phone = Phone(build(admit_all=True))
    assert phone.get("/api/snapshot").status == 200
    assert phone.get("/api/snapshot", {"Host": "rebound.example"}).status == 403
    assert phone.get("/api/snapshot", {"Origin": "http://other.example"}).status == 403


def test_only_loopback_may_admit_everyone(build):
    with pytest.raises(ValueError, match="loopback"):
        build(admit_all=True, host="0.0.0.0")
