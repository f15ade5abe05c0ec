"""What the referee says. Calls are spoken, so they are brief."""

from collections import Counter
from collections.abc import Iterable, Mapping

from companion.core.match import Match
from companion.phrases import listed, phrase, plural, sentences
from companion.rules.ditto import Card, DittoState, DittoVerdict

# As printed on the cards, in every language.
_TITLES = {Card.DITTO: "Ditto!", Card.FLIP_FLOP: "Flip-Flop!", Card.GOTCHA: "Gotcha!", Card.BOOM: "Boom!"}


def title(card: Card) -> str:
    return _TITLES.get(card, card.value)


def names(match: Match, players: Iterable[int], *, either: bool = False) -> str:
    return listed((match.name(player) for player in players), either=either)


def played(name: str, card: Card) -> str:
    return phrase("{name} played {card}", name=name, card=title(card))


def verdict(match: Match, cards: Mapping[int, Card], after: DittoState) -> str:
    """Such as "Flipped, so lowest wins, but a 5 takes a 1. Ada takes the round." """
    assert after.verdict
    shown = list(cards.values())
    return sentences(
        _flips(shown.count(Card.FLIP_FLOP), after.verdict),
        _ranking(after.verdict),
        _copies(shown, after.verdict),
        *_new_hands(match, after),
        _empty_handed(match, after.verdict, after),
        phrase("{names} duel.", names=names(match, after.duellists))
        if after.duellists
        else round_result(match, after),
    )


def _flips(flips: int, verdict: DittoVerdict) -> str:
    if not flips % 2:
        return phrase("The Flip-Flops cancel out.") if flips else ""
    if verdict.flipped:
        return phrase("Flip-Flop! flips the ranking.")
    return phrase("Flip-Flop! flips the ranking back.")


def _ranking(verdict: DittoVerdict) -> str:
    if verdict.best is None:
        return phrase("Nobody played a number, so it is a tie.")
    if verdict.best == Card.BOOM:
        alone = len(verdict.leaders) == 1
        return phrase("Boom! beats everything.") if alone else phrase("Boom! beats everything but another Boom!")
    if verdict.upset:
        if verdict.flipped:
            return phrase("Flipped, so lowest wins, but a 5 takes a 1.")
        return phrase("Highest wins, but a 1 takes a 5.")
    if verdict.flipped:
        return phrase("Flipped, so lowest wins: the {number}.", number=verdict.best.value)
    return phrase("Highest wins: the {number}.", number=verdict.best.value)


def _copies(shown: list[Card], verdict: DittoVerdict) -> str:
    copies = [title(card) for card in Card if card in shown and not card.isdigit()]
    if not copies or verdict.best in (None, Card.BOOM):
        return ""
    return plural("{cards} ties with it.", "{cards} tie with it.", len(copies), cards=listed(copies))


def _new_hands(match: Match, after: DittoState) -> Iterable[str]:
    hands = Counter(after.new_hands)
    for times in sorted(set(hands.values())):
        players = [player for player in hands if hands[player] == times]
        yield plural(
            "Gotcha! {names}, discard your hand and draw again.",
            "Gotcha! {names}, discard your hands and draw again.",
            len(players),
            names=names(match, players),
        )
        if times > 1:
            yield phrase("Do that {times} times.", times=times)


def _empty_handed(match: Match, verdict: DittoVerdict, after: DittoState) -> str:
    empty = [player for player in verdict.leaders if player not in (*after.duellists, after.taker)]
    if not empty:
        return ""
    return plural(
        "{names} has no card to duel with.",
        "{names} have no card to duel with.",
        len(empty),
        names=names(match, empty),
    )


def round_result(match: Match, state: DittoState) -> str:
    if state.taker:
        return phrase("{name} takes the round.", name=match.name(state.taker))
    return phrase("All the cards in play are discarded.")


def game_result(match: Match, state: DittoState) -> str:
    if state.winner:
        return phrase("{name} wins the game!", name=match.name(state.winner))
    return phrase("The last cards are gone. It is a draw.")


def opens(match: Match, state: DittoState) -> str:
    return phrase("{name} wagers first.", name=match.name(state.to_wager[0])) if state.to_wager else ""


def wager(name: str, cards: int, stake: int | None) -> str:
    if not cards:
        return phrase("{name} wagers no cards.", name=name)
    if stake is None:
        return plural("{name} wagers {count} card.", "{name} wagers {count} cards.", cards, name=name)
    if cards > stake:
        return plural("{name} raises to {count} card.", "{name} raises to {count} cards.", cards, name=name)
    return plural("{name} matches with {count} card.", "{name} matches with {count} cards.", cards, name=name)


def wager_label(cards: int, stake: int | None) -> str:
    if stake is None:
        return plural("Wager {count} card", "Wager {count} cards", cards) if cards else phrase("Wager no cards")
    if cards > stake:
        return plural("Raise to {count} card", "Raise to {count} cards", cards)
    if not cards:
        return phrase("Match with no cards")
    return plural("Match with {count} card", "Match with {count} cards", cards)


def wagered(name: str, cards: int) -> str:
    if not cards:
        return phrase("{name} wagered no cards", name=name)
    return plural("{name} wagered {count} card", "{name} wagered {count} cards", cards, name=name)


def folded(name: str) -> str:
    return phrase("{name} folded", name=name)


def who_folded(match: Match, duellists: Iterable[int]) -> str:
    return phrase("Who folded, {names}?", names=names(match, duellists, either=True))


def wager_prompt(match: Match, state: DittoState) -> tuple[str, str]:
    """The question for the duellist on turn, and how the button answers it."""
    name, stake = match.name(state.to_wager[0]), state.stake
    if stake is None:
        question = phrase("{name}, how many cards do you wager?", name=name)
        return question, phrase("Tap once for each card, then hold.")
    if len(state.legal_wagers) > 1:
        question = plural(
            "{name}, match {count} card, raise or fold?",
            "{name}, match {count} cards, raise or fold?",
            stake,
            name=name,
        )
        return question, phrase("Tap to match, tap again to raise, then hold. Only hold to fold.")
    question = plural(
        "{name}, match {count} card or fold?", "{name}, match {count} cards or fold?", stake, name=name
    )
    return question if stake else phrase("{name}, play on or fold?", name=name), phrase(
        "Tap to match. Hold to fold."
    )


def miscount(cards: int, players: int) -> str:
    return phrase(
        "I see {cards} cards, but the game has {players} players. Lay one card each where I can see it, "
        "or put the game away and start again with the right number.",
        cards=cards,
        players=players,
    )
