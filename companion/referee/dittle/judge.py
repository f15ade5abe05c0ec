"""Judges a sighting during play."""

from dataclasses import replace

from companion.core.events import Event
from companion.phrases import listed, phrase
from companion.referee.dittle import calls
from companion.referee.dittle.explain import (
    as_it_stands,
    excuses_the_foul,
    in_clear_view,
    lines_that_fit,
    may_hide_a_long_line,
    sure_line,
)
from companion.referee.dittle.fouls import SEVERAL, WRONG_DIE, Foul, diagnose, wrong_die
from companion.referee.dittle.judgement import (
    ADVICE_PATIENCE,
    FOUL_WAIT,
    HIDDEN_PATIENCE,
    LAST_DIE_VANISHED_WAIT,
    LONG_LINE_WAIT,
    LOST_PATIENCE,
    MOVE_WAIT,
    NOTHING,
    REMINDER_PATIENCE,
    TAKEBACK_WAIT,
    Judgement,
    complaint,
    wait_for,
)
from companion.referee.dittle.lines import SHORT_LINE, Line, differences, line_from, out_of_step
from companion.referee.dittle.opening import looks_like_rolling
from companion.referee.dittle.other_game import OtherGame
from companion.referee.dittle.partial_views import PartialViews
from companion.referee.dittle.record import DittleRecord
from companion.referee.dittle.words import FEW_DICE, fixes, how_to_arrange
from companion.vision.dittle.sighting import BoardSighting

TOO_MUCH_COVERED = 21  # squares


def judge_play(
    record: DittleRecord, seen: BoardSighting, partial_views: PartialViews, other: OtherGame
) -> Judgement:
    if seen.blind:
        text = phrase("I cannot see the board. Uncover it, or bring it back under the camera.")
        return Judgement((calls.advised(text, 0),), HIDDEN_PATIENCE)
    squares = out_of_step(record, seen)
    if not squares:
        return _unchanged(record, seen, other)
    if len(seen.covered) > TOO_MUCH_COVERED:
        return _unproved(record, seen)
    if (verdict := _wrong_die_taken(record, seen)) and not lines_that_fit(
        record, seen, partial_views, onward=True
    ):
        return verdict
    lines = lines_that_fit(record, seen, partial_views)
    if line := sure_line(lines, record, seen, partial_views):
        return played(record, line, seen)
    if (lines and seen.unknown) or not in_clear_view(squares, seen):
        return _unproved(record, seen)
    if lines:
        return lost(record, seen)
    return _unexplained(record, seen, partial_views, other)


def played(record: DittleRecord, line: Line, seen: BoardSighting) -> Judgement:
    events = [calls.cured(0)] if record.complaint and record.complaint.data["squares"] else []
    if not line.steps:
        events.append(calls.taken_back(record.match, line.base, 0))
        return Judgement(tuple(events), wait_for(TAKEBACK_WAIT, seen), in_step=True)
    for ply, step in enumerate(line.steps, line.base.ply + 1):
        leaving = line.leaving(seen) if step is line.steps[-1] else {}
        events += calls.moved(record.match, ply, step, leaving, 0, amended=ply <= record.ply)
    long = len(line.steps) > SHORT_LINE
    wait = LONG_LINE_WAIT if long else MOVE_WAIT
    # Neither the end nor a long line is amended by playing on, so a die in a hand gets time to come down.
    if line.landed_unseen(seen) and (long or line.position.board.outcome):
        wait = LAST_DIE_VANISHED_WAIT
    return Judgement(tuple(events), wait_for(wait, seen), in_step=True)


def lost(record: DittleRecord, seen: BoardSighting) -> Judgement:
    """Nothing can be called. Say so once, and again now and then if play goes on regardless."""
    if record.question:
        return _asked(record, seen)
    layout, squares = as_it_stands(record, seen), out_of_step(record, seen)
    if len(squares) == 1 and not record.lost:
        text = how_to_arrange(record.match, record.position.layout, seen.dice, squares)
        return complaint(calls.advised(text, 0), ADVICE_PATIENCE)
    event = calls.lost(record, layout, squares, 0, covered=bool(seen.covered))
    return _unless_repeated(event, record.lost)


def _unless_repeated(event: Event, standing: Event | None) -> Judgement:
    if standing and standing.data["board"] == event.data["board"]:
        return NOTHING
    return complaint(event, REMINDER_PATIENCE if standing else LOST_PATIENCE)


def _asked(record: DittleRecord, seen: BoardSighting) -> Judgement:
    squares = out_of_step(record, seen)
    return _unless_repeated(calls.asked(record.match, as_it_stands(record, seen), squares, 0), record.question)


def _unchanged(record: DittleRecord, seen: BoardSighting, other: OtherGame) -> Judgement:
    events = []
    if record.complaint and (wrong := record.complaint.data["squares"]) and in_clear_view(wrong, seen):
        events.append(calls.cured(0))
    if gone := [square for square in record.leaving if square not in seen.dice and in_clear_view([square], seen)]:
        events.append(calls.removed(record.match, gone, record.leaving, 0))
    if not events and not record.complaint and _played_like_the_other_game(record, seen, other):
        return Judgement((calls.asked(record.match, as_it_stands(record, seen), [], 0),), FOUL_WAIT, in_step=True)
    return Judgement(tuple(events), wait_for(TAKEBACK_WAIT, seen), in_step=True)


def _played_like_the_other_game(record: DittleRecord, seen: BoardSighting, other: OtherGame) -> bool:
    """Every move was legal, but a clash has been ignored for two of them, or a game of Clash would be won."""
    if record.game_confirmed:
        return False
    recent = {
        at for checkpoint in record.checkpoints[-2:] if checkpoint.step for at in checkpoint.step.move.removed
    }
    if record.position.rules.clash and not (record.leaving.keys() - recent) & seen.dice.keys():
        return False
    twin = other.record
    if not twin or other.moves or differences(twin.position.layout, {}, seen):
        return False
    return record.position.rules.clash or (
        bool(twin.position.board.outcome) and not record.checkpoints[-1].adopted
    )


def _wrong_die_taken(record: DittleRecord, seen: BoardSighting) -> Judgement | None:
    """A clash's winner has gone in place of its loser, perhaps in the same reach as the move."""
    if not record.position.rules.clash:
        return None
    squares, now = out_of_step(record, seen), line_from(record)
    called = record.foul if record.foul and record.foul.data["reason"] == WRONG_DIE else None
    vacated = [] if called else [at for at in squares if at not in seen.dice]
    for line in [now, *map(now.then, record.position.steps(vacated))]:
        step = line.steps[-1] if line.steps else line.base.step
        missing = differences(line.layout, line.losers, seen)
        if not step or not missing or not set(missing) <= set(step.winners) - seen.dice.keys():
            continue
        losers = line.leaving(seen)
        if (called or losers.keys() & step.losers.keys()) and in_clear_view([*squares, *losers], seen):
            foul = wrong_die(record.match, {at: line.layout[at] for at in missing}, losers)
            first = calls.moved(record.match, record.ply + 1, step, losers, 0) if line.steps else []
            # The winner may only have been picked up for the next move.
            return replace(foul_verdict(record, foul, seen, first), wait=wait_for(LAST_DIE_VANISHED_WAIT, seen))
    # If play goes on without the winner, putting it back is still the cure, until too much has changed.
    if called and seen.dice.keys().isdisjoint(called.data["squares"]):
        return NOTHING if len(set(squares) - set(called.data["squares"])) <= 2 * SHORT_LINE else None
    return None


def _unproved(record: DittleRecord, seen: BoardSighting) -> Judgement:
    text = phrase(
        "I cannot see all that has changed. Move your arms away, and set each die in the middle of a square."
    )
    patience = HIDDEN_PATIENCE
    if not seen.covered:
        text = phrase(
            "I cannot read {squares}. Set each die flat in the middle of its square.",
            squares=listed(sorted(seen.unknown)[:3]),
        )
        patience = ADVICE_PATIENCE
    # Hands that are putting something right are not in the way.
    return Judgement((calls.advised(text, 0),), patience if record.complaint else FOUL_WAIT, patience)


def _unexplained(
    record: DittleRecord, seen: BoardSighting, partial_views: PartialViews, other: OtherGame
) -> Judgement:
    foul = diagnose(record.match, record.position, record.leaving, seen)
    if record.may_roll and looks_like_rolling(seen, foul):
        return complaint(calls.advised(calls.ROLL_OR_ADOPT, 0), LOST_PATIENCE)
    in_other_game = _in_other_game(record, seen, partial_views, other)
    if record.question and in_other_game and in_other_game.events:
        return Judgement(wait=in_other_game.wait, in_other_game=in_other_game.events)
    if foul and foul.reason != SEVERAL:
        call = foul_verdict(record, foul, seen, [], ask=bool(in_other_game))
        return _unproved(record, seen) if call.events and may_hide_a_long_line(record, seen) else call
    if in_other_game:
        return _asked(record, seen)
    if not seen.unknown and not record.question:
        if verdict := _foul_after_a_move(record, seen) or _foul_instead_of_a_move(record, seen):
            return verdict
        if foul and len(fixes(record.position.layout, seen.dice, foul.squares)) <= FEW_DICE:
            # While two dice are being put right, the first call is enough.
            if not record.complaint:
                return complaint(calls.fouled(foul, seen.dice, 0), LOST_PATIENCE)
            if record.foul and record.foul.data["reason"] == SEVERAL:
                return NOTHING
    return lost(record, seen)


def _in_other_game(
    record: DittleRecord, seen: BoardSighting, partial_views: PartialViews, other: OtherGame
) -> Judgement | None:
    """What the sighting would mean in the other game, if it is legal there."""
    if record.game_confirmed or not (twin := other.record):
        return None
    if not out_of_step(twin, seen):
        return NOTHING
    line = sure_line(lines_that_fit(twin, seen, partial_views), twin, seen, partial_views)
    if not line or (not record.question and excuses_the_foul(line, record)):
        return None
    return played(twin, line, seen)


def _foul_after_a_move(record: DittleRecord, seen: BoardSighting) -> Judgement | None:
    """A legal move and a foul came with no clear view between them."""
    found = []
    for step in record.position.steps(record.position.layout.keys() - seen.dice.keys()):
        line = line_from(record).then(step)
        if step.arrival not in seen.dice.items():
            continue
        foul = diagnose(record.match, step.after, line.losers, seen)
        if foul and foul.reason != SEVERAL:
            first = calls.moved(record.match, record.ply + 1, step, line.leaving(seen), 0)
            found.append(foul_verdict(record, foul, seen, first))
    return found[0] if len(found) == 1 else None


def _foul_instead_of_a_move(record: DittleRecord, seen: BoardSighting) -> Judgement | None:
    """A die that seemed to have lost a clash was only in the air, and has come down where it may not."""
    step = record.checkpoints[-1].step
    if not step or step.move.removed != (step.move.target,):
        return None
    foul = diagnose(record.match, step.before, {}, seen)
    if not foul or foul.origin != step.move.origin:
        return None
    return foul_verdict(record, foul, seen, [calls.taken_back(record.match, record.checkpoints[-2], 0)])


def foul_verdict(
    record: DittleRecord, foul: Foul, seen: BoardSighting, first: list[Event], *, ask: bool = False
) -> Judgement:
    event = calls.fouled(foul, as_it_stands(record, seen), 0, asking=record.match if ask else None)
    standing = record.foul
    if standing and not first and all(standing.data[key] == event.data[key] for key in ("reason", "cure", "to")):
        return NOTHING
    return Judgement((*first, event), wait_for(FOUL_WAIT, seen))
