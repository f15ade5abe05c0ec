"""What the referee says."""

from collections import Counter
from collections.abc import Iterable, Mapping

from companion.core.match import Match
from companion.core.spelling import listed
from companion.rules.ditto import Card, DittoState, DittoVerdict

_TITLES = {Card.DITTO: "Ditto!", Card.FLIP_FLOP: "Flip-Flop!", Card.GOTCHA: "Gotcha!", Card.BOOM: "Boom!"}


def title(card: Card) -> str:
    return _TITLES.get(card, card.value)


def count(cards: int) -> str:
    return {0: "no cards", 1: "1 card"}.get(cards, f"{cards} cards")


def names(match: Match, players: Iterable[int]) -> str:
    return listed(match.name(player) for player in players)


def why(cards: Mapping[int, Card], verdict: DittoVerdict) -> str:
    """The ranking of one reveal, such as "Flipped, so lowest wins, but a 5 takes a 1." """
    played = list(cards.values())
    flips = played.count(Card.FLIP_FLOP)
    parts = []
    if flips % 2:
        parts.append("Flip-Flop! flips the ranking." if verdict.flipped else "Flip-Flop! flips the ranking back.")
    elif flips:
        parts.append("The Flip-Flops cancel out.")
    if verdict.best is None:
        parts.append("Nobody played a number, so it is a tie.")
    elif verdict.best == Card.BOOM:
        parts.append("Boom! beats everything" + ("." if len(verdict.leaders) == 1 else " but another Boom!"))
    else:
        order = "Flipped, so lowest wins" if verdict.flipped else "Highest wins"
        upset = ", but a 5 takes a 1." if verdict.flipped else ", but a 1 takes a 5."
        parts.append(order + (upset if verdict.upset else f": the {verdict.best}."))
        if copies := [title(card) for card in Card if card in played and not card.isdigit()]:
            parts.append(f"{listed(copies)} {'ties' if len(copies) == 1 else 'tie'} with it.")
    return " ".join(parts)


def consequences(match: Match, verdict: DittoVerdict, after: DittoState) -> str:
    """Who discards a hand, and who duels or takes the round."""
    parts = []
    hands = Counter(after.new_hands)
    for times in sorted(set(hands.values())):
        players = [player for player in hands if hands[player] == times]
        action = "discards their hand and draws" if len(players) == 1 else "discard their hands and draw"
        again = {1: "again", 2: "again, twice"}.get(times, f"again, {times} times")
        parts.append(f"Gotcha! {names(match, players)} {action} {again}.")
    if empty := [player for player in verdict.leaders if player not in (*after.duellists, after.taker)]:
        parts.append(f"{names(match, empty)} {'has' if len(empty) == 1 else 'have'} no card to duel with.")
    parts.append(f"{names(match, after.duellists)} duel." if after.duellists else round_result(match, after))
    return " ".join(parts)


def round_result(match: Match, state: DittoState) -> str:
    return f"{match.name(state.taker)} takes the round." if state.taker else "All the cards in play are discarded."


def game_result(match: Match, state: DittoState) -> str:
    return (
        f"{match.name(state.winner)} wins the game!" if state.winner else "The last cards are gone. It is a draw."
    )


def wager_verb(state: DittoState, cards: int) -> str:
    if state.stake is None:
        return "wagers"
    return "raises to" if cards > state.stake else "matches with"


def wager_label(state: DittoState, cards: int) -> str:
    verb = {"wagers": "Wager", "raises to": "Raise to", "matches with": "Match with"}[wager_verb(state, cards)]
    return f"{verb} {count(cards)}"


def wager_prompt(match: Match, state: DittoState) -> tuple[str, str]:
    """The question for the duellist on turn, and how the button answers it."""
    name = match.name(state.to_wager[0])
    if state.stake is None:
        return f"{name}, how many cards do you wager?", "Tap once for each card, then hold."
    if len(state.legal_wagers) > 1:
        question = f"{name}, match {count(state.stake)}, raise or fold?"
        return question, "Tap to match, tap again to raise, then hold. Only hold to fold."
    return f"{name}, match {count(state.stake)} or fold?", "Tap to match. Hold to fold."
