"""The opponent's move."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from random import Random

from companion.opponent.evaluation import node_of
from companion.opponent.impulse import appeal
from companion.opponent.levels import LEVELS, STRONGEST, Skill
from companion.opponent.search import RootMove, Search, Thinking
from companion.opponent.situation import Option, Situation
from companion.rules.dittle import Side
from companion.rules.dittle.dice import BASE_ROW, FAR_ROW

_URGE = 20  # added to a move that cannot be undone, so that it is not put off for ever
_CLASH_WAIT = 80  # low, since the only other move may give up a die
_BATTLE_WAIT = 200
_FAR_ROW_WAIT = 500  # so that a die that is held up steps aside instead
_PATIENCE = 6  # plies without progress, after which the urge doubles
_MOST_DOUBLINGS = 7


def choose(
    situation: Situation, level: int = STRONGEST, *, seed: int = 0, earlier: Sequence[Situation] = ()
) -> Thinking[Option | None]:
    """None if the game is over or the side on turn must pass. `earlier` is the game so far, oldest first."""
    skill = LEVELS[level]
    return choose_with(Search(skill.nodes, skill.plies), situation, skill, seed, earlier)


def choose_with(
    search: Search, situation: Situation, skill: Skill, seed: int = 0, earlier: Sequence[Situation] = ()
) -> Thinking[Option | None]:
    # Only tops go into the seed, since the hidden faces of `board` are a guess.
    tops = sorted(f"{die.side}{square}{die.up}" for square, die in situation.board.dice.items())
    chance = Random(f"{seed} {len(earlier)} {situation.turn} {' '.join(tops)}")
    options = _noticed(_sporting(situation), skill, chance)
    if len(options) <= 1:
        return next(iter(options), None)
    urge = _URGE << min(_idle_plies([*earlier, situation]) // _PATIENCE, _MOST_DOUBLINGS)
    bonuses = {
        option: int(chance.random() * skill.whim) + (urge if option.rows or option.removed else 0)
        for option in options
    }
    yield
    if not skill.nodes:
        minds_top = chance.random() >= skill.misses_top
        return max(options, key=lambda option: appeal(situation, option, minds_top=minds_top) + bonuses[option])
    root, candidates = node_of(situation, 0), {}
    for option, bonus in bonuses.items():
        outcomes = [node_of(after, 1) for after in situation.outcomes(option)]
        gains = option.rows or option.removed or any(-after.score > root.score for after in outcomes)
        candidates[RootMove(outcomes, bonus if gains else bonus - _waiting_cost(situation, option))] = option
    return candidates[(yield from search.best_of(list(candidates)))]


def _waiting_cost(situation: Situation, option: Option) -> int:
    """Every loop has a move that gains nothing, so a cost on those breaks loops even with no history."""
    if situation.rules.clash:
        return _CLASH_WAIT
    return _FAR_ROW_WAIT if option.origin in FAR_ROW[situation.turn] else _BATTLE_WAIT


def _sporting(situation: Situation) -> Sequence[Option]:
    """A die kept at home would stop a lost Battle from ending. It leaves once the other side needs its square."""
    if not node_of(situation, 0).blocks_the_end():
        return situation.options
    home = BASE_ROW[situation.turn]
    return [option for option in situation.options if option.origin in home and option.rows] or situation.options


def _noticed(options: Sequence[Option], skill: Skill, chance: Random) -> Sequence[Option]:
    missed = {origin for origin in sorted({each.origin for each in options}) if chance.random() < skill.misses_die}
    seen = [
        option
        for option in options
        if option.origin not in missed and chance.random() < (1 - skill.misses_hop) ** option.hops
    ]
    # A player who has seen no way forward looks again.
    return seen if any(option.rows for option in seen) else options


def _idle_plies(game: Sequence[Situation]) -> int:
    """Since a die last went forward or left the board."""

    def rows(situation: Situation) -> list[tuple[Side, str]]:
        return sorted((min(dice).side, square[1]) for square, dice in situation.dice.items())

    recent = map(rows, reversed(game[-_PATIENCE * _MOST_DOUBLINGS - 1 :]))
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairwise(recent)))
