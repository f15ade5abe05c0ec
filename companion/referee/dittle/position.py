"""A position as far as a camera above it can know: each die is a set of possible orientations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

from companion.errors import CompanionError
from companion.phrases import phrase
from companion.rules.dittle import Die, DittleRules, DittleState, Move, Side
from companion.rules.dittle.board import moves_from
from companion.rules.dittle.dice import DICE_A_SIDE, mirrored, showing
from companion.rules.dittle.squares import NEIGHBOURS

Layout: TypeAlias = Mapping[str, str]
"""The dice from above, by square: a colour and a top, such as "W6"."""

MAX_MOVES = 5000
"""In a game text."""


def side_of(cell: str) -> Side:
    return Side(cell[0])


def top_of(cell: str) -> int:
    return int(cell[1])


@cache
def _cell(die: Die) -> str:
    return f"{die.side}{die.up}"


@dataclass(frozen=True, eq=False)
class Position:
    dice: Mapping[str, frozenset[Die]]
    turn: Side | None
    """None when either side may move next."""
    rules: DittleRules
    told: frozenset[str] = frozenset()
    """Squares whose die has the top that a person gave it, whatever the camera reads there."""

    @classmethod
    @cache
    def start(cls, rules: DittleRules, first: Side | None) -> "Position":
        dice = DittleState.start(rules).dice
        return cls({square: frozenset({die, mirrored(die)}) for square, die in dice.items()}, first, rules)

    @classmethod
    def from_above(cls, layout: Layout, rules: DittleRules) -> "Position":
        """Each die may lie any way round, and either side may move."""
        return cls({square: showing(side_of(cell), top_of(cell)) for square, cell in layout.items()}, None, rules)

    @cached_property
    def board(self) -> DittleState:
        """One of the possible boards. They all agree on paths, clashes, sums and the outcome."""
        return DittleState(
            {square: min(dice) for square, dice in self.dice.items()}, self.turn or Side.WHITE, self.rules
        )

    @cached_property
    def layout(self) -> Layout:
        return {square: _cell(die) for square, die in self.board.dice.items()}

    def steps(self, origins: Iterable[str]) -> Iterator["Transition"]:
        """The legal moves that start on any of these squares."""
        if self.board.outcome:
            return
        for origin in sorted(origins):
            if origin in self.dice and self.turn in (None, self.board.dice[origin].side):
                yield from self._steps_from(origin)

    def find_step(self, origin: str, target: str, top: int) -> "Transition | None":
        return _find_step(self, origin, target, top)

    def step_like(self, step: "Transition") -> "Transition | None":
        """The move that looks the same here as `step` does in its own position."""
        return self.find_step(step.move.origin, step.move.target, step.move.die.up)

    def tops_on_reaching(self, origin: str, target: str) -> list[int]:
        return sorted(step.move.die.up for step in self.steps([origin]) if step.move.target == target)

    def adopting(self, layout: Layout, turn: Side | None) -> "Position":
        """Dice that seem untouched keep what is known of them. Any other may lie any way round."""
        for side in Side:
            if sum(side_of(cell) is side for cell in layout.values()) > DICE_A_SIDE:
                raise CompanionError(
                    phrase(
                        "That board has more than {most} dice of one colour. Take the extra ones off.",
                        most=DICE_A_SIDE,
                    )
                )
        untouched = {square: self.dice[square] for square, _ in layout.items() & self.layout.items()}
        dice = {**self.from_above(layout, self.rules).dice, **untouched}
        return Position(dice, turn, self.rules, self.told.intersection(untouched)).past_any_pass()

    def with_told(self, square: str) -> "Position":
        return replace(self, told=self.told | {square})

    def past_any_pass(self) -> "Position":
        return replace(self, turn=self.turn.opponent) if self.turn and self.board.must_pass else self

    def _steps_from(self, origin: str) -> Iterator["Transition"]:
        alike: dict[tuple[str, int], list[Move]] = defaultdict(list)
        for die in sorted(self.dice[origin]):
            for move in moves_from(self.board, origin, die):
                alike[move.target, move.die.up].append(move)
        for moves in alike.values():
            yield Transition(
                self, min(moves, key=lambda move: len(move.path)), frozenset(move.die for move in moves)
            )


@dataclass(frozen=True, eq=False)
class Transition:
    """All the legal moves that look the same from above."""

    before: Position
    move: Move
    landed: frozenset[Die]

    @property
    def side(self) -> Side:
        return self.move.die.side

    @property
    def arrival(self) -> tuple[str, str]:
        return self.move.target, _cell(self.move.die)

    @cached_property
    def landing(self) -> Layout:
        """The board as the die is put down, before any loser of a clash is taken off."""
        layout = dict([*self.before.layout.items(), self.arrival])
        del layout[self.move.origin]
        return layout

    @cached_property
    def losers(self) -> Layout:
        return {square: self.landing[square] for square in self.move.removed}

    @cached_property
    def layout(self) -> Layout:
        if not self.move.removed:
            return self.landing
        return {square: cell for square, cell in self.landing.items() if square not in self.losers}

    @cached_property
    def after(self) -> Position:
        dice = {**self.before.dice, self.move.target: self.landed}
        left = {square: dice[square] for square in self.layout}
        told = self.before.told - {self.move.origin, self.move.target}
        return Position(left, self.side.opponent, self.before.rules, told).past_any_pass()

    @property
    def foes(self) -> Layout:
        """The dice that it clashes with."""
        near = NEIGHBOURS[self.move.target].values() if self.move.removed else ()
        return {
            at: self.landing[at] for at in near if at in self.landing and side_of(self.landing[at]) != self.side
        }

    @property
    def winners(self) -> list[str]:
        """The squares of the dice that survive its clash."""
        return [at for at in (self.move.target, *self.foes) if self.move.removed and at not in self.losers]


@lru_cache(MAX_MOVES)
def _find_step(position: Position, origin: str, target: str, top: int) -> Transition | None:
    """A loaded move is checked, applied and then restored. This works it out once for all three."""
    steps = position.steps([origin])
    return next((step for step in steps if (step.move.target, step.move.die.up) == (target, top)), None)


def forget_steps() -> None:
    """Frees the positions of earlier games."""
    _find_step.cache_clear()
