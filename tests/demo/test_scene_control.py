import shutil

import pytest

from companion.core.events import Command
from companion.demo.scene_control import SceneControl
from companion.errors import CompanionError
from companion.simulator.habits import Habits
from companion.simulator.scene import scene_for
from companion.simulator.simulation import Simulation
from companion.storage.export import to_text
from companion.storage.paths import Home


class Visit:
    """The scene control on the simulation's fake clock, with the real loop and vision behind it."""

    def __init__(self, simulation):
        self.simulation, self.panel = simulation, simulation.panel
        self.scene_control = SceneControl(simulation.panel, "dittle")

    @property
    def state(self):
        return self.scene_control.view()

    def step(self):
        self.scene_control.step(self.simulation.scene.now)
        self.simulation.scene = self.scene_control.scene
        self.simulation.step()

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.step()

    def until(self, done):
        for _ in range(300):
            if done():
                return
            self.step()
        pytest.fail(f"Stuck at {self.state['caption']!r} and {self.panel.view}")

    def control(self, control, **args):
        self.scene_control.obey(Command(control, args))

    def phone(self, command, **args):
        self.simulation.loop.ask(Command(command, args))
        self.wait(0.5)

    def pixel(self, square):
        scene = self.scene_control.scene
        x, y = ("abcdefg".index(square[0]) - 3) * scene.set.pitch, (int(square[1]) - 4) * scene.set.pitch
        return dict(zip("xy", scene.room.lens.project([x, y, 36]).astype(int).tolist(), strict=True))

    def drag(self, origin, target):
        self.control("grab", **self.pixel(origin))
        self.control("drag", **self.pixel(target))
        self.wait(0.5)
        self.control("drop", **self.pixel(target))

    def play_by_hand(self):
        self.control("take_over")
        self.until(lambda: self.panel.playing)
        self.wait(1)


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    with Simulation(scene_for("dittle"), Home(folder)) as simulation:
        simulation.set_up()
    return folder


@pytest.fixture
def visit(learned, tmp_path):
    with Simulation(scene_for("dittle"), Home(shutil.copytree(learned, tmp_path / "home"))) as simulation:
        yield Visit(simulation)


def test_it_opens_by_learning_the_set_and_then_the_players_play(tmp_path):
    with Simulation(scene_for("dittle"), Home(tmp_path)) as simulation:
        visit = Visit(simulation)
        visit.until(lambda: visit.state["learning"] is not None)
        with pytest.raises(CompanionError, match="still being set up"):
            visit.control("wave")
        visit.until(lambda: visit.panel.view.get("ply") == 2)
        assert visit.state["watching"]
        assert visit.state["learning"] is None


def test_a_dragged_die_is_a_move_and_a_click_is_a_foul(visit):
    visit.play_by_hand()
    visit.drag("c1", "c2")
    visit.until(lambda: visit.panel.view["ply"] == 1)
    assert visit.panel.view["board"][5] == ". . W3 . . . ."
    visit.control("poke", **visit.pixel("e7"))
    visit.until(lambda: visit.panel.view["foul"])
    assert visit.panel.view["foul"]["reason"] == "turned_in_place"
    visit.control("stunt", name="Put it back")
    visit.until(lambda: not visit.panel.view["foul"])


def test_taking_over_in_the_middle_of_a_move_leaves_no_die_in_the_air(visit):
    pieces = lambda: visit.scene_control.scene.pieces  # noqa: E731
    visit.until(lambda: any(pieces()[key].lift for key in visit.scene_control.scene.loose()))
    visit.control("take_over")
    visit.wait(5)
    assert not any(piece.lift for piece in pieces().values())
    assert not visit.scene_control.scene.players_reaching
    assert (visit.panel.view["ply"], visit.state["watching"]) == (1, False)


def test_the_players_wait_out_a_wave_and_a_blackout(visit):
    visit.until(lambda: visit.panel.view.get("ply") == 1)
    visit.control("wave")
    visit.control("light", percent=0)
    visit.wait(6)
    assert not visit.panel.shown["game"]["sighted"]
    visit.control("light", percent=70)
    visit.until(lambda: visit.panel.view["ply"] == 3)
    assert visit.state["watching"]
    assert {event.kind for event in visit.simulation.events} == {"start", "move"}


def test_the_button_reaches_the_referee_through_its_pin(visit):
    visit.play_by_hand()
    visit.control("button", state="down")
    visit.wait(1.3)
    assert visit.state["pressed"]
    visit.control("button", state="up")
    assert "hold again" in visit.simulation.events[-1].text


def test_choosing_a_game_puts_the_last_one_away(visit):
    visit.until(lambda: visit.panel.playing)
    visit.control("game", game="clash")
    visit.until(lambda: visit.panel.playing and visit.panel.shown["game"]["name"] == "clash")
    assert visit.state["game"] == "clash"


def test_the_table_follows_a_game_or_a_set_up_begun_on_the_phone(visit):
    visit.play_by_hand()
    visit.phone("put_away")
    visit.phone("start", game="ditto", players=5)
    assert (visit.state["game"], len(visit.scene_control.scene.seats)) == ("ditto", 5)
    visit.phone("put_away")
    visit.phone("setup", game="dotto", grid=4)
    visit.phone("tap")
    assert visit.panel.shown["setup"]["picture"] == "done-1"
    assert visit.scene_control.scene.truth()["complete"]
    assert len(visit.scene_control.scene.truth()["grid"]) == 16


def test_habits_are_switched_in_the_middle_of_a_game_and_left_out_of_a_set_up(visit):
    visit.play_by_hand()
    scene = visit.scene_control.scene
    visit.control("habit", name="onlookers", state="off")
    visit.control("habit", name="shadow", state="on")
    assert visit.state["habits"] == {"onlookers": False, "shadow": True}
    assert (visit.scene_control.scene, scene.habits.onlookers, scene.habits.shadow) == (scene, False, True)
    visit.phone("put_away")
    visit.phone("setup", game="dotto")
    assert visit.scene_control.scene.habits == Habits()
    assert visit.state["habits"]["own_piles"]


def test_switching_to_clash_on_the_phone_leaves_the_dice_where_they_are(visit):
    visit.play_by_hand()
    visit.drag("c1", "c2")
    visit.until(lambda: visit.panel.view["ply"] == 1)
    visit.phone("switch")
    assert visit.panel.shown["game"]["name"] == "clash"
    assert visit.scene_control.scene.truth()["board"] == visit.panel.view["board"]


def test_the_phone_can_leave_the_opening_set_up(tmp_path):
    with Simulation(scene_for("dittle"), Home(tmp_path)) as simulation:
        visit = Visit(simulation)
        visit.until(lambda: visit.state["learning"] is not None)
        visit.control("phone")
        visit.phone("leave_setup")
        assert visit.state["caption"] == "Choose New game, or start one on the phone."


def test_the_set_up_waits_for_enough_light(tmp_path):
    with Simulation(scene_for("dittle"), Home(tmp_path)) as simulation:
        visit = Visit(simulation)
        visit.control("light", percent=0)
        visit.wait(3)
        assert "light" in visit.state["caption"]
        visit.control("light", percent=100)
        visit.until(lambda: visit.panel.playing)


@pytest.mark.parametrize(
    ("control", "args", "cure"),
    [
        ("game", {"game": "chess"}, "one of dotto"),
        ("light", {"percent": 101}, "from 0 to 100"),
        ("grab", {"x": 1280, "y": 0}, "from 0 to 1279"),
        ("drop", {"x": "1", "y": 0}, "whole number"),
        ("stunt", {"name": "Juggle"}, "one of Make a move"),
        ("button", {}, "one of down, up"),
        ("habit", {"name": "humming", "state": "on"}, "one of own_piles"),
        ("dance", {}, "no control 'dance'"),
    ],
)
def test_a_bad_control_is_refused_and_changes_nothing(visit, control, args, cure):
    visit.until(lambda: visit.panel.playing)
    visit.step()
    before = visit.state
    with pytest.raises(CompanionError, match=cure):
        visit.control(control, **args)
    assert visit.state == before


def test_a_loaded_game_is_laid_out_and_its_players_stay_for_the_next(visit):
    visit.play_by_hand()
    visit.phone("put_away")
    visit.phone("start", game="dittle", players=["Zoë", "Al"])
    for _ in range(2):
        visit.control("stunt", name="Make a move")
        visit.wait(5)
    table = visit.simulation.controller.table
    text, board = to_text(table.match, table.record), visit.panel.view["board"]
    visit.phone("put_away")
    visit.phone("load", text=text)
    assert visit.scene_control.scene.truth()["board"] == board
    visit.wait(1)
    visit.control("stunt", name="Make a move")
    visit.until(lambda: visit.panel.view["ply"] == 3)
    visit.control("game", game="clash")
    visit.until(lambda: (visit.panel.shown["game"] or {}).get("name") == "clash")
    assert visit.panel.shown["game"]["players"] == ["Zoë", "Al"]
