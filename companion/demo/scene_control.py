"""Who moves the pieces just now: the set-up, the scripted players, the visitor, or the phone."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count

from companion.core.events import Command, Json
from companion.demo import pointer
from companion.errors import CompanionError
from companion.games import GAME_NAMES, all_games, game_named
from companion.simulator.habits import EVERY_HABIT
from companion.simulator.lens import HEIGHT, WIDTH, Spot
from companion.simulator.motion import Script
from companion.simulator.panel import Panel
from companion.simulator.scene import Scene, scene_for

_MOST_ERRANDS = 8
_LIGHT_TO_LEARN_BY = 50
_BETWEEN_GAMES_SECONDS = 5.0
_SUMMARY_SECONDS = 1.5
_SKIP_SECONDS = 0.1


class SceneControl:
    """Single-threaded, and given every time, so that tests drive it as the demo's thread does."""

    def __init__(self, panel: Panel, game: str, *, watching: bool = True) -> None:
        self._panel = panel
        self._watching = watching
        self._light = 100
        self._habits = EVERY_HABIT
        self._now = 0.0
        self._games_played = count()
        self._grids: dict[str, int | None] = {}
        self._preparing: Script | None = None
        self._playing: Script | None = None
        self._errand: Script | None = None
        self._errands: deque[Callable[[], Script]] = deque()
        self._drag = pointer.Drag((0, 0), holding=False)
        self._followed: tuple[object, ...] = ()
        self._problem = ""
        self._named: Sequence[str] = ()
        self._open(game)

    def step(self, now: float) -> None:
        self._now = self.scene.now = now
        try:
            if self._preparing:
                self._preparing = self._preparing if self._too_dim_to_learn else _stepped(self._preparing)
                return
            self._follow_the_phone()
            if self._errand is None and self._errands:
                self._errand = self._errands.popleft()()
            self._errand = _stepped(self._errand)
            # Players wait politely while the visitor waves.
            if self._errand is None or self.scene.players_reaching:
                self._playing = _stepped(self._playing)
        except CompanionError as error:
            self.give_up(str(error))

    def obey(self, control: Command) -> None:
        """Raises CompanionError, having changed nothing, if the control cannot be followed."""
        match control.name:
            case "game":
                self._open(control.word("game", GAME_NAMES))
            case "watch":
                self._watching = True
                self._open(self.scene.game.name)
            case "take_over":
                self.take_over()
            case "phone":
                self._preparing = None
                self.take_over()
            case "light":
                self._light = control.number("percent", range(101))
                self._set_light()
            case "habit":
                self._set_habit(control.word("name", asdict(self._habits)), control.word("state", ("on", "off")))
            case "button" if control.word("state", ("down", "up")) == "up":
                self._panel.press(False)
            case "button" | "wave" | "stunt" | "grab" | "poke" if self._preparing:
                raise CompanionError("The table is still being set up. Wait a moment.")
            case "button":
                self.take_over()
                self._panel.press(True)
            case "wave":
                self._queue(self.scene.wave)
            case "stunt":
                stunts = self.scene.stunts(self._panel)
                self._queue(stunts[control.word("name", stunts)])
                self.take_over()
            case "grab" | "poke":
                self._touch(_pixel_in(control), dragging=control.name == "grab")
            case "drag" | "drop":
                self._drag.pixel = _pixel_in(control)
                self._drag.holding &= control.name == "drag"
            case _:
                raise CompanionError(f"The demo has no control {control.name[:40]!r}. See docs/developing.md.")

    def take_over(self) -> None:
        """The scripted players finish the move in hand, at once, and leave the game to the visitor."""
        while self._playing and self.scene.players_reaching:
            self.scene.now += _SKIP_SECONDS
            self._playing = _stepped(self._playing)
        self._watching, self._playing, self.scene.now = False, None, self._now

    def give_up(self, problem: str) -> None:
        self._drop_scripts()
        self._watching, self._problem = False, problem
        self.scene.lay_out()

    def view(self) -> Json:
        scene = self.scene
        return {
            "games": [{"name": game.name, "title": game.title} for game in all_games()],
            "game": scene.game.name,
            "watching": self._watching,
            "ready": self._preparing is None,
            "learning": self._learning(),
            "caption": self._caption(),
            "problem": bool(self._problem),
            "stunts": list(scene.stunts(self._panel)),
            "light": self._light,
            "habits": {name: getattr(self._habits, name) for name in scene.possible_habits},
            "pressed": self._panel.pressed,
        }

    @property
    def _too_dim_to_learn(self) -> bool:
        """A set learned in the dark would be misread for the rest of the visit."""
        return self._light < _LIGHT_TO_LEARN_BY and self._learning() not in (None, 1) and not self._panel.pressed

    def _learning(self) -> float | None:
        """Roughly how much of the set-up is done, from 0 to 1."""
        setup = self._panel.shown["setup"]
        if self._preparing is None or setup is None:
            return None
        return 1.0 if setup["summary"] else min(float(setup["taken"]) / (len(self.scene.setup_steps) + 1), 0.9)

    def _caption(self) -> str:
        setup, scene = self._panel.shown["setup"], self.scene
        if self._problem:
            return self._problem
        if self._too_dim_to_learn:
            return "Turn the light up, so that the set-up can go on."
        if setup and setup["summary"]:
            return str(setup["summary"])
        if setup and self._preparing:
            return f"The companion has never seen this set, so it is learning {scene.game.title} from pictures."
        if setup:
            return "The table is posed as the phone asks. Press the button to take each picture."
        if self._watching or self._preparing:
            return scene.caption or "A new game begins."
        return scene.hint if self._panel.playing else "Choose New game, or start one on the phone."

    def _open(self, game: str) -> None:
        self._bring_out(game)
        self._preparing = self._prepare()

    def _bring_out(self, game: str) -> None:
        self._drop_scripts()
        self.scene: Scene = scene_for(game, grid=self._grids.get(game_named(game).set_name))
        self.scene.now, self._problem = self._now, ""
        self.scene.chance.seed(next(self._games_played))
        self._set_light()

    def _drop_scripts(self) -> None:
        self._preparing = self._playing = self._errand = None
        self._errands.clear()

    def _set_light(self) -> None:
        room = self.scene.room
        self.scene.room = replace(room, lamp=replace(room.lamp, level=self._light / 100))

    def _set_habit(self, name: str, state: str) -> None:
        before, self._habits = self._habits, replace(self._habits, **{name: state == "on"})
        if self._panel.shown["setup"] or not self._panel.shown["game"]:
            return
        # The piles are laid out with the game.
        if self._habits.own_piles != before.own_piles:
            self._open(self.scene.game.name)
        else:
            self.scene.habits = self._habits

    def _prepare(self) -> Script:
        scene, panel = self.scene, self._panel
        for way_out in ("leave_setup", "put_away"):
            with suppress(CompanionError):
                yield from panel.ask(way_out)
        if not next(game["set_up"] for game in panel.shown["games"] if game["name"] == scene.game.name):
            yield from scene.set_up(panel)
            yield from scene.wait(_SUMMARY_SECONDS)
            yield from panel.ask("leave_setup")
        scene.habits = self._habits
        yield from scene.start(panel, self._family, scene.house_rules if self._watching else {})
        self._followed = self._on_the_phone()
        self._playing = self._play() if self._watching else None

    @property
    def _family(self) -> Sequence[str]:
        """The names that the visitor gave, as far as they go round."""
        scene, named = self.scene, self._named
        if len(named) in scene.game.players and len(named) > 1:
            return named
        return list(dict.fromkeys([*named, *scene.family]))[: len(scene.family)]

    def _play(self) -> Script:
        yield from self.scene.play(self._panel)
        self.scene.caption = "That is the game. Another begins in a moment."
        yield from self.scene.wait(_BETWEEN_GAMES_SECONDS)
        self._open(self.scene.game.name)

    def _on_the_phone(self) -> tuple[object, ...]:
        setup, game = self._panel.shown["setup"], self._panel.shown["game"]
        return (setup["game"], setup["picture"]) if setup else (game["set"], game["id"]) if game else ()

    def _follow_the_phone(self) -> None:
        """Lay out whatever game the visitor starts there, and pose whatever step a set-up asks for."""
        shown, showing = self._panel.shown, self._on_the_phone()
        if showing == self._followed:
            return
        self._followed = showing
        self.take_over()
        if setup := shown["setup"]:
            if setup["picture"]:
                game = game_named(setup["game"])
                self._grids[game.set_name] = setup["grid"]
                self._bring_out(game.name)
                self.scene.pose(setup["picture"])
            return
        if game := shown["game"]:
            self._named = game["players"]
            self._bring_out(game["name"])
            self.scene.seat(len(game["players"]))
            self.scene.habits = self._habits
        self._drop_scripts()
        self.scene.lay_out_as(self._panel.view)

    def _touch(self, pixel: Spot, *, dragging: bool) -> None:
        self._drag.holding = False
        scene, key = self.scene, pointer.piece_under(self.scene, pixel)
        if key is None:
            return
        drag = pointer.Drag(pixel, holding=dragging)

        def errand() -> Script:
            if key in scene.pieces:
                yield from pointer.drag(scene, key, drag) if dragging else pointer.poke(scene, key)

        self._queue(errand)
        self._drag = drag
        self.take_over()

    def _queue(self, errand: Callable[[], Script]) -> None:
        if len(self._errands) >= _MOST_ERRANDS:
            raise CompanionError("The hands are busy. Let them catch up.")
        self._errands.append(errand)
        self._problem = ""


def _stepped(script: Script | None) -> Script | None:
    """The script after one frame, or None once it has ended."""
    for _ in script or ():
        return script
    return None


def _pixel_in(control: Command) -> Spot:
    return control.number("x", range(WIDTH)), control.number("y", range(HEIGHT))
