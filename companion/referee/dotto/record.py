"""The part of a Dotto game that its events rebuild."""

from dataclasses import replace
from enum import StrEnum

from companion.core.events import Event
from companion.core.match import Match
from companion.rules.dotto import DottoState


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
        self.patterns = 0
        """Finished in this round."""
        self.turn_began = 0.0
        self._phase = Phase.READY
        self._turn_at_buzzer = 1

    @property
    def phase(self) -> Phase:
        return Phase.OVER if self.standing.over else self._phase

    def apply(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case "start":
                self._phase, self.round, self.patterns = Phase.RUNNING, data["round"], 0
                self.turn_began = data["timer_starts"]
            case "turn":
                if "seconds" in data:
                    self.times[self.standing.turn].append(data["seconds"])
                    self.patterns += 1
                self.standing = replace(self.standing, turn=data["player"], direction=data["direction"])
                self.turn_began = max(self.turn_began, event.t)
            case "buzz" | "ruling":
                if event.kind == "buzz":
                    self._phase, self._turn_at_buzzer = Phase.READY, self.standing.turn
                self.standing = self.after_loss(data["round"], data["loser"])
                self.losers[data["round"]] = data["loser"]
                if self._just_played(data["round"]):
                    self._phase = Phase.ASKING if data["because"] == "unwatched" else Phase.READY
            case "abandoned":
                self._phase = Phase.READY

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
        return round_ == self.round and self._phase is not Phase.RUNNING
