"""Moves that nobody saw, and the way on when none can be found."""

from random import Random

import pytest

from companion.core.events import Sound
from companion.games.dittle import DITTLE
from companion.referee.dittle import lines
from companion.referee.dittle.position import Position
from companion.rules.dittle import Side
from companion.vision.dittle.sighting import rows_of
from tests.referee.dittle.players import Players, kinds, layout, random_game

SIX_MOVES = ("a1-a2=3", "a7-a6=3", "c1-c2=3", "c7-c6=3", "e1-e2=3", "e7-e6=3")
GO_ON = "Play on from the board as it stands"


def ends(events):
    return [f"{event.data['from']}-{event.data['to']}" for event in events if event.kind == "move"]


def labels(players):
    return [choice.label for choice in players.referee.choices()]


def both_sides_changed(before, after):
    return {cell[0] for _, cell in layout(before).items() ^ layout(after).items()} == set(Side)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["dittle", "clash"])
def test_a_random_game_is_followed_with_runs_of_up_to_four_moves_hidden(name, seed):
    chance, boards = Random(seed), random_game(name, seed, 40)
    players, events, done, hidden = Players(name, first="white"), [], 0, 0
    while run := boards[done + 1 : done + 1 + chance.choice((1, 1, 3, 4))]:
        if len(run) > 1 and both_sides_changed(boards[done], run[-1]):
            events += players.play_unseen(run) + players.wait(2)
            hidden += len(run)
        else:
            events += players.follow(run)
        done += len(run)
        assert players.view["board"] == rows_of(layout(boards[done]))
    assert hidden
    assert set(kinds(events)) <= {"move", "pass", "game_over"}
    text = DITTLE.notation.write(players.table.match, players.table.record)
    assert Players(name, record=DITTLE.notation.read(text)[1]).view["board"] == players.view["board"]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["dittle", "clash"])
def test_however_many_moves_are_hidden_it_catches_up_or_offers_a_way_on(name, seed):
    boards, hidden = random_game(name, seed, 20), 5 + seed
    players = Players(name, first="white")
    players.play_unseen(boards[1 : hidden + 1])
    assert players.wait(4)
    if players.view["board"] != rows_of(players.dice):
        assert GO_ON in labels(players)
        assert kinds(players.send("hold")) == ["adopted"]
    assert set(kinds(players.follow(boards[hidden + 1 :]))) <= {"move", "game_over"}
    assert players.view["board"] == rows_of(layout(boards[-1]))


@pytest.mark.parametrize(
    ("game", "board", "moves"),
    [
        ("clash", None, ["c1-c2=3", "d7-d6=3", "c2-c3=1"]),
        ("dittle", None, ["c1-c2=3", "d7-d6=3", "c2-b2=5", "d6-e6=5"]),
        ("dittle", None, ["c1-c2=3", "d7-d6=3", "c2-b2=2", "d6-e6=2"]),
        ("clash", "Wc2=3 Wc1=6 Bg7=6", ["c2-c3=1", "g7-g6=3", "c1-c2=3"]),
    ],
)
def test_a_die_may_move_twice_or_be_replaced_by_one_like_it(game, board, moves):
    players = Players(game, board)
    assert ends(players.shift(*moves).wait()) == [move[:5] for move in moves]


def test_a_hidden_clash_is_found():
    players = Players("clash", "Wd2=6 Wa1=6 Bd5=6 Bg7=6")
    events = players.shift("d2", "d5", "a1-a2=3", "g7-g6=3").wait(2)
    assert (len(ends(events)), players.view["board"]) == (4, rows_of({"a2": "W3", "g6": "B3"}))


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 1, 0, 3), (0, 3, 2, 1), (2, 3, 0, 1)])
def test_the_order_in_which_hands_covered_the_dice_is_the_order_of_the_moves(order):
    players, moves, covered = Players(first="white"), [SIX_MOVES[at] for at in order], ""
    for move in moves:
        covered += f" {move[:2]} {move[3:5]}"
        assert players.shift(move).wait(0.5, covered=covered) == []
    assert ends(players.wait()) == [move[:5] for move in moves]


def test_moves_seen_beside_an_arm_wait_for_the_one_under_it():
    players, moves = Players(first="white"), ["g1-g2=3", "a7-a6=3", "c1-c2=3"]
    assert [event for move in moves for event in players.shift(move).wait(covered="f1 g1 f2 g2")] == []
    assert ends(players.wait()) == [move[:5] for move in moves]


def test_a_die_seen_to_move_twice_is_no_foul_while_an_arm_may_hide_the_move_between():
    players = Players(first="white").shift("c1-c2=3", "g7-g6=3", "c2-c3=1")
    assert players.wait(5, covered="f7 g7 f6 g6") == []
    assert ends(players.wait()) == ["c1-c2", "g7-g6", "c2-c3"]


@pytest.mark.parametrize(("partly_seen", "calls"), [(True, ["move"] * 3), (False, ["foul"])])
def test_a_die_that_went_and_came_back_counts_only_if_it_was_partly_seen(partly_seen, calls):
    players = Players()
    players.play("d1-d2=3", "a7-a6=3")
    assert players.shift("d2-e2=2").wait(0.5, covered="d2" if partly_seen else "d2 e2") == []
    assert kinds(players.shift("g7-g6=3", "e2-d2=3").wait()) == calls


def test_moves_that_were_told_one_way_are_retold_when_the_next_move_needs_it():
    players = Players(board="Wa1=6 Wg1=6 Ba3=6 Bg7=6")
    players.play("g1-g2=3", "g7-g6=3")
    assert ends(players.shift("a1-a2=3", "g6-g5=1", "a2-a4=3").wait()) == ["a1-a4", "g6-g5"]
    assert ends(players.play("g5-g4=4")) == ["a1-a2", "g6-g5", "a2-a4", "g5-g4"]
    assert players.view["ply"] == 6


def test_it_keeps_looking_after_it_has_lost_track():
    players = Players(first="white").shift(*SIX_MOVES[:3], "c2-c2=4")
    assert kinds(players.wait(4)) == ["lost"]
    assert kinds(players.shift("c2-c2=3", SIX_MOVES[3]).wait()) == ["cured", *["move"] * 4]


def test_a_foul_that_is_left_standing_is_not_explained_away_by_later_moves():
    players = Players(first="white")
    assert kinds(players.play("c1-c3=1")) == ["foul"]
    assert kinds(players.shift("g7-g6=3").wait(4)) == ["lost"]


@pytest.mark.parametrize("covered", ["", "g3 g4"])
@pytest.mark.parametrize("game", ["dittle", "clash"])
def test_when_nothing_fits_it_says_so_and_lists_no_dice(game, covered):
    players = Players(game).shift(*SIX_MOVES)
    (lost,) = players.wait(4, covered=covered)
    assert (lost.kind, lost.sound, lost.call) == ("lost", Sound.QUESTION, False)
    assert lost.text.endswith("Hold the button to go on from the board as it stands.")
    assert (players.view["phase"], players.view["fix"], labels(players)[0]) == ("lost", [], GO_ON)
    assert players.wait(60, covered=covered) == []
    assert kinds(players.send("hold") + players.play("a2-a3=1", "a6-a5=1")) == ["adopted", "move", "move"]


def test_quick_play_does_not_keep_it_silent():
    players, said = Players().shift(*SIX_MOVES), []
    began = players.t
    for move in ("a2-b2=2", "a6-b6=2", "b2-a2=3", "b6-a6=3") * 4:
        said += players.wait(0.8) + players.shift(move).wait(0.8, covered=f"{move[:2]} {move[3:5]}")
    assert kinds(said) == ["lost", "lost"]
    assert said[0].t - began < 5


def test_putting_everything_back_is_a_way_on_too():
    players = Players()
    start = dict(players.dice)
    players.shift(*SIX_MOVES).wait(4)
    players.dice = start
    assert kinds(players.wait() + players.play("d1-d2=3")) == ["cured", "move"]


def test_the_offer_outlasts_a_restart_and_an_undo():
    before = Players().shift(*SIX_MOVES)
    before.wait(4)
    players = Players(record=before.table.record).shift(*SIX_MOVES)
    players.wait()
    assert (players.view["phase"], labels(players)[0]) == ("lost", GO_ON)
    players.send("adopt")
    players.send("undo")
    assert labels(players)[0] == GO_ON
    assert kinds(players.wait() + players.send("hold") + players.play("g1-g2=3")) == ["adopted", "move"]


@pytest.mark.parametrize(("missed", "calls"), [(4, ["move"] * 4), (6, ["advice"])])
def test_a_loaded_game_finds_moves_made_since_or_offers_the_board(missed, calls):
    _, record = DITTLE.notation.read("Dittle game text 1\nGame: dittle\n1. Black g7-g6 shows 3")
    players = Players(record=record).shift("g7-g6=3", *SIX_MOVES[:missed])
    assert kinds(players.wait(4)) == calls
    assert (GO_ON in labels(players)) == (missed == 6)


def test_players_who_play_on_after_an_undo_are_followed_again():
    players = Players()
    players.play("d1-d2=3", "d7-d6=3")
    players.send("undo")
    assert players.wait(10) == []
    assert ends(players.play("a1-a2=3")) == ["d7-d6", "a1-a2"]


def test_players_who_start_it_in_the_middle_of_their_game_are_offered_the_board():
    players = Players(record=[]).shift(*SIX_MOVES)
    assert players.wait(10) == []
    assert kinds(players.play("a2-a3=1")) == ["lost"]


def test_an_unchanged_board_is_not_searched_again_while_a_hand_fidgets(monkeypatch):
    players = Players(first="white").shift(*SIX_MOVES[:3], "c2-c2=4")
    players.wait(0.1)
    opened = []
    monkeypatch.setattr(Position, "steps", lambda *asked: opened.append(asked) or [])
    for covered in ("g3", "g3 g4", "g4") * 5:
        players.wait(0.1, covered=covered)
    assert opened == []


def test_a_search_gives_up_at_its_limit(monkeypatch):
    monkeypatch.setattr(lines, "MOST_POSITIONS", 2)
    assert kinds(Players(first="white").shift(*SIX_MOVES[:4]).wait(4)) == ["lost"]
