"""Why a practice picture taught nothing."""

import numpy as np

from calibration.arrays import Point
from companion.phrases import phrase
from companion.vision.core.plane import whole
from companion.vision.dotto.analysis import Analysis
from companion.vision.dotto.cells import Reading
from companion.vision.dotto.practice import Practice, find_practice
from companion.vision.dotto.search import search
from companion.vision.photos.photo import Photo

WRONG_DICE = phrase("The dice do not match the card. Put them right, and take it again.")
HAND = phrase("A hand is in the way. Take it again with nobody reaching in.")
NO_CARD = phrase("No pattern card can be made out. Lay one flat beside the grid, in full view and out of glare.")
NO_GRID = phrase("No finished grid can be made out. Build the card in the grid, and keep it in full view.")


def practice_fault(name: str, photo: Photo, analysed: Analysis, corners: tuple[Point, ...] | None) -> str:
    size = analysed.size
    if name in analysed.differing:
        return WRONG_DICE
    if photo.arms()[0].any():
        return HAND
    if analysed.learned:
        scene = search(photo.image, whole(photo.image), analysed.learned)
        has_card = isinstance(scene.card, Reading) and scene.card.seen.all()
        if has_card != bool(scene.grid and scene.grid.seen.all()):
            return NO_GRID if has_card else NO_CARD
    elif any(find_practice(photo, size, corners, wrong_dice=count) for count in (1, 2)):
        return WRONG_DICE
    return phrase(
        "No card with its finished grid could be made out. Build a card with three colours or more, and keep "
        "the card and the grid in full view."
    )


def arm_hid_the_grid(practice: Practice, size: int) -> bool:
    """In the empty picture. An arm anywhere else does no harm."""
    hidden = practice.photo.arms()[1].astype(np.uint8)
    return bool(practice.grid.rectify(hidden, size, size).any())
