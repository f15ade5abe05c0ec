"""The search for legal moves that lead to a sighting. An unknown square agrees with anything."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from companion.referee.dittle.position import Layout, Position, Transition
from companion.referee.dittle.record import Checkpoint, DittleRecord
from companion.rules.dittle import Side
from companion.rules.dittle.dice import WAYS
from companion.rules.dittle.squares import NEIGHBOURS, distance
from companion.vision.dittle.sighting import BoardSighting

SHORT_LINE = 2  # moves; these are cheap enough to look for in every frame
LONGEST_LINE = 4  # moves; almost any board can be reached in more
MOST_POSITIONS = 400  # opened in one search, so that no board can hold up the camera

Landings: TypeAlias = frozenset[tuple[str, str]]
"""Squares, each with a die that was seen on it."""


@dataclass(frozen=True)
class Line:
    """Legal moves from a stage of the game. With no moves, it is a takeback to that stage."""

    base: Checkpoint
    steps: tuple[Transition, ...]
    losers: Layout
    """Dice that have lost a clash, and so may be on the board or off it."""

    @property
    def layout(self) -> Layout:
        return self.steps[-1].layout if self.steps else self.base.position.layout

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.base.position

    def then(self, step: Transition) -> "Line":
        earlier = {square: cell for square, cell in self.losers.items() if square not in step.move.path}
        return Line(self.base, (*self.steps, step), {**earlier, **step.losers})

    def leaving(self, seen: BoardSighting) -> Layout:
        return {at: cell for at, cell in self.losers.items() if at in seen.unknown or seen.dice.get(at) == cell}

    def landed_unseen(self, seen: BoardSighting) -> bool:
        """Whether the last die simply vanished, as one does that loses its clash, or that is still in a hand."""
        return bool(self.steps) and self.steps[-1].move.target not in {*self.layout, *seen.dice}


def differences(layout: Layout, losers: Layout, seen: BoardSighting) -> list[str]:
    """The squares that are seen to contradict `layout`."""
    differing = {square for square, _ in layout.items() ^ seen.dice.items()} - seen.unknown
    return sorted(at for at in differing if at in layout or at not in losers or seen.dice[at] != losers[at])


def out_of_step(record: DittleRecord, seen: BoardSighting) -> list[str]:
    """The squares that are seen to contradict the game as it stands."""
    return differences(record.position.layout, record.leaving, seen)


def line_from(record: DittleRecord) -> Line:
    """The game as it stands, with no further moves yet."""
    return Line(record.checkpoints[-1], (), record.leaving)


def continuations(
    line: Line, seen: BoardSighting, moves: int, partly_seen: Landings = frozenset()
) -> Iterator[Line]:
    """Each way to reach the sighting in exactly so many moves.

    A die that went away and came back leaves no trace, and would explain any foul by the other side. So it
    counts only if it was `partly_seen` while it was away.
    """
    return _LineSearch(seen, partly_seen, may_pass=moves > 1 and _is_cramped(line.position)).extend(line, moves)


class _LineSearch:
    """Depth first, leaving a line as soon as a side has more to do than it has moves left."""

    def __init__(self, seen: BoardSighting, partly_seen: Landings, *, may_pass: bool) -> None:
        self._seen, self._partly_seen, self._may_pass = seen, partly_seen, may_pass
        self._positions = 0

    def extend(self, line: Line, moves: int) -> Iterator[Line]:
        wrong = differences(line.layout, line.losers, self._seen)
        if not moves:
            yield from () if wrong else (line,)
            return
        turn = line.steps[-1].side.opponent if line.steps else line.position.turn
        for side in (turn,) if turn and not self._may_pass else Side:
            left = {side: (moves + 1) // 2, side.opponent: moves // 2}
            if self._may_pass:
                left = dict.fromkeys(Side, moves)
            for step in self._steps(line, side, wrong, left, moves):
                yield from self.extend(line.then(step), moves - 1)

    def _steps(
        self, line: Line, side: Side, wrong: list[str], left: dict[Side, int], moves: int
    ) -> list[Transition]:
        layout, seen, clash = line.layout, self._seen, line.base.position.rules.clash
        own = {each: [at for at, cell in layout.items() if cell[0] == each] for each in Side}
        must_move, needed = {}, 0
        for each in Side:
            gone = [at for at in own[each] if at in wrong]
            come = [at for at in wrong if seen.dice.get(at, " ")[0] == each]
            travel = len(come)
            if clash:
                # Each move is one square, and a die within the other side's reach may have been taken.
                travel = sum(max(1, _nearest(at, own[each])) for at in come)
                if reach := left[each.opponent]:
                    gone = [at for at in gone if _nearest(at, own[each.opponent]) > reach + 1]
            fewest = max(len(gone), travel)
            must_move[each], needed = gone, needed + fewest
            if fewest > left[each] or needed > moves:
                return []
        if self._positions >= MOST_POSITIONS:
            return []
        self._positions += 1
        if len(must_move[side]) == left[side]:
            return list(line.position.steps(must_move[side]))
        vacated = [at for at in own[side] if seen.dice.get(at) != layout[at]]
        steps = list(line.position.steps(vacated))
        if left[side] > 1:
            # A die that seems to have stayed may have come back, or have been replaced by one like it.
            replaceable = bool(vacated) and not set(wrong).isdisjoint([*vacated, *self._dice_of(side)])
            if replaceable or any(cell[0] == side for _, cell in self._partly_seen):
                others = line.position.steps(at for at in own[side] if at not in vacated)
                steps += [step for step in others if replaceable or step.arrival in self._partly_seen]
        return steps

    def _dice_of(self, side: Side) -> list[str]:
        return [at for at, cell in self._seen.dice.items() if cell[0] == side]


def _nearest(square: str, others: list[str]) -> int:
    return min((distance(square, other) for other in others), default=len(NEIGHBOURS))


def _is_cramped(position: Position) -> bool:
    """Whether a side has so few squares to tilt onto that it may have to pass within a line."""
    room: dict[Side, set[str | None]] = {side: set() for side in Side}
    for square, die in position.board.dice.items():
        room[die.side].update(NEIGHBOURS[square].get(way) for way in WAYS[die.side])
    return any(len(squares - {None, *position.layout}) <= LONGEST_LINE for squares in room.values())
