"""A command that names what it answers is refused once that has passed."""

import pytest


def answer(phone, now, command, **args):
    return phone.post("/api/command", {"command": command, "args": args, "answers": now})


@pytest.mark.parametrize(
    ("game", "lead_up", "command", "args"),
    [
        ("dotto", [("tap", {})], "pass", {}),
        ("dotto", [("tap", {}), ("pass", {}), ("pass", {})], "undo", {}),
        ("ditto", [("reveal", {"cards": ["3", "3", "3"]})], "wager", {"cards": 2}),
    ],
)
def test_a_double_tap_counts_once(house, phone, game, lead_up, command, args):
    house.ask("start", game=game, players=3)
    for name, given in lead_up:
        house.ask(name, **given)
    now = house.page["now"]
    assert answer(phone, now, command, **args).status == 200
    after = house.page["game"]
    second = answer(phone, now, command, **args)
    assert (second.status, second.json["stale"], house.page["game"]) == (409, True, after)


def test_a_confirmation_left_open_outlasts_play_but_not_its_game(house, phone):
    house.ask("start", game="dotto")
    first = {"game": house.page["now"]["game"]}
    house.ask("tap")
    assert answer(phone, first, "put_away").status == 200
    house.ask("start", game="dotto")
    assert (answer(phone, first, "put_away").status, house.page["mode"]) == (409, "playing")


@pytest.mark.parametrize("now", [7, "now", [], {"game": 1}])
def test_a_malformed_moment_is_explained(phone, now):
    reply = answer(phone, now, "tap")
    assert (reply.status, '"answers"' in reply.json["error"]) == (400, True)


def test_every_phone_is_told_when_a_game_is_deleted(house, phone):
    house.ask("start", game="dotto")
    house.ask("put_away")
    before = house.page["history_changed"]
    assert phone.send("delete", all=True).json["history_changed"] > before
