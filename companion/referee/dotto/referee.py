"""Dotto's referee: starts rounds, passes turns, and says who loses at the buzzer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, inf
from random import Random

from companion.core.events import HOLD, TAP, Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.phrases import phrase, sentences
from companion.referee.base import Alarm, GameResult, Referee
from companion.referee.dotto import calls, choices, corrections, words
from companion.referee.dotto.follower import Follower, Pass
from companion.referee.dotto.record import COMPLETE, COUNTED, OVERRULED, TOLD, DottoRecord, Phase
from companion.referee.dotto.timer import LATENCY, LEAD_IN, PHOTO_FINISH, Coverage, Timer
from companion.rules.dotto import DottoState
from companion.vision.dotto.sighting import REVERSE, DottoSighting

_NEVER = 86400.0  # seconds, for a replayed round that never reached its buzzer
_COMMANDS = ("pass", "reverse", "done", "set_turn", "set_loser")


class DottoReferee(Referee[DottoSighting]):
    looks_back = 1.9

    def __init__(self, match: Match, chance: Random) -> None:
        super().__init__(match, chance)
        self._follower = Follower(strict=match.rules.get("strict", False))
        self._timer: Timer | None = None
        self._coverage = Coverage(0.0)
        self._buzzed_at = -inf
        self._now = 0.0
        self._replayed_deadlines: list[float] = [match.rules["buzz_at"]] if match.rules["buzz_at"] else []
        self._rejoined = False
        self._swatches: Mapping[str, str] = {}

    def reset(self) -> None:
        self._record = DottoRecord(self.match)

    def apply(self, event: Event) -> None:
        self._record.apply(event)

    @property
    def _standing(self) -> DottoState:
        return self._record.standing

    def on_begin(self, t: float) -> None:
        """Nothing happens until the first tap."""

    def on_resume(self, t: float) -> None:
        if self._record.phase is Phase.RUNNING:
            self._abandon(t, phrase("The round was cut off."))

    def can_rejoin(self) -> bool:
        return self._follower.card is None

    def on_rejoin(self, t: float, alarms: Sequence[float]) -> None:
        self._rejoined, self._replayed_deadlines = True, list(alarms)
        if self._record.phase is Phase.RUNNING:
            # Its buzzer may have rung already, with the verdict still to come.
            self._start_timer(t, after=t - PHOTO_FINISH - LATENCY)

    def on_undo(self, t: float) -> None:
        if self._timer is None:
            if self._record.phase is Phase.RUNNING:
                self._abandon(t, phrase("The round is taken back."))
        elif self._record.phase is Phase.OVER:
            self._stop_timer()
        else:
            if self._record.phase is not Phase.RUNNING:
                self.announce(calls.start(self.match, self._record, t, t, None))
            self._follower.follow_record(self._record.card_spent_at)
            self._give_head_start(t)

    def on_sight(self, sighted: bool, t: float) -> None:
        super().on_sight(sighted, t)
        if sighted:
            self._follower.look_afresh()
        elif self._timer:
            self._coverage.interrupted = True
        elif t < self._buzzed_at and self._record.losers.get(self._record.round):
            # A covered camera takes a moment to notice, and the buzzer fell within that moment.
            self._announce_loss(self._buzzed_at, "ruling", self._record.round, None, "unwatched")
            self._buzzed_at = -inf

    def on_sighting(self, sighting: DottoSighting, t: float) -> None:
        if sighting.swatches is not self._swatches:
            self._note_colours(sighting.swatches, t)
        timer, self._now = self._timer, max(self._now, t)
        if timer is None:
            self._follower.see(sighting, t)
            return
        self._coverage.see(sighting, t, timer.deadline)
        timer.rung |= t >= timer.deadline
        holdup = self._holdup
        for passed in self._follower.see(sighting, t, timer.deadline):
            if passed.at > timer.deadline:
                close = self._coverage.hidden_at_buzzer and passed.at <= timer.deadline + PHOTO_FINISH
                self._call_round(timer, t, too_close=close)
                return
            self._pass_turn(passed, t)
        if self._holdup and self._holdup != holdup and not timer.rung:
            self.announce(calls.holdup(self.match, self._record, self._holdup, t))
        if t >= timer.deadline and not self._verdict_may_change(timer, t):
            self._call_round(timer, t)

    def on_time(self, t: float) -> None:
        timer, self._now = self._timer, max(self._now, t)
        if timer is None or t < timer.deadline:
            return
        timer.rung = True
        if self._coverage.absent(timer.deadline) or t >= _last_word(timer):
            self._call_round(timer, t)

    @property
    def wakes_at(self) -> float | None:
        if self._timer is None:
            return None
        if self._timer.rung:
            return _last_word(self._timer)
        if not self.sighted and (left := self._head_start_left):
            # With no frames to tell the time, the page's countdown needs a wake each second.
            return min(self._head_start_ends - left + 1, self._timer.deadline)
        return self._timer.deadline

    @property
    def alarm(self) -> Alarm | None:
        return Alarm(self._timer.deadline, Sound.TIME_UP) if self._timer else None

    def on_command(self, command: Command, t: float) -> None:
        match command.name:
            case TAP.name:
                if self._timer is None and not self._standing.over:
                    self._start_round(t)
                elif (self._holdup == "question" or self._counting) and self._timer and t < self._timer.deadline:
                    self._pass_by_hand(COUNTED if self.match.is_practice else TOLD, t)
            case HOLD.name:
                if self._timer and t < self._timer.deadline:
                    self._abandon(t, phrase("The round is abandoned."))
            case "pass" | "reverse" | "done":
                self._pass_by_hand({"pass": TOLD, "reverse": REVERSE, "done": COUNTED}[command.name], t)
            case "set_turn":
                self._announce_turn(calls.told_turn(self.match, self._record, command), Pass(OVERRULED, t), t)
            case "set_loser":
                self._announce_loss(t, "ruling", *calls.told_loser(self.match, self._record, command), TOLD)
            case _:
                unknown = phrase("{game} has no command {command}.", game="Dotto", command=repr(command.name[:40]))
                raise CompanionError(sentences(unknown, cure_for(command.name, _COMMANDS)))

    @property
    def _counting(self) -> bool:
        """Somebody who practises with no camera says when each card is done."""
        return self.match.is_practice and not self.sighted

    def _note_colours(self, swatches: Mapping[str, str], t: float) -> None:
        for name in [name for name in swatches if self._swatches and name not in self._swatches]:
            self.announce(calls.new_colour(name, t))
        self._swatches = swatches or self._swatches

    @property
    def _holdup(self) -> str:
        """What holds up the turn, as the kind of event that says so."""
        return "question" if self._follower.in_doubt else "foul" if self._follower.fouled else ""

    def _start_round(self, t: float) -> None:
        self._start_timer(t, after=t)
        self.announce(calls.start(self.match, self._record, t, t + LEAD_IN, Sound.START))
        self._give_head_start(t)
        for passed in self._follower.begin_round(t):
            self._pass_turn(passed, t)

    def _start_timer(self, t: float, *, after: float) -> None:
        rules, replayed = self.match.rules, self._replayed_deadlines
        if self._rejoined:
            self._timer = Timer(min((at for at in replayed if at > after), default=t + _NEVER), fixed=True)
        elif replayed:
            self._timer = Timer(max(t, replayed.pop()), fixed=True)
        else:
            self._timer = Timer.drawn(self.chance.uniform(rules["timer_min"], rules["timer_max"]), t)
        self._coverage = Coverage(t)

    def _abandon(self, t: float, why: str) -> None:
        self._stop_timer()
        self.announce(calls.abandoned(self._record, why, t))

    def _stop_timer(self) -> None:
        self._timer = None
        self._follower.end_round()

    def _head_start(self, player: int) -> int:
        """Only the excess over the least handicap counts, so that the timer always runs for someone."""
        handicaps: list[int] = self.match.rules["handicap"]
        return handicaps[player - 1] - min(handicaps[other - 1] for other in self._standing.players_in)

    @property
    def _head_start_ends(self) -> float:
        return self._record.turn_began + self._head_start(self._standing.turn)

    @property
    def _head_start_left(self) -> int:
        """In whole seconds. It rests on the turn alone, and so gives nothing of the deadline away."""
        if self._timer is None or self._timer.rung:
            return 0
        return max(
            0, min(ceil(round(self._head_start_ends - self._now, 3)), self._head_start(self._standing.turn))
        )

    def _give_head_start(self, t: float) -> None:
        self._now = max(self._now, t)
        if self._timer:
            self._timer.pause_until(self._head_start_ends, t)

    def _pass_turn(self, passed: Pass, t: float) -> None:
        after = self._standing.reversed() if passed.because == REVERSE else self._standing.passed()
        self._announce_turn(after, passed, t)

    def _announce_turn(self, after: DottoState, passed: Pass, t: float) -> None:
        turn = calls.turn(self.match, self._record, after, passed, t)
        earlier = (passed.at,) if passed.because == "unseen" and t - passed.at < self.looks_back else ()
        # A turn confirmed after the buzzer must not cut the buzzer short.
        quiet = self._timer is not None and self._timer.rung
        self.announce(replace(turn, sound=None if quiet else turn.sound, also_seen_at=earlier))
        self._give_head_start(t)

    def _pass_by_hand(self, because: str, t: float) -> None:
        if self._timer is None or t >= self._timer.deadline:
            raise CompanionError(phrase("No round is running. Press the button to start one."))
        for passed in [Pass(because, t), *self._follower.drop_card(t)]:
            self._pass_turn(passed, t)

    def _verdict_may_change(self, timer: Timer, t: float) -> bool:
        if t >= _last_word(timer):
            return False
        may_finish = self._coverage.hidden_at_buzzer and t < timer.deadline + PHOTO_FINISH
        return self._follower.confirming or (may_finish and self._follower.card is not None)

    def _call_round(self, timer: Timer, t: float, *, too_close: bool = False) -> None:
        for passed in self._follower.give_up_waiting():
            self._pass_turn(passed, t)
        because = self._reason(timer.deadline, too_close)
        self._stop_timer()
        self._buzzed_at = timer.deadline
        loser = self._standing.turn if because == "time" else None
        earlier = tuple(at for at in self._coverage.last_before_buzzer if t - at < self.looks_back)
        self._announce_loss(t, "buzz", self._record.round, loser, because, earlier)

    def _reason(self, deadline: float, too_close: bool) -> str:
        if self.match.is_practice:
            return "time"
        if self._follower.in_doubt or not self._coverage.saw_until(deadline):
            return "unwatched"
        if too_close and self.match.rules["too_close"] == "replay":
            return "too_close"
        head_start = self._head_start(self._standing.turn)
        return "handicap" if head_start and deadline < self._head_start_ends else "time"

    def _announce_loss(
        self, t: float, kind: str, number: int, loser: int | None, because: str, earlier: tuple[float, ...] = ()
    ) -> None:
        after = self._record.after_loss(number, loser)
        text = words.loss_text(self.match, because, loser, after, watched=self._coverage.watched)
        data = {"loser": loser, "because": because, "round": number}
        sound = None if kind == "buzz" else Sound.QUESTION if because == "unwatched" else Sound.ACCEPTED
        self.announce(Event(t, kind, text, data, sound, call=True, also_seen_at=earlier))
        if self._standing.over:
            if self._record.in_round:
                self._abandon(t, phrase("That ends the game."))
            self.announce(calls.result(self.match, self._record, t))

    def call_corrected_by(self, command: Command, events: Sequence[Event]) -> Event | None:
        if not corrections.gives_the_turn_back(command, self._record):
            return None
        return next(event for event in reversed(events) if event.kind == "turn")

    def correct(self, call: Event, command: Command, later: Sequence[Event], t: float) -> list[Event]:
        correction = corrections.corrected(self.match, self._record, call, command, later)
        self.announce(correction)
        for event in later:
            self.repeat(event)
        number, player = correction.data["round"], correction.data.get("player")
        if corrections.was_on_turn_at_the_buzzer(correction, later) and player in self._record.could_lose(number):
            self._announce_loss(t, "ruling", number, player, TOLD)
        return []

    def repeat(self, event: Event) -> bool:
        if event.kind in ("buzz", "ruling") and (loser := event.data["loser"]):
            after = self._record.after_loss(event.data["round"], loser)
            self.announce(replace(event, text=words.loss_text(self.match, event.data["because"], loser, after)))
        elif event.kind != "game_over":
            self.announce(event)
        elif self._standing.over:
            self.announce(calls.result(self.match, self._record, event.t))
        return True

    def truth(self, call: Event, command: Command, sighting: DottoSighting) -> Json | None:
        if command != corrections.WAS_COMPLETE:
            return {"complete": False} if call.data["because"] == COMPLETE and sighting.complete else None
        # After an unseen pattern, the frame already shows the next card.
        missed = call.data["because"] != "unseen" and sighting.comparison and not sighting.complete
        return {"complete": True} if missed else None

    def truth_now(self, command: Command, sighting: DottoSighting) -> Json | None:
        """A tap that passes a watched turn has answered the question whether the grid matches."""
        turn = self._record.last_turn
        answered = command.name == TAP.name and turn and turn.data["because"] in (TOLD, COUNTED)
        return {"complete": True} if answered and sighting.comparison and not sighting.complete else None

    @property
    def outcome(self) -> GameResult:
        winner = self._standing.winner
        times = {player: tuple(times) for player, times in self._record.times.items()}
        return GameResult(self._standing.over, (winner,) if winner else (), times)

    def view(self) -> Json:
        card, player, left = self._follower.card, self._standing.turn, self._head_start_left
        return words.view(self.match, self._record, self._holdup) | {
            "card": words.card_view(card, self._follower.verdict, self._swatches) if card else None,
            "special": None if card else words.special_view(self._record),
            "head_start": {"player": player, "left": left, "seconds": self._head_start(player)} if left else None,
        }

    def sketch(self) -> str:
        return words.sketch(self.view())

    def choices(self) -> list[Choice]:
        return choices.now(self.match, self._record, asking=self._holdup == "question", counting=self._counting)

    def hold_overrides(self) -> bool:
        return self._timer is not None and not self._timer.rung

    def overrules(self, call: Event) -> list[Choice]:
        return choices.overruling(self.match, self._record, call, sighted=self.sighted)


def _last_word(timer: Timer) -> float:
    """By when the round is called, whatever the camera has or has not shown."""
    return timer.deadline + PHOTO_FINISH + LATENCY
