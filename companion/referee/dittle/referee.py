"""Follows a game of Battle or Clash from sightings and commands."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from companion.core.events import Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.referee.base import GameResult, Referee
from companion.referee.dittle import calls, corrections, page
from companion.referee.dittle.arranging import Arranging
from companion.referee.dittle.explain import as_it_stands, lines_that_fit
from companion.referee.dittle.fouls import diagnose
from companion.referee.dittle.judge import judge_play
from companion.referee.dittle.judgement import FOUL_WAIT, Judgement
from companion.referee.dittle.lines import out_of_step
from companion.referee.dittle.opening import is_new_roll
from companion.referee.dittle.other_game import OtherGame
from companion.referee.dittle.partial_views import PartialViews
from companion.referee.dittle.position import Layout, forget_steps, side_of
from companion.referee.dittle.record import DRAW, SEATS, DittleRecord, as_begun, other_match, side_named
from companion.referee.dittle.words import TITLES
from companion.rules.dittle import Side
from companion.vision.core.observation import Streak
from companion.vision.dittle.sighting import NO_BOARD, SQUARES, BoardSighting, RolledDie, diagram, rows_of

SECOND_HOLD_SECONDS = 10.0
RESTING_ARM_SQUARES = 7
_BOARD_TEXT = re.compile(r"(?:[WB][1-6]|\.)(?: (?:[WB][1-6]|\.)){48}")


class DittleReferee(Referee[BoardSighting]):
    commands: tuple[str, ...] = ("adopt", "move", "top", "switch", "keep", "stop", "declare")

    def __init__(self, match: Match, chance: Random) -> None:
        self._begun_as = match
        super().__init__(match, chance)
        self._read = NO_BOARD
        """What the camera makes of the board."""
        self._seen = NO_BOARD
        """The same, with the tops that people gave."""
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
        forget_steps()
        self.announce(calls.started(self.match, self.record, t))

    def on_resume(self, t: float) -> None:
        forget_steps()
        # The power may have failed between a last move and its result.
        self._end_if_over(t)

    def on_undo(self, t: float) -> None:
        self._ask_for_the_board()

    def on_correction(self, t: float) -> None:
        # While the table was complaining, the players may well have played on.
        self._ask_for_the_board(may_have_moved=True)
        self._go_on_if_right(t)

    def on_sight(self, sighted: bool, t: float) -> None:
        super().on_sight(sighted, t)
        self._read = self._seen = NO_BOARD
        self._settled, self._verdict, self._judged = None, None, False

    def on_sighting(self, sighting: BoardSighting, t: float) -> None:
        if self.record.result:
            return
        if not self._judged or (sighting is not self._read and sighting != self._read):
            self._read, self._seen = sighting, self.record.as_told(sighting)
            self._take_note(self._seen, t)
            self._verdict, self._judged = self._judge(self._seen), True
        verdict, held = self._verdict, self._streak.held(self._verdict, t)
        if verdict and held >= verdict.wait and max(t - self._astray_since, 0) >= verdict.patience:
            self._believe(verdict, t)

    def on_command(self, command: Command, t: float) -> None:
        if self.record.result:
            raise CompanionError(phrase("This game is over. Undo its end, or start a new one."))
        match command.name:
            case "tap" | "keep" if self.record.question:
                self.announce(calls.kept(self.match, t))
            case "keep":
                raise CompanionError(phrase("Nothing has been asked. Play on."))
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
                self._tell(corrections.told_move(self.record, command, self._seen, t), t)
            case "top":
                self._tell([corrections.told_top(self.record, command, t)], t)
            case "stop":
                self._stop(t)
            case "declare":
                winner = side_named(command.word("winner", [*Side, DRAW]))
                self.announce(calls.ended(self.match, self.record.position, winner, "declared", t))
            case _:
                unknown = phrase(
                    "{game} has no command {command}.", game="Dittle", command=repr(command.name[:40])
                )
                raise CompanionError(sentences(unknown, cure_for(command.name, self.commands)))

    def call_corrected_by(self, command: Command, events: Sequence[Event]) -> Event | None:
        """A top that is given for the die of a standing foul shows that there was no foul."""
        foul, args = self.record.foul, command.args
        square = {"top": args.get("square"), "move": None if "ply" in args else args.get("to")}.get(command.name)
        if foul and square in foul.data["squares"]:
            return next(event for event in reversed(events) if event.kind == "foul")
        return None

    def correct(self, call: Event, command: Command, later: Sequence[Event], t: float) -> list[Event]:
        if call.kind not in ("move", "foul", "game_over") or command.name not in (
            "move",
            "top",
            "adopt",
            "declare",
        ):
            raise CompanionError(phrase("That call cannot be corrected like that. Choose one of its buttons."))
        retelling = corrections.Retelling(self.record, self.announce)
        self._read = self._seen = corrections.board_of(call) if "board" in call.data else NO_BOARD
        self.on_command(command, call.t)
        return retelling.lost_after(call, later)

    def truth(self, call: Event, command: Command, sighting: BoardSighting) -> Json | None:
        return corrections.truth(self.record, call, command, sighting) if "board" in call.data else None

    def truth_now(self, command: Command, sighting: BoardSighting) -> Json | None:
        seen = self.record.as_told(sighting)
        if (
            command.name not in ("move", "top")
            or seen == sighting
            or seen.covered
            or out_of_step(self.record, seen)
        ):
            return None
        return {"board": rows_of(dict(zip(SQUARES, seen.cells, strict=True)))}

    @property
    def outcome(self) -> GameResult:
        if not self.record.result:
            return GameResult()
        winner = side_named(self.record.result.data["winner"])
        return GameResult(over=True, winners=(SEATS[winner],) if winner else ())

    def view(self) -> Json:
        arranging = self.sighted and bool(self._arranging)
        return page.view(self.record, self._settled, arranging=arranging, advice=self._advice)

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

    def _ask_for_the_board(self, *, may_have_moved: bool = False) -> None:
        self._arranging, self._advice = Arranging(may_have_moved=may_have_moved), ""
        self._seen, self._verdict, self._judged = self.record.as_told(self._read), None, False
        self._settled = self._settled and self.record.as_told(self._settled)

    def _switch(self, t: float) -> None:
        other = other_match(self.match)
        if not (twin := self.record.played_as(other)):
            raise CompanionError(
                phrase(
                    "The moves so far are not legal in {game}. Put this game away and start that one.",
                    game=TITLES[other.game],
                )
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
        else:
            self._offer_to_stop(t)

    def _offer_to_stop(self, t: float) -> None:
        if self.record.position.board.outcome or t - self._stop_offered_at <= SECOND_HOLD_SECONDS:
            self._stop(t)
        else:
            self._stop_offered_at = t
            self.announce(
                calls.advised(phrase("The board is as I have it. To stop the game here, hold again."), t)
            )

    def _standing(self) -> Layout:
        if self._seen.blind:
            raise CompanionError(phrase("I cannot see the board. Uncover it, or bring it back under the camera."))
        return as_it_stands(self.record, self._seen)

    def _adopt(self, layout: Layout, t: float) -> None:
        if not layout:
            raise CompanionError(phrase("There are no dice on the board. Put them back, or put the game away."))
        position, seen = self.record.position, BoardSighting.from_rows(rows_of(layout))
        foul = diagnose(self.match, position, {}, seen)
        if foul and foul.target and foul.origin != foul.target:
            turn: Side | None = side_of(layout[foul.target]).opponent
        else:
            turn = position.turn if layout == position.layout else None
        self.announce(calls.adopted(self.match, self.record.adopting(layout, turn), t))
        self._ask_for_the_board()
        self._go_on_if_right(t)

    def _tell(self, events: Iterable[Event], t: float) -> None:
        for event in events:
            self.announce(event)
        self.on_correction(t)

    def _go_on_if_right(self, t: float) -> None:
        if not self._seen.blind and not out_of_step(self.record, self._seen):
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
        raise CompanionError(
            phrase('"adopt" needs "board" to be 49 squares from a7 to g1, each like "W6", "B3" or ".".')
        )
    return BoardSighting.from_rows([text]).dice
