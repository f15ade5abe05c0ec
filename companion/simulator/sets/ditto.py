"""Ditto!: a deck for each player, and players who reveal on the count and wager by the button."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import cast

from companion.core.events import Json
from companion.rules.ditto import Card, DittoState
from companion.simulator.lens import Lamp, Spot, Viewpoint, toward
from companion.simulator.motion import Script, together
from companion.simulator.painter import Room
from companion.simulator.panel import Panel
from companion.simulator.pieces import Piece, Slab
from companion.simulator.scene import Scene
from companion.simulator.sets.ditto_art import DrawnDittoSet
from companion.simulator.surfaces import WALNUT

_DECK = [card for card in Card for _ in range(8 if card.isdigit() else 1 if card is Card.BOOM else 4)]
_DECK_THICKNESS = 12.0
_UNTIL_GO_SECONDS = 1.7
_READING_SECONDS = 2.0
_PATIENCE_SECONDS = 8.0
_FOLDING_CHANCE = 0.15


class DittoScene(Scene):
    home = Room(Viewpoint(520, lean=10), Lamp(warmth=0.15), WALNUT, grain=8)
    hint = "Press the button, and lay the cards on the count. Drag a card to move it, or click to change it."
    setup_steps = ("empty", *Card, "back")
    cards_each = len(_DECK)
    """Fewer make a shorter game. The players then correct their counts on the phone."""

    def unpack(self, look: Random) -> None:
        self.set = DrawnDittoSet.drawn(look) if self.seed else DrawnDittoSet()
        self._faces = {card: self.set.face(card) for card in Card}
        self._back = self.set.back()
        self.seat(len(self.family))

    def lay_out(self) -> None:
        self.pieces = {}
        for player, seat in enumerate(self.seats, 1):
            at = toward(seat + max(30, 120 / len(self.seats)), 122 + 15 * len(self.seats))
            self.pieces[f"deck {player}"] = Slab(self._back, thickness=_DECK_THICKNESS, at=at, angle=seat + 102)

    def pose(self, step: str) -> None:
        chance, self.pieces = Random(f"{step} {self.seed}"), {}
        if step != "empty":
            art = self._back if step == "back" else self._faces[Card(step)]
            at = chance.uniform(-25, 25), chance.uniform(-25, 25)
            self.pieces["shown"] = Slab(art, at=at, angle=self.room.lens.turn + chance.uniform(-25, 25))

    def scatter(self) -> None:
        self.seat(self.chance.choice(self.game.players))
        self.lay_out()
        for player in range(1, len(self.seats) + 1):
            self.pieces[_key(player)] = self._played(player, self.chance.choice(list(Card)))

    def truth(self) -> Json:
        slabs = [self.pieces[key] for key in self.loose()]
        pixels = (self.room.lens.project([*slab.at, slab.top]).round().tolist() for slab in slabs)
        return {
            "cards": [
                {"card": self._card_on(slab).value, "at": at} for slab, at in zip(slabs, pixels, strict=True)
            ]
        }

    def play(self, panel: Panel) -> Script:
        state = DittoState.start(len(self.seats), cards=self.cards_each)
        if self.cards_each < len(_DECK):
            for player in state.players_in:
                yield from panel.ask("recount", player=player, cards=self.cards_each)
                self.happened.append({"event": "recount", "player": player})
        decks = {player: self._shuffled() for player in state.players_in}
        while not state.over:
            if state.to_wager:
                cards = self._choose_wager(state)
                yield from self._wager(panel, state, cards)
                state = state.fold() if cards is None else state.wager(cards)
                continue
            shown = {player: next(decks[player]) for player in state.to_reveal}
            self.caption = (
                f"{'The duellists reveal' if state.duellists else 'Everyone reveals'} on the count of three."
            )
            yield from self._count_and_reveal(panel, shown)
            state = state.reveal(shown)
            cards_by_seat = [shown.get(player) for player in decks]
            self.happened.append({"event": "reveal", "cards": cards_by_seat, "duellists": list(state.duellists)})
            self.caption = "The camera reads the cards, and the phone says who won and why."
            yield from self._wait_for_the_verdict(panel, shown)
        self.happened.append({"event": "game_over", "winner": state.winner})

    def stunts(self, panel: Panel) -> dict[str, Callable[[], Script]]:
        def dealt() -> dict[int, Card]:
            players = panel.view.get("to_reveal") or range(1, len(self.seats) + 1)
            return {player: self.chance.choice(_DECK) for player in players if player <= len(self.seats)}

        return {
            "Count and reveal": lambda: self._count_and_reveal(panel, dealt()),
            "Lay cards": lambda: self.lay_cards(dealt()),
            "Clear the cards": self._clear,
        }

    def loose(self) -> list[str]:
        return [key for key in map(_key, range(1, len(self.seats) + 1)) if key in self.pieces]

    def dropped(self, key: str, was: Piece, at: Spot) -> Piece:
        return replace(was, at=at)

    def poked(self, key: str) -> Piece:
        slab, cards = cast(Slab, self.pieces[key]), list(Card)
        return replace(slab, face=self._faces[cards[(cards.index(self._card_on(slab)) + 1) % len(cards)]])

    def _wait_for_the_verdict(self, panel: Panel, shown: Mapping[int, Card]) -> Script:
        """If the camera cannot read a card, its owner names it on the phone."""

        def judged() -> bool:
            return panel.view.get("phase") not in ("countdown", "looking", "asking")

        yield from self.wait_until(judged, _PATIENCE_SECONDS)
        for player, card in shown.items():
            if not judged():
                yield from panel.ask("card", player=player, card=card.value)
        yield from self.wait(_READING_SECONDS)

    def _shuffled(self) -> Iterator[Card]:
        while True:
            yield from self.chance.sample(_DECK, len(_DECK))

    def _choose_wager(self, state: DittoState) -> int | None:
        """None is a fold."""
        legal = state.legal_wagers
        if state.stake is None:
            return self.chance.choice(legal[len(legal) // 2 :])
        return None if self.chance.random() < _FOLDING_CHANCE else legal[0]

    def _wager(self, panel: Panel, state: DittoState, cards: int | None) -> Script:
        player = state.to_wager[0]
        if state.stake is None and cards is not None:
            self.caption = "A duel! The first duellist taps once for each card wagered, then holds."
            for _ in range(cards):
                yield from panel.tap(self)
            yield from panel.hold(self)
        else:
            self.caption = "A tap matches the wager, and a hold folds."
            yield from panel.hold(self) if cards is None else panel.tap(self)
        self.happened.append({"event": "fold" if cards is None else "wager", "player": player})
        yield from self.wait(0.8)

    def _count_and_reveal(self, panel: Panel, cards: Mapping[int, Card]) -> Script:
        yield from self._clear()
        yield from self.wait(0.7)
        yield from panel.tap(self)
        yield from self.wait(_UNTIL_GO_SECONDS)
        yield from self.lay_cards(cards)

    def lay_cards(self, cards: Mapping[int, Card]) -> Script:
        yield from self._clear()
        yield from together(*(self._lay(player, card) for player, card in cards.items()))

    def _lay(self, player: int, card: Card) -> Script:
        slab = self._played(player, card)
        held = replace(slab, at=toward(self.seats[player - 1], 380), flip=180)
        self.pieces[_key(player)] = held
        yield from self.wait(self.chance.uniform(0, 0.15))
        yield from self.carry(player, _key(player), slab, 0.45)
        yield from self.withdraw(player)

    def _clear(self) -> Script:
        yield from together(*(self._take_back(player) for player in range(1, len(self.seats) + 1)))

    def _take_back(self, player: int) -> Script:
        if slab := self.pieces.get(_key(player)):
            yield from self.carry(player, _key(player), replace(slab, at=toward(self.seats[player - 1], 400)), 0.4)
            del self.pieces[_key(player)]
            yield from self.withdraw(player)

    def _played(self, player: int, card: Card) -> Slab:
        seat = self.seats[player - 1]
        x, y = (at + self.chance.uniform(-6, 6) for at in toward(seat, 56 + 9 * len(self.seats)))
        return Slab(self._faces[card], self._back, at=(x, y), angle=seat + 90 + self.chance.uniform(-20, 20))

    def _card_on(self, piece: Piece) -> Card:
        return next(card for card, art in self._faces.items() if art is cast(Slab, piece).face)


def _key(player: int) -> str:
    return f"card {player}"


SCENE = DittoScene
