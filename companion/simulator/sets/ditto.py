"""Ditto!: a deck for each player, and players who just play, with face-down wagers and no button."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import cast

from companion.core.events import Json
from companion.rules.ditto import Card, DittoState
from companion.simulator.artwork import Art, turned
from companion.simulator.lens import HEIGHT, WIDTH, Lamp, Spot, Viewpoint, toward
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
_LATE_CHANCE, _LATE_SECONDS = 0.15, 2.0
_SETTLING_SECONDS = 0.8
# Each place for a wagered card: mm further out than the played card, mm to its side, and how far it is turned.
_BESIDE, _BEHIND = (12.0, -74.0, 0.0), (80.0, 0.0, 90.0)
_PILE_MARGIN = 115  # pixels


class DittoScene(Scene):
    home = Room(Viewpoint(520, lean=10), Lamp(warmth=0.15), WALNUT, grain=8)
    hint = "Lay the cards, with no button. Drag a card to move it, or click to change it."
    setup_steps = ("empty", *Card, "back")
    cards_each = len(_DECK)
    """Fewer make a shorter game. The players then correct their counts on the phone."""
    folding_chance = 0.2
    """The table may have to ask who folded, and the players then answer on the phone."""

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
        quitter = None
        yield from self.wait(_SETTLING_SECONDS)
        while not state.over:
            if state.to_wager:
                state, quitter = yield from self._duel(state)
            shown = {player: next(decks[player]) for player in state.to_reveal}
            yield from self._reveal(panel, shown, duel=bool(state.duellists))
            if quitter:
                self.caption = "The table asks who folded, and they answer on the phone."
                yield from self.wait(_READING_SECONDS)
                yield from panel.ask("folded", player=quitter)
            state, quitter = state.reveal(shown), None
            cards_by_seat = [shown.get(player) for player in decks]
            self.happened.append({"event": "reveal", "cards": cards_by_seat, "duellists": list(state.duellists)})
            yield from self.wait(_READING_SECONDS)
            yield from self._clear_up(state)
        self.happened.append({"event": "game_over", "winner": state.winner})

    def stunts(self, panel: Panel) -> dict[str, Callable[[], Script]]:
        def seated(players: Iterable[int]) -> list[int]:
            return [player for player in players if player <= len(self.seats)]

        def reveal(*, counting: bool) -> Script:
            view = panel.view
            players = seated(view.get("duellists") or view.get("to_reveal") or self._players)
            yield from self._clear(wagers=not view.get("duellists"))
            yield from self.wait(_SETTLING_SECONDS)
            if counting:
                yield from panel.ask("countdown")
                yield from self.wait(_UNTIL_GO_SECONDS)
            yield from self.lay_cards({player: self.chance.choice(_DECK) for player in players})

        def wager() -> Script:
            return together(*(self._lay_wager(player, 1) for player in seated(panel.view.get("duellists", ()))))

        return {
            "Lay cards": lambda: reveal(counting=False),
            "Count and reveal": lambda: reveal(counting=True),
            "Wager a card": wager,
            "Clear the cards": self._clear,
        }

    def loose(self) -> list[str]:
        return [key for key in map(_key, range(1, len(self.seats) + 1)) if key in self.pieces]

    def dropped(self, key: str, was: Piece, at: Spot) -> Piece:
        return replace(was, at=at)

    def poked(self, key: str) -> Piece:
        slab, cards = cast(Slab, self.pieces[key]), list(Card)
        return replace(slab, face=self._faces[cards[(cards.index(self._card_on(slab)) + 1) % len(cards)]])

    @property
    def _players(self) -> range:
        return range(1, len(self.seats) + 1)

    @property
    def _wager_places(self) -> tuple[tuple[float, float, float], ...]:
        """As many as there is room for."""
        return (_BESIDE, _BEHIND)[: max(0, 5 - len(self.seats))]

    def _shuffled(self) -> Iterator[Card]:
        while True:
            yield from self.chance.sample(_DECK, len(_DECK))

    def _reveal(self, panel: Panel, shown: Mapping[int, Card], *, duel: bool) -> Script:
        """If the camera cannot read a card, its owner names it on the phone."""
        before, late = _progress(panel), None
        self.caption = "The duellists reveal." if duel else "Everyone lays a card. Nobody presses anything."
        if self.chance.random() < _LATE_CHANCE:
            late, self.caption = self.chance.choice(list(shown)), "One card is late, and the table waits for it."
        yield from together(*(self._lay(p, card, _LATE_SECONDS * (p == late)) for p, card in shown.items()))
        self.caption = "The camera reads the cards, and the phone says who won and why."

        def judged() -> bool:
            return _progress(panel) != before and panel.view.get("phase") not in ("looking", "asking")

        yield from self.wait_until(judged, _PATIENCE_SECONDS)
        for player, card in shown.items():
            if not judged():
                yield from panel.ask("card", player=player, card=card.value)

    def _duel(self, state: DittoState) -> Generator[None, None, tuple[DittoState, int | None]]:
        """The wagers. Returns the state after them, and whoever ended the duel by folding."""
        self.caption = "A duel! The wagers are laid face down, and the camera counts them."
        most = min(len(self._wager_places), state.legal_wagers[-1])
        stake = self.chance.randint(min(1, most), most)
        quitter = self._choose_quitter(state, stake)
        if not stake and state.duellists == state.players_in:
            # With no wager, clearing the tie looks like a fold. Nobody folded, so nobody need answer.
            self.happened.append({"event": "who_folded"})
        elif not stake:
            self.caption = "A duel with no wager. The tied cards are slid aside."
            yield from together(*map(self._slide_aside, state.duellists))
        while state.to_wager:
            player = state.to_wager[0]
            if player == quitter or not state.legal_wagers:
                state = state.fold()
                self.happened.append({"event": "fold", "player": player})
                continue
            cards = stake if state.stake is None else state.legal_wagers[0]
            yield from self._lay_wager(player, cards)
            state = state.wager(cards)
            self.happened.append({"event": "wager", "player": player, "cards": cards})
        yield from self.wait(_SETTLING_SECONDS)
        if not state.duellists:
            self.caption = "One duellist folds, and the cards are cleared away."
        yield from self._clear(wagers=not state.duellists)
        yield from self.wait(_SETTLING_SECONDS)
        return state, None if state.duellists else quitter

    def _choose_quitter(self, state: DittoState, stake: int) -> int | None:
        all_can_match = all(state.holdings[player - 1].deck >= stake for player in state.duellists)
        folding = stake and all_can_match and self.chance.random() < self.folding_chance
        return self.chance.choice(state.to_wager[1:]) if folding else None

    def lay_cards(self, cards: Mapping[int, Card]) -> Script:
        yield from self._clear(wagers=False)
        yield from together(*(self._lay(player, card) for player, card in cards.items()))

    def _lay(self, player: int, card: Card, late_by: float = 0.0) -> Script:
        slab = self._played(player, card)
        yield from self.wait(late_by + self.chance.uniform(0, 0.15))
        yield from self._bring(player, _key(player), slab, flip=180)
        yield from self.withdraw(player)

    def _lay_wager(self, player: int, cards: int) -> Script:
        free = [place for place in self._wager_places if _side_key(player, place) not in self.pieces]
        for place in free[:cards]:
            yield from self._bring(player, _side_key(player, place), self._aside(player, self._back, place))
        yield from self.withdraw(player)

    def _slide_aside(self, player: int) -> Script:
        key, slab = _side_key(player, _BESIDE), cast(Slab, self.pieces.pop(_key(player)))
        self.pieces[key] = slab
        yield from self.carry(player, key, self._aside(player, slab.face, _BESIDE), 0.4, hop=0)
        yield from self.withdraw(player)

    def _bring(self, player: int, key: str, slab: Slab, flip: float = 0.0) -> Script:
        self.pieces[key] = replace(slab, at=toward(self.seats[player - 1], 380), flip=flip)
        yield from self.carry(player, key, slab, 0.45)

    def _clear_up(self, state: DittoState) -> Script:
        """After a verdict. Only the tied cards stay."""

        def tidy(player: int) -> Script:
            if player not in (*state.duellists, state.taker):
                yield from self._discard(player)
            yield from self._take_back(player, card=player not in state.duellists, wagers=True)

        yield from together(*map(tidy, self._players))
        yield from self.wait(_SETTLING_SECONDS)

    def _discard(self, player: int) -> Script:
        """Onto a face-up pile, for those who have room for one."""
        seat, key = self.seats[player - 1], _key(player)
        spots = (toward(seat - 42, reach) for reach in (215, 200, 185))
        at = next((spot for spot in spots if self._is_in_view(spot)), None)
        if at and key in self.pieces and len(self.seats) < 4:
            angle = seat + 48 + self.chance.uniform(-4, 4)
            yield from self.carry(player, key, replace(self.pieces[key], at=at, angle=angle, z=1), 0.4)
            self.pieces[f"discards {player}"] = replace(self.pieces.pop(key), z=0)

    def _is_in_view(self, spot: Spot) -> bool:
        x, y = self.room.lens.project([*spot, 0])
        return bool(min(x, y, WIDTH - x, HEIGHT - y) > _PILE_MARGIN)

    def _clear(self, *, wagers: bool = True) -> Script:
        yield from together(*(self._take_back(player, card=True, wagers=wagers) for player in self._players))

    def _take_back(self, player: int, *, card: bool, wagers: bool) -> Script:
        keys = [_key(player)] * card + [_side_key(player, place) for place in (_BESIDE, _BEHIND)] * wagers
        for key in filter(self.pieces.__contains__, keys):
            yield from self.carry(
                player, key, replace(self.pieces[key], at=toward(self.seats[player - 1], 400)), 0.4
            )
            del self.pieces[key]
        yield from self.withdraw(player)

    def _aside(self, player: int, art: Art, place: tuple[float, float, float]) -> Slab:
        seat, (out, across, turn) = self.seats[player - 1], place
        at = turned((self._reach + out, across), seat)
        return Slab(art, at=at, angle=seat + 90 + turn + self.chance.uniform(-4, 4))

    @property
    def _reach(self) -> float:
        """How far from the middle the cards are played."""
        return 56 + 9 * len(self.seats)

    def _played(self, player: int, card: Card) -> Slab:
        seat = self.seats[player - 1]
        x, y = (at + self.chance.uniform(-6, 6) for at in toward(seat, self._reach))
        return Slab(self._faces[card], self._back, at=(x, y), angle=seat + 90 + self.chance.uniform(-20, 20))

    def _card_on(self, piece: Piece) -> Card:
        return next(card for card, art in self._faces.items() if art is cast(Slab, piece).face)


def _key(player: int) -> str:
    return f"card {player}"


def _side_key(player: int, place: tuple[float, float, float]) -> str:
    return f"{'beside' if place == _BESIDE else 'behind'} {player}"


def _progress(panel: Panel) -> object:
    """Changes with every verdict."""
    view = panel.view
    return view.get("verdict"), view.get("round"), [player["in_play"] for player in view.get("players", ())]


SCENE = DittoScene
