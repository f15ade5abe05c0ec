"""The partial views since the last move, which tell the order of moves that were never seen clearly."""

from collections import deque
from itertools import accumulate

from companion.referee.dittle.lines import LONGEST_LINE, Landings, Line, differences
from companion.referee.dittle.position import Layout
from companion.vision.dittle.sighting import BoardSighting

MOST_VIEWS = 150  # ten seconds of moving hands


class PartialViews:
    def __init__(self) -> None:
        self._views: deque[BoardSighting] = deque(maxlen=MOST_VIEWS)
        self.landings: Landings = frozenset()
        """The dice that were seen where the game does not have them."""

    def add(self, seen: BoardSighting, expected: Layout) -> None:
        if not seen.unknown and seen.dice == expected:
            self._views.clear()
            self.landings = frozenset()
        elif not seen.blind:
            self._views.append(seen)
            self.landings |= seen.dice.items() - expected.items()

    def misfit(self, line: Line, losers: Layout) -> tuple[int, int]:
        """The squares that the views contradict, then how late the moves must have come. Less is likelier.

        Each view is matched with a point on the line, never going back. A die cannot move before a hand has
        covered it, so the true order is the one that lets every move come earliest.
        """
        points = list(accumulate(line.steps, Line.then, initial=Line(line.base, (), losers)))[-LONGEST_LINE - 1 :]
        costs = [(0, 0)] * len(points)
        for view in self._views:
            costs = [
                (wrong + len(differences(point.layout, point.losers, view)), late + len(points) - done)
                for done, (point, (wrong, late)) in enumerate(zip(points, accumulate(costs, min), strict=True))
            ]
        return min(costs)
