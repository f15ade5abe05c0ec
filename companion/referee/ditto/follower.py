"""Follows play through the camera: reveals, wagers and folds, with or without a countdown."""

from collections.abc import Callable

from companion.core.events import Event, Sound
from companion.phrases import phrase
from companion.referee.ditto import duel, words
from companion.referee.ditto.calls import DittoCalls, Reveal
from companion.referee.ditto.table_watch import Showing, TableWatch
from companion.referee.ditto.thresholds import PATIENCE
from companion.rules.ditto import Card, DittoState
from companion.vision.ditto.sighting import DittoSighting

# Seconds that a duellist who has matched nothing is waited for, once the others have wagered and revealed.
_FOLDS_AFTER = 4.0


class DittoFollower:
    def __init__(self, calls: DittoCalls, sighted: Callable[[], bool]) -> None:
        self._calls = calls
        self.watch = TableWatch()
        self._sighted = sighted
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.readings: dict[int, Card | None] = {}
        """Of the players who are due. None is a card that cannot be named."""
        self.pixels: dict[int, list[int]] = {}
        self.face_down: dict[int, int | None] = {}
        """A wager stays counted when it is moved out of the way."""
        self.asking = False
        self.miscount = ""
        """What to do, while the first reveal shows another number of cards than there are players."""
        self._asked_for_wager = False
        self._unclear_since: dict[int, float] = {}
        self._folds_at: float | None = None
        self._settled = self._calls.record.settled
        self._must_look = False

    @property
    def sighted(self) -> bool:
        return self._sighted()

    @property
    def just_play(self) -> bool:
        return self.sighted and bool(self._calls.match.rules.get("just_play"))

    @property
    def known(self) -> dict[int, Card]:
        """The cards of the coming reveal so far. What players say beats what the camera reads."""
        due = duel.due(self._calls.state)
        cards = {**self.readings, **self._calls.record.told}
        return {player: card for player, card in cards.items() if card and player in due}

    @property
    def unknown(self) -> list[int]:
        known = self.known
        return [player for player in duel.due(self._calls.state) if player not in known]

    @property
    def as_wagered(self) -> DittoState:
        """The game with the face-down cards counted in. More may come, so they are no call yet."""
        state = self._calls.state
        return [state, *(after for _, _, after in duel.counted_wagers(state, self.face_down))][-1]

    @property
    def wakes_at(self) -> float | None:
        times = (
            self.watch.wakes_at,
            self._folds_at,
            *(since + PATIENCE for since in self._unclear_since.values()),
        )
        return min((t for t in times if t is not None), default=None)

    def question(self) -> str:
        player = self.unknown[0]
        name = self._calls.match.name(player)
        if not self.sighted or not self.asking:
            return phrase("What did {name} play?", name=name)
        if player not in self._calls.record.seats:
            return phrase("I cannot tell whose card is whose. What did {name} play?", name=name)
        if player in self.readings:
            return phrase("I am not sure of {name}'s card. Straighten it, or tell me what it is.", name=name)
        return phrase("I cannot see {name}'s card. Lay it at their place, or tell me what it is.", name=name)

    def see(self, sighting: DittoSighting, t: float) -> None:
        if self.watch.see(sighting, t) or self._must_look:
            self.consider(t)

    def tick(self, t: float) -> None:
        self.watch.tick(t)
        self.consider(t)

    def count_down(self, t: float) -> None:
        self.watch.count_down(t)
        self.readings, self.asking, self._folds_at = {}, False, None

    def look(self, t: float) -> None:
        self.watch.look(t)
        self.asking, self._must_look = False, True

    def spend(self) -> None:
        """All that lies on the table now is old."""
        self.watch.spend()
        self._start_afresh()

    def call_off(self) -> None:
        """The wagers stand."""
        face_down = self.face_down
        self.watch.take_back()
        self._start_afresh()
        self.face_down = face_down

    def catch_up(self) -> None:
        """If the game has moved on to another reveal, the cards that lie there are no part of it."""
        if self._settled != self._calls.record.settled:
            self.spend()

    def go_back(self) -> None:
        """After an undo. A reveal that was taken back is not judged again by itself."""
        if self._settled != self._calls.record.settled:
            self.watch.take_back()
            self._start_afresh()
        self._must_look = True

    def carry_on(self) -> None:
        """Earlier play was corrected, and the cards that are being laid still count."""
        self._settled, self._must_look = self._calls.record.settled, True

    def judge(self, cards: dict[int, Card], t: float, *, seen: bool) -> None:
        calls = self._calls
        if calls.finish_wagers(self.face_down, t):
            calls.reveal(Reveal(cards, seen, self.pixels), t)
        self.spend()

    def consider(self, t: float) -> None:
        """Give the verdict if the camera and the players between them have named every card."""
        self._must_look, folds_at, self._folds_at = False, self._folds_at, None
        if self._calls.state.over or not (self.just_play or self.watch.began is not None):
            self.readings, self._unclear_since, self.asking = {}, {}, False
            return
        showing = self._showing(t)
        self._check_the_players(t)
        self._count_wagers(showing, t)
        if not self.unknown and self.readings and (showing.complete or showing.everyone_played):
            showing = self._check_for_a_fold(showing, t)
        elif quitters := self._quitters():
            self._folds_at = t + _FOLDS_AFTER if folds_at is None else folds_at
            if t >= self._folds_at:
                showing = self._fold(quitters, t)
        if not self.unknown and (showing.complete or showing.everyone_played):
            self.judge(self.known, t, seen=not self._calls.record.told.keys() >= self.known.keys())
        elif self.unknown:
            self._ask_if_overdue(showing, t)

    def _showing(self, t: float) -> Showing:
        calls = self._calls
        state, due = calls.state, duel.due(calls.state)

        def now() -> Showing:
            seats = {player: at for player, at in calls.record.seats.items() if player in state.players_in}
            return self.watch.showing(seats, due, calls.record.told)

        showing = now()
        if showing.seats:
            calls.seat(showing.seats, t)
            showing = now()
        self.readings = {player: card for player, card in showing.cards.items() if player in due}
        self.pixels = {player: [round(v) for v in showing.seen[player].at] for player in self.readings}
        return showing

    def _check_the_players(self, t: float) -> None:
        """A tap starts a game for last time's players, who may not be today's."""
        record, players = self._calls.record, len(self._calls.players)
        cards = self.watch.first_reveal_size(players) if record.settled <= 1 else None
        if cards and cards < players and (record.seats or record.told):
            cards = None
        said, self.miscount = self.miscount, words.miscount(cards, players) if cards else ""
        if self.miscount and not said:
            data = {"cards": cards, "players": players}
            self._calls.announce(Event(t, "miscount", self.miscount, data, Sound.QUESTION))

    def _count_wagers(self, showing: Showing, t: float) -> None:
        calls, unclear_since, self._unclear_since = self._calls, self._unclear_since, {}
        state = calls.state
        in_view = self.sighted and not self.watch.counting and calls.record.seats.keys() >= set(state.duellists)
        # The question must not change under somebody who is tapping in its answer.
        if not (in_view and state.to_wager) or (calls.record.taps and not self.readings):
            return
        for player, count in showing.face_down.items():
            if count:
                self.face_down[player] = count
            elif count is None and self.face_down.get(player, 0) is not None:
                # Nothing can be counted while a hand is on it, so that must last before it matters.
                since = unclear_since.get(player, t)
                if t >= since + PATIENCE or (showing.complete and player not in self.face_down):
                    self.face_down[player] = None
                else:
                    self._unclear_since[player] = since
        uncounted = [player for player in state.to_wager if self.face_down.get(player, 0) is None]
        if uncounted and self.as_wagered.stake is None and not (self._asked_for_wager or showing.complete):
            self._asked_for_wager = True
            name = calls.match.name(uncounted[0])
            text = phrase("I cannot count {name}'s wager. Spread the cards out, or tell me how many.", name=name)
            calls.announce(Event(t, "uncounted", text, {"players": uncounted}, Sound.QUESTION))

    def _check_for_a_fold(self, showing: Showing, t: float) -> Showing:
        """The duellists have laid new cards. That may be their duel, or the next round."""
        calls, state = self._calls, self._calls.state
        if not state.duellists or calls.record.nobody_folded:
            return showing
        unmatched = bool(self.as_wagered.to_wager)
        given_up = unmatched and showing.cleared and showing.wager_withdrawn
        if given_up or (showing.everyone_played and (unmatched or showing.cleared)):
            calls.counted_wagers(self.face_down, t)
            if calls.state.duellists:
                calls.ask_who_folded(t, ended=True)
            self.face_down, self._settled = {}, calls.record.settled
            return self._showing(t)
        if unmatched and showing.cleared and state.duellists == state.players_in:
            calls.ask_who_folded(t, ended=False)
        return showing

    def _quitters(self) -> list[int]:
        """Duellists who have laid nothing, while two or more have laid a wager and revealed."""
        state = self._calls.state
        playing = [player for player in self.known if self.face_down.get(player)]
        others = [player for player in state.duellists if player not in playing]
        idle = all(p in state.to_wager and p not in self.readings and p not in self.face_down for p in others)
        return others if len(playing) > 1 and idle and not self._calls.record.told else []

    def _fold(self, quitters: list[int], t: float) -> Showing:
        self._folds_at = None
        self._calls.counted_wagers(self.face_down, t)
        for player in quitters:
            if player in self._calls.state.duellists:
                self._calls.fold(player, t)
        return self._showing(t)

    def _ask_if_overdue(self, showing: Showing, t: float) -> None:
        blind = not self.sighted and not self.watch.counting
        was_asking, self.asking = self.asking, showing.overdue or blind
        if self.asking and not was_asking:
            sound = Sound.QUESTION if self.sighted else None
            self._calls.announce(Event(t, "question", self.question(), {"players": self.unknown}, sound))
