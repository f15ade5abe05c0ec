"""What the page and the terminal show of a game, and the commands they offer."""

from dataclasses import dataclass

from companion.core.events import Choice, Command, Event, Json, instead_of
from companion.core.match import Match
from companion.referee.ditto import words
from companion.referee.ditto.record import DittoRecord
from companion.referee.ditto.reveal_watch import RevealWatch
from companion.rules.ditto import Card, DittoState


@dataclass(frozen=True)
class Display:
    match: Match
    record: DittoRecord
    reveal_watch: RevealWatch | None
    sighted: bool

    @property
    def known(self) -> dict[int, Card]:
        """The cards of the coming reveal so far. What players say beats what the camera reads."""
        seen = self.reveal_watch.readings if self.reveal_watch else {}
        players = self.record.state.to_reveal
        return {player: card for player, card in seen.items() if card and player in players} | self.record.told

    @property
    def unknown(self) -> list[int]:
        known = self.known
        return [player for player in self.record.state.to_reveal if player not in known]

    @property
    def phase(self) -> str:
        state, reveal_watch = self.record.state, self.reveal_watch
        if state.over:
            return "over"
        if state.to_wager:
            return "wager"
        if reveal_watch is None:
            return "asking" if self.record.told else "ready"
        if reveal_watch.counting:
            return "countdown"
        return "asking" if reveal_watch.asked else "looking"

    def question(self) -> str:
        player = self.unknown[0]
        name, reveal_watch = self.match.name(player), self.reveal_watch
        if not self.sighted or reveal_watch is None:
            return f"What did {name} play?"
        if player not in self.record.seats:
            return f"I cannot tell whose card is whose. What did {name} play?"
        if player in reveal_watch.readings:
            return f"I am not sure of {name}'s card. Straighten it, or tell me what it is."
        return f"I cannot see {name}'s card. Lay it at their place, or tell me what it is."

    def answers(self) -> list[Choice]:
        """What one tap, two taps and so on stand for."""
        state = self.record.state
        if self.phase == "asking":
            player = self.unknown[0]
            return [_card_choice(self.match, player, card) for card in Card]
        wagers = [cards for cards in state.legal_wagers if cards or state.stake is not None]
        return [_wager_choice(state, cards) for cards in wagers]

    def counted(self) -> Choice | None:
        answers, taps = self.answers(), self.record.taps
        return answers[taps - 1] if 0 < taps <= len(answers) else None

    def choices(self) -> list[Choice]:
        state, cancel = self.record.state, Choice("Call it off", Command("cancel"))
        match self.phase:
            case "ready":
                look = [Choice("Read the cards on the table", Command("look"))] if self.sighted else []
                return [Choice("Count down", Command("countdown")), *look]
            case "countdown" | "looking":
                return [cancel]
            case "asking":
                return [*self.answers(), cancel]
            case "wager":
                fold = (
                    [] if state.stake is None else [Choice("Fold", Command("fold", {"player": state.to_wager[0]}))]
                )
                return [_wager_choice(state, cards) for cards in state.legal_wagers] + fold
        return []

    def _prompt(self) -> tuple[str, str]:
        """The headline, and what the button does."""
        state = self.record.state
        match self.phase:
            case "over":
                return words.game_result(self.match, state), ""
            case "wager":
                return words.wager_prompt(self.match, state)
            case "countdown":
                return "Three, two, one, go!", "Hold to call it off."
            case "looking":
                return "Lay your cards down and let go.", "Hold to call it off."
            case "asking":
                return self.question(), "Tap until it is the right card, then hold. Only hold to call it off."
        if state.duellists:
            return f"{words.names(self.match, state.duellists)}, choose your next card.", "Tap to count down."
        result = f"{words.round_result(self.match, state)} " if self.record.rounds else ""
        return f"{result}Choose a card.", "Tap to count down."

    def view(self) -> Json:
        record, state, phase = self.record, self.record.state, self.phase
        headline, button = self._prompt()
        revealing = phase in ("countdown", "looking", "asking")
        cards, counted = self.known if revealing else record.shown, self.counted()
        return {
            "headline": headline,
            "button": f"{counted.label}? Hold to say yes." if counted else button,
            "phase": phase,
            "round": record.rounds + (not state.over),
            "flipped": state.flipped,
            "verdict": "" if revealing else record.said,
            "players": [self._player(player, cards.get(player)) for player in range(1, len(state.holdings) + 1)],
            "to_reveal": list(state.to_reveal),
            "asking": self.unknown if phase == "asking" else [],
            "duellists": list(state.duellists),
            "to_wager": state.to_wager[0] if state.to_wager else None,
            "stake": state.stake,
            "taker": state.taker,
            "winner": state.winner,
            "card_names": {card.value: words.title(card) for card in Card},
        }

    def _player(self, player: int, card: Card | None) -> Json:
        state, seat = self.record.state, self.record.seats.get(player)
        holding = state.holdings[player - 1]
        return {
            "player": player,
            "name": self.match.name(player),
            "cards": holding.left,
            "deck": holding.deck,
            "hand": holding.hand,
            "in_play": holding.in_play,
            "wager": state.wagers[player - 1] if state.wagers else 0,
            "out": not holding.left,
            "card": card.value if card else None,
            "seat": list(seat) if seat else None,
        }

    def sketch(self) -> str:
        view = self.view()
        width = max(map(len, self.match.players))
        lines = [f"Round {view['round']}: {'lowest' if view['flipped'] else 'highest'} wins"]
        for row in view["players"]:
            card = view["card_names"].get(row["card"], "")
            duel = "  (duelling)" if row["player"] in view["duellists"] else ""
            lines.append(f"{row['name']:<{width}}  {words.count(row['cards']):>8}  {card}{duel}".rstrip())
        return "\n".join([*lines, f"{view['headline']} {view['button']}".rstrip()])


def _card_choice(match: Match, player: int, card: Card) -> Choice:
    label = f"{match.name(player)} played {words.title(card)}"
    return Choice(label, Command("card", {"player": player, "card": card.value}))


def _wager_choice(state: DittoState, cards: int) -> Choice:
    return Choice(words.wager_label(state, cards), Command("wager", {"player": state.to_wager[0], "cards": cards}))


def wager_data(before: DittoState, cards: int) -> Json:
    """A wager or a fold, with what else was open to the player, which an overrule offers."""
    return {
        "player": before.to_wager[0],
        "cards": cards,
        "stake": before.stake,
        "legal": list(before.legal_wagers),
    }


def overrules(match: Match, call: Event) -> list[Choice]:
    return [Choice(choice.label, instead_of(call, choice.command)) for choice in _alternatives(match, call)]


def _alternatives(match: Match, call: Event) -> list[Choice]:
    data = call.data
    if call.kind == "reveal":
        return _other_reveals(match, data["cards"])
    if call.kind not in ("wager", "fold"):
        return []
    name, folded = match.name(data["player"]), call.kind == "fold"
    choices = [
        Choice(f"{name} wagered {words.count(cards)}", Command("wager", {"cards": cards}))
        for cards in data["legal"]
        if folded or cards != data["cards"]
    ]
    if not folded and data["stake"] is not None:
        choices.append(Choice(f"{name} folded", Command("fold")))
    return choices


def _other_reveals(match: Match, cards: list[str | None]) -> list[Choice]:
    return [
        Choice(
            _card_choice(match, seat + 1, card).label,
            Command("reveal", {"cards": [*cards[:seat], card.value, *cards[seat + 1 :]]}),
        )
        for seat, shown in enumerate(cards)
        for card in Card
        if shown not in (None, card)
    ]
