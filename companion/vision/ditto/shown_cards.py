"""Finding the cards in a set-up picture, before anything is known of their look."""

import math
from collections.abc import Sequence

from calibration.errors import CalibrationError
from companion.phrases import phrase
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.outlines import has_print, own_outlines, round_changes
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad
from companion.vision.ditto.table_change import AT_THE_EDGE, TableChange

BLANK = phrase("The card looks blank. Move it out of the glare, or turn a lamp aside.")
_OFF_CENTRE = 0.12  # widths


def find_shown_cards(picture: Pyramid, empty: Pyramid, length: float | None = None) -> list[Quad]:
    """Largest first, and only those of about this `length`, as a share of the picture's.

    Raises CalibrationError, with the cause, if there is none or a hand is on one.
    """

    def is_sized(quad: Quad) -> bool:
        share = max(quads.extent(quad)) / max(picture.level(0).shape)
        return length is None or 1 / thresholds.MOST_STRETCH < share / length < thresholds.MOST_STRETCH

    change = TableChange(picture, empty)
    changed = list(filter(is_sized, round_changes(change.size, change.difference)))
    outlines, cards = changed, _cards_among(changed, change, sides=4)
    if not change.is_explained_by(cards):
        outlines = [*changed, *filter(is_sized, own_outlines(picture, empty))]
        # A black card on a black cloth has hardly an edge, and on wood one side may lie along the grain.
        tries = [(outlines, 4), (changed if change.is_quiet else [], 0), (outlines, 3)]
        cards = next(filter(None, (_cards_among(some, change, sides) for some, sides in tries)), [])
    if any(change.has_hand_on(quad) for quad in cards):
        raise CalibrationError(AT_THE_EDGE)
    if not cards:
        raise CalibrationError(BLANK if any(change.is_a_thing(quad, 4) for quad in outlines) else change.cause())
    return cards


def _cards_among(outlines: Sequence[Quad], change: TableChange, sides: int) -> list[Quad]:
    """Of outlines that overlap, the first that is a card's, unless it is only part of a later one's print."""
    cards: list[Quad] = []
    for quad in sorted(outlines, key=change.is_dimmed):
        there = [card for card in cards if quads.overlap(quad, card) > thresholds.SAME_PLACE]
        is_new = all(_is_print_on(card, quad, change.is_dimmed(quad)) for card in there)
        if is_new and has_print(change.picture, quad) and change.is_a_thing(quad, sides):
            cards = [card for card in cards if quads.overlap(quad, card) <= thresholds.SAME_PLACE] + [quad]
    cards.sort(key=quads.area, reverse=True)
    return [card for card in cards if quads.area(card) > thresholds.WORTH_MENTIONING * quads.area(cards[0])]


def _is_print_on(inner: Quad, card: Quad, dimmed: bool) -> bool:
    """What is off centre in an outline of the table's own colour is more likely a card beside a shadow."""
    if dimmed and math.dist(inner.mean(axis=0), card.mean(axis=0)) > _OFF_CENTRE * min(quads.extent(card)):
        return False
    smaller = quads.area(inner) < thresholds.PRINT_ONLY * quads.area(card)
    return smaller and quads.overlap(inner, card) > thresholds.SAME_OUTLINE
