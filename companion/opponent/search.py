"""Alpha-beta search by iterative deepening. It is bounded by nodes and reads no clock, so it repeats exactly."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from companion.opponent.node import DECIDED, WIN, Node, Ply

T = TypeVar("T")
Thinking: TypeAlias = Generator[None, None, T]
"""Work that pauses after each slice, and returns its result. To cancel it, stop asking for slices."""

SLICE = 256  # nodes
DEEPEST = 30  # plies
_LONGEST_EXCHANGE = 6  # plies of urgent moves beyond the horizon
_UNREDUCED = 3  # moves of a node that are searched to the full depth at once
_BARELY_REDUCED = 8  # later moves lose two plies, not one


def finish(thinking: Thinking[T]) -> T:
    """All the slices in one go."""
    while True:
        try:
            next(thinking)
        except StopIteration as done:
            result: T = done.value
            return result


@dataclass(eq=False)
class RootMove:
    """A move at the root."""

    outcomes: Sequence[Node]
    """One for each top that may come up. The worst counts."""
    bonus: int = 0
    """Added to its score, unless that is a win or a loss."""
    score: int = 0
    """Exact for the best and for the one that is measured. For any other, only an upper bound."""


class Search:
    def __init__(self, most_nodes: int, deepest: int = DEEPEST) -> None:
        self.nodes = 0
        self.depth = 0
        """Of the last pass that was finished, in plies."""
        self._most_nodes, self._deepest = most_nodes, deepest
        self._pause_at = min(SLICE, most_nodes)
        self._table: dict[int, tuple[int, int, int, int, Ply]] = {}
        """By position: the depth searched, the ply, the bounds of its score, and its best move."""
        self._refutations: dict[int, tuple[int, int]] = {}
        """By ply: the squares of the move that last caused a cut-off."""

    def best_of(self, candidates: Sequence[RootMove], measured: RootMove | None = None) -> Thinking[RootMove]:
        """With `measured`, only whole passes count, so that its score and the best are from the same depth."""
        for candidate in candidates:
            scores = (node.score if node.result is None else node.result for node in candidate.outcomes)
            candidate.score = candidate.bonus - max(scores)
        ranked = sorted(candidates, key=lambda candidate: -candidate.score)
        for _ in self._deepen(ranked, measured):
            if self.nodes >= self._most_nodes:
                break
            self._pause_at = min(self.nodes + SLICE, self._most_nodes)
            yield
        return ranked[0]

    def _deepen(self, ranked: list[RootMove], measured: RootMove | None) -> Thinking[None]:
        """Keeps the best so far at the front of `ranked`, since it may be dropped at any pause."""
        for depth in range(self._deepest):
            scores: dict[RootMove, int] = {}
            best, alpha = ranked[0], -WIN
            for candidate in list(ranked):
                if candidate is measured or not scores:
                    score = yield from self._rate(candidate, depth, -WIN, WIN)
                elif (score := (yield from self._rate(candidate, depth, alpha, alpha + 1))) > alpha:
                    score = yield from self._rate(candidate, depth, alpha, WIN)
                scores[candidate] = score
                if score > alpha:
                    best, alpha = candidate, score
                    if not measured:
                        best.score = score
                        ranked.insert(0, ranked.pop(ranked.index(best)))
            for candidate, score in scores.items():
                candidate.score = score
            ranked.insert(0, ranked.pop(ranked.index(best)))
            self.depth = depth + 1
            if abs(alpha) > DECIDED and (not measured or abs(measured.score) > DECIDED):
                return

    def _rate(self, candidate: RootMove, depth: int, alpha: int, beta: int) -> Thinking[int]:
        def moved(score: int, by: int) -> int:
            return score if abs(score) > DECIDED else score + by

        alpha, beta = moved(alpha, -candidate.bonus), moved(beta, -candidate.bonus)
        worst = WIN
        for node in candidate.outcomes:
            worst = min(worst, -(yield from self._search(node, depth, -beta, -alpha)))
            if worst <= alpha:
                break
        return moved(worst, candidate.bonus)

    def _search(self, node: Node, depth: int, alpha: int, beta: int) -> Thinking[int]:
        if depth <= 0 or node.result is not None:
            score = self._settle(node, alpha, beta, _LONGEST_EXCHANGE)
        else:
            self.nodes += 1
            if self.nodes >= self._pause_at:
                yield
            return (yield from self._branch(node, depth, alpha, beta))
        if self.nodes >= self._pause_at:
            yield
        return score

    def _branch(self, node: Node, depth: int, alpha: int, beta: int) -> Thinking[int]:
        key, first = node.key(), None
        if known := self._table.get(key):
            searched, ply, low, high, first = known
            # A win's score depends on the ply at which it was found.
            if searched >= depth and (low >= beta or low == high) and (ply == node.ply or abs(low) < DECIDED):
                return low
            if searched >= depth and high <= alpha and (ply == node.ply or abs(high) < DECIDED):
                return high
        moves = self._in_order(node, first)
        if not moves:
            passed = node.after_pass()
            if not any(passed.moves()):
                return node.stalemate()
            return -(yield from self._search(passed, depth - 1, -beta, -alpha))

        best, best_move, floor = -WIN, moves[0], alpha
        for tried, move in enumerate(moves):
            child = node.after(move)
            if depth == 1:
                # Most nodes are these, and a plain call costs much less than a generator.
                score = -self._settle(child, -beta, -floor, _LONGEST_EXCHANGE)
                if self.nodes >= self._pause_at:
                    yield
            elif not tried:
                score = -(yield from self._search(child, depth - 1, -beta, -floor))
            else:
                skipped = (tried >= _UNREDUCED) + (tried >= _BARELY_REDUCED)
                score = -(yield from self._search(child, depth - 1 - skipped, -floor - 1, -floor))
                if score > floor and (skipped or score < beta):
                    score = -(yield from self._search(child, depth - 1, -beta, -floor))
            if score > best:
                best, best_move = score, move
                if score >= beta:
                    self._refutations[node.ply] = move[1:3]
                    break
                floor = max(floor, score)
        self._table[key] = depth, node.ply, best if best > alpha else -WIN, best if best < beta else WIN, best_move
        return best

    def _in_order(self, node: Node, first: Ply | None) -> list[Ply]:
        moves = sorted(node.moves(), reverse=True)
        if refutation := self._refutations.get(node.ply):
            origin, target = refutation
            for at, move in enumerate(moves):
                if move[2] == target and move[1] == origin:
                    moves.insert(min(at, 1), moves.pop(at))
                    break
        if first and first in moves:
            moves.insert(0, moves.pop(moves.index(first)))
        return moves

    def _settle(self, node: Node, alpha: int, beta: int, plies: int) -> int:
        """The score once the urgent moves have been played out."""
        self.nodes += 1
        if node.result is not None:
            return node.result
        best = node.estimate(beta)
        if best < beta and plies:
            for move in node.urgent_moves():
                if self.nodes >= self._most_nodes:
                    break
                best = max(best, -self._settle(node.after(move), -beta, -max(alpha, best), plies - 1))
                if best >= beta:
                    break
        return best
