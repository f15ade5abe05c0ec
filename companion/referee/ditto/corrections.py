"""Puts one fact right, and plays the rest of the game again from there."""

from collections.abc import Sequence
from dataclasses import replace

from companion.core.events import Choice, Command, Event, correcting
from companion.core.match import Match
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.referee.ditto import duel, words
from companion.referee.ditto.calls import DittoCalls, Reveal
from companion.referee.ditto.record import ASSUMED, TOLD, UNCOUNTED, by_player, cards_in, swapped, swapped_player
from companion.rules.ditto import Card
from companion.rules.ditto.state import MAX_WAGER

ANSWERS = ("folded", "no_fold", "wagered")
"""The commands that answer a question about earlier play."""


def overrules(match: Match, call: Event) -> list[Choice]:
    return [Choice(choice.label, correcting(call, choice.command)) for choice in alternatives(match, call)]


def alternatives(match: Match, call: Event) -> list[Choice]:
    """What may have happened instead."""
    data = call.data
    match call.kind:
        case "reveal":
            return [
                card_choice(match, "correct_card", player, card)
                for player, shown in cards_in(call).items()
                for card in Card
                if card != shown
            ]
        case "who_folded":
            return [*_folds(match, data["duellists"]), Choice(phrase("Nobody folded"), Command("no_fold"))]
        case "no_fold":
            return _folds(match, data["duellists"])
        case "wager" if data.get("source") == UNCOUNTED:
            # Each tap on the button is one card.
            return _wagers(match, data["player"], [*data["legal"][1:], 0])
        case "wager":
            counts = [n for n in data["legal"] if n != data["cards"]]
            folds = [] if data["stake"] is None else [data["player"]]
            if data.get("source") == ASSUMED:
                folds = data["duellists"]
            return _wagers(match, data["player"], counts) + _folds(match, folds)
        case "fold":
            others = [player for player in data.get("duellists", ()) if player != data["player"]]
            return _wagers(match, data["player"], data["legal"]) + _folds(match, others)
    return []


def tapped_answer(match: Match, question: Event, later: Sequence[Event]) -> Command:
    """The answer that the button's taps have reached."""
    taps = next((event.data["taps"] for event in reversed(later) if event.kind == "tally"), 0)
    answers = alternatives(match, question)
    if not 0 < taps <= len(answers):
        raise _no_such_correction()
    return answers[taps - 1].command


def card_choice(match: Match, command: str, player: int, card: Card) -> Choice:
    return Choice(words.played(match.name(player), card), Command(command, {"player": player, "card": card.value}))


def _folds(match: Match, players: Sequence[int]) -> list[Choice]:
    return [Choice(words.folded(match.name(player)), Command("folded", {"player": player})) for player in players]


def _wagers(match: Match, player: int, counts: Sequence[int]) -> list[Choice]:
    return [Choice(words.wagered(match.name(player), n), Command("wagered", {"cards": n})) for n in counts]


class DittoRetelling:
    """Works on a spare referee's calls, restored to just before the call that is wrong."""

    def __init__(self, calls: DittoCalls) -> None:
        self._calls = calls

    def correct(self, call: Event, command: Command, later: Sequence[Event]) -> list[Event]:
        """Returns the later events that can no longer have happened."""
        calls = self._calls
        match command.name, call.kind:
            case "correct_card", "reveal":
                later = self._correct_card(call, command, later)
            case "wagered", "wager" | "fold":
                player, cards = call.data["player"], command.number("cards", range(MAX_WAGER + 1))
                state = duel.opened_by(calls.state, player)
                if state.to_wager[:1] != (player,):
                    raise _no_such_correction()
                state.wager(cards)
                calls.wager(player, cards, call.t)
            case "folded", "wager" | "fold" | "who_folded" | "no_fold":
                calls.fold(command.number("player", calls.players), call.t)
            case "no_fold", "who_folded":
                calls.no_fold(call.t)
            case _:
                raise _no_such_correction()
        return self.repeat_all(later)

    def swap_seats(self, pair: Sequence[int], since_reveal: Sequence[Event]) -> list[Event]:
        calls, later = self._calls, list(since_reveal)
        calls.swap_seats(pair, later[0].t, judge_again=True)
        for place, event in enumerate(later):
            if event.kind == "seats":
                seats = calls.places(swapped(by_player(event.data["seats"]), pair))
                later[place] = replace(event, data={**event.data, "seats": seats})
        return self.repeat_all(later)

    def repeat_all(self, later: Sequence[Event]) -> list[Event]:
        last_reveal = max((place for place, event in enumerate(later) if event.kind == "reveal"), default=0)
        lost = []
        for place, event in enumerate(later):
            # A card that was entered lives on in its reveal.
            if not self._repeat(event) and not (event.kind == "card" and place < last_reveal):
                lost.append(event)
        return lost

    def _correct_card(self, call: Event, command: Command, later: Sequence[Event]) -> list[Event]:
        """Returns the later events, with the card put right in any that judge this reveal again."""
        reveal, match = Reveal.of(call), self._calls.match
        player, card = command.number("player", self._calls.players), Card(command.word("card", Card))
        if player not in reveal.cards:
            raise CompanionError(phrase("{name} has no card in this reveal.", name=match.name(player)))
        self._calls.reveal(replace(reveal, cards={**reveal.cards, player: card}), call.t)
        corrected = list(later)
        for place, event in enumerate(later):
            if event.kind != "reveal":
                continue
            if not event.data["again"]:
                break
            player, cards = swapped_player(player, event.data.get("swapped", ())), list(event.data["cards"])
            cards[player - 1] = card.value
            corrected[place] = replace(event, data={**event.data, "cards": cards})
        return corrected

    def _repeat(self, event: Event) -> bool:
        calls, state, data = self._calls, self._calls.state, event.data
        match event.kind:
            case "reveal":
                return self._repeat_reveal(Reveal.of(event), event.t)
            case "wager":
                return self._repeat_wager(event) or data.get("source") in (ASSUMED, UNCOUNTED)
            case "card":
                missing = set(state.to_reveal) - {*calls.record.told, data["player"]}
                if data["player"] not in state.to_reveal or not missing:
                    return False
                calls.card(data["player"], Card(data["card"]), event.t)
            case "fold" if event.call:
                if data["player"] not in state.duellists:
                    return False
                calls.fold(data["player"], event.t)
            case "recount":
                if state.duellists or state.over:
                    return False
                calls.recount(data["player"], data["cards"], event.t)
            case "who_folded" if state.duellists:
                calls.ask_who_folded(event.t, ended=data["ended"])
            case "no_fold" if state.duellists:
                calls.no_fold(event.t)
            case "seats" | "countdown" | "cancel":
                calls.announce(event)
        return True

    def _repeat_reveal(self, reveal: Reveal, t: float) -> bool:
        calls, players = self._calls, set(reveal.cards)
        if reveal.again:
            before = calls.record.before_reveal
            fits = before is not None and players == set(before.to_reveal)
        else:
            state = calls.state
            if state.duellists and players == set(state.players_in) != set(state.duellists):
                if calls.record.nobody_folded:
                    players = set(state.duellists)
                else:
                    calls.ask_who_folded(t, ended=True)
            fits = players == set(duel.due(calls.state)) and calls.finish_wagers({}, t)
        if fits:
            calls.reveal(reveal, t)
        return fits

    def _repeat_wager(self, event: Event) -> bool:
        """A match stays a match, whatever the stake now is."""
        calls, player, cards = self._calls, event.data["player"], event.data["cards"]
        if player not in calls.state.to_wager or not (event.call or calls.state.stake is not None):
            return False
        while calls.state.stake is not None and player in calls.state.to_wager[1:]:
            calls.wager(calls.state.to_wager[0], calls.state.legal_wagers[0], event.t, ASSUMED)
        if player not in calls.state.to_wager:
            return False
        legal, old_stake = duel.opened_by(calls.state, player).legal_wagers, event.data["stake"]
        if calls.state.stake is not None and old_stake is not None and cards <= old_stake:
            cards = legal[0]
        if cards in legal:
            calls.wager(player, cards, event.t, event.data.get("source", TOLD))
        return cards in legal


def _no_such_correction() -> CompanionError:
    return CompanionError(phrase("That does not correct this call. Choose one from the list."))
