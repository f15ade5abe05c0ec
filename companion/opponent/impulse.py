"""How a move looks to a beginner, who rushes, grabs what is offered, and never asks what comes next."""

from companion.opponent.battle import sidesteps
from companion.opponent.encoding import army_of
from companion.opponent.node import WIN
from companion.opponent.situation import Option, Situation
from companion.rules.dittle.dice import FAR_ROW

_ROW = 100
_SIDESTEP = 70  # above any whim, so that the last dice find the gaps in the far row
_PIP = 45
_FAIR_TOP = 3
_DIE = 400


def appeal(situation: Situation, option: Option, *, minds_top: bool) -> int:
    side = situation.turn
    rush = _ROW * option.rows
    outcomes = situation.outcomes(option)
    if all(after.board.winner is side for after in outcomes):
        return WIN
    if situation.rules.clash:
        # The die that is already ahead is the exciting one.
        rush += rush * (6 - abs(int(FAR_ROW[side][0][1]) - int(option.origin[1]))) // 6
        return rush + (min(_haul(situation, after) for after in outcomes) if minds_top else 0)
    rush += _SIDESTEP * (sidesteps(army_of(situation, side)) - sidesteps(army_of(outcomes[0], side)))
    if minds_top and option.target in FAR_ROW[side]:
        was = situation.board.dice[option.origin].up if option.origin in FAR_ROW[side] else _FAIR_TOP
        return rush + _PIP * (min(option.tops) - was)
    return rush


def _haul(before: Situation, after: Situation) -> int:
    def lead(situation: Situation) -> int:
        return sum(1 if die.side is before.turn else -1 for die in situation.board.dice.values())

    return _DIE * (lead(after) - lead(before))
