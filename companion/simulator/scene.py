"""The contract between the simulator and each set."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from random import Random
from typing import ClassVar

from calibration.errors import CalibrationError
from companion.core.events import Json
from companion.games import game_named
from companion.games.game import Game
from companion.simulator.habits import Habits, onlookers, shadow
from companion.simulator.lens import Spot
from companion.simulator.motion import Script, Tabletop
from companion.simulator.painter import Painter, Room
from companion.simulator.panel import Panel
from companion.simulator.pieces import Piece
from hardware.camera import Image

_POSE_SECONDS = 0.2
_ANSWER_SECONDS = 10.0


class Scene(Tabletop, ABC):
    """One owner's set on their table. Seed 0 is the demo's; others vary the set and the room."""

    home: ClassVar[Room]
    """Seed 0's room."""
    family: ClassVar[tuple[str, ...]] = ("Ada", "Ben", "Cleo")
    house_rules: ClassVar[Mapping[str, object]] = {}
    """Those that make a game good to watch."""
    possible_habits: ClassVar[tuple[str, ...]] = ("onlookers", "shadow")
    hint: ClassVar[str]
    """What a visitor can do with the pieces."""
    setup_steps: ClassVar[tuple[str, ...]]

    def __init__(self, game: Game, seed: int, grid: int | None) -> None:
        super().__init__()
        self.game, self.seed, self.grid = game, seed, grid
        self.chance = Random(f"play {seed}")
        self.painter = Painter()
        self.room = self.home
        self.habits = Habits()
        """Set them after the set-up, and before a game is laid out."""
        self.happened: list[Json] = []
        """What the players have done, as parts of the events that a referee should announce."""
        self.caption = ""
        """What the players are doing, for someone watching."""
        if seed:
            self.move_house(seed)
        self.unpack(Random(f"look {seed}"))
        self.lay_out()

    def move_house(self, seed: int) -> None:
        """The same set on another day: another tabletop, light and camera position."""
        self.room = Room.drawn(Random(f"room {self.game.set_name} {seed}"), self.home.lens.span)

    def picture(self) -> Image:
        hands = onlookers(self.room.lens, self.now) if self.habits.onlookers else []
        dimmed = shadow(self.now) if self.habits.shadow else None
        return self.painter.photograph(self.room, [*self.pieces.values(), *hands], dimmed)

    def setup_pictures(self) -> dict[str, Image]:
        """What a set-up folder would hold."""
        pictures = {}
        for name in self.setup_steps:
            self.pose(name)
            pictures[name] = self.picture()
        self.lay_out()
        return pictures

    def set_up(self, panel: Panel) -> Script:
        """Follow the guided set-up, pressing the button for each picture."""
        yield from panel.ask("setup", game=self.game.name, grid=self.grid)
        while (step := panel.shown["setup"]) and step["picture"]:
            yield from self._take_picture(panel, step)

    def _take_picture(self, panel: Panel, step: Json) -> Script:
        self.pose(step["picture"])
        yield from self.wait(_POSE_SECONDS)
        yield from panel.tap(self)
        yield from self.wait_until(lambda: panel.shown["setup"] != step, _ANSWER_SECONDS)
        while (now := panel.shown["setup"]) and now["working"]:
            yield
        if now and now["problem"]:
            raise CalibrationError(f"Set-up refused the picture {step['picture']!r}: {now['problem']}")

    def start(self, panel: Panel, players: Sequence[str], rules: Mapping[str, object]) -> Script:
        """Lay the set out, and start a game from the phone."""
        self.seat(len(players))
        self.lay_out()
        self.happened = []
        yield from self.wait(_POSE_SECONDS)
        yield from panel.ask("start", game=self.game.name, players=list(players), rules=dict(rules))

    def seat(self, players: int) -> None:
        """Clockwise, from the bottom of the picture."""
        self.seats = [self.room.lens.turn - 90 - 360 * seat / players for seat in range(players)]

    @abstractmethod
    def unpack(self, look: Random) -> None:
        """Make the set's artwork."""

    @abstractmethod
    def lay_out(self) -> None:
        """As for a new game."""

    def lay_out_as(self, view: Json) -> None:
        """As for the game that the page shows, which may have been loaded or resumed."""
        self.lay_out()

    @abstractmethod
    def pose(self, step: str) -> None:
        """As for the set-up picture of that name."""

    @abstractmethod
    def scatter(self) -> None:
        """As at some moment of some game, with no hand in view."""

    @abstractmethod
    def truth(self) -> Json:
        """What `companion read --json` should say of the pieces as they lie."""

    @abstractmethod
    def play(self, panel: Panel) -> Script:
        """Play the game that has just started to its end, noting what `happened`."""

    @abstractmethod
    def stunts(self, panel: Panel) -> dict[str, Callable[[], Script]]:
        """What a visitor can ask the players to do, by the words on its button."""

    @abstractmethod
    def loose(self) -> list[str]:
        """The keys of the pieces that a visitor may pick up."""

    @abstractmethod
    def dropped(self, key: str, was: Piece, at: Spot) -> Piece:
        """How a piece that a visitor picked up comes to rest."""

    @abstractmethod
    def poked(self, key: str) -> Piece:
        """What a click makes of a piece."""


def scene_for(game_name: str, seed: int = 0, grid: int | None = None) -> Scene:
    game = game_named(game_name)
    scene: Scene = import_module(f"companion.simulator.sets.{game.set_name}").SCENE(game, seed, grid)
    return scene
