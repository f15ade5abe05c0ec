"""Dotto's referee: starts rounds, passes turns, and says who loses at the buzzer."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from random import Random

from companion.core.events import HOLD, TAP, Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.errors import CompanionError
from companion.referee.base import Alarm, GameResult, Referee
from companion.referee.dotto import choices, words
from companion.referee.dotto.choices import NOBODY
from companion.referee.dotto.follower import Follower, Pass
from companion.referee.dotto.record import DottoRecord, Phase
from companion.referee.dotto.timer import LATENCY, LEAD_IN, PHOTO_FINISH, Coverage, Timer
from companion.rules.dotto import DottoState
from companion.vision.dotto.sighting import REVERSE, DottoSighting


class DottoReferee(Referee[DottoSighting]):
    looks_back = 1.9

    def __init__(self, match: Match, chance: Random) -> None:
        super().__init__(match, chance)
        self._follower = Follower(strict=match.rules.get("strict", False))
        self._timer: Timer | None = None
        self._coverage = Coverage(0.0)
        self._buzzed_at = -inf
        self._replayed_deadline: float = match.rules["buzz_at"]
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
            self._abandon(t, "The round was cut off.")

    def on_undo(self, t: float) -> None:
        if self._timer is None:
            if self._record.phase is Phase.RUNNING:
                self._abandon(t, "The round is taken back.")
        elif self._record.phase is Phase.OVER:
            self._stop_timer()
        else:
            if self._record.phase is not Phase.RUNNING:
                self._announce_start(t, t, None)
            self._follower.dispute(t)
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
        timer = self._timer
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
            self._announce_holdup(t)
        if t >= timer.deadline and not self._verdict_may_change(timer, t):
            self._call_round(timer, t)

    def on_time(self, t: float) -> None:
        timer = self._timer
        if timer is None or t < timer.deadline:
            return
        timer.rung = True
        if self._coverage.absent(timer.deadline) or t >= _last_word(timer):
            self._call_round(timer, t)

    @property
    def wakes_at(self) -> float | None:
        if self._timer is None:
            return None
        return _last_word(self._timer) if self._timer.rung else self._timer.deadline

    @property
    def alarm(self) -> Alarm | None:
        return Alarm(self._timer.deadline, Sound.TIME_UP) if self._timer else None

    def on_command(self, command: Command, t: float) -> None:
        match command.name:
            case TAP.name:
                if self._timer is None and not self._standing.over:
                    self._start_round(t)
                elif self._holdup == "question" and self._timer and t < self._timer.deadline:
                    self._pass_by_hand("pass", t)
            case HOLD.name:
                if self._timer and t < self._timer.deadline:
                    self._abandon(t, "The round is abandoned.")
            case "pass" | "reverse":
                self._pass_by_hand(command.name, t)
            case "set_turn":
                self._set_turn(command, t)
            case "set_loser":
                self._set_loser(command, t)
            case _:
                raise CompanionError(
                    f"Dotto has no command {command.name[:40]!r}. Use pass, reverse, set_turn or set_loser."
                )

    def _note_colours(self, swatches: Mapping[str, str], t: float) -> None:
        for name in [name for name in swatches if self._swatches and name not in self._swatches]:
            self.announce(Event(t, "colour", f"I have learned a new colour: {name}.", {"name": name}))
        self._swatches = swatches or self._swatches

    @property
    def _holdup(self) -> str:
        """What holds up the turn, as the kind of event that says so."""
        return "question" if self._follower.in_doubt else "foul" if self._follower.fouled else ""

    def _announce_holdup(self, t: float) -> None:
        player, sound = self._standing.turn, Sound.FOUL if self._holdup == "foul" else Sound.QUESTION
        data = {"player": player, "round": self._record.round}
        self.announce(Event(t, self._holdup, words.holdup_text(self.match, self._holdup, player), data, sound))

    def _start_round(self, t: float) -> None:
        rules = self.match.rules
        if self._replayed_deadline:
            self._timer, self._replayed_deadline = Timer(max(t, self._replayed_deadline), fixed=True), 0.0
        else:
            self._timer = Timer.drawn(self.chance.uniform(rules["timer_min"], rules["timer_max"]), t)
        self._coverage = Coverage(t)
        self._announce_start(t, t + LEAD_IN, Sound.START)
        self._give_head_start(t)
        for passed in self._follower.begin_round(t):
            self._pass_turn(passed, t)

    def _announce_start(self, t: float, timer_starts: float, sound: Sound | None) -> None:
        number, player = self._record.round + 1, self._standing.turn
        data = {"round": number, "player": player, "timer_starts": round(timer_starts, 3)}
        self.announce(Event(t, "start", f"Round {number}. {self.match.name(player)} starts.", data, sound))

    def _abandon(self, t: float, why: str) -> None:
        self._stop_timer()
        data = {"round": self._record.round}
        self.announce(Event(t, "abandoned", f"{why} Nobody loses a token.", data, Sound.ACCEPTED))

    def _stop_timer(self) -> None:
        self._timer = None
        self._follower.end_round()

    def _head_start(self, player: int) -> float:
        """Only the excess over the least handicap counts, so that the timer always runs for someone."""
        handicaps: list[int] = self.match.rules["handicap"]
        return handicaps[player - 1] - min(handicaps[other - 1] for other in self._standing.players_in)

    def _give_head_start(self, t: float) -> None:
        if self._timer:
            self._timer.pause_until(self._record.turn_began + self._head_start(self._standing.turn), t)

    def _pass_turn(self, passed: Pass, t: float) -> None:
        after = self._standing.reversed() if passed.because == REVERSE else self._standing.passed()
        self._announce_turn(after, passed, t)

    def _announce_turn(self, after: DottoState, passed: Pass, t: float) -> None:
        data: Json = {
            "player": after.turn,
            "because": passed.because,
            "direction": after.direction,
            "round": self._record.round,
        }
        if passed.seconds:
            data["seconds"] = passed.seconds
        text = words.turn_text(self.match, passed.because, after.turn, passed.seconds)
        sound = Sound.UNSEEN if passed.because == "unseen" else Sound.TURN
        earlier = (passed.at,) if passed.because == "unseen" and t - passed.at < self.looks_back else ()
        # A turn confirmed after the buzzer must not cut the buzzer short.
        quiet = self._timer is not None and self._timer.rung
        self.announce(Event(t, "turn", text, data, None if quiet else sound, call=True, also_seen_at=earlier))
        self._give_head_start(t)

    def _pass_by_hand(self, name: str, t: float) -> None:
        if self._timer is None or t >= self._timer.deadline:
            raise CompanionError("No round is running. Press the button to start one.")
        for passed in [Pass(REVERSE if name == "reverse" else "told", t), *self._follower.drop_card(t)]:
            self._pass_turn(passed, t)

    def _set_turn(self, command: Command, t: float) -> None:
        player = command.number("player", range(1, len(self.match.players) + 1))
        direction = self._standing.direction
        if "order" in command.args:
            direction = 1 if command.word("order", ("forward", "backward")) == "forward" else -1
        if self._standing.over or player not in self._standing.players_in:
            raise CompanionError("That player is no longer playing. Choose one who is.")
        self._announce_turn(replace(self._standing, turn=player, direction=direction), Pass("overruled", t), t)

    def _set_loser(self, command: Command, t: float) -> None:
        if not self._record.losers:
            raise CompanionError("No round has ended yet. Wait for the buzzer.")
        number = command.number("round", range(1, self._record.round + 1))
        player = command.number("player", range(NOBODY, len(self.match.players) + 1))
        if number not in self._record.losers:
            raise CompanionError(f"Round {number} did not reach its buzzer. Choose one that did.")
        if player not in (NOBODY, self._record.losers[number], *self._record.could_lose(number)):
            raise CompanionError(f"{self.match.name(player)} cannot lose that token now. Choose someone else.")
        self._announce_loss(t, "ruling", number, player or None, "told")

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
        if len(self.match.players) == 1:
            return "time"
        if self._follower.in_doubt or not self._coverage.saw_until(deadline):
            return "unwatched"
        if too_close and self.match.rules["too_close"] == "replay":
            return "too_close"
        head_start = self._head_start(self._standing.turn)
        return "handicap" if head_start and deadline < self._record.turn_began + head_start else "time"

    def _announce_loss(
        self, t: float, kind: str, number: int, loser: int | None, because: str, earlier: tuple[float, ...] = ()
    ) -> None:
        text = words.loss_text(self.match, because, loser, self._record.after_loss(number, loser))
        data = {"loser": loser, "because": because, "round": number}
        sound = None if kind == "buzz" else Sound.QUESTION if because == "unwatched" else Sound.ACCEPTED
        self.announce(Event(t, kind, text, data, sound, call=True, also_seen_at=earlier))
        if self._standing.over:
            if self._timer:
                self._abandon(t, "That ends the game.")
            result = words.result_text(self.match, self._record)
            self.announce(Event(t, "game_over", result, {"winner": self._standing.winner}, Sound.WIN))

    @property
    def outcome(self) -> GameResult:
        winner = self._standing.winner
        times = {player: tuple(times) for player, times in self._record.times.items()}
        return GameResult(self._standing.over, (winner,) if winner else (), times)

    def view(self) -> Json:
        card = self._follower.card
        return words.view(self.match, self._record, self._holdup) | {
            "card": words.card_view(card, self._follower.marks, self._swatches) if card else None
        }

    def sketch(self) -> str:
        return words.sketch(self.view())

    def choices(self) -> list[Choice]:
        return choices.now(self.match, self._record, asking=self._holdup == "question")

    def hold_overrides(self) -> bool:
        return self._timer is not None and not self._timer.rung

    def overrules(self, call: Event) -> list[Choice]:
        return choices.overruling(self.match, self._record, call)


def _last_word(timer: Timer) -> float:
    """By when the round is called, whatever the camera has or has not shown."""
    return timer.deadline + PHOTO_FINISH + LATENCY
