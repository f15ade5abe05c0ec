"""Follows a game of Battle or Clash from sightings and commands."""

import math
import re
from dataclasses import replace
from random import Random

from companion.errors import CompanionError
from companion.events import Choice, Command, Event, Json, Sound
from companion.match import Match
from companion.referee.base import Outcome, Referee
from companion.referee.dittle import calls, page
from companion.referee.dittle.explain import differences
from companion.referee.dittle.fouls import diagnose
from companion.referee.dittle.judge import FOUL_WAIT, Verdict, as_it_stands, judge_arranging, judge_play
from companion.referee.dittle.position import Look, side_of
from companion.referee.dittle.record import DRAW, SEATS, Record, side_named
from companion.rules.dittle import Side
from companion.rules.dittle.dice import FACES
from companion.vision.dittle.sighting import NO_BOARD, SQUARES, BoardSighting, RolledDie, diagram, rows_of

SECOND_HOLD_SECONDS = 10.0
REROLLED_SQUARES = 0.25
_BOARD_TEXT = re.compile(r"(?:[WB][1-6]|\.)(?: (?:[WB][1-6]|\.)){48}")


class DittleReferee(Referee[BoardSighting]):
    def __init__(self, match: Match, chance: Random) -> None:
        super().__init__(match, chance)
        self._seen = NO_BOARD
        self._settled: BoardSighting | None = None
        """The last sighting that held for a moment with nothing over the board."""
        self._verdict: Verdict | None = None
        self._since = 0.0
        self._judged = False
        self._arranging = True
        """The board has yet to be seen as the game has it."""
        self._may_have_moved = True
        """Whether a legal move counts even so."""
        self._advice = ""
        self._last_roll: tuple[RolledDie, ...] = ()
        self._stop_offered_at = -math.inf

    def reset(self) -> None:
        self.record = Record(self.match)

    def apply(self, event: Event) -> None:
        self.record.apply(event)
        self._judged = False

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
            verdict = self._judge(sighting)
            if verdict != self._verdict or bool(sighting.covered) != bool(self._seen.covered):
                self._since = t
            self._seen, self._verdict, self._judged = sighting, verdict, True
        if self._verdict and t - self._since >= self._verdict.wait:
            self._believe(self._verdict, t)

    def on_command(self, command: Command, t: float) -> None:
        if self.record.result:
            raise CompanionError("This game is over. Undo its end, or start a new one.")
        match command.name:
            case "tap":
                self._remind(t)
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
                    f"Dittle has no command {command.name[:40]!r}. Use adopt, move, stop or declare."
                )

    @property
    def outcome(self) -> Outcome:
        if not self.record.result:
            return Outcome()
        winner = side_named(self.record.result.data["winner"])
        return Outcome(over=True, winners=(SEATS[winner],) if winner else ())

    def view(self) -> Json:
        return page.view(self.match, self.record, self._settled, arranging=self._arranging, advice=self._advice)

    def sketch(self) -> str:
        return f"{diagram(rows_of(self.record.position.look))}\n{self.view()['headline']}"

    def choices(self) -> list[Choice]:
        return page.choices(self.record, self._settled)

    def overrules(self, call: Event) -> list[Choice]:
        return page.overrules(self.match, self.record, call)

    def _judge(self, seen: BoardSighting) -> Verdict:
        if self.record.rolling and self._is_new_roll(seen.roll):
            white, black = ([die.value for die in seen.roll if die.side == side] for side in Side)
            return Verdict((calls.rolled(self.match, white, black, 0),), FOUL_WAIT)
        if self._arranging or self.record.rolling:
            # Players who skip the roll and just move are followed.
            may_have_moved = self._may_have_moved or not self._arranging
            return judge_arranging(self.match, self.record, seen, may_have_moved=may_have_moved)
        return judge_play(self.match, self.record, seen)

    def _is_new_roll(self, roll: tuple[RolledDie, ...]) -> bool:
        """After a tie, both sides must have thrown again."""
        thrown = {
            die.side
            for die in roll
            if all(
                math.dist(die.at, old.at) > REROLLED_SQUARES or die.value != old.value for old in self._last_roll
            )
        }
        return len(thrown) == len(Side)

    def _believe(self, verdict: Verdict, t: float) -> None:
        self._verdict = None
        if not self._seen.covered:
            self._settled = self._seen
            # Setting out a game in progress may pass through a legal move. Setting out the start does not.
            self._may_have_moved &= len(self.record.stages) == 1
        if verdict.in_step:
            self._arranging, self._advice = False, self._advice if self._seen.covered else ""
        for event in verdict.events:
            if event.kind == "advice" and event.text == self._advice:
                continue
            self._advice = event.text if event.kind == "advice" else ""
            self.announce(replace(event, t=t))
            if event.kind == "roll":
                self._last_roll, self._arranging, self._may_have_moved = self._seen.roll, True, True
        if any(event.kind == "move" for event in verdict.events):
            self._end_if_over(t)

    def _ask_for_the_board(self) -> None:
        self._arranging, self._may_have_moved, self._advice = True, False, ""
        self._verdict, self._judged = None, False

    def _remind(self, t: float) -> None:
        self.announce(calls.advised(self.view()["headline"], t, Sound.FOUL if self.record.foul else Sound.TICK))

    def _hold(self, t: float) -> None:
        look = self._standing()
        if look != self.record.position.look or (self._arranging and self._seen.unknown):
            self._adopt(look, t)
        elif self.record.position.board.outcome or t - self._stop_offered_at <= SECOND_HOLD_SECONDS:
            self._stop(t)
        else:
            self._stop_offered_at = t
            self.announce(calls.advised("The board is as I have it. To stop the game here, hold again.", t))

    def _standing(self) -> Look:
        if self._seen.blind:
            raise CompanionError(
                "I cannot see the board. Uncover it or bring it back under the camera, then try again."
            )
        return as_it_stands(self.record, self._seen)

    def _adopt(self, look: Look, t: float) -> None:
        if not look:
            raise CompanionError("There are no dice on the board. Put them back, or put the game away.")
        position, seen = self.record.position, BoardSighting.from_rows(rows_of(look))
        foul = diagnose(position, {}, seen)
        if foul and foul.target and foul.origin != foul.target:
            turn: Side | None = side_of(look[foul.target]).opponent
        else:
            turn = position.turn if look == position.look else None
        self.announce(calls.adopted(self.match, position.adopting(look, turn), t))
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
        self._arranging = self._seen.blind or bool(differences(self.record.position.look, {}, self._seen))
        self._end_if_over(t)

    def _stop(self, t: float) -> None:
        self._end_if_over(t)
        if not self.record.result:
            position = self.record.position
            self.announce(calls.ended(self.match, position, position.board.leader, "agreed", t))

    def _end_if_over(self, t: float) -> None:
        if not self.record.result and (outcome := self.record.position.board.outcome):
            self.announce(calls.ended(self.match, self.record.position, outcome.winner, outcome.because, t))


def _board_in(command: Command) -> Look:
    text = command.text("board")
    if not _BOARD_TEXT.fullmatch(text):
        raise CompanionError('"adopt" needs "board" to be 49 squares from a7 to g1, each like "W6", "B3" or ".".')
    return BoardSighting.from_rows([text]).dice
