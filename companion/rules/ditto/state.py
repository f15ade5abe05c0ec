"""What the table can know of a game: how many cards lie where, and who is to act."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.phrases import listed, phrase
from companion.rules.ditto.ranking import Card, DittoVerdict, judge
from companion.rules.errors import IllegalMoveError, PositionError

PLAYERS = range(2, 7)
DECK_SIZE = 53
HAND_SIZE = 3
MAX_WAGER = 5


@dataclass(frozen=True, kw_only=True)
class DittoRules:
    gotcha_hits_all: bool = False
    """A Gotcha! in a duel also reaches those who are not duelling."""
    raises: bool = False
    short_must_fold: bool = False
    """Too few cards to match means folding, rather than matching with them all."""
    lowest_seat_opens: bool = False
    """The duellist in the lowest seat always wagers first, rather than each in turn."""


@dataclass(frozen=True)
class Holding:
    """Where one player's cards are."""

    deck: int
    hand: int = 0
    in_play: int = 0
    """Played or wagered in this round."""
    discarded: int = 0

    @property
    def left(self) -> int:
        return self.deck + self.hand + self.in_play


@dataclass(frozen=True)
class DittoState:
    """Start with `DittoState.start`. Each action returns the next state, or raises IllegalMoveError."""

    holdings: tuple[Holding, ...]
    rules: DittoRules
    flipped: bool = False
    duellists: tuple[int, ...] = ()
    to_wager: tuple[int, ...] = ()
    """The duellists who must still wager, match or fold, in order."""
    wagers: tuple[int, ...] = ()
    """What each player has wagered on the coming reveal, in seat order. Empty until the first wager."""
    verdict: DittoVerdict | None = None
    """On the latest reveal."""
    new_hands: tuple[int, ...] = ()
    """Who had to discard a hand after the latest reveal, once for each Gotcha! that reached them."""
    taker: int | None = None
    """Who took the round that has just ended, if anybody did."""
    openers: tuple[int, ...] = ()
    """Who has opened a wager, each once, with the most recent last."""

    @classmethod
    def start(cls, players: int, rules: DittoRules | None = None, *, cards: int = DECK_SIZE) -> "DittoState":
        if players not in PLAYERS:
            raise PositionError(
                phrase(
                    "Ditto! is for {low} to {high} players, not {count}.",
                    low=PLAYERS[0],
                    high=PLAYERS[-1],
                    count=players,
                )
            )
        if cards < 1:
            raise PositionError(phrase("Each player needs at least one card."))
        return cls((drawn(Holding(cards)),) * players, rules or DittoRules())

    new = start  # its earlier name

    @property
    def players_in(self) -> tuple[int, ...]:
        return tuple(player for player, holding in enumerate(self.holdings, 1) if holding.left)

    @property
    def over(self) -> bool:
        return len(self.players_in) < 2

    @property
    def winner(self) -> int | None:
        """None for a draw, or while the game goes on."""
        return self.players_in[0] if len(self.players_in) == 1 else None

    @property
    def to_reveal(self) -> tuple[int, ...]:
        """Who shows a card next: nobody while wagers are open or once the game is over."""
        return () if self.over or self.to_wager else self.duellists or self.players_in

    @property
    def stake(self) -> int | None:
        """The wager to match. None until the first duellist has set it."""
        return max(self.wagers, default=None)

    @property
    def legal_wagers(self) -> range:
        """The totals open to the first of `to_wager`. The lowest is a match, once there is a stake."""
        if not self.to_wager:
            return range(0)
        seat = self.to_wager[0] - 1
        most = min(MAX_WAGER, self.holdings[seat].deck + (self.wagers[seat] if self.wagers else 0))
        if self.stake is None:
            return range(most + 1)
        if most < self.stake:
            return range(0) if self.rules.short_must_fold else range(most, most + 1)
        return range(self.stake, (most if self.rules.raises else self.stake) + 1)

    def reveal(self, cards: Mapping[int, Card]) -> "DittoState":
        """Each player of `to_reveal` shows a card, and draws at once."""
        if not self.to_reveal:
            raise IllegalMoveError(
                phrase("The game is over.") if self.over else phrase("Finish the wagers first.")
            )
        if set(cards) != set(self.to_reveal):
            raise IllegalMoveError(
                phrase("Reveal one card for each of players {players}.", players=listed(self.to_reveal))
            )
        verdict = judge(cards, flipped=self.flipped)
        reached = self.players_in if self.rules.gotcha_hits_all else self.to_reveal
        gotchas = [player for player, card in cards.items() if card == Card.GOTCHA]
        new_hands = tuple(player for player in reached for caller in gotchas if caller != player)
        state = replace(self, flipped=verdict.flipped, verdict=verdict, new_hands=new_hands, taker=None)
        for player in cards:
            held = state._holding(player)
            state = state._with(player, drawn(replace(held, hand=held.hand - 1, in_play=held.in_play + 1)))
        for player in new_hands:
            held = state._holding(player)
            state = state._with(player, drawn(replace(held, hand=0, discarded=held.discarded + held.hand)))
        going_on = verdict.leaders
        if len(going_on) > 1:
            going_on = tuple(player for player in going_on if state._holding(player).hand)
        return replace(state, to_wager=self._in_wagering_order(going_on), wagers=())._narrowed_to(going_on)

    def wager(self, cards: int) -> "DittoState":
        """The first of `to_wager` opens, matches or raises, so that they have wagered `cards` in all."""
        player, legal = self._wagerer(), self.legal_wagers
        if not legal:
            raise IllegalMoveError(phrase("Player {player} has too few cards, and must fold.", player=player))
        if cards not in legal:
            raise IllegalMoveError(
                phrase("That wager is not allowed. Wager {legal}.", legal=listed(legal, either=True))
            )
        wagers = list(self.wagers or [0] * len(self.holdings))
        added, wagers[player - 1] = cards - wagers[player - 1], cards
        waiting = self.to_wager[1:]
        if self.stake is not None and cards > self.stake:
            place = self.duellists.index(player)
            waiting = self.duellists[place + 1 :] + self.duellists[:place]
        held = self._holding(player)
        state = self._with(player, replace(held, deck=held.deck - added, in_play=held.in_play + added))
        if self.stake is None:
            state = replace(state, openers=(*_without(player, self.openers), player))
        return replace(state, wagers=tuple(wagers), to_wager=waiting)

    def fold(self) -> "DittoState":
        """The first of `to_wager` gives up the duel rather than match."""
        player = self._wagerer()
        if self.stake is None:
            raise IllegalMoveError(phrase("The first duellist cannot fold, but may wager no cards."))
        return self.concede(player)

    def concede(self, player: int) -> "DittoState":
        """Any duellist gives up, in turn or not."""
        if player not in self.duellists:
            raise IllegalMoveError(phrase("Player {player} is not in a duel.", player=player))
        state, others = replace(self, to_wager=_without(player, self.to_wager)), _without(player, self.duellists)
        if self.stake is None and len(others) == 1:
            # The one who is left must have opened.
            state = state.wager(0)
        return state._narrowed_to(others)

    def _in_wagering_order(self, duellists: tuple[int, ...]) -> tuple[int, ...]:
        """Clockwise from the one who opened least recently."""
        if self.rules.lowest_seat_opens or not duellists:
            return duellists
        never_opened = [player for player in duellists if player not in self.openers]
        place = duellists.index(never_opened[0] if never_opened else min(duellists, key=self.openers.index))
        return duellists[place:] + duellists[:place]

    def _wagerer(self) -> int:
        if not self.to_wager:
            raise IllegalMoveError(phrase("Nobody has to wager or fold just now."))
        return self.to_wager[0]

    def _holding(self, player: int) -> Holding:
        return self.holdings[player - 1]

    def _with(self, player: int, holding: Holding) -> "DittoState":
        return replace(self, holdings=(*self.holdings[: player - 1], holding, *self.holdings[player:]))

    def _narrowed_to(self, going_on: tuple[int, ...]) -> "DittoState":
        """Everyone else loses what they have in play. Fewer than two going on ends the round."""
        state = self
        for player, held in enumerate(self.holdings, 1):
            if player not in going_on:
                state = state._with(player, replace(held, in_play=0, discarded=held.discarded + held.in_play))
            elif len(going_on) == 1:
                state = state._with(player, drawn(replace(held, in_play=0, deck=held.deck + held.in_play)))
        if len(going_on) > 1:
            return replace(state, duellists=going_on)
        return replace(state, duellists=(), to_wager=(), wagers=(), taker=going_on[0] if going_on else None)


def _without(player: int, players: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(other for other in players if other != player)


def drawn(holding: Holding) -> Holding:
    """After drawing back to a full hand, as far as the deck allows."""
    cards = min(HAND_SIZE - holding.hand, holding.deck)
    return replace(holding, deck=holding.deck - cards, hand=holding.hand + cards)
