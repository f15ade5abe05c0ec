"""Judges sightings until the board is seen as the game has it. While it is being set out, nothing is a foul."""

from companion.referee.dittle import calls
from companion.referee.dittle.explain import lines_that_fit, sure_line
from companion.referee.dittle.judge import TOO_MUCH_COVERED, lost, played
from companion.referee.dittle.judgement import LOST_PATIENCE, TAKEBACK_WAIT, Judgement, complaint
from companion.referee.dittle.lines import SHORT_LINE, Line, continuations, out_of_step
from companion.referee.dittle.opening import DICE_ROLLED, most_dice_out
from companion.referee.dittle.partial_views import PartialViews
from companion.referee.dittle.position import Position
from companion.referee.dittle.record import Checkpoint, DittleRecord
from companion.referee.dittle.words import FEW_DICE, fixes
from companion.vision.dittle.sighting import BoardSighting

_WAITING = Judgement(wait=TAKEBACK_WAIT)


class Arranging:
    def __init__(self, *, may_have_moved: bool) -> None:
        self._may_have_moved = may_have_moved
        """Whether legal moves count even so."""
        self._playing_on = False
        """The players are making moves, and not setting the board."""
        self._last: BoardSighting | None = None

    def judge(self, record: DittleRecord, seen: BoardSighting, partial_views: PartialViews) -> Judgement:
        layout = record.position.layout
        wrong = out_of_step(record, seen)
        if not wrong:
            # After an undo, a die that cannot be read may be the very one that has to go back.
            in_doubt = seen.covered if self._may_have_moved else seen.unknown
            return Judgement(in_step=in_doubt.isdisjoint(layout))
        if len(seen.covered) > TOO_MUCH_COVERED:
            return _WAITING
        around_the_roll = record.rolling or (record.roll is not None and len(record.checkpoints) == 1)
        if self._may_have_moved or self._playing_on:
            line = sure_line(lines_that_fit(record, seen, partial_views, onward=True), record, seen, partial_views)
            # One rolled die may well lie as a first move would leave it. A reply shows that play has begun.
            if line and len(line.steps) > around_the_roll:
                return played(record, line, seen)
        if around_the_roll and most_dice_out(seen) <= DICE_ROLLED:
            return _WAITING
        if self._playing_on:
            return lost(record, seen)
        if (
            len(record.checkpoints) > 1
            and not record.complaint
            and len(fixes(layout, seen.dice, wrong)) > FEW_DICE
        ):
            return complaint(calls.advised(calls.SET_OR_ADOPT, 0), LOST_PATIENCE)
        return _WAITING

    def settle(self, record: DittleRecord, seen: BoardSighting) -> bool:
        """Take in a board at rest, and say whether that changes how it is judged."""
        # Setting out a game in progress may pass through a legal move. Setting out the start does not.
        self._may_have_moved &= len(record.checkpoints) == 1 or bool(seen.unknown)
        last, self._last = self._last, seen
        if self._playing_on or not last:
            return False
        self._playing_on = _made_a_move(record, last, seen)
        return self._playing_on


def _made_a_move(record: DittleRecord, before: BoardSighting, after: BoardSighting) -> bool:
    """A legal one, in plain view, that brought the board no nearer to the game."""
    unknown = before.unknown | after.unknown
    was, now = (len(set(out_of_step(record, seen)) - unknown) for seen in (before, after))
    if now < was:
        return False
    start = Line(Checkpoint(0, Position.from_above(before.dice, record.position.rules)), (), {})
    return any(
        not line.losers and all(unknown.isdisjoint(step.move.path) for step in line.steps)
        for moves in (1, SHORT_LINE)
        for line in continuations(start, after, moves)
    )
