"""Dittle: a wooden board and fourteen dice of both hands, and players who now and then foul."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import dist
from random import Random
from typing import NamedTuple, cast

from companion.core.events import Json
from companion.rules.dittle import Die, DittleRules, DittleState, Move, Side
from companion.rules.dittle.board import moves_from
from companion.rules.dittle.dice import BASE_ROW, DICE_A_SIDE, FORWARD, tilted
from companion.rules.dittle.squares import FILES, NEIGHBOURS, RANKS, SQUARES, offset
from companion.simulator.artwork import turned
from companion.simulator.lens import Lamp, Spot, Viewpoint
from companion.simulator.motion import Script
from companion.simulator.painter import Room
from companion.simulator.panel import Panel
from companion.simulator.pieces import UP, Cube, Piece, Slab
from companion.simulator.scene import Scene
from companion.simulator.sets.dittle_art import BOARD_THICKNESS, DrawnDittleSet
from companion.simulator.surfaces import FELT

FOULS = {
    "wrong_face": "slides a die instead of tilting it",
    "diagonal": "moves a die diagonally",
    "out_of_turn": "moves out of turn",
    "backward": "tilts a die backward",
    "turned_in_place": "turns a die where it stands",
}
_PLAYER = {Side.WHITE: 1, Side.BLACK: 2}
_PLIES_BETWEEN_FOULS = 5
_THINKING_SECONDS = 0.9
_PATIENCE_SECONDS = 15.0
_HEARING_A_FOUL_SECONDS = 3.0


class _ScriptedFoul(NamedTuple):
    reason: str
    key: str
    goal: Cube


class DittleScene(Scene):
    home = Room(Viewpoint(440, lean=12), Lamp(warmth=0.15), FELT)
    family = ("Ada", "Ben")
    hint = "Drag a die to the next square to tilt it, or further to hop or cheat. Click one to turn it in place."
    setup_steps = ("start",)
    longest_game = 160
    """After so many moves, the players agree to stop."""

    def unpack(self, look: Random) -> None:
        self.set = DrawnDittleSet.drawn(look) if self.seed else DrawnDittleSet()
        self._rules = DittleRules(clash=self.game.name == "clash")
        self._angle = 90 * look.randrange(4) + look.uniform(-3, 3) + self.room.lens.turn if self.seed else 1.0
        self._board = Slab(self.set.board(self.seed), thickness=BOARD_THICKNESS, at=(0, 0), angle=self._angle)
        self._pips: dict[str, tuple[int, ...]] = {}
        self._starting: dict[str, Cube] = {}
        for side in Side:
            faces, front = self.set.faces(side), 3 if side is Side.WHITE else 4
            for square in BASE_ROW[side]:
                key, east = f"{side} {square}", look.choice((2, 5))
                self._pips[key] = (6, front, east, 7 - east, 7 - front, 1)
                self._starting[key] = Cube(tuple(faces[pips] for pips in self._pips[key]), at=(0, 0))
        self.seat(2)

    def seat(self, players: int) -> None:
        self.seats = [self._angle - 90, self._angle + 90]

    def lay_out(self) -> None:
        self.pieces = {"board": self._board}
        self.pieces |= {key: self._on(key[2:], cube) for key, cube in self._starting.items()}
        self._before: dict[str, Piece] = {}
        """How each die lay before it last moved, the latest last."""

    def lay_out_as(self, view: Json) -> None:
        self.lay_out()
        if not view or view["board"] == self.truth()["board"]:
            return
        unused = self.loose()
        for square, (up, south, east) in view["faces"].items():
            side = Side(view["board"][-int(square[1])].split()[FILES.index(square[0])][0])
            key = next(key for key in unused if _owner(key) is side)
            unused.remove(key)
            self._pips[key] = (up, south, east, 7 - east, 7 - south, 7 - up)
            faces = self.set.faces(side)
            self.pieces[key] = self._on(square, Cube(tuple(faces[pips] for pips in self._pips[key]), at=(0, 0)))
        self.pieces |= {key: self._beside_the_board(key) for key in unused}

    def pose(self, step: str) -> None:
        self.lay_out()

    def scatter(self) -> None:
        self.lay_out()
        squares = self.chance.sample(SQUARES, len(self._starting))
        for (key, cube), square in zip(self._starting.items(), squares, strict=True):
            self.pieces[key] = self._on(
                square, cube.showing(self.chance.randrange(6)).showing(self.chance.randrange(6))
            )

    def truth(self) -> Json:
        return {"board": _rows(self._position(Side.WHITE))}

    def play(self, panel: Panel) -> Script:
        turn, fouls = Side.WHITE, list(FOULS)
        yield from self.wait(_THINKING_SECONDS)
        for ply in range(1, self.longest_game + 1):
            if self._position(turn).must_pass:
                turn = turn.opponent
            if ply % _PLIES_BETWEEN_FOULS == 0 and (foul := self._choose_foul(turn, fouls)):
                fouls.remove(foul.reason)
                yield from self._foul_and_cure(panel, foul)
            self.caption = f"{_name(panel, turn)} moves. Nobody touches the button: the camera follows."
            yield from self._move(turn, panel.view.get("suggestion"))
            self.happened.append({"event": "move", "ply": ply, **self.truth()})
            yield from self._wait_for_the_tick(panel)
            yield from self.wait(_THINKING_SECONDS)
            turn = turn.opponent
            if outcome := self._position(turn).outcome:
                self.happened.append({"event": "game_over", "winner": outcome.winner or "draw"})
                yield from self.wait(2)
                return
        self.happened.append({"event": "game_over", "winner": self._position(turn).leader or "draw"})
        yield from panel.ask("stop")
        yield from self.wait(2)

    def stunts(self, panel: Panel) -> dict[str, Callable[[], Script]]:
        def turn() -> Side:
            return Side(panel.view.get("turn") or Side.WHITE)

        return {
            "Make a move": lambda: self._move(turn(), panel.view.get("suggestion")),
            "Commit a foul": lambda: self._commit(
                self._choose_foul(turn(), self.chance.sample(list(FOULS), len(FOULS)))
            ),
            "Put it back": self._put_back,
        }

    def loose(self) -> list[str]:
        return list(self._starting)

    def dropped(self, key: str, was: Piece, at: Spot) -> Piece:
        """Rolled as a legal move would roll it, tilted if it went one square, and otherwise as it was."""
        cube, origin, target = cast(Cube, was), self._square_at(was.at), self._square_at(at)
        earlier, others = self._before.get(key), self._keys()
        if target and (target == origin or others.get(target, key) != key):
            return was
        self._remember(key, was)
        if target is None:
            return replace(was, at=at, z=0 if dist(at, (0, 0)) > self.set.size / 2 else BOARD_THICKNESS)
        if earlier and self._square_at(earlier.at) == target:
            return earlier
        if origin is None:
            return self._on(target, cube)
        die = self._die(key, cube)
        for move in moves_from(self._position(die.side), origin, die):
            if move.target == target:
                return self._stops(key, cube, move)[-1]
        return self._on(
            target, cube.tilted(offset(origin, target)) if target in NEIGHBOURS[origin].values() else cube
        )

    def poked(self, key: str) -> Piece:
        # One putting back undoes a whole run of clicks.
        if list(self._before)[-1:] != [key] or self._before[key].at != self.pieces[key].at:
            self._remember(key, self.pieces[key])
        return cast(Cube, self.pieces[key]).tilted((0, 1))

    def _wait_for_the_tick(self, panel: Panel) -> Script:
        """A family that hears none holds the button, which adopts the board as it stands."""
        board = self.truth()["board"]
        yield from self.wait_until(lambda: panel.view.get("board") == board, _PATIENCE_SECONDS)
        if panel.playing and panel.view["board"] != board:
            yield from panel.hold(self)

    def _move(self, turn: Side, suggestion: Json | None = None) -> Script:
        board, player = self._position(turn), _PLAYER[turn]
        if not board.legal_moves:
            return
        asked_for = [
            move
            for move in board.legal_moves
            if suggestion
            and (move.origin, move.target) == (suggestion["from"], suggestion["to"])
            and move.die.up in suggestion["tops"]
        ]
        move = max(asked_for or board.legal_moves, key=partial(self._appeal, board))
        key = self._keys()[move.origin]
        self._remember(key, self.pieces[key])
        for stop in self._stops(key, cast(Cube, self.pieces[key]), move):
            hopping = dist(stop.at, self.pieces[key].at) > 1.5 * self.set.pitch
            yield from self.carry(player, key, stop, 0.35, hop=34 if hopping else 2)
        if move.removed:
            yield from self.withdraw(player)
            self.caption = "A clash! The companion says which dice leave the board."
            yield from self.wait(1.5)
        for square in move.removed:
            loser = self._keys()[square]
            yield from self.carry(player, loser, self._beside_the_board(loser), 0.45, hop=40)
        yield from self.withdraw(player)

    def _appeal(self, board: DittleState, move: Move) -> float:
        """Race for the far row, with the hindmost dice first in Battle so that none is shut out."""
        side = board.turn
        ahead = offset(move.origin, move.target)[1] * FORWARD[side][1]
        gone = abs(offset(BASE_ROW[side][0], move.origin)[1])
        if self._rules.clash:
            return ahead + 0.15 * gone + 1.5 * bool(move.removed) + 1.4 * self.chance.random()
        free = [square for square in BASE_ROW[side.opponent] if square not in board.dice]
        detour = min((abs(offset(move.target, square)[0]) for square in free), default=0)
        arrived = gone == len(RANKS) - 1
        return ahead - 0.1 * gone - 3 * arrived - 0.06 * gone * detour + self.chance.random()

    def _stops(self, key: str, cube: Cube, move: Move) -> list[Cube]:
        first = offset(*move.path[:2])
        rolled = cube if move.die == self._die(key, cube) else cube.tilted(first)
        return [self._on(square, rolled) for square in move.path[1:]]

    def _foul_and_cure(self, panel: Panel, foul: _ScriptedFoul) -> Script:
        self.caption = f"{_name(panel, _owner(foul.key))} {FOULS[foul.reason]}."
        yield from self._commit(foul)
        self.happened.append({"event": "foul", "reason": foul.reason})
        yield from self.wait(_HEARING_A_FOUL_SECONDS)
        self.caption = "The die goes back, and play goes on by itself."
        yield from self._put_back()
        self.happened.append({"event": "cured"})
        yield from self.wait(1.5 * _THINKING_SECONDS)

    def _commit(self, foul: _ScriptedFoul | None) -> Script:
        if foul:
            self._remember(foul.key, self.pieces[foul.key])
            yield from self.carry(_PLAYER[_owner(foul.key)], foul.key, foul.goal, 0.4, hop=4)
            yield from self.withdraw_all()

    def _choose_foul(self, turn: Side, reasons: list[str]) -> _ScriptedFoul | None:
        """For the first of the reasons that the position allows."""
        for reason in reasons:
            if options := list(self._ways_to_foul(turn, reason)):
                return _ScriptedFoul(reason, *self.chance.choice(options))
        return None

    def _ways_to_foul(self, turn: Side, reason: str) -> Iterator[tuple[str, Cube]]:
        """Only with a die at rest away from the last move, so that no amendment or takeback explains it."""
        side = turn.opponent if reason == "out_of_turn" else turn
        board, forward, recent = self._position(side), FORWARD[side][1], list(self._before)[-2:]
        way = {"diagonal": (1, forward), "backward": (0, -forward), "turned_in_place": (0, 0)}.get(
            reason, (0, forward)
        )
        for origin, key in self._keys().items():
            cube, die = cast(Cube, self.pieces[key]), board.dice[origin]
            target = next((square for square in SQUARES if offset(origin, square) == way), None)
            if (
                die.side is not side
                or key in recent
                or target is None
                or (target != origin and target in board.dice)
            ):
                continue
            reachable = [move.die.up for move in moves_from(board, origin, die) if move.target == target]
            if reason == "out_of_turn" and self._could_answer(turn, target):
                continue
            if reason in ("wrong_face", "diagonal"):
                if reachable == ([tilted(die, way).up] if reason == "wrong_face" else []):
                    yield key, self._on(target, cube)
            else:
                yield key, self._on(target, cube.tilted(way if target != origin else (0, 1)))

    def _could_answer(self, turn: Side, square: str) -> bool:
        """Whether a move there could be taken for the answer to one that the camera missed."""
        near = self._position(turn).dice
        return self._rules.clash and any(
            die.side is turn and dist(offset(at, square), (0, 0)) <= 2 for at, die in near.items()
        )

    def _put_back(self) -> Script:
        if self._before:
            key, was = self._before.popitem()
            if self._keys().get(self._square_at(was.at) or "", key) == key:
                yield from self.carry(_PLAYER[_owner(key)], key, was, 0.4)
                yield from self.withdraw_all()

    def _remember(self, key: str, was: Piece) -> None:
        self._before.pop(key, None)
        self._before[key] = was

    def _keys(self) -> dict[str, str]:
        """The dice that stand on the board, by square."""
        standing = (key for key in self._starting if not self.pieces[key].lift)
        return {square: key for key in standing if (square := self._square_at(self.pieces[key].at))}

    def _die(self, key: str, cube: Cube) -> Die:
        return Die(_owner(key), *(self._pips[key][cube.facing(way)] for way in (UP, (0, -1, 0), (1, 0, 0))))

    def _position(self, turn: Side) -> DittleState:
        dice = {square: self._die(key, cast(Cube, self.pieces[key])) for square, key in self._keys().items()}
        return DittleState(dice, turn, self._rules)

    def _square_at(self, at: Spot) -> str | None:
        file, rank = (round(value / self.set.pitch) + 3 for value in turned(at, -self._angle))
        return f"{FILES[file]}{rank + 1}" if 0 <= file < len(FILES) and rank + 1 in RANKS else None

    def _on(self, square: str, cube: Cube) -> Cube:
        x, y = (steps * self.set.pitch + self.chance.uniform(-1.3, 1.3) for steps in offset("d4", square))
        angle = self._angle + self.chance.uniform(-4, 4)
        return replace(cube, at=turned((x, y), self._angle), z=BOARD_THICKNESS, angle=angle)

    def _beside_the_board(self, key: str) -> Piece:
        column, row = divmod(self.loose().index(key), DICE_A_SIDE)
        spot = (self.set.size / 2 + 30) * (1 if column else -1), (row - 3) * self.set.pitch
        at = turned(spot, self.room.lens.turn)
        return replace(self.pieces[key], at=at, z=0, angle=self.chance.uniform(0, 90))


def _owner(key: str) -> Side:
    """A die's key is its side and its starting square, as in "W a1"."""
    return Side(key[0])


def _rows(board: DittleState) -> list[str]:
    cells = {square: f"{die.side}{die.up}" for square, die in board.dice.items()}
    return [" ".join(cells.get(f"{file}{rank}", ".") for file in FILES) for rank in reversed(RANKS)]


def _name(panel: Panel, side: Side) -> str:
    game = panel.shown["game"]
    return str(game["players"][_PLAYER[side] - 1]) if game else side.name.title()


SCENE = DittleScene
