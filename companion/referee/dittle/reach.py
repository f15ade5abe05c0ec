"""Where each die may go, for a player who taps it on the page."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from companion.core.events import Json
from companion.referee.dittle.position import Position
from companion.rules.dittle import Die, Move
from companion.rules.dittle.dice import STARTING_DIE, tilted
from companion.rules.dittle.squares import EAST, NORTH


def _every_lie(dice: frozenset[Die]) -> frozenset[Die]:
    more = dice | {tilted(die, way) for die in dice for way in (NORTH, EAST)}
    return dice if more == dice else _every_lie(more)


_RIGHT_HANDED = _every_lie(frozenset(STARTING_DIE.values()))


@lru_cache(1)
def drawn(position: Position) -> Position:
    """Dice that exist only on the page are right-handed, unless play has shown otherwise."""
    return replace(position, dice={at: dice & _RIGHT_HANDED or dice for at, dice in position.dice.items()})


@lru_cache(1)
def reach(position: Position) -> list[Json]:
    """For the dice of both sides, whoever is on turn."""
    ends: dict[tuple[str, str], list[Move]] = defaultdict(list)
    for step in replace(position, turn=None).steps(position.layout):
        ends[step.move.origin, step.move.target].append(step.move)
    return [
        {"from": origin, "to": target, "tops": sorted(move.die.up for move in moves)}
        for (origin, target), moves in ends.items()
    ]
