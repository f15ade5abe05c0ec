"""Other ways to tell moves that were found together. They look alike, but for the turn or a die's hidden sides."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from companion.referee.dittle.lines import LONGEST_LINE, SHORT_LINE, Line, continuations
from companion.referee.dittle.record import Checkpoint
from companion.vision.dittle.sighting import BoardSighting, rows_of

_MOST_RUNS = 4  # the latest runs of moves that may still be told another way
_MOST_ALTERNATIVES = 8


@lru_cache(2)
def alternatives(checkpoints: tuple[Checkpoint, ...]) -> list[Line]:
    """Lines that end on the same picture as the game, each from the stage at which it parts from it."""
    begin = max(at for at, checkpoint in enumerate(checkpoints) if checkpoint.adopted) + 1
    # The moves of a game text all have the time 0, and were not found together.
    runs = [
        list(run) for _, run in groupby(range(begin, len(checkpoints)), lambda at: checkpoints[at].seen_at or -at)
    ]
    retold = [run for run in runs if len(run) > 1][-_MOST_RUNS:]
    lines: list[Line] = []
    for run in runs:
        if run in retold:
            lines = _retold([Line(checkpoints[run[0] - 1], (), {}), *lines], checkpoints[run[-1]])
        else:
            lines = _followed_by(lines, checkpoints[run[0]])
    return lines


def _retold(starts: Iterable[Line], end: Checkpoint) -> list[Line]:
    board = BoardSighting.from_rows(rows_of(end.position.layout))
    found: dict[object, Line] = {}
    for start in starts:
        for moves in range(SHORT_LINE, LONGEST_LINE + 1):
            for line in continuations(start, board, moves):
                if line.layout == board.dice:
                    found.setdefault((frozenset(line.position.dice.items()), line.position.turn), line)
    found.pop((frozenset(end.position.dice.items()), end.position.turn), None)
    return list(found.values())[:_MOST_ALTERNATIVES]


def _followed_by(lines: Sequence[Line], checkpoint: Checkpoint) -> list[Line]:
    longer = (
        line.then(step) for line in lines if checkpoint.step and (step := line.position.step_like(checkpoint.step))
    )
    return [line for line in longer if line.layout == checkpoint.position.layout]
