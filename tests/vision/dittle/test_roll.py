from random import Random

import pytest

from companion.games import game_named
from companion.play.table import Table
from companion.vision.dittle.roll import may_be_rolling, play_has_begun
from companion.vision.dittle.sighting import START, BoardSighting, rows_of
from hardware.camera import Frame
from tests.vision.dittle.boards import Watched

ON_SQUARES = [("W a1", (2, 2), 4, 0), ("B b7", (4, 4), 2, 0), ("W g1", (5, 2), 5, 0), ("B f7", (1, 4), 1, 0)]
ANYWHERE = [
    ("W a1", (2, 2), 4, 0),
    ("W g1", (4.5, 1.6), 5, 35),
    ("B b7", (3.4, 4.5), 2, 50),
    ("B f7", (1, 4), 1, 9),
]


def after(*moves, unknown=()):
    """From moves such as "a1-a2=3"."""
    dice = dict(BoardSighting(START).dice)
    for move in moves:
        dice[move[3:5]] = dice.pop(move[:2])[0] + move[6]
    return BoardSighting.from_rows(rows_of(dice), unknown)


def test_no_stage_of_a_roll_is_taken_for_play():
    throws = ["a1-a2=3", "b7-d5=3", "g1-e3=6", "f7-f6=3"]
    assert [play_has_begun(after(*throws[:count])) for count in range(5)] == [False] * 5
    assert [may_be_rolling(after(*throws[:count])) for count in range(5)] == [False] * 4 + [True]
    assert may_be_rolling(after(*throws, unknown=["d1", "d2"]))


@pytest.mark.parametrize("moves", ["a1-a2=3 d7-d6=3", "a1-a3=1 b1-b2=3 c1-c2=3 d7-d5=1 e7-e6=3"])
def test_play_is_told_by_a_tilt_from_each_side_or_by_a_fifth_die(moves):
    assert play_has_begun(after(*moves.split()))


@pytest.mark.parametrize("throws", [ON_SQUARES, ANYWHERE], ids=["on squares", "anywhere"])
def test_a_roll_put_on_the_board_one_die_at_a_time_is_called(throws):
    watched, game, heard = Watched(), game_named("dittle"), []
    match = game.match(["Ann", "Bo"], {"first": "roll"})
    table = Table(
        game, match, observer=watched.observer, chance=Random(0), listener=lambda _, events: heard.extend(events)
    )
    table.begin(0, sighted=True)

    def wait():
        image = watched.scene.picture()
        for _ in range(16):
            watched.t += 1 / 5
            table.see(Frame(image, watched.t))

    wait()
    for key, place, value, degrees in throws:
        watched.put(key, place, value, degrees)
        wait()
    assert [event.kind for event in heard if event.kind != "advice"] == ["start", "roll"]
    (roll,) = (event.data for event in heard if event.kind == "roll")
    assert (roll["white"], roll["black"], roll["first"]) == ([4, 5], [1, 2], "W")
