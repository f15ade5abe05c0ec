"""The pictures that a Ditto! set-up takes, and what it says for each."""

import re
from collections.abc import Collection

from calibration.ditto import BACK, NAMES, RULES
from companion.phrases import phrase
from companion.vision.base import CARD_BY_HAND, Step

EMPTY = "empty"
FACES = tuple(name for name in NAMES if name != BACK)

_PRINTED = {"ditto": "Ditto!", "flip-flop": "Flip-Flop!", "gotcha": "Gotcha!", "boom": "Boom!"}
# As in `back-2`, or `back (2)` where a computer chose the name.
_FURTHER = re.compile(r"(.+)-(?:\d+|\(\d+\))")


def card_in(picture: str) -> str | None:
    """The card that the set-up picture of this name shows."""
    card = further[1] if (further := _FURTHER.fullmatch(picture)) else picture
    return card if card in (*NAMES, RULES) else None


def title_of(card: str) -> str:
    if card == BACK:
        return phrase("The back")
    if card.isdigit():
        return phrase("The {number}", number=card)
    return phrase("The rules cards") if card == RULES else phrase("The {card} card", card=_printed(card))


def step_for(picture: str) -> Step | None:
    if picture == EMPTY:
        clear = phrase("Clear the table, and take your hands away.")
        return Step(EMPTY, phrase("Empty table"), clear, shows_white=False, bare=True)
    if (card := card_in(picture)) is None:
        return None
    if picture not in NAMES:
        return _further_step(picture, card)
    if card == BACK:
        lay = phrase("Lay any card face down, alone in the middle.")
    else:
        lay = phrase("Lay the {card} card face up, alone in the middle.", card=_printed(card))
    return Step(picture, title_of(card), lay, CARD_BY_HAND, shows_white=False)


def next_picture(taken: Collection[str], enough: bool) -> str | None:
    """Once one face of the other decks has been shown, the rest are asked for."""
    wanted = [EMPTY, *NAMES]
    if not enough and any(f"{card}-2" in taken for card in FACES):
        wanted += [f"{card}-2" for card in FACES]
    return next((picture for picture in wanted if picture not in taken), None)


def extra_pictures(taken: Collection[str]) -> list[str]:
    if not all(picture in taken for picture in (EMPTY, *NAMES)):
        return []
    kinds = ([f"{BACK}-2"], [f"{card}-2" for card in FACES], [RULES, f"{RULES}-2"])
    return [left[0] for kind in kinds if (left := [picture for picture in kind if picture not in taken])]


def _further_step(picture: str, card: str) -> Step:
    title: str
    way_past = ""
    if card == BACK:
        title, offer = phrase("Other decks' backs"), phrase("Add other decks' backs")
        lay = phrase("Lay one card from each other deck face down, well apart.")
    elif picture == RULES:
        title, offer = title_of(card), phrase("Add the rules cards")
        lay = phrase("Lay the rules card and the detail card, well apart.")
    elif card == RULES:
        title, offer = phrase("The rules cards, turned over"), phrase("Add the rules cards' other sides")
        lay = phrase("Turn the rules card and the detail card over, and lay them well apart.")
    else:
        title, offer = phrase("Other decks' {card} cards", card=_printed(card)), phrase("Add other decks' faces")
        lay = phrase("Lay the {card} card from each other deck face up, well apart.", card=_printed(card))
        way_past = phrase("The rest look the same")
    return Step(picture, title, lay, CARD_BY_HAND, spare=True, shows_white=False, way_past=way_past, offer=offer)


def _printed(card: str) -> str:
    return _PRINTED.get(card, card)
