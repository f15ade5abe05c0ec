"""What a sighting would mean for the game, and how long it must last to be believed."""

from dataclasses import dataclass, field

from companion.events import Event
from companion.match import Match
from companion.referee.dittle import calls
from companion.referee.dittle.explain import (
    Line,
    continuations,
    differences,
    in_clear_view,
    lines_that_fit,
    sure_line,
)
from companion.referee.dittle.fouls import SEVERAL, Foul, diagnose
from companion.referee.dittle.position import Look
from companion.referee.dittle.record import Record
from companion.referee.dittle.words import how_to_arrange, listed
from companion.vision.dittle.sighting import BoardSighting

# Seconds for which a sighting must keep its meaning. The more a mistake would cost, the longer.
MOVE_WAIT = 0.1
TAKEBACK_WAIT = 0.3
FOUL_WAIT = 0.8
LAST_DIE_VANISHED_WAIT = 1.5
SEVERAL_DICE_WAIT = 3.0
ADVICE_WAIT = 6.0
HIDDEN_WAIT = 10.0
_SLOWER_BESIDE_AN_ARM = 2.5
_TOO_MUCH_COVERED = 21  # squares


@dataclass(frozen=True)
class Verdict:
    """Events that are not yet timed or announced."""

    events: tuple[Event, ...] = ()
    wait: float = field(default=MOVE_WAIT, compare=False)
    in_step: bool = False
    """Whether the board and the game agree once these events have happened."""


NOTHING = Verdict()


def judge_play(match: Match, record: Record, seen: BoardSighting) -> Verdict:
    if seen.blind:
        text = "I cannot see the board. Uncover it, or bring it back under the camera."
        return Verdict((calls.advised(text, 0),), HIDDEN_WAIT)
    if not differences(record.position.look, record.leaving, seen):
        return _unchanged(record, seen)
    if len(seen.covered) > _TOO_MUCH_COVERED:
        return NOTHING
    lines = lines_that_fit(record, seen)
    if line := sure_line(lines, record, seen):
        return _played(match, record, line, seen)
    return _unexplained(match, record, seen) if not lines else _unproved(seen)


def judge_arranging(match: Match, record: Record, seen: BoardSighting, *, may_have_moved: bool) -> Verdict:
    """While the players set the board out, nothing is a foul."""
    wrong = differences(record.position.look, record.leaving, seen)
    if not wrong:
        # After an undo, a die that cannot be read may be the very one that has to go back.
        in_doubt = seen.covered if may_have_moved else seen.unknown
        return Verdict(in_step=in_doubt.isdisjoint(record.position.look))
    if may_have_moved:
        now = Line(record.stages[-1], (), record.leaving)
        lines = list(continuations(now, seen, 1)) or list(continuations(now, seen, 2))
        if line := sure_line(lines, record, seen):
            return _played(match, record, line, seen)
    return Verdict(wait=TAKEBACK_WAIT)


def as_it_stands(record: Record, seen: BoardSighting) -> Look:
    """The sighting, with what the game holds on any square that could not be read."""
    return {**{at: cell for at, cell in record.position.look.items() if at in seen.unknown}, **seen.dice}


def _unchanged(record: Record, seen: BoardSighting) -> Verdict:
    events = []
    if record.foul and in_clear_view(record.foul.data["squares"], seen):
        events.append(calls.cured(0))
    if gone := [square for square in record.leaving if square not in seen.dice and in_clear_view([square], seen)]:
        events.append(calls.removed(gone, {at: cell for at, cell in record.leaving.items() if at not in gone}, 0))
    return Verdict(tuple(events), _wait(TAKEBACK_WAIT, seen), in_step=True)


def _played(match: Match, record: Record, line: Line, seen: BoardSighting) -> Verdict:
    events = [calls.cured(0)] if record.foul else []
    if not line.steps:
        return Verdict((*events, calls.taken_back(match, line.base, 0)), _wait(TAKEBACK_WAIT, seen), in_step=True)
    for ply, step in enumerate(line.steps, line.base.ply + 1):
        leaving = line.leaving(seen) if step is line.steps[-1] else {}
        events += calls.moved(match, ply, step, leaving, 0, amended=ply <= record.ply)
    # The end cannot be amended by playing on, so a die that may be in a hand gets time to come down.
    final = line.landed_unseen(seen) and line.position.board.outcome
    return Verdict(tuple(events), _wait(LAST_DIE_VANISHED_WAIT if final else MOVE_WAIT, seen), in_step=True)


def _unproved(seen: BoardSighting) -> Verdict:
    if not seen.unknown:
        return NOTHING
    if seen.covered:
        text = (
            "I cannot see all that has changed. Move your arms away, and set each die in the middle of a square."
        )
        return Verdict((calls.advised(text, 0),), HIDDEN_WAIT)
    text = f"I cannot read {listed(sorted(seen.unknown)[:3])}. Set each die flat in the middle of its square."
    return Verdict((calls.advised(text, 0),), ADVICE_WAIT)


def _unexplained(match: Match, record: Record, seen: BoardSighting) -> Verdict:
    squares = differences(record.position.look, record.leaving, seen)
    foul = diagnose(record.position, record.leaving, seen)
    if not in_clear_view(squares, seen) or (seen.unknown and (not foul or foul.reason == SEVERAL)):
        return _unproved(seen)
    if foul and foul.reason != SEVERAL:
        return _called(record, foul, seen, [])
    if verdict := _foul_after_a_move(match, record, seen) or _foul_instead_of_a_move(match, record, seen):
        return verdict
    if foul:
        return _called(record, foul, seen, [])
    return Verdict((calls.advised(how_to_arrange(record.position.look, seen.dice, squares), 0),), ADVICE_WAIT)


def _foul_after_a_move(match: Match, record: Record, seen: BoardSighting) -> Verdict | None:
    """A legal move and a foul came with no clear view between them."""
    found = []
    for step in record.position.steps(record.position.look.keys() - seen.dice.keys()):
        line = Line(record.stages[-1], (), record.leaving).then(step)
        foul = diagnose(step.after, line.losers, seen)
        if foul and foul.reason != SEVERAL and seen.dice.get(step.move.target) == step.landing[step.move.target]:
            found.append(
                _called(record, foul, seen, calls.moved(match, record.ply + 1, step, line.leaving(seen), 0))
            )
    return found[0] if len(found) == 1 else None


def _foul_instead_of_a_move(match: Match, record: Record, seen: BoardSighting) -> Verdict | None:
    """A die that seemed to have lost a clash was only in the air, and has come down where it may not."""
    step = record.stages[-1].step
    if not step or step.move.removed != (step.move.target,):
        return None
    foul = diagnose(step.before, {}, seen)
    if not foul or foul.origin != step.move.origin:
        return None
    return _called(record, foul, seen, [calls.taken_back(match, record.stages[-2], 0)])


def _called(record: Record, foul: Foul, seen: BoardSighting, first: list[Event]) -> Verdict:
    event = calls.fouled(foul, as_it_stands(record, seen), 0)
    # While several dice are being put right, the first call is enough.
    if record.foul and not first and (record.foul.text == event.text or foul.reason == SEVERAL):
        return NOTHING
    return Verdict((*first, event), _wait(SEVERAL_DICE_WAIT if foul.reason == SEVERAL else FOUL_WAIT, seen))


def _wait(seconds: float, seen: BoardSighting) -> float:
    return seconds * _SLOWER_BESIDE_AN_ARM if seen.covered else seconds
