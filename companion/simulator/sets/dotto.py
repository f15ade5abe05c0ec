"""Dotto: a grid, ten dice, a deck and untidy piles, and players who race the buzzer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from math import dist, inf
from random import Random
from typing import cast

from companion.core.events import Json, Sound
from companion.play.sounds import TUNES
from companion.rules.dotto import DottoState, judge
from companion.simulator.artwork import turned
from companion.simulator.lens import Lamp, Spot, Viewpoint, toward
from companion.simulator.motion import Script, cut_short
from companion.simulator.painter import Room
from companion.simulator.panel import Panel
from companion.simulator.pieces import Cube, Piece, Slab
from companion.simulator.scene import Scene
from companion.simulator.sets.dotto_art import COLOURS, DICE, EMPTY, REVERSE, SKIP, WHITE, DrawnDottoSet
from companion.simulator.surfaces import OAK

PATTERN = "pattern"
_GRID, _PILE, _DECK = (0.0, -62.0), (48.0, 88.0), (-76.0, 90.0)
# Own piles take the far side, so the deck and the tokens make way. A fourth and a fifth need a higher camera.
_OWN_PILES = ((-128.0, 86.0), (0.0, 92.0), (128.0, 86.0), (208.0, -50.0), (-208.0, -50.0))
_PILES_ALONG_THE_FAR_SIDE = 3
_SPAN_FOR_FIVE_PILES = 590.0
_DECK_ASIDE, _TOKENS_SHIFT = (-196.0, -14.0), (34.0, -112.0)
_DECK_FAR_ASIDE = (-250.0, 130.0)
_SLIDE = 16.0
_CARRIED_OFF = 330.0
_DECK_THICKNESS = 11.0
_FLOOR_THICKNESS = 1.0
_PILE_SHOWN = 4
_BUZZER_HERTZ = TUNES[Sound.TIME_UP][0].hertz
_CLOSE_CALL_SECONDS = 0.7
_PATIENCE_SECONDS = 5.0
_KINDS = (PATTERN, PATTERN, SKIP, PATTERN, REVERSE)


@dataclass(frozen=True)
class _PlannedCard:
    kind: str
    plan: dict[int, tuple[int, int]] = field(default_factory=dict)
    """One way to build it: for each die that it needs, the cell and the face."""


class DottoScene(Scene):
    home = Room(Viewpoint(430, lean=13), Lamp(warmth=0.15), OAK, grain=4)
    house_rules = {"tokens": 2, "timer_min": 16, "timer_max": 30}  # noqa: RUF012
    possible_habits = ("own_piles", *Scene.possible_habits)
    hint = "Press the button to start a round, and lay a pattern. Drag dice to copy it, and click to turn them."
    setup_steps = ("empty", *(f"done-{number}" for number in range(1, 7)), SKIP, REVERSE)

    def unpack(self, look: Random) -> None:
        side = self.grid or 3
        self.set = DrawnDottoSet.drawn(side, look) if self.seed else DrawnDottoSet.standard(side)
        faces = {colour: self.set.face(colour) for colour in (*COLOURS, WHITE)}
        self._back = self.set.card_back()
        self._grid_angle = look.uniform(-14, 14) if self.seed else -3.0
        self._cells = [turned(cell, self._grid_angle, _GRID) for cell in self.set.cells(self.set.pitch)]
        self._resting: list[Cube] = []
        for die, colours in enumerate(DICE):
            row, hand = divmod(die, 2)
            x = (self.set.grid_size * 0.6 + 26 + 30 * (row % 2)) * (1 if hand else -1) + look.uniform(-3, 3)
            cube = Cube(tuple(faces[c] for c in colours), at=(x, -4 - 28 * row), angle=look.uniform(0, 90))
            self._resting.append(cube.showing(look.randrange(5)))
        self._furniture: dict[str, Piece] = {
            "deck": Slab(self._back, thickness=_DECK_THICKNESS, at=_DECK, angle=look.uniform(-20, 20)),
            "walls": Slab(
                self.set.grid_walls(), thickness=3, at=_GRID, z=_FLOOR_THICKNESS, angle=self._grid_angle
            ),
        }
        if self.set.floored:
            self._furniture["floor"] = Slab(
                self.set.grid_floor(), None, _FLOOR_THICKNESS, at=_GRID, angle=self._grid_angle
            )
        for colour, at in (("red", (150, 116)), ("yellow", (168, 92)), ("dark green", (146, 74))):
            self._furniture[f"token {colour}"] = Slab(self.set.token(colour), thickness=2.5, at=at)

    def lay_out(self) -> None:
        self.pieces = self._furniture | {_key(die): cube for die, cube in enumerate(self._resting)}
        self._in_play: _PlannedCard | None = None
        self._decided_at = -inf
        if self.habits.own_piles:
            self._make_room_for_piles()

    def pose(self, step: str) -> None:
        self.lay_out()
        chance = Random(f"{step} {self.seed}")
        if step in (SKIP, REVERSE):
            self._put_on_pile(self._new_pattern(chance), chance)
            self._put_on_pile(_PlannedCard(step), chance)
        elif step != "empty":
            first = 4 * (int(step.removeprefix("done-")) - 1)
            card = self._new_pattern(chance, [COLOURS[(first + n) % len(COLOURS)] for n in range(4)])
            self._put_on_pile(card, chance)
            self.pieces.update(self._moves_to_build(card))

    def scatter(self) -> None:
        self.lay_out()
        for _ in range(self.chance.randint(1, _PILE_SHOWN)):
            card = self._new_pattern(self.chance)
            self._put_on_pile(card, self.chance)
        self.pieces.update(self._moves_to_build(card))
        draw = self.chance.random()
        if draw < 0.15:
            self._put_on_pile(_PlannedCard(self.chance.choice((SKIP, REVERSE))), self.chance)
        elif draw < 0.55:
            die = self.chance.choice(list(card.plan))
            self.pieces[_key(die)] = self.poked(_key(die)) if draw < 0.45 else self._resting[die]

    def truth(self) -> Json:
        card, grid = self._in_play, self._pattern(self._in_grid())
        pattern = self._pattern(card.plan) if card and card.plan else None
        complete = pattern is not None and judge(pattern, grid).complete
        return {"card": card and card.kind, "complete": complete, "pattern": pattern, "grid": grid}

    def play(self, panel: Panel) -> Script:
        kinds: list[str] = []
        standing = None
        while panel.playing:
            self.caption = "A tap of the button starts the round. Nobody knows when the buzzer will go."
            yield from self.wait(1)
            yield from panel.tap(self)
            yield from self.wait_until(lambda: not _time_is_up(panel), _PATIENCE_SECONDS)
            self._standing = _standing_in(panel.view)
            yield from cut_short(self._take_turns(panel, kinds), lambda: _time_is_up(panel))
            close = self.now - self._decided_at < _CLOSE_CALL_SECONDS
            self.happened.append(
                {"event": "buzz"} | ({"close": True} if close else {"loser": self._standing.turn})
            )
            standing, self.caption = self._standing.buzzed(), "Time is up!"
            yield from self._let_go()
            if self.habits.own_piles:
                yield from self._collect(self._standing.turn, _PILE_SHOWN)
            yield from self.wait(2)
        if standing and standing.over:
            self.happened.append({"event": "game_over", "winner": standing.winner})
            yield from self.wait(2)

    def stunts(self, panel: Panel) -> dict[str, Callable[[], Script]]:
        return {
            "Lay a pattern": partial(self._lay, 1, PATTERN),
            "Lay a skip": partial(self._lay, 1, SKIP),
            "Lay a reverse": partial(self._lay, 1, REVERSE),
            "Build all but one": partial(self._build, 1, leave=1),
            "Build it": partial(self._build, 1),
        }

    def loose(self) -> list[str]:
        return [_key(die) for die in range(len(DICE))]

    def dropped(self, key: str, was: Piece, at: Spot) -> Piece:
        cell = min(self._cells, key=partial(dist, at))
        goal = (
            self._in_cell(cast(Cube, was), cell) if dist(cell, at) < self.set.pitch else replace(was, at=at, z=0)
        )
        others = (self.pieces[other] for other in self.loose() if other != key)
        return was if any(dist(other.at, goal.at) < self.set.die for other in others) else goal

    def poked(self, key: str) -> Piece:
        cube = cast(Cube, self.pieces[key])
        return cube.showing(cube.facing() % 5 + 1)

    def _take_turns(self, panel: Panel, kinds: list[str]) -> Script:
        """Until the buzzer cuts it short. `kinds` is what is left of the deck."""
        laid = bool(panel.view.get("card") and self._in_play)
        while True:
            player = self._standing.turn
            name = panel.view["players"][player - 1]["name"]
            if not laid:
                kinds[:] = kinds or [*self.chance.sample(_KINDS, len(_KINDS)), PATTERN]
                self.caption = f"{name} turns a card over."
                yield from self._lay(player, kinds.pop(), self._pass_turn)
            laid = False
            if self._in_play and self._in_play.plan:
                self.caption = f"{name} copies the card. The turn passes the moment the camera sees it finished."
                yield from self._build(player, done=self._pass_turn)
            yield from self.wait(0.5)
            if self.habits.own_piles:
                yield from self._tidy(player, name)

    def _make_room_for_piles(self) -> None:
        self.pieces["deck"] = replace(self.pieces["deck"], at=_DECK_ASIDE)
        for key, token in self._furniture.items():
            if key.startswith("token"):
                self.pieces[key] = replace(token, at=turned(_TOKENS_SHIFT, 0, token.at))
        if len(self.seats) > _PILES_ALONG_THE_FAR_SIDE:
            self.pieces = {key: piece for key, piece in self.pieces.items() if not key.startswith("token")}
            self.pieces["deck"] = replace(self.pieces["deck"], at=_DECK_FAR_ASIDE)
            lens = replace(self.room.lens, span=max(self.room.lens.span, _SPAN_FOR_FIVE_PILES))
            self.room = replace(self.room, lens=lens)

    def _pile_of(self, player: int) -> Spot:
        return _OWN_PILES[player - 1] if self.habits.own_piles else _PILE

    def _tidy(self, player: int, name: str) -> Script:
        """Neither a card that is slid nor one that is uncovered is new."""
        pile = self._keys_at(self._pile_of(player))
        if len(pile) > 1:
            self.caption = f"{name} collects that card. The one under it is old, and passes no turn."
            yield from self._collect(player, 1)
        elif pile:
            self.caption = f"{name} slides that card aside. It is the same card, and passes no turn."
            card = self.pieces[pile[0]]
            at = toward(self.chance.uniform(0, 360), _SLIDE)
            slid = replace(card, at=turned(at, 0, self._pile_of(player)), angle=card.angle + 12)
            yield from self.carry(player, pile[0], slid, 0.4, hop=0)
            yield from self.withdraw(player)
        yield from self.wait(0.5)

    def _collect(self, player: int, cards: int) -> Script:
        place = self._pile_of(player)
        for _ in self._keys_at(place)[:cards]:
            card, *rest = (self.pieces[key] for key in self._keys_at(place))
            yield from self.reach(player, card.at, card.top)
            self._set_pile(place, rest)
            self.pieces["drawn"], self._in_play = card, None
            away = replace(card, at=turned((_CARRIED_OFF, 0), self.seats[player - 1]))
            yield from self.carry(player, "drawn", away, 0.5, hop=40)
            del self.pieces["drawn"]
        yield from self.withdraw(player)

    def _pass_turn(self, because: str) -> None:
        self._standing = self._standing.reversed() if because == REVERSE else self._standing.passed()
        self._decided_at = self.now
        self.happened.append({"event": "turn", "player": self._standing.turn, "because": because})

    def _lay(self, player: int, kind: str, done: Callable[[str], None] | None = None) -> Script:
        card = self._new_pattern(self.chance) if kind == PATTERN else _PlannedCard(kind)
        place = self._pile_of(player)
        slab, deck = self._printed(card, self.chance, place), self.pieces["deck"]
        yield from self.reach(player, deck.at, deck.top)
        self.pieces["drawn"] = replace(slab, at=deck.at, z=deck.top, angle=deck.angle, flip=180)
        yield from self.carry(player, "drawn", slab, 0.4)
        del self.pieces["drawn"]
        self._stack(card, slab, place)
        if done and kind != PATTERN:
            done(kind)
        yield from self.withdraw(player)
        yield from self.wait(0.4)

    def _build(self, player: int, leave: int = 0, done: Callable[[str], None] | None = None) -> Script:
        moves = self._moves_to_build(self._in_play) if self._in_play and self._in_play.plan else []
        for key, goal in moves[: len(moves) - leave]:
            yield from self.carry(player, key, goal, 0.26)
        if done:
            done("complete")
        yield from self.withdraw(player)

    def _let_go(self) -> Script:
        """A die or card that is in the air goes back where it came from."""
        self.pieces.pop("drawn", None)
        for die, resting in enumerate(self._resting):
            if self.pieces[_key(die)].lift:
                yield from self.glide({_key(die): resting}, 0.2)
        yield from self.withdraw_all()

    def _in_grid(self) -> dict[int, tuple[int, int]]:
        """As in a card's plan."""
        cubes = [cast(Cube, self.pieces[key]) for key in self.loose()]
        return {
            die: (cell, cube.facing())
            for die, cube in enumerate(cubes)
            for cell, centre in enumerate(self._cells)
            if dist(cube.at, centre) < self.set.gap and not cube.lift
        }

    def _pattern(self, plan: dict[int, tuple[int, int]]) -> tuple[str, ...]:
        shown = {cell: DICE[die][face] for die, (cell, face) in plan.items()}
        return tuple(shown.get(cell, EMPTY) for cell in range(len(self._cells)))

    def _new_pattern(self, chance: Random, wanted: Iterable[str] = ()) -> _PlannedCard:
        """Most dice that are in the grid keep their cells, as quick players would have it."""
        count = len(self._cells) if self.set.side == 3 else chance.randint(7, len(DICE))
        places = {die: cell for die, (cell, _) in self._in_grid().items() if chance.random() < 0.9}
        faces: dict[int, int] = {}
        for colour in wanted:
            die = chance.choice([die for die, own in enumerate(DICE) if colour in own and die not in faces])
            faces[die] = DICE[die].index(colour)
        dice = list(dict.fromkeys([*faces, *places, *chance.sample(range(len(DICE)), len(DICE))]))[:count]
        free = [cell for cell in range(len(self._cells)) if cell not in map(places.get, dice)]
        chance.shuffle(free)
        plan = {
            die: (places[die] if die in places else free.pop(), faces.get(die, chance.randrange(6)))
            for die in dice
        }
        return _PlannedCard(PATTERN, plan)

    def _moves_to_build(self, card: _PlannedCard) -> list[tuple[str, Piece]]:
        now, out, into = self._in_grid(), [], []
        for die, (cell, _) in now.items():
            if die not in card.plan or card.plan[die][0] != cell:
                out.append((_key(die), self._resting[die]))
        for die, (cell, face) in sorted(card.plan.items(), key=lambda entry: entry[1]):
            if die not in now or now[die][0] != cell or DICE[die][now[die][1]] != DICE[die][face]:
                cube = cast(Cube, self.pieces[_key(die)]).showing(face)
                into.append((_key(die), self._in_cell(cube, self._cells[cell])))
        return [*out, *into]

    def _in_cell(self, cube: Cube, centre: Spot) -> Cube:
        x, y, angle = (self.chance.uniform(-most, most) for most in (0.6, 0.6, 2.5))
        return replace(cube, at=(centre[0] + x, centre[1] + y), z=_FLOOR_THICKNESS, angle=self._grid_angle + angle)

    def _printed(self, card: _PlannedCard, chance: Random, place: Spot) -> Slab:
        art = self.set.pattern_card(self._pattern(card.plan)) if card.plan else self.set.special_card(card.kind)
        x, y = (centre + chance.uniform(-7, 7) for centre in place)
        below = self.pieces.get(_card_key(place, 0), Slab(art, at=place))
        angle = below.angle + chance.choice((-1, 1)) * chance.uniform(12, 40) + 90 * chance.randrange(4)
        return Slab(art, self._back, at=(x, y), z=_PILE_SHOWN * Slab.thickness, angle=angle)

    def _put_on_pile(self, card: _PlannedCard, chance: Random) -> None:
        self._stack(card, self._printed(card, chance, _PILE), _PILE)

    def _stack(self, card: _PlannedCard, slab: Slab, place: Spot) -> None:
        self._set_pile(place, [slab, *(self.pieces[key] for key in self._keys_at(place))])
        self._in_play = card

    def _keys_at(self, place: Spot) -> list[str]:
        """Of the cards in a pile, from the top down."""
        return [key for depth in range(_PILE_SHOWN) if (key := _card_key(place, depth)) in self.pieces]

    def _set_pile(self, place: Spot, cards: list[Piece]) -> None:
        for key in self._keys_at(place):
            del self.pieces[key]
        for depth, card in enumerate(cards[:_PILE_SHOWN]):
            self.pieces[_card_key(place, depth)] = replace(card, z=(_PILE_SHOWN - 1 - depth) * Slab.thickness)


def _card_key(place: Spot, depth: int) -> str:
    return f"card {depth}" if place == _PILE else f"card {depth} of player {_OWN_PILES.index(place) + 1}"


def _key(die: int) -> str:
    return f"die {die}"


def _time_is_up(panel: Panel) -> bool:
    """Players who were distracted while the buzzer sounded see it on the phone."""
    return panel.hertz == _BUZZER_HERTZ or panel.view.get("phase") != "running"


def _standing_in(view: Json) -> DottoState:
    """Each round starts from what the phone shows, so that a close call cannot put the players out of step."""
    return DottoState(tuple(player["tokens"] for player in view["players"]), view["turn"], view["direction"])


SCENE = DottoScene
