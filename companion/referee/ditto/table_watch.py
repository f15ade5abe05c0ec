"""Watching a whole game's table for reveals and wagers, with a countdown or without."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import inf
from statistics import median

from companion.referee.ditto import thresholds
from companion.referee.ditto.lying_cards import Age, LyingCard, LyingCards
from companion.referee.ditto.places import Places, SeatSpot, refit
from companion.referee.ditto.plays import LaidCard, Plays
from companion.referee.ditto.seating import Seats, seats_from
from companion.referee.ditto.thresholds import CLEARED_BY, COUNTDOWN, PATIENCE
from companion.rules.ditto import Card
from companion.vision.ditto.sighting import CameraPose, DittoSighting, SeenCard


@dataclass(frozen=True)
class Showing:
    """What has been laid since the last reveal."""

    cards: dict[int, Card | None] = field(default_factory=dict)
    """By player, whether due or not. None means that something lies there, but it cannot be named."""
    seen: dict[int, SeenCard] = field(default_factory=dict)
    """The same cards, as they lie in the picture."""
    complete: bool = False
    overdue: bool = False
    """It is time to ask for the cards that are not known."""
    face_down: dict[int, int | None] = field(default_factory=dict)
    """For each player who is due, once seats are known. None means that they cannot be counted."""
    everyone_played: bool = False
    """Only some are due, but all have laid a card."""
    cleared: bool = False
    """Neither a card of the last reveal nor a wager lies at the place of a player who is due."""
    wager_withdrawn: bool = False
    """Face-down cards were laid, and taken away before the new cards came."""
    seats: Seats | None = None
    """Seats that the record should take: newly learned, or moved."""


class TableWatch:
    def __init__(self) -> None:
        self.began: float | None = None
        """When the open countdown began."""
        self._table: LyingCards | None = None
        self._sighting: DittoSighting | None = None
        """The latest still one, or None after a break."""
        self._size = (0, 0)
        self._places = Places()
        self._now, self._reported_at, self._asked_at = -inf, -inf, inf
        self._still, self._looking, self._spend_next = True, False, False
        self._laid: dict[SeatSpot, LaidCard] = {}
        self._last_reveal: list[LyingCard] = []
        self._saw_too_many = False

    @property
    def counting(self) -> bool:
        return self.began is not None and self._now < self.began + COUNTDOWN

    @property
    def wakes_at(self) -> float | None:
        ends = () if self.began is None else (self.began + COUNTDOWN, self.began + COUNTDOWN + PATIENCE)
        return next((end for end in ends if end > self._now), None)

    def tick(self, t: float) -> bool:
        """Whether the showing may have changed."""
        due, self._now = self.wakes_at, max(self._now, t)
        return due is not None and t >= due

    def see(self, sighting: DittoSighting, t: float) -> bool:
        """Whether the showing may have changed."""
        changed, self._still = self.tick(t), sighting.still
        if sighting.still and sighting != self._sighting:
            self._take_in(sighting, t)
            changed = True
        if changed or (t - self._reported_at >= thresholds.RECONSIDER and (self._laid or self._new_faces())):
            self._reported_at = t
        return self._reported_at == t

    def count_down(self, t: float) -> None:
        self._start_afresh()
        self.began, self._now = t, max(self._now, t)
        if self._table:
            self._table.age_all(Age.UNJUDGED, face_down=False)

    def look(self, t: float) -> None:
        """As a countdown that has just ended, but every card that has not been judged counts."""
        self._start_afresh()
        self.began, self._now, self._looking = t - COUNTDOWN, max(self._now, t + 1e-9), True
        self._revive()

    def spend(self) -> None:
        """A verdict has been given, so nothing that lies there now is new."""
        self._last_reveal = [play.card for play in self._laid.values()]
        for spot, play in self._laid.items():
            play.card.played = spot.confirmed = True
            if play.usual:
                spot.at += thresholds.HABIT * (play.card.at - spot.at)
        for card in self._table.lying if self._table else ():
            card.played |= card.face_down and card.age is Age.NEW and not card.on
        self._end(Age.SPENT)

    def take_back(self) -> None:
        """After an undo or a cancel. What lies there starts nothing, but a `look` reads it."""
        for card in self._last_reveal:
            card.age = Age.UNJUDGED
        self._end(Age.UNJUDGED)

    def lose_sight(self) -> None:
        self._sighting = None
        self._laid = {}
        if self._table:
            self._table.age_all(Age.UNJUDGED)

    def showing(self, seats: Seats, due: Sequence[int], told: Mapping[int, Card] | None = None) -> Showing:
        """`seats` are those of the players still in, and `told` the cards that were entered."""
        told, table = told or {}, self._table
        timed_out = self.began is not None and self._now >= self.began + COUNTDOWN + PATIENCE
        if table is None or self._sighting is None or self.counting:
            return Showing(overdue=timed_out)
        new, to_store = self._new_faces(), None
        if not seats.keys() >= set(due):
            waited = timed_out or (len(new) >= len(due) > 0 and self._now - new[-1].since >= PATIENCE)
            if not (to_store := self._find_seats(new, due, told, waited)):
                return Showing(overdue=waited)
            seats = to_store
        spots = self._places.spots(seats)
        if new:
            length = median(card.outline.length for card in new)
            if all(card.name and not card.on for card in new):
                refit(list(spots.values()), [card.at for card in new], length)
            to_store = to_store or self._places.to_store(seats, length)
        gotcha = any(card.name == Card.GOTCHA for card in self._last_reveal)
        plays = Plays(table, spots, self._now, self.began is not None, gotcha, self._asked_at)
        laid = plays.by_player()
        if self._asked_at < inf:
            # A card that was read still counts if its owner picks it up while another is asked about.
            laid = {player: self._laid[spot] for player, spot in spots.items() if spot in self._laid} | laid
        self._laid = {spots[player]: play for player, play in laid.items()}
        cards = {p: Card(play.card.name) if play.certain and play.card.name else None for p, play in laid.items()}
        known = all(cards.get(player) or player in told for player in due)
        times = [laid[player].card.since for player in due if player in laid]
        all_laid = bool(times) and all(player in laid or player in told for player in due)
        overdue = not known and (timed_out or (all_laid and self._now - max(times) >= PATIENCE))
        if overdue:
            self._asked_at = min(self._asked_at, self._now)
        others = [player for player in spots if player not in due]
        everyone_played = bool(others) and all_laid and all(p in laid and laid[p].certain for p in others)
        # Somebody who is not due has played, so this may be the next round with a card still to come.
        joined = any(p in laid and laid[p].certain for p in others) and self.began is None
        waiting = joined and bool(times) and self._now - max(times) < PATIENCE
        return Showing(
            cards,
            {player: play.card.seen for player, play in laid.items()},
            complete=known and bool(due) and not everyone_played and not waiting,
            overdue=overdue,
            face_down={player: plays.face_down(player) for player in due},
            everyone_played=everyone_played,
            cleared=plays.cleared(due),
            wager_withdrawn=plays.withdrawn_at(due) + thresholds.SLIDE < min(times, default=self._now),
            seats=to_store,
        )

    def first_reveal_size(self, players: int) -> int | None:
        """How many cards were laid, once it is plain that this is not one each. Later, discards would count."""
        judged = self._last_reveal
        if self._table is None or any(card not in self._table.lying for card in judged):
            return None
        times = sorted(card.since for card in (*judged, *self._new_faces()) if card.name)
        if (together := sum(since - times[0] < thresholds.TOGETHER for since in times)) > players:
            self._saw_too_many = True
            return together
        too_few = not judged and 1 < len(times) < players and self._now - times[-1] >= thresholds.NO_MORE_COME
        return len(times) if too_few else None

    def _take_in(self, sighting: DittoSighting, t: float) -> None:
        table, before = self._table, self._sighting
        unbroken = before is not None and (before.size, before.camera.since) == (
            sighting.size,
            sighting.camera.since,
        )
        if table and not unbroken:
            unbroken = table.find_again(sighting, sighting.size[0] / self._size[0]) and before is not None
        if table and unbroken:
            table.see(sighting, t)
        else:
            table = self._table = LyingCards(sighting, t, table.pose if table else CameraPose())
            self._laid = {}
            self._places.doubt()
            if self._looking:
                self._revive()
        self._sighting, self._size = sighting, sighting.size
        self._places.look_through(sighting.size, table.pose)
        if self._spend_next:
            self._spend_next = False
            table.age_all(Age.SPENT)
        if self.began is not None and t <= self.began + CLEARED_BY:
            table.age_all(Age.UNJUDGED, face_down=False)

    def _new_faces(self) -> list[LyingCard]:
        """The earliest first."""
        lying = self._table.lying if self._table else ()
        new = (card for card in lying if card.age is Age.NEW and not card.face_down and card.since < inf)
        return sorted(new, key=lambda card: card.since)

    def _find_seats(
        self, new: Sequence[LyingCard], due: Sequence[int], told: Mapping[int, Card], waited: bool
    ) -> Seats | None:
        """A card that cannot be named may be no card at all, so it seats a player only once we have waited."""
        if not waited and not all(card.name and card.hidden_since is None for card in new):
            return None
        earlier, latest = new[: -len(due)], new[-len(due) :]
        if earlier and latest[0].since - earlier[-1].since < thresholds.TOGETHER:
            return None
        if self._saw_too_many and latest and self._now - latest[0].since < thresholds.TOGETHER:
            return None
        if any(one.outline.covers(other.outline) for one, other in combinations(latest, 2)):
            return None
        seats = seats_from([card.seen for card in latest], self._size, due, told)
        return self._places.stored(seats) if seats else None

    def _revive(self) -> None:
        for card in self._table.lying if self._table else ():
            if card.age is Age.UNJUDGED and not card.face_down:
                card.age = Age.NEW

    def _start_afresh(self) -> None:
        self.began, self._asked_at, self._laid = None, inf, {}
        self._looking = self._spend_next = False

    def _end(self, age: Age) -> None:
        self._start_afresh()
        # Cards that were entered while nothing could be read must not be judged again once they show.
        self._spend_next = not self._still
        if self._table:
            self._table.age_all(age)
