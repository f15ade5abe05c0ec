"""What each player has played and wagered, among the cards that lie on the table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf

from companion.referee.ditto import thresholds
from companion.referee.ditto.lying_cards import Age, LyingCard, LyingCards
from companion.referee.ditto.places import SeatSpot, owner


@dataclass(frozen=True)
class LaidCard:
    card: LyingCard
    certain: bool
    """False if it may be a discard or an old card, or if another lies there too."""
    usual: bool = True
    """False if it lies where it does only because the player's place was taken."""


def _is_deck(card: LyingCard) -> bool:
    return card.face_down and card.age is not Age.NEW and not card.played


@dataclass(frozen=True)
class Plays:
    table: LyingCards
    spots: Mapping[int, SeatSpot]
    now: float
    called: bool
    """A countdown has called for cards, so a new one is a play wherever it lies."""
    discarding: bool
    """Hands are being discarded after a Gotcha!, so any card may turn up beside a player's last one."""
    asked_at: float = inf
    """An old card that is nudged after the players were asked is their answer."""

    def by_player(self) -> dict[int, LaidCard]:
        faces = [card for card in self.table.lying if not card.face_down and self._is_let_go(card)]
        mine = {player: self._owned(faces, player) for player in self.spots}
        firm = [c.since for p, cards in mine.items() for c in cards if self._is_new(c) and self._in_place(c, p)]
        began = -inf if self.called else min(firm, default=inf) - thresholds.TOGETHER
        plays = {player: self._play(player, cards, began) for player, cards in mine.items()}
        return {player: play for player, play in plays.items() if play}

    def face_down(self, player: int) -> int | None:
        """None unless each card is seen to lie by itself, and nothing else there could be one."""
        table, spot = self.table, self.spots.get(player)
        backs = [card for card in (*table.lying, *table.covered) if card.face_down and card.age is Age.NEW]
        if spot is None:
            return None
        # A card that is put on a deck, or shifts on top of one, is no wager.
        backs = [card for card in backs if not (card.on and _is_deck(card.on))]
        mine = self._owned(backs, player)
        length = max((card.outline.length for card in (*table.lying, *table.left)), default=0)
        strays = [card.at for card in backs if self._owner(card) is None]
        clutter = [at for at in table.new_clutter(length) if abs(at - spot.at) < thresholds.REACH * length]
        if any(self._may_be_at(at, spot) for at in strays + clutter):
            return None
        deck_moved = any(_is_deck(card) for card in table.left)
        heaped = any(one.outline.covers(other.outline) for one, other in combinations(mine, 2))
        # Whoever lays several apart is not heaping them, but a lone card must be seen to be one.
        single = all(card.seen.alone or (card.seen.alone is None and len(mine) > 1) for card in mine)
        plain = single and all(card.name and not card.nudged and card.since < inf for card in mine)
        return len(mine) if plain and not heaped and not (mine and deck_moved) else None

    def withdrawn_at(self, players: Collection[int]) -> float:
        """When these players' wagers had all been taken away. Never, if they laid none or some remain."""
        laid = (card for card in (*self.table.lying, *self.table.covered, *self.table.left) if card.face_down)
        wagers = (card for card in laid if card.age is Age.NEW and self._owner(card) in players)
        return max((card.left_at for card in wagers), default=inf)

    def cleared(self, players: Collection[int]) -> bool:
        return not any(
            self._owner(card) in players
            and (card.age is Age.NEW if card.face_down else card.played or card.set_aside)
            for card in self.table.lying
        )

    def _play(self, player: int, cards: Sequence[LyingCard], began: float) -> LaidCard | None:
        """`cards` are the player's, nearest first. Those that lay before the reveal `began` are less likely."""
        new = [card for card in cards if self._is_new(card)]
        if on_spot := [card for card in new if self._on_spot(card, player)]:
            return LaidCard(on_spot[0], len({card.name for card in on_spot}) == 1)
        if beside := [card for card in new if self._in_place(card, player)]:
            return LaidCard(beside[0], len({card.name for card in beside}) == 1, usual=False)
        aside = [card for card in new if not self._is_on_discards(card, player)]
        if fresh := [card for card in aside if not self._may_be_discard(card, player)]:
            timely = [card for card in fresh if card.since >= began]
            if timely or began == inf:
                return LaidCard((timely or fresh)[0], len({card.name for card in timely}) == 1)
        nudged = [card for card in cards if card.nudged and self._on_spot(card, player)]
        doubtful = [card for card in (*nudged, *aside) if card.since >= began]
        return LaidCard(doubtful[0], False) if doubtful else None

    def _is_new(self, card: LyingCard) -> bool:
        return card.age is Age.NEW or (card.nudged and card.since > self.asked_at)

    def _is_let_go(self, card: LyingCard) -> bool:
        shows = card.hidden_since is None or self.now - card.hidden_since >= thresholds.HIDDEN_FOR
        return shows and card.since < inf

    def _in_place(self, card: LyingCard, player: int) -> bool:
        """On the player's spot, or beside their last card, as in a duel."""
        if self._on_spot(card, player):
            return True
        last = self._owned([old for old in self.table.lying if old.played and not old.face_down], player)
        beside = any(abs(card.at - old.at) < thresholds.BESIDE * card.outline.length for old in last)
        return beside and not (
            self.discarding or self._is_on_discards(card, player) or self._may_be_discard(card, player)
        )

    def _is_on_discards(self, card: LyingCard, player: int) -> bool:
        below = card.on
        return bool(below and not below.face_down and not below.played and not self._on_spot(below, player))

    def _may_be_discard(self, card: LyingCard, player: int) -> bool:
        """Whether the player's last card was like it, and is no longer to be seen."""
        unseen = (*self.table.left, *self.table.covered, *(c for c in self.table.lying if c.hidden_since))
        return any(
            old.age is not Age.NEW and old.played and card.name in (old.name, None) and self._owner(old) == player
            for old in unseen
        )

    def _owned(self, cards: Sequence[LyingCard], player: int) -> list[LyingCard]:
        mine = (card for card in cards if self._owner(card) == player)
        return sorted(mine, key=lambda card: abs(card.at - self.spots[player].at))

    def _owner(self, card: LyingCard) -> int | None:
        return owner(card.at, card.outline.length, self.spots)

    def _on_spot(self, card: LyingCard, player: int) -> bool:
        return abs(card.at - self.spots[player].at) < thresholds.ON_THE_SPOT * card.outline.length

    def _may_be_at(self, at: complex, spot: SeatSpot) -> bool:
        nearest = min(abs(at - other.at) for other in self.spots.values())
        return abs(at - spot.at) * thresholds.CLEARLY_NEARER <= nearest
