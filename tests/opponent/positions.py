from dataclasses import replace
from random import Random

from companion.opponent.situation import Situation
from companion.rules.dittle import DittleRules, DittleState, Side
from companion.rules.dittle.dice import mirrored, showing
from companion.rules.dittle.squares import SQUARES, row

BATTLE, CLASH = DittleRules(), DittleRules(clash=True)
EVERY_RULES = [
    BATTLE,
    DittleRules(turning_hops=True),
    DittleRules(no_blocking=True),
    DittleRules(turning_hops=True, no_blocking=True),
    CLASH,
    DittleRules(clash=True, arrival_wins=True),
]
_DICE = {side: sorted(die for up in range(1, 7) for die in showing(side, up)) for side in Side}


def situation(text, rules=BATTLE):
    return Situation.of(DittleState.from_text(text, rules))


def either_handed(known):
    return replace(known, dice={at: dice | {*map(mirrored, dice)} for at, dice in known.dice.items()})


def scattered(rules, count, seed=1):
    """Unfinished boards. Half are crowded at the ends, where games are decided."""
    chance = Random(seed)
    while count:
        squares = chance.choice([SQUARES, (*row(1), *row(2), *row(6), *row(7)), (*row(5), *row(6), *row(7))])
        sides = [side for side in Side for _ in range(chance.randint(1, 7) if rules.clash else 7)]
        places = chance.sample(squares, len(sides))
        if not rules.clash and chance.random() < 0.3:
            places = chance.sample(row(7), 6) + chance.sample([at for at in SQUARES if at[1] in "56"], 8)
        dice = {at: chance.choice(_DICE[side]) for at, side in zip(places, sides, strict=True)}
        board = DittleState(dice, chance.choice(list(Side)), rules)
        if board.legal_moves:
            count -= 1
            yield board
