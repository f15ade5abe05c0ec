"""The part of a Dotto game that its events rebuild."""

from dataclasses import replace
from enum import StrEnum
from math import inf

from companion.core.events import Event
from companion.core.match import Match
from companion.rules.dotto import DottoState

COMPLETE, COUNTED, TOLD, OVERRULED, UNFINISHED = "complete", "counted", "told", "overruled", "unfinished"


class Phase(StrEnum):
    READY = "ready"
    RUNNING = "running"
    ASKING = "asking"
    OVER = "over"


class DottoRecord:
    def __init__(self, match: Match) -> None:
        self.standing = DottoState(tuple(match.rules["tokens"]))
        self.round = 0
        self.losers: dict[int, int | None] = {}
        """By round, for each that reached its buzzer."""
        self.times: dict[int, list[float]] = {player: [] for player in self.standing.players_in}
        self.finished = dict.fromkeys(self.standing.players_in, 0)
        """Each player's patterns, timed or not."""
        self.patterns = 0
        """Finished in this round."""
        self.turn_began = 0.0
        self.card_spent_at = -inf
        """When a turn last used up a card."""
        self.last_turn: Event | None = None
        """Of the latest round."""
        self.turn_before = 1
        """Who was on turn before that."""
        self.verdict = ""
        """What the latest call said, until play has moved on."""
        self._phase = Phase.READY
        self._turn_at_buzzer = 1

    @property
    def phase(self) -> Phase:
        return Phase.OVER if self.standing.over else self._phase

    @property
    def in_round(self) -> bool:
        """Also when a ruling on an earlier round has just ended the game."""
        return self._phase is Phase.RUNNING

    def apply(self, event: Event) -> None:
        data = event.data
        if event.call:
            self.verdict = event.text
        match event.kind:
            case "start":
                self._phase, self.round, self.patterns = Phase.RUNNING, data["round"], 0
                self.turn_began, self.last_turn, self.verdict = data["timer_starts"], None, ""
                # Whoever did start stands, whatever has been corrected before it.
                self.standing = replace(self.standing, turn=data["player"])
            case "turn":
                self._turn(event)
            case "buzz" | "ruling":
                if event.kind == "buzz":
                    self._phase, self._turn_at_buzzer = Phase.READY, self.standing.turn
                self.standing = self.after_loss(data["round"], data["loser"])
                self.losers[data["round"]] = data["loser"]
                if self._just_played(data["round"]):
                    self._phase = Phase.ASKING if data["because"] == "unwatched" else Phase.READY
            case "abandoned":
                self._phase, self.verdict = Phase.READY, ""

    def _turn(self, event: Event) -> None:
        data, player = event.data, self.standing.turn
        if data["because"] in (COMPLETE, COUNTED):
            self.finished[player] += 1
            self.patterns += 1
        if "seconds" in data:
            self.times[player].append(data["seconds"])
        if not data.get("card_stays"):
            self.turn_began = max(self.turn_began, event.t)
            if data["because"] != OVERRULED:
                self.card_spent_at = event.t
        self.standing = replace(self.standing, turn=data["player"], direction=data["direction"])
        self.last_turn, self.turn_before = event, player

    def could_lose(self, round_: int) -> list[int]:
        """Who could pay for this round in place of whoever did."""
        refunded = self._refunded(round_)
        if refunded.over:
            return []
        return [player for player in refunded.players_in if player != self.losers.get(round_)]

    def after_loss(self, round_: int, loser: int | None) -> DottoState:
        """The standing if this round's token were this player's, whoever has paid for it so far."""
        standing = self._refunded(round_)
        starter = loser or self._turn_at_buzzer
        if self._just_played(round_) and starter in standing.players_in:
            standing = standing.with_turn(starter)
        return standing.with_tokens(loser, standing.tokens[loser - 1] - 1) if loser else standing

    def _refunded(self, round_: int) -> DottoState:
        paid = self.losers.get(round_)
        return self.standing.with_tokens(paid, self.standing.tokens[paid - 1] + 1) if paid else self.standing

    def _just_played(self, round_: int) -> bool:
        return round_ == self.round and not self.in_round
