"""Games against the table, hints, and games that are only on the page."""

from contextlib import suppress
from itertools import product
from random import Random

import pytest

from companion.core.events import HOLD, REDO, UNDO, Command, standing
from companion.errors import CompanionError
from companion.games import game_named
from companion.play.recording import Recorder, Recording
from companion.play.table import Table
from companion.rules.dittle import DittleState
from tests.referee.dittle.players import Players, kinds, layout

HOUSE_RULES = [
    *(("dittle", {"turning_hops": a, "no_blocking": b}) for a, b in product((False, True), repeat=2)),
    *(("clash", {"arrival_wins": wins}) for wins in (False, True)),
]


class Tapping:
    """A game with no camera."""

    def __init__(self, name="dittle", make_table=Table, **rules):
        game, self.now = game_named(name), 0.0
        match = game.match(["Ann", "Bo"], rules)
        self.table = make_table(game, match, observer=None, chance=Random(0), listener=lambda *_: None)
        self.table.begin(0.0, sighted=False)
        self.wait()

    @property
    def view(self):
        return self.table.referee.view()

    def wait(self):
        while (due := self.table.wakes_at) is not None:
            self.now = max(due, self.now + 0.01)
            self.table.tick(self.now)

    def send(self, name, **args):
        self.table.obey(Command(name, args), self.now)
        self.wait()

    def move(self, chance):
        view = self.view
        own = {at for at, cell in self.table.referee.record.position.layout.items() if cell[0] == view["turn"]}
        move = chance.choice([move for move in view["reach"] if move["from"] in own])
        self.send("move", **{"from": move["from"], "to": move["to"], "top": move["tops"][0]})


def asked(people):
    return people.view["suggestion"]


def as_asked(people, top=0):
    move = asked(people)
    return f"{move['from']}-{move['to']}={move['tops'][top]}"


def another_tilt(people):
    file = next(file for file in "ag" if f"{file}7" != asked(people)["from"] and f"{file}6" != asked(people)["to"])
    return f"{file}7-{file}6=3", f"{file}6-{file}7=6"


@pytest.fixture
def people():
    """The table has just asked for Black's first move."""
    people = Players(table_plays="black", level=2)
    assert kinds(people.play("d1-d2=3") + people.wait()) == ["move", "table_move"]
    return people


def test_the_table_says_its_move_and_waits_for_it_to_be_made(people):
    move = asked(people)
    assert people.view["headline"] == f"My move! Tilt from {move['from']} to {move['to']}. It will show 3."
    assert people.wait(5) == []
    (made,) = people.play(as_asked(people))
    assert made.text.startswith("Table: ")
    assert (people.view["headline"], asked(people)) == ("Ann to move.", None)


def test_another_move_for_the_table_is_a_foul_until_it_is_put_back(people):
    (wrong, back), move = another_tilt(people), asked(people)
    (foul,) = people.play(wrong) + people.wait(5)
    assert (foul.data["reason"], people.view["ply"]) == ("not_my_move", 1)
    assert kinds(people.play(back)) == ["cured"]
    assert asked(people) == move
    assert kinds(people.play(as_asked(people))) == ["move"]


def test_a_hold_allows_another_move_for_the_table(people):
    people.play(another_tilt(people)[0])
    assert kinds(people.send("hold")) == ["adopted"]
    assert kinds(people.play("a1-a2=3") + people.wait()) == ["move", "table_move"]


def test_a_move_that_was_made_cannot_be_swapped_for_another(people):
    move, wrong = asked(people), another_tilt(people)[0]
    people.play(as_asked(people))
    people.shift(f"{move['to']}-{move['from']}=6")
    assert [event.data["reason"] for event in people.play(wrong)] == ["not_my_move"]


def test_a_reply_that_comes_with_the_move_is_not_taken_for_the_tables():
    people = Players(table_plays="black")
    events = people.shift("d1-d2=3", "Ba6=3", "a7").wait(4)
    assert kinds(events)[:2] == ["move", "table_move"]
    assert people.view["ply"] == (2 if events[1].data["path"] == ["a7", "a6"] else 1)


def test_the_tables_move_and_the_answer_are_followed_together(people):
    assert kinds(people.shift(as_asked(people), "a1-a2=3").wait(3)) == ["move", "move", "table_move"]


def test_a_pause_between_the_tables_hops_is_no_foul():
    people = Players(board="Wa1=6 Bd7=6 Wd6=1 Wd4=1 Wa2=6", table_plays="black", level=4)
    people.play("a2-a3=3")
    people.wait()
    path = asked(people)["path"]
    assert len(path) > 2
    top = asked(people)["tops"][0]
    assert kinds(people.play(f"d7-{path[1]}={top}") + people.wait(7)) == ["advice"]
    assert kinds(people.play(f"{path[1]}-{path[-1]}={top}")) == ["move"]


@pytest.mark.parametrize("top", [0, 1])
def test_a_sideways_tilt_may_show_either_top(top):
    text = "Dittle game text 1\nGame: dittle\nBoard: Black to move, Ba7=6 Wa6=1 Wa5=1 Wb6=1 Wb5=1"
    _, record = game_named("dittle").notation.read(text)
    people = Players(board="Ba7=6 Wa6=1 Wa5=1 Wb6=1 Wb5=1", record=record, table_plays="black")
    people.wait(3)
    assert (asked(people)["path"], asked(people)["tops"]) == (["a7", "b7"], [2, 5])
    assert people.view["headline"].endswith("It will show 2 or 5.")
    assert kinds(people.play(as_asked(people, top)))[0] == "move"


def test_it_follows_a_takeback_an_undo_a_redo_and_a_restart(people):
    move, made = asked(people), as_asked(people)
    people.play(made)
    assert kinds(people.play(f"{move['to']}-{move['from']}=6")) == ["takeback"]
    assert asked(people) == move
    assert kinds(people.play("d2-d1=6") + people.wait()) == ["takeback"]
    assert asked(people) is None
    people.play("d1-d2=3")
    people.wait()
    assert asked(people) == move
    people.send(UNDO)
    assert (people.wait(3), people.view["phase"]) == ([], "arrange")
    people.send(REDO)
    again = Players(record=people.table.record, table_plays="black", level=2)
    again.dice = people.dice
    assert (again.wait(3), asked(again)) == ([], move)
    assert kinds(again.play(made)) == ["move"]


def test_a_corrected_move_gets_a_new_reply(people):
    people.play(as_asked(people))
    people.play("d2-c2=2")
    people.wait()
    people.overrule("It was d2 to c2, showing 5")
    assert kinds(people.wait(3)) == ["table_move"]


def test_with_the_camera_lost_the_table_still_leaves_its_dice_to_the_player(people):
    people.play(as_asked(people))
    people.table.lose_sight()
    people.send("move", **{"from": "a1", "to": "a2", "top": 3})
    while (due := people.table.wakes_at) is not None:
        people.table.tick(due)
    assert (people.table.record[-1].kind, people.view["by_tapping"]) == ("table_move", True)


@pytest.mark.parametrize("side", ["white", "black"])
@pytest.mark.parametrize(("name", "rules"), HOUSE_RULES)
def test_a_game_on_the_page_is_legal_and_its_text_keeps_the_table(name, rules, side):
    game, chance = Tapping(name, table_plays=side, level=1, **rules), Random(1)
    while not game.table.referee.outcome.over and game.view["ply"] < 40:
        assert game.view["turn"] != side[0].upper()
        game.move(chance)
    board = DittleState.start(game.table.referee.record.position.rules)
    for move in (event.data for event in game.table.record if event.kind == "move"):
        board = board.after_pass() if board.must_pass else board
        ends = move["from"], move["to"], move["top"]
        board = board.after(next(m for m in board.legal_moves if (m.origin, m.target, m.die.up) == ends))
    assert layout(board) == game.table.referee.record.position.layout
    notation, match = game.table.game.notation, game.table.match
    assert match.players == (("Table", "Bo") if side == "white" else ("Ann", "Table"))
    assert notation.read(notation.write(match, game.table.record))[0] == match


def test_on_the_page_undo_goes_back_to_the_persons_turn():
    game = Tapping("clash", table_plays="white", level=3)
    assert (game.view["ply"], game.table.can_undo) == (1, False)
    chance = Random(0)
    while not game.table.referee.outcome.over:
        before = game.view
        game.move(chance)
        after = game.view
        game.send(UNDO)
        assert game.view == before
        game.send(REDO)
        assert game.view == after
    assert game.table.referee.outcome.winners == (1,)


def test_on_the_page_nobody_else_moves_for_the_table():
    game = Tapping(table_plays="black")
    game.table.obey(Command("move", {"from": "a1", "to": "a2", "top": 3}), 0)
    for command in (Command("move", {"from": "a7", "to": "a6", "top": 3}), Command("hint")):
        with pytest.raises(CompanionError, match="turn"):
            game.table.obey(command, 0)


def test_two_people_roll_move_and_stop_on_the_page():
    game = Tapping(first="roll")
    while game.view["phase"] == "roll":
        game.send("roll")
    for _ in range(4):
        game.move(Random(0))
    game.send(UNDO)
    assert game.view["ply"] == 3
    for _ in range(2):
        game.send(HOLD.name)
    assert game.table.referee.outcome.over


def test_a_tapped_die_shows_both_tops_only_where_it_is_real():
    def sideways(view):
        return next(move["tops"] for move in view["reach"] if (move["from"], move["to"]) == ("d2", "e2"))

    people, game = Players(), Tapping()
    people.play("d1-d2=3")
    game.send("move", **{"from": "d1", "to": "d2", "top": 3})
    assert (sideways(people.view), sideways(game.view)) == ([2, 5], [5])


def test_a_hint_is_found_in_slices_and_binds_nobody():
    people = Players("clash", first="white")
    assert people.choose("Hint") == []
    assert (people.wait(0.2), people.view["headline"]) == ([], "I am thinking…")
    (hint,) = people.wait(8)
    assert hint.text == people.view["headline"]
    assert hint.text.startswith(f"Try this. Tilt from {hint.data['from']} to {hint.data['to']}. It ")
    assert kinds(people.play("g1-g2=3" if hint.data["from"] == "a1" else "a1-a2=3")) == ["move"]


def test_a_recording_replays_the_tables_moves_exactly(tmp_path):
    recorder = Recorder(tmp_path / "game", tmp_path / "none", print)
    game = Tapping(make_table=recorder.make_table, table_plays="white", level=4)
    for seed in range(3):
        game.move(Random(seed))
    recorder.close()
    recording = Recording(tmp_path / "game", game.table.game, lambda *_: None)
    list(recording.replay())
    assert len(standing(game.table.record)) == 8
    assert recording.table.record == game.table.record


@pytest.mark.parametrize("name", ["dittle", "clash"])
@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_players_do_the_table_comes_back_with_a_legal_move(name, seed):
    chance, side = Random(seed), ("white", "black")[seed % 2]
    people, moves_asked = Players(name, table_plays=side, level=2), 0
    for _ in range(30):
        record = people.referee.record
        people.dice = dict(record.position.layout)
        people.wait(2)
        steps = list(record.position.steps(record.position.layout))
        if not record.result and steps and record.position.turn is record.table_side:
            move = asked(people)
            right = [step for step in steps if (step.move.origin, step.move.target) == (move["from"], move["to"])]
            assert set(move["tops"]) <= {step.move.die.up for step in right}
            steps, moves_asked = chance.choice([right, right, steps]), moves_asked + 1
        if steps:
            people.dice = dict(chance.choice(steps).layout)
            people.wait(1.2)
        calls = [event for event in standing(people.table.record) if event.call][-3:]
        offered = [choice.command for call in calls for choice in people.table.overrules(call)]
        if chance.random() < 0.3:
            with suppress(CompanionError):
                people.table.obey(chance.choice([HOLD, Command(UNDO), Command(REDO), *offered[-4:]]), people.t)
    assert moves_asked >= 3


def test_the_table_says_what_it_waits_for_while_a_die_is_hidden():
    people = Players(record=Tapping(table_plays="white").table.record[:1], table_plays="white")
    assert (people.wait(3, covered="a7"), people.view["headline"]) == ([], "Set the board as the game has it.")
    assert kinds(people.wait()) == ["table_move"]
