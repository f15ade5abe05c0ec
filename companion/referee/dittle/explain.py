"""Which legal play, if any, explains a sighting. An unknown square agrees with anything and confirms nothing."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from companion.referee.dittle.position import Look, Position, Step
from companion.referee.dittle.record import Record, Stage
from companion.rules.dittle.squares import NEIGHBOURS
from companion.vision.dittle.sighting import BoardSighting

_MOST_SQUARES_A_MOVE = {False: 2, True: 5}  # by whether dice clash


@dataclass(frozen=True)
class Line:
    """Legal moves from a stage of the game. With no moves, it is a takeback to that stage."""

    base: Stage
    steps: tuple[Step, ...]
    losers: Look
    """Dice that have lost a clash, and so may be on the board or off it."""

    @property
    def look(self) -> Look:
        return self.steps[-1].look if self.steps else self.base.position.look

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.base.position

    def then(self, step: Step) -> "Line":
        earlier = {square: cell for square, cell in self.losers.items() if square not in step.move.path}
        return Line(self.base, (*self.steps, step), {**earlier, **step.losers})

    def leaving(self, seen: BoardSighting) -> Look:
        return {at: cell for at, cell in self.losers.items() if at in seen.unknown or seen.dice.get(at) == cell}

    def landed_unseen(self, seen: BoardSighting) -> bool:
        """Whether the last die simply vanished, as one does that loses its clash, or that is still in a hand."""
        return bool(self.steps) and self.steps[-1].move.target not in {*self.look, *seen.dice}


def differences(look: Look, losers: Look, seen: BoardSighting) -> list[str]:
    """The squares that are seen to contradict `look`."""
    differing = {square for square, _ in look.items() ^ seen.dice.items()} - seen.unknown
    return sorted(at for at in differing if at in look or at not in losers or seen.dice[at] != losers[at])


def in_clear_view(squares: Iterable[str], seen: BoardSighting) -> bool:
    """A die beside a covered square may still be held."""
    return all(at not in seen.unknown and seen.covered.isdisjoint(NEIGHBOURS[at].values()) for at in squares)


def lines_that_fit(record: Record, seen: BoardSighting) -> list[Line]:
    """The simplest kind of play that agrees with a changed board. A legal move comes before a takeback."""
    now = Line(record.stages[-1], (), record.leaving)
    kinds = [continuations(now, seen, 1), continuations(now, seen, 2), _takebacks(record, seen)]
    if record.stages[-1].step:
        earlier = Line(record.stages[-2], (), {})
        kinds += [continuations(earlier, seen, 1), continuations(earlier, seen, 2)]
    if _may_have_been_one_move(record.stages[-3:]):
        kinds.append(continuations(Line(record.stages[-4], (), {}), seen, 3))
    if not seen.unknown:
        kinds.append(filter(_each_die_once, continuations(now, seen, 3)))
    return next(filter(None, map(list, kinds)), [])


def continuations(line: Line, seen: BoardSighting, moves: int) -> Iterator[Line]:
    wrong = differences(line.look, line.losers, seen)
    if not moves and not wrong:
        yield line
    if not moves or len(wrong) > moves * _MOST_SQUARES_A_MOVE[line.base.position.rules.clash]:
        return
    maybe_vacated = [square for square, cell in line.look.items() if seen.dice.get(square) != cell]
    for step in line.position.steps(maybe_vacated):
        yield from continuations(line.then(step), seen, moves - 1)


def sure_line(lines: Collection[Line], record: Record, seen: BoardSighting) -> Line | None:
    """The one reading of these lines that the sighting proves, if there is one."""
    proved = [line for line in lines if _proved(line, record, seen)]
    if len({(line.base.ply, frozenset(line.look.items())) for line in proved}) != 1:
        return None
    return proved[0]


def _each_die_once(line: Line) -> bool:
    """Three moves could explain away a foul, unless every move left its own mark."""
    squares = [square for step in line.steps for square in (step.move.origin, step.move.target)]
    return len(set(squares)) == len(squares) and all(step.move.target in line.look for step in line.steps)


def _may_have_been_one_move(stages: Sequence[Stage]) -> bool:
    """A reply and a further hop were seen at once. Only the next move can tell which came first."""
    steps = [stage.step for stage in stages if stage.step]
    return (
        len(steps) == 3 and stages[1].seen_at == stages[2].seen_at and steps[0].move.target == steps[2].move.origin
    )


def _takebacks(record: Record, seen: BoardSighting) -> Iterator[Line]:
    for stage in reversed(record.stages[:-1]):
        if not differences(stage.position.look, {}, seen):
            yield Line(stage, (), {})
            return


def _proved(line: Line, record: Record, seen: BoardSighting) -> bool:
    touched = {square for square, _ in line.look.items() ^ record.position.look.items()}
    touched.update(square for step in line.steps for square in (step.move.origin, step.move.target))
    if line.landed_unseen(seen) and (seen.unknown or line.steps[-1].losers.keys() & seen.dice.keys()):
        return False
    return in_clear_view(touched, seen)
