"""Learning further faces from a picture whose reading was corrected."""

from collections.abc import Iterator, Mapping, Sequence, Set

import numpy as np

from calibration.arrays import Array
from calibration.ditto import BACK, CardSet
from calibration.errors import CalibrationError
from companion.vision.base import NOTHING_LEARNED, Truth
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.outlines import card_shapes
from companion.vision.ditto.patches import Pyramid, print_of
from companion.vision.ditto.quads import Quad
from companion.vision.ditto.reader import CardReader, Found
from hardware.camera import Image

ONLY = "only"
"""In the truth of a set-up picture: the one card that it shows, once or several times."""


def mistakes(reader: CardReader, image: Image, truth: Truth) -> Set[object]:
    """The cards that are missed, doubted or misnamed."""
    if not truth:
        return set()
    picture = Pyramid(image)
    found = reader.find(picture)
    if ONLY not in truth:
        return {(card, *at.tolist()) for card, at in _misread(found, picture, truth)}
    right = [one for one in found if one.sure and one.fit.name == truth[ONLY]]
    return set(range(len(found) - len(right) if right else len(found) + 1))


def faces_to_learn(cards: CardSet, image: Image, truth: Truth) -> Mapping[str, Array]:
    """By card: a stack of those that were misread, straightened."""
    reader, picture, faces = CardReader(cards), Pyramid(image), dict[str, list[Image]]()
    found = reader.find(picture)
    for card, at in _misread(found, picture, truth):
        if card not in cards.art or (quad := _outline_at(at, card, found, reader, picture)) is None:
            raise CalibrationError(NOTHING_LEARNED)
        face = picture.cut(quad, cards.art[BACK].shape[1::-1], rim=0)
        # A face whose middle is hidden or washed out would lend its name to any card in the same state.
        if _boldness(face) < thresholds.LEAST_PRINT * _boldness(cards.art[card]):
            raise CalibrationError(NOTHING_LEARNED)
        faces.setdefault(card, []).append(face)
    return {card: np.stack(stack) for card, stack in faces.items()}


def _misread(found: Sequence[Found], picture: Pyramid, truth: Truth) -> Iterator[tuple[str, Array]]:
    for card in truth.get("cards", ()):
        at = np.multiply(card["at"], picture.scale)
        if not any(
            one.sure and one.fit.name == card["card"] and quads.contains(one.fit.quad, at) for one in found
        ):
            yield card["card"], at


def _outline_at(at: Array, card: str, found: Sequence[Found], reader: CardReader, picture: Pyramid) -> Quad | None:
    """Laid exactly as the card's first face if it is like that, or else by its own edges."""
    fitted = [one.fit.quad for one in found if quads.contains(one.fit.quad, at)]
    shapes = [
        quad for quad in card_shapes(picture) if quads.contains(quad, at) and reader.could_be_card(picture, quad)
    ]
    fits = [reader.artwork.fitted_as(card, picture, quad) for quad in (*fitted, *shapes[:1])]
    alike = [fit for fit in fits if fit.middle > thresholds.NAMED_LIKENESS]
    if alike:
        return max(alike, key=lambda fit: fit.likeness).quad
    return next(iter(shapes or fitted), None)


def _boldness(face: Image) -> float:
    """Of the print in its middle, beside that of the whole, which dim light leaves as it is."""
    detail, (rows, columns) = print_of(face), (side // 4 for side in face.shape[:2])
    return float(detail[rows:-rows, columns:-columns].std() / (detail.std() + 1e-3))
