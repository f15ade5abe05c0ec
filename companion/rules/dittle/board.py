"""A position, its legal moves and its outcome."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType

from companion.rules.dittle.dice import (
    BASE_ROW,
    DICE_A_SIDE,
    FAR_ROW,
    STARTING_DIE,
    WAYS,
    Die,
    Side,
    exists,
    tilted,
)
from companion.rules.dittle.paths import routes
from companion.rules.dittle.squares import NEIGHBOURS
from companion.rules.dittle.text import read_position, write_position
from companion.rules.errors import IllegalMoveError, PositionError

STAY_AT_HOME_COST = 10


@dataclass(frozen=True, kw_only=True)
class DittleRules:
    """Which game is played, and its house rules."""

    clash: bool = False
    turning_hops: bool = False
    """Battle: a chain of hops may turn even without a tilt."""
    no_blocking: bool = False
    """Battle: a full base row with an invader in it ends the game, and a die left at home costs 10."""
    arrival_wins: bool = False
    """Clash: reaching the far row wins before any clash is settled."""


@dataclass(frozen=True)
class Move:
    """Two moves are equal when they leave the same square and end alike, whatever the path."""

    origin: str
    target: str
    die: Die
    """The die as it lands."""
    path: tuple[str, ...] = field(compare=False)
    """Every square that it stands on, from origin to target."""
    removed: tuple[str, ...] = ()
    """The squares that a clash empties."""

    def __str__(self) -> str:
        return "-".join(self.path) + "".join(f" x{square}" for square in self.removed)


@dataclass(frozen=True)
class Outcome:
    winner: Side | None
    """None for a draw."""
    because: str
    """One of "all_home", "blocked", "no_moves", "arrived" and "no_dice"."""


_STANDARD = DittleRules()


@dataclass(frozen=True, repr=False)
class DittleState:
    """A position of Battle or Clash. `str(board)` is its one-line text."""

    dice: Mapping[str, Die]
    turn: Side = Side.WHITE
    rules: DittleRules = _STANDARD

    def __post_init__(self) -> None:
        object.__setattr__(self, "dice", MappingProxyType(dict(self.dice)))

    def __hash__(self) -> int:
        return hash((frozenset(self.dice.items()), self.turn, self.rules))

    def __str__(self) -> str:
        return write_position(self.turn, self.dice)

    def __repr__(self) -> str:
        return f"DittleState.from_text({str(self)!r}, {self.rules!r})"

    @classmethod
    def start(cls, rules: DittleRules = _STANDARD, *, first: Side = Side.WHITE) -> "DittleState":
        """The starting position, with right-handed dice."""
        return cls({square: STARTING_DIE[side] for side in Side for square in BASE_ROW[side]}, first, rules)

    @classmethod
    def from_text(cls, text: str, rules: DittleRules = _STANDARD) -> "DittleState":
        """Raises PositionError, naming the fault."""
        turn, dice = read_position(text)
        _check(dice)
        return cls(dice, turn, rules)

    @cached_property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty when the game is over, or when the side on turn must pass."""
        if self._decided:
            return ()
        return tuple(dict.fromkeys(self._moves_of(self.turn)))

    @property
    def must_pass(self) -> bool:
        return not any(self._moves_of(self.turn)) and self.outcome is None

    def after(self, move: Move) -> "DittleState":
        """The position after a legal move, with any clash settled."""
        if move not in self.legal_moves:
            raise IllegalMoveError(f"{move} is not legal here. Choose one of the board's legal moves.")
        dice = {**self.dice, move.target: move.die}
        for square in (move.origin, *move.removed):
            del dice[square]
        return DittleState(dice, self.turn.opponent, self.rules)

    def after_pass(self) -> "DittleState":
        if not self.must_pass:
            raise IllegalMoveError("Only a side with no legal move may pass, and only while the game goes on.")
        return DittleState(self.dice, self.turn.opponent, self.rules)

    def score(self, side: Side) -> int:
        """The side's sum in Battle, were the game to stop now."""
        total = sum(die.up for die in self._on(FAR_ROW[side], side))
        if self.rules.no_blocking:
            total -= STAY_AT_HOME_COST * len(self._on(BASE_ROW[side], side))
        return total

    @property
    def leader(self) -> Side | None:
        """Who would win if the players stopped now. Nobody leads in Clash."""
        lead = 0 if self.rules.clash else self.score(Side.WHITE) - self.score(Side.BLACK)
        return None if lead == 0 else Side.WHITE if lead > 0 else Side.BLACK

    @cached_property
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""
        if self._decided or any(any(self._moves_of(side)) for side in Side):
            return self._decided
        return Outcome(self.leader, "no_moves")

    @property
    def over(self) -> bool:
        return self.outcome is not None

    @property
    def winner(self) -> Side | None:
        """None for a draw, or while the game goes on."""
        return self.outcome.winner if self.outcome else None

    @cached_property
    def _decided(self) -> Outcome | None:
        return self._clash_ending() if self.rules.clash else self._battle_ending()

    def _battle_ending(self) -> Outcome | None:
        arrived = {side: len(self._on(FAR_ROW[side], side)) for side in Side}
        if DICE_A_SIDE in arrived.values():
            return Outcome(self.leader, "all_home")
        full = (side for side in Side if arrived[side] and all(square in self.dice for square in FAR_ROW[side]))
        return Outcome(self.leader, "blocked") if self.rules.no_blocking and any(full) else None

    def _clash_ending(self) -> Outcome | None:
        for side in (self.turn.opponent, self.turn):
            if self._on(FAR_ROW[side], side):
                return Outcome(side, "arrived")
        left = {die.side for die in self.dice.values()}
        return Outcome(next(iter(left), None), "no_dice") if len(left) < len(Side) else None

    def _on(self, squares: tuple[str, ...], side: Side) -> list[Die]:
        return [die for square in squares if (die := self.dice.get(square)) and die.side is side]

    def _moves_of(self, side: Side) -> Iterator[Move]:
        for origin, die in sorted(self.dice.items()):
            if die.side is side:
                yield from moves_from(self, origin, die)


def moves_from(board: DittleState, origin: str, die: Die) -> Iterator[Move]:
    """What `die` could do if it stood on `origin`, whoever is on turn."""
    rules = board.rules
    for tilt, path in routes(origin, WAYS[die.side], board.dice, hops=not rules.clash, turning=rules.turning_hops):
        landed = tilted(die, tilt) if tilt else die
        yield Move(origin, path[-1], landed, path, _losers(board, path[-1], landed) if rules.clash else ())


def _losers(board: DittleState, square: str, die: Die) -> tuple[str, ...]:
    if board.rules.arrival_wins and square in FAR_ROW[die.side]:
        return ()
    foes = [
        near for near in NEIGHBOURS[square].values() if near in board.dice and board.dice[near].side != die.side
    ]
    against = sum(board.dice[near].up for near in foes)
    return (*([square] if die.up <= against else []), *(foes if die.up >= against else []))


def _check(dice: Mapping[str, Die]) -> None:
    for square, die in dice.items():
        if square not in NEIGHBOURS:
            raise PositionError(f"There is no square {square}. Squares run from a1 to g7.")
        if not exists(die):
            raise PositionError(
                f"No die shows {die.up}, {die.south} and {die.east} at one corner, as the one on {square} does. "
                "Take one face from each of the pairs 1-6, 2-5 and 3-4."
            )
    for side in Side:
        if (count := sum(die.side is side for die in dice.values())) > DICE_A_SIDE:
            raise PositionError(f"{side.name.title()} has {count} dice. A side has at most {DICE_A_SIDE}.")
