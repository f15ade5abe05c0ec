"""Fits the evaluation to games against itself.

Each round plays shallow games, then fits the weights by logistic regression. A position's target is a
blend of the search's later scores and the result, as in TD(lambda).
"""

from collections import deque
from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from companion.opponent.battle import BattleTables
from companion.opponent.clash import ClashTables
from companion.opponent.encoding import SIZE
from companion.opponent.evaluation import Tables, lead_of, node_of
from companion.opponent.node import DECIDED, EVEN_ODDS_STEP, Node, Weights
from companion.opponent.search import RootMove, Search, finish
from companion.opponent.situation import Situation
from companion.rules.dittle import DittleRules
from tools.opponent.games import mixed_start
from tools.opponent.plain_weights import plain_weights, shapes

_LONGEST_GAME = 160  # plies
_NODES = 2000  # a move; the depth is what usually ends the search
_RANDOM_OPENING = 4  # plies
_RANDOM_MOVES = 0.04
_WHIM, _URGE = 15, 20
_LAMBDA = 0.85
_ROUNDS_KEPT = 4
_PULL = 6.0  # toward the starting weights, which holds those that few games use
_NEWTON_STEPS = 5

Floats = NDArray[np.float64]


def tables_of(weights: Weights, clash: bool) -> Tables:
    return ClashTables(weights) if clash else BattleTables(weights)


def tune(clash: bool, rounds: int, games: int, plies: int, seed: int) -> Iterator[tuple[Weights, float]]:
    """The weights after each round, and the share of that round's games that were finished."""
    weights = plain_weights(clash, row=10 if clash else 40, pip=25, die=200, sidestep=25)
    terms = [(name, at) for name, table in weights.items() for at in range(len(table))]
    columns = {term: column for column, term in enumerate(terms)}
    start = np.array([weights[name][at] for name, at in terms]) / EVEN_ODDS_STEP
    fitted, chance = start, Random(seed)
    kept: deque[tuple[NDArray[np.int8], Floats]] = deque(maxlen=_ROUNDS_KEPT)
    for _ in range(rounds):
        tables = tables_of(weights, clash)
        played = [_self_play(tables, clash, plies, chance) for _ in range(games)]
        samples = [sample for game, _ in played for sample in game]
        counts = np.zeros((len(samples), len(terms)), np.int8)
        for row, (node, _) in zip(counts, samples, strict=True):
            ours, theirs = (
                np.bincount([columns[term] for term in side], None, len(terms)) for side in node.terms()
            )
            row[:] = ours - theirs
        kept.append((counts, np.array([(lead + 1) / 2 for _, lead in samples])))
        fitted = _fit(np.concatenate([x for x, _ in kept]), np.concatenate([y for _, y in kept]), fitted, start)
        weights = {
            name: [round(fitted[columns[name, at]] * EVEN_ODDS_STEP) for at in range(len(table))]
            for name, table in weights.items()
        }
        yield weights, sum(finished for _, finished in played) / games


def _self_play(tables: Tables, clash: bool, plies: int, chance: Random) -> tuple[list[tuple[Node, float]], bool]:
    """The game's quiet positions, each with its target for the side on turn, and whether it was finished."""
    node = node_of(Situation.of(mixed_start(DittleRules(clash=clash), chance)), 0, tables)
    line: list[tuple[Node, int, bool, bool]] = []
    while node.result is None and node.ply < _LONGEST_GAME:
        moves = list(node.moves())
        if node.blocks_the_end():
            moves = [move for move in moves if move[1] < SIZE <= move[2]] or moves
        candidates = [
            RootMove([node.after(move)], chance.randrange(_WHIM) + _URGE * (move[2] // SIZE > move[1] // SIZE))
            for move in moves
        ] or [RootMove([node.after_pass()])]
        best = finish(Search(_NODES, plies).best_of(candidates))
        strays = node.ply < _RANDOM_OPENING or chance.random() < _RANDOM_MOVES
        quiet = len(best.outcomes[0].mine) == len(node.theirs) and abs(best.score) < DECIDED
        line.append((node, best.score - best.bonus, strays, quiet))
        node = (chance.choice(candidates) if strays else best).outcomes[0]
    samples, lead = [], lead_of(node.stalemate() if node.result is None else node.result)
    for earlier, score, strays, quiet in reversed(line):
        # What follows a random move says nothing about the position before it.
        lead = lead_of(score) if strays else (1 - _LAMBDA) * lead_of(score) - _LAMBDA * lead
        if quiet or not clash:
            samples.append((earlier, lead))
    return samples, node.result is not None


def _fit(counts: NDArray[np.int8], targets: Floats, weights: Floats, start: Floats) -> Floats:
    features = counts.astype(np.float32)
    for _ in range(_NEWTON_STEPS):
        predicted = (1 + np.tanh(features @ weights.astype(np.float32) / 2)) / 2
        slope = features.T @ (predicted - targets).astype(np.float32) + _PULL * (weights - start)
        scaled = features * np.sqrt(predicted * (1 - predicted))[:, None]
        weights = weights - np.linalg.solve(scaled.T @ scaled + _PULL * np.eye(len(weights)), slope)
    return weights


def source_of(battle: Weights, clash: Weights) -> str:
    """The text of weights.py."""
    lines = [
        '"""Written by `python -m tools.opponent tune`. The `_terms` functions of each game use them."""',
        "",
        "# fmt: off",
    ]
    for title, weights in (("BATTLE", battle), ("CLASH", clash)):
        lines.append(f"{title} = {{")
        for name, (rows, columns) in shapes(weights is clash).items():
            cells = [f"{weight:4}," for weight in weights[name]]
            table = [" ".join(cells[row * columns : (row + 1) * columns]) for row in range(rows)]
            lines += [f'    "{name}": (', *(f"        {row}" for row in table), "    ),"]
        lines.append("}")
    return "\n".join([*lines, ""])
