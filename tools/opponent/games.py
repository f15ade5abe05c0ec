"""Games between two players, refereed by the public rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

from companion.opponent.situation import Option, Situation
from companion.rules.dittle import DittleRules, DittleState, Side
from companion.rules.dittle.board import moves_from
from companion.rules.dittle.dice import mirrored

LONGEST_GAME = 200  # plies

Strategy: TypeAlias = Callable[[Situation, Sequence[Situation], Random], Option]
"""Given the situation, those before it, and the game's randomness."""


@dataclass
class MatchScore:
    won: int = 0
    drawn: int = 0
    lost: int = 0
    unfinished: int = 0
    """These count as draws, whoever leads."""
    plies: int = 0

    def __str__(self) -> str:
        games = self.won + self.drawn + self.lost + self.unfinished
        points = self.won + (self.drawn + self.unfinished) / 2
        return (
            f"{points / games:.0%} of {games} games: {self.won} won, {self.drawn} drawn, {self.lost} lost, "
            f"{self.unfinished} unfinished; {self.plies / games:.0f} plies a game"
        )


def mixed_start(rules: DittleRules, chance: Random) -> DittleState:
    """With left- and right-handed dice, as a box has them."""
    dice = DittleState.start(rules).dice
    return DittleState({at: chance.choice([die, mirrored(die)]) for at, die in dice.items()}, Side.WHITE, rules)


def play(
    players: dict[Side, Strategy], rules: DittleRules, chance: Random, *, hidden: bool = False
) -> tuple[DittleState, list[Situation]]:
    """The last board, and the situation before each move. With `hidden`, only play shows a die's handedness."""
    board, earlier = mixed_start(rules, chance), list[Situation]()
    known = {at: frozenset({die, mirrored(die)} if hidden else {die}) for at, die in board.dice.items()}
    while not board.over and len(earlier) < LONGEST_GAME:
        if board.must_pass:
            board = board.after_pass()
        situation = Situation(known, board.turn, rules)
        # A random first move each keeps games apart.
        opening = len(earlier) < len(Side)
        option = chance.choice(situation.options) if opening else players[board.turn](situation, earlier, chance)
        moves = moves_from(board, option.origin, board.dice[option.origin])
        move = next(move for move in moves if move.path == option.path)
        board, known = board.after(move), dict(situation.after(option, move.die.up).dice)
        earlier.append(situation)
    return board, earlier


def match(
    player: Strategy, other: Strategy, rules: DittleRules, games: int, seed: int, *, hidden: bool = False
) -> MatchScore:
    """Each start is played twice, with the colours swapped."""
    score = MatchScore()
    for game in range(games):
        side = list(Side)[game % 2]
        chance = Random(f"{seed} {game // 2}")
        board, earlier = play({side: player, side.opponent: other}, rules, chance, hidden=hidden)
        score.plies += len(earlier)
        score.unfinished += not board.over
        score.drawn += board.over and board.winner is None
        score.won += board.winner is side
        score.lost += board.winner is side.opponent
    return score
