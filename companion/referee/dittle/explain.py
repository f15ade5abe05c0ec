"""Which legal play, if any, explains a sighting, and whether the sighting proves it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from companion.referee.dittle.alternatives import alternatives
from companion.referee.dittle.lines import (
    LONGEST_LINE,
    SHORT_LINE,
    Landings,
    Line,
    continuations,
    differences,
    line_from,
    out_of_step,
)
from companion.referee.dittle.partial_views import PartialViews
from companion.referee.dittle.position import Layout
from companion.referee.dittle.record import Checkpoint, DittleRecord
from companion.rules.dittle.squares import NEIGHBOURS
from companion.vision.dittle.sighting import BoardSighting, rows_of

_LONG = range(SHORT_LINE + 1, LONGEST_LINE + 1)


def in_clear_view(squares: Iterable[str], seen: BoardSighting) -> bool:
    """A die beside a covered square may still be held."""
    return all(at not in seen.unknown and seen.covered.isdisjoint(NEIGHBOURS[at].values()) for at in squares)


def as_it_stands(record: DittleRecord, seen: BoardSighting) -> Layout:
    """The sighting, with what the game holds on any square that could not be read."""
    return {**{at: cell for at, cell in record.position.layout.items() if at in seen.unknown}, **seen.dice}


def lines_that_fit(
    record: DittleRecord, seen: BoardSighting, partial_views: PartialViews, *, onward: bool = False
) -> list[Line]:
    """The simplest kind of play that agrees with a changed board. `onward` leaves the moves so far alone."""
    now = line_from(record)
    kinds: list[Iterable[Line]] = [continuations(now, seen, moves) for moves in (1, SHORT_LINE)]
    if not onward:
        kinds += _amendments(record, seen)
    if lines := _first(kinds, seen):
        return lines
    if not in_clear_view(out_of_step(record, seen), seen):
        return []
    # Filled in, the board stays the same while hands move elsewhere, so it is searched only once.
    board = BoardSighting.from_rows(rows_of(as_it_stands(record, seen)))
    losers = frozenset(record.leaving.items())
    lines = _long_lines(tuple(record.checkpoints), losers, board, partial_views.landings, onward=onward)
    return [line for line in lines if not excuses_the_foul(line, record)]


def excuses_the_foul(line: Line, record: DittleRecord) -> bool:
    """A die that was seen to foul, and still stands there, did not get there by later moves."""
    return record.fouling_die is not None and record.fouling_die in line.layout.items()


def sure_line(
    lines: Sequence[Line], record: DittleRecord, seen: BoardSighting, partial_views: PartialViews
) -> Line | None:
    """The likeliest of the lines that the sighting proves, unless another result is as likely."""
    proved = [line for line in lines if _proved(line, record, seen)]
    if not proved or (len(proved) == 1 and len(proved[0].steps) <= 1):
        return next(iter(proved), None)
    ranks = [_rank(line, record, seen, partial_views) for line in proved]
    least = min(ranks)
    best = [line for line, rank in zip(proved, ranks, strict=True) if rank == least]
    if len({frozenset(line.layout.items()) for line in best}) > 1:
        return None
    line, contradictions = min(best, key=lambda line: len(line.steps)), least[0]
    if contradictions and seen.unknown and line.base is record.checkpoints[-1] and len(line.steps) < LONGEST_LINE:
        # The moves came in an order that needs one more, which is still hidden.
        longer = continuations(line_from(record), seen, len(line.steps) + 1)
        if any(_rank(other, record, seen, partial_views)[0] < contradictions for other in longer):
            return None
    return line


def may_hide_a_long_line(record: DittleRecord, seen: BoardSighting) -> bool:
    """Whether moves under an arm could make legal what is seen beside it."""
    hidden = not seen.unknown.isdisjoint(record.position.layout)
    return hidden and any(chain.from_iterable(_longer(line_from(record), seen, frozenset())))


def _first(kinds: Iterable[Iterable[Line]], seen: BoardSighting) -> list[Line]:
    return next(filter(None, ([line for line in kind if not _in_the_air(line, seen)] for kind in kinds)), [])


def _in_the_air(line: Line, seen: BoardSighting) -> bool:
    """The last die has vanished, but not the dice that it would take with it."""
    return not seen.unknown and line.landed_unseen(seen) and bool(line.steps[-1].losers.keys() & seen.dice.keys())


def _longer(line: Line, seen: BoardSighting, partly_seen: Landings) -> Iterator[Iterator[Line]]:
    return (continuations(line, seen, moves, partly_seen) for moves in _LONG)


def _amendments(record: DittleRecord, seen: BoardSighting) -> list[Iterable[Line]]:
    kinds: list[Iterable[Line]] = [_takebacks(record, seen)]
    if record.checkpoints[-1].step:
        earlier = Line(record.checkpoints[-2], (), {})
        kinds += [continuations(earlier, seen, moves) for moves in (1, SHORT_LINE)]
    if _may_have_been_one_move(record.checkpoints[-3:]):
        kinds.append(continuations(Line(record.checkpoints[-4], (), {}), seen, 3))
    return kinds


@lru_cache(8)
def _long_lines(
    checkpoints: tuple[Checkpoint, ...],
    losers: Landings,
    board: BoardSighting,
    partly_seen: Landings,
    *,
    onward: bool,
) -> list[Line]:
    now = Line(checkpoints[-1], (), dict(losers))
    if onward:
        return _first(_longer(now, board, partly_seen), board)
    retold = [replace(alternative, losers=now.losers) for alternative in alternatives(checkpoints)]
    searches = [(retold, 1), (retold, SHORT_LINE)]
    searches += [(starts, moves) for starts in ([now], retold) for moves in _LONG]
    # The last move may have been a pause between hops. With one die changed, a foul is far likelier.
    if checkpoints[-1].step and len(differences(now.layout, now.losers, board)) > 2:
        searches += [([Line(checkpoints[-2], (), {})], moves) for moves in _LONG]
    kinds = (
        (line for start in starts for line in continuations(start, board, moves, partly_seen))
        for starts, moves in searches
    )
    return _first(kinds, board)


def _may_have_been_one_move(checkpoints: Sequence[Checkpoint]) -> bool:
    """A reply and a further hop were seen at once. Only the next move can tell which came first."""
    steps = [checkpoint.step for checkpoint in checkpoints if checkpoint.step]
    return (
        len(steps) == 3
        and checkpoints[1].seen_at == checkpoints[2].seen_at
        and steps[0].move.target == steps[2].move.origin
    )


def _takebacks(record: DittleRecord, seen: BoardSighting) -> Iterator[Line]:
    for checkpoint in reversed(record.checkpoints[:-1]):
        if not differences(checkpoint.position.layout, {}, seen):
            yield Line(checkpoint, (), {})
            return


def _rank(
    line: Line, record: DittleRecord, seen: BoardSighting, partial_views: PartialViews
) -> tuple[int, int, int]:
    """Players take losers off, so a line that leaves fewer standing is likelier."""
    contradictions, lateness = partial_views.misfit(line, record.leaving)
    return contradictions, len(line.leaving(seen)), lateness


def _proved(line: Line, record: DittleRecord, seen: BoardSighting) -> bool:
    touched = {square for square, _ in line.layout.items() ^ record.position.layout.items()}
    touched.update(square for step in line.steps for square in (step.move.origin, step.move.target))
    if record.complaint and not seen.unknown.isdisjoint(record.complaint.data["squares"]):
        return False
    return in_clear_view(touched, seen) and not (seen.unknown and line.landed_unseen(seen))
