"""Follows a game of Battle or Clash from sightings and commands."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from companion.core.events import Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.referee.base import GameResult, Referee
from companion.referee.dittle import calls, page
from companion.referee.dittle.arranging import Arranging
from companion.referee.dittle.explain import as_it_stands, lines_that_fit
from companion.referee.dittle.fouls import diagnose
from companion.referee.dittle.judge import judge_play
from companion.referee.dittle.judgement import FOUL_WAIT, Judgement
from companion.referee.dittle.lines import differences, out_of_step
from companion.referee.dittle.opening import is_new_roll
from companion.referee.dittle.other_game import OtherGame
from companion.referee.dittle.partial_views import PartialViews
from companion.referee.dittle.position import Layout, side_of
from companion.referee.dittle.record import DRAW, SEATS, DittleRecord, as_begun, other_match, side_named
from companion.referee.dittle.words import TITLES
from companion.rules.dittle import Side
from companion.rules.dittle.dice import FACES
from companion.vision.core.observation import Streak
from companion.vision.dittle.sighting import NO_BOARD, SQUARES, BoardSighting, RolledDie, diagram, rows_of

SECOND_HOLD_SECONDS = 10.0
RESTING_ARM_SQUARES = 7
_BOARD_TEXT = re.compile(r"(?:[WB][1-6]|\.)(?: (?:[WB][1-6]|\.)){48}")


class DittleReferee(Referee[BoardSighting]):
    def __init__(self, match: Match, chance: Random) -> None:
        self._begun_as = match
        super().__init__(match, chance)
        self._seen = NO_BOARD
        self._settled: BoardSighting | None = None
        """The last sighting that held for a moment with nothing over the board."""
        self._verdict: Judgement | None = None
        self._streak: Streak[Judgement] = Streak()
        self._judged = False
        self._arranging: Arranging | None = Arranging(may_have_moved=True)
        """Until the board has been seen as the game has it."""
        self._advice = ""
        self._last_roll: tuple[RolledDie, ...] = ()
        self._stop_offered_at = -math.inf

    def reset(self) -> None:
        self.match = self._begun_as
        self.record = DittleRecord(self.match)
        self._other = OtherGame(self.record)
        self._partial_views = PartialViews()
        self._astray: set[str] = set()
        """The squares that were last seen to differ from the game."""
        self._astray_since = math.inf

    def restore(self, events: Iterable[Event]) -> None:
        events = list(events)
        self._begun_as = as_begun(self._begun_as, events)
        super().restore(events)

    def apply(self, event: Event) -> None:
        checkpoints = self.record.checkpoints
        self.record.apply(event)
        self.match, self._judged, self._astray_since = self.record.match, False, math.inf
        if self.record.checkpoints is not checkpoints:
            self._partial_views = PartialViews()

    def on_begin(self, t: float) -> None:
        self.announce(calls.started(self.match, self.record, t))

    def on_resume(self, t: float) -> None:
        # The power may have failed between a last move and its result.
        self._end_if_over(t)

    def on_undo(self, t: float) -> None:
        self._ask_for_the_board()

    def on_sight(self, sighted: bool, t: float) -> None:
        super().on_sight(sighted, t)
        self._seen, self._settled, self._verdict, self._judged = NO_BOARD, None, None, False

    def on_sighting(self, sighting: BoardSighting, t: float) -> None:
        if self.record.result:
            return
        if not self._judged or (sighting is not self._seen and sighting != self._seen):
            self._take_note(sighting, t)
            self._seen, self._verdict, self._judged = sighting, self._judge(sighting), True
        verdict, held = self._verdict, self._streak.held(self._verdict, t)
        if verdict and held >= verdict.wait and max(t - self._astray_since, 0) >= verdict.patience:
            self._believe(verdict, t)

    def on_command(self, command: Command, t: float) -> None:
        if self.record.result:
            raise CompanionError("This game is over. Undo its end, or start a new one.")
        match command.name:
            case "tap" | "keep" if self.record.question:
                self.announce(calls.kept(self.match, t))
            case "keep":
                raise CompanionError("Nothing has been asked. Play on.")
            case "tap":
                self._remind(t)
            case "hold" if self.record.question:
                self._switch(t)
            case "switch":
                self._switch(t)
            case "hold":
                self._hold(t)
            case "adopt":
                self._adopt(_board_in(command) if "board" in command.args else self._standing(), t)
            case "move":
                self._move(command, t)
            case "stop":
                self._stop(t)
            case "declare":
                winner = side_named(command.word("winner", [*Side, DRAW]))
                self.announce(calls.ended(self.match, self.record.position, winner, "declared", t))
            case _:
                raise CompanionError(
                    f"Dittle has no command {command.name[:40]!r}. Use adopt, move, switch, keep, stop or declare."
                )

    @property
    def outcome(self) -> GameResult:
        if not self.record.result:
            return GameResult()
        winner = side_named(self.record.result.data["winner"])
        return GameResult(over=True, winners=(SEATS[winner],) if winner else ())

    def view(self) -> Json:
        return page.view(self.record, self._settled, arranging=bool(self._arranging), advice=self._advice)

    def sketch(self) -> str:
        return f"{diagram(rows_of(self.record.position.layout))}\n{self.view()['headline']}"

    def choices(self) -> list[Choice]:
        return page.choices(self.record, self._settled)

    def hold_overrides(self) -> bool:
        record = self.record
        if record.result or record.question:
            return False
        # A foul is on the board a moment before it is called.
        return bool(record.foul or (not record.lost and not self._arranging and out_of_step(record, self._seen)))

    def overrules(self, call: Event) -> list[Choice]:
        return page.overrules(self.record, call, may_switch=call.kind == "game_over" and bool(self._other.record))

    def _take_note(self, seen: BoardSighting, t: float) -> None:
        self._partial_views.add(seen, self.record.position.layout)
        if wrong := out_of_step(self.record, seen):
            self._astray, self._astray_since = set(wrong), min(self._astray_since, t)
        elif self._astray.isdisjoint(seen.unknown):
            self._astray_since = math.inf

    def _judge(self, seen: BoardSighting) -> Judgement:
        record = self.record
        if self._shows_a_roll(seen):
            white, black = ([die.value for die in seen.roll if die.side == side] for side in Side)
            return Judgement((calls.rolled(self.match, white, black, 0),), FOUL_WAIT)
        if self._arranging:
            return self._arranging.judge(record, seen, self._partial_views)
        return judge_play(record, seen, self._partial_views, self._other)

    def _shows_a_roll(self, seen: BoardSighting) -> bool:
        """Where no roll was asked for, two moves by each side are not one."""
        if not self.record.may_roll or not is_new_roll(seen.roll, self._last_roll):
            return False
        return self.record.rolling or not lines_that_fit(self.record, seen, self._partial_views)

    def _believe(self, verdict: Judgement, t: float) -> None:
        self._verdict, seen = None, self._seen
        self._streak.held(None, t)
        if len(seen.covered) <= (RESTING_ARM_SQUARES if self._arranging or verdict.events else 0):
            self._settled = seen
            if self._arranging and self._arranging.settle(self.record, seen):
                self._judged = False
        if verdict.in_other_game:
            self._other.follow(replace(event, t=t) for event in verdict.in_other_game)
            self._judged = False
        if verdict.in_step and not seen.covered:
            self._advice = ""
        for event in verdict.events:
            if event.kind == "advice" and event.text == self._advice:
                continue
            self._advice = event.text if event.kind == "advice" else ""
            self.announce(replace(event, t=t))
            if event.kind == "roll":
                self._last_roll, self._arranging = seen.roll, Arranging(may_have_moved=True)
        if verdict.in_step and self._arranging:
            # Until the roll, dice may leave their rows and lie anywhere.
            self._arranging = Arranging(may_have_moved=True) if self.record.rolling else None
            self._judged &= self.record.rolling
        if any(event.kind == "move" for event in verdict.events):
            self._end_if_over(t)

    def _ask_for_the_board(self) -> None:
        self._arranging, self._advice = Arranging(may_have_moved=False), ""
        self._verdict, self._judged = None, False

    def _switch(self, t: float) -> None:
        other = other_match(self.match)
        if not (twin := self.record.played_as(other)):
            raise CompanionError(
                f"The moves so far are not legal in {TITLES[other.game]}. Put this game away and start that one."
            )
        moves = self._other.moves
        leaving = {at: cell for at, cell in twin.leaving.items() if self._seen.dice.get(at) == cell}
        for event in (calls.switched(self.match, twin, leaving, t), *moves):
            self.announce(replace(event, t=t, sound=None) if event in moves else event)
        self._arranging, self._advice = None, ""
        self._end_if_over(t)

    def _remind(self, t: float) -> None:
        self.announce(calls.advised(self.view()["headline"], t, Sound.FOUL if self.record.foul else Sound.TICK))

    def _hold(self, t: float) -> None:
        layout = self._standing()
        if layout != self.record.position.layout or (self._arranging and self._seen.unknown):
            self._adopt(layout, t)
        elif self.record.position.board.outcome or t - self._stop_offered_at <= SECOND_HOLD_SECONDS:
            self._stop(t)
        else:
            self._stop_offered_at = t
            self.announce(calls.advised("The board is as I have it. To stop the game here, hold again.", t))

    def _standing(self) -> Layout:
        if self._seen.blind:
            raise CompanionError(
                "I cannot see the board. Uncover it or bring it back under the camera, then try again."
            )
        return as_it_stands(self.record, self._seen)

    def _adopt(self, layout: Layout, t: float) -> None:
        if not layout:
            raise CompanionError("There are no dice on the board. Put them back, or put the game away.")
        position, seen = self.record.position, BoardSighting.from_rows(rows_of(layout))
        foul = diagnose(position, {}, seen)
        if foul and foul.target and foul.origin != foul.target:
            turn: Side | None = side_of(layout[foul.target]).opponent
        else:
            turn = position.turn if layout == position.layout else None
        self.announce(calls.adopted(self.match, position.adopting(layout, turn), t))
        self._after_correction(t)

    def _move(self, command: Command, t: float) -> None:
        ply = (
            command.number("ply", range(1, self.record.ply + 2)) if "ply" in command.args else self.record.ply + 1
        )
        origin, target, top = (
            command.word("from", SQUARES),
            command.word("to", SQUARES),
            command.number("top", FACES),
        )
        step = self.record.before(ply)[-1].position.find_step(origin, target, top)
        if step is None:
            raise CompanionError(f"No legal move goes from {origin} to {target} and shows {top}. Choose another.")
        for event in calls.moved(self.match, ply, step, {}, t, amended=ply <= self.record.ply):
            self.announce(event)
        self._after_correction(t)

    def _after_correction(self, t: float) -> None:
        self._ask_for_the_board()
        if not self._seen.blind and not differences(self.record.position.layout, {}, self._seen):
            self._arranging = None
        self._end_if_over(t)

    def _stop(self, t: float) -> None:
        self._end_if_over(t)
        if not self.record.result:
            position = self.record.position
            self.announce(calls.ended(self.match, position, position.board.leader, "agreed", t))

    def _end_if_over(self, t: float) -> None:
        if not self.record.result and (outcome := self.record.position.board.outcome):
            self.announce(calls.ended(self.match, self.record.position, outcome.winner, outcome.because, t))


def _board_in(command: Command) -> Layout:
    text = command.text("board")
    if not _BOARD_TEXT.fullmatch(text):
        raise CompanionError('"adopt" needs "board" to be 49 squares from a7 to g1, each like "W6", "B3" or ".".')
    return BoardSighting.from_rows([text]).dice
