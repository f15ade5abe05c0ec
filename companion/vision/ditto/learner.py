"""Learning a Ditto! set from the empty table and one picture of each card."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Point
from calibration.ditto import ART_WIDTH, BACK, MAX_ASPECT, NAMES, CardSet
from calibration.errors import CalibrationError, PictureError
from companion.vision import drawing
from companion.vision.base import Hints, LearnedSet, Learner, Progress, Step
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.artwork import Artwork
from companion.vision.ditto.framing import CUT_OFF, TOO_FAR, framing_advice, has_print
from companion.vision.ditto.lone_card import find_lone_card
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad
from companion.vision.ditto.reader import CardReader
from companion.vision.photos.photo import ARM_IN_EMPTY, Photo
from hardware.camera import Image

EMPTY = "empty"


@dataclass(frozen=True, eq=False)
class _Shown:
    """One card, as found in one picture."""

    image: Image
    dragged: tuple[Point, ...] | None
    quad: Quad
    art: Image
    length: float


class DittoLearner(Learner):
    def __init__(self) -> None:
        self._shown: dict[str, _Shown] = {}

    def step_for(self, picture: str) -> Step | None:
        if picture == EMPTY:
            clear = "Clear the table where the cards will be played, and take your hands away."
            return Step(EMPTY, "Empty table", clear, shows_white=False, bare=True)
        if picture not in NAMES:
            return None
        what = "any card face down" if picture == BACK else f"{_called(picture, 'a')} face up"
        lay = f"Lay {what}, alone in the middle, and take your hand away."
        return Step(picture, f"T{_called(picture)[1:]}", lay, "the card", shows_white=False)

    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        if EMPTY in pictures and (cards := [name for name in pictures if name in NAMES]):
            self._check_is_new(cards[-1], self._cards(pictures, hints))
        return next((self.step_for(name) for name in (EMPTY, *NAMES) if name not in pictures), None)

    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> LearnedSet:
        if missing := [name for name in (EMPTY, *NAMES) if name not in pictures]:
            raise CalibrationError(
                f"Ditto! has no picture of: {', '.join(missing)}. Take the empty table, each of the nine cards "
                "alone, and a card's back."
            )
        progress("Finding the cards")
        shown = self._cards(pictures, hints)
        cards = _card_set(shown)
        reader = CardReader(cards)
        for name in NAMES:
            progress(f"Checking {_called(name)}")
            _check_reads(reader, name, shown[name])
        summary = "Learned the nine cards and their back, and read each in its own picture."
        return LearnedSet(cards.to_profile({}), summary, _overlay(cards, shown[NAMES[0]]))

    def aim(self, image: Image, hints: Hints) -> list[str]:
        return framing_advice(Pyramid(image))

    def _cards(self, pictures: Mapping[str, Image], hints: Hints) -> dict[str, _Shown]:
        for name in (name for name in pictures if name in NAMES):
            known, dragged = self._shown.get(name), hints.corners.get(name)
            if known is None or known.image is not pictures[name] or known.dragged != dragged:
                photo = Photo.beside(pictures[name], pictures[EMPTY])
                try:
                    self._shown[name] = _find(photo, dragged)
                except CalibrationError as error:
                    if dragged is None and photo.arms()[1].any():
                        raise PictureError(EMPTY, ARM_IN_EMPTY) from error
                    raise PictureError(name, str(error)) from error
        return {name: self._shown[name] for name in NAMES if name in pictures}

    @staticmethod
    def _check_is_new(name: str, shown: Mapping[str, _Shown]) -> None:
        others = [one.length for other, one in shown.items() if other != name]
        if not others:
            return
        if not 1 / thresholds.SIZE_SPREAD < shown[name].length / np.median(others) < thresholds.SIZE_SPREAD:
            raise PictureError(
                name,
                "That is not the size of the other cards. Lay it flat and alone, at the same distance.",
            )
        if twin := Artwork(_card_set(shown).art).twin_of(name):
            raise PictureError(
                name,
                f"That looks like {_called(twin)} again. Lay {_called(name)} instead, or replace the picture of "
                f"{_called(twin)} if that was the wrong one.",
            )


def _called(name: str, article: str = "the") -> str:
    if name == BACK:
        return "the back"
    return f"{article} {name}" if name.isdigit() else f"{article} {name.title()}! card"


def _find(photo: Photo, dragged: tuple[Point, ...] | None) -> _Shown:
    picture = Pyramid(photo.image)
    if dragged is None:
        quad = find_lone_card(picture, Pyramid(photo.empty()))
    else:
        quad = np.array(dragged, np.float32) * picture.scale
        if quad.shape != (4, 2) or not quads.could_be_rectangle(quad):
            raise CalibrationError("Those corners do not outline a card. Drag one onto each of its four corners.")
    quad = quads.upright(quad)
    if not all(quads.contains(picture.frame, corner) for corner in quad):
        raise CalibrationError(CUT_OFF)
    width, length = quads.extent(quad)
    if width < thresholds.LEAST_WIDTH:
        raise CalibrationError(TOO_FAR)
    if not has_print(picture, quad):
        raise CalibrationError("The card looks blank. Move it out of the glare, or turn a lamp aside.")
    art = picture.cut(quad, (ART_WIDTH, round(ART_WIDTH * min(length / width, MAX_ASPECT - 0.01))), rim=0)
    return _Shown(photo.image, dragged, quad, art, min(1.0, length / max(picture.level(0).shape)))


def _card_set(shown: Mapping[str, _Shown]) -> CardSet:
    """A tilted camera foreshortens each card differently, so all are given the middling shape."""
    size = ART_WIDTH, round(float(np.median([len(one.art) for one in shown.values()])))
    art = {name: cv2.resize(one.art, size) for name, one in shown.items()}
    return CardSet(art, float(np.median([one.length for one in shown.values()])))


def _check_reads(reader: CardReader, name: str, shown: _Shown) -> None:
    if twin := reader.artwork.twin_of(name):
        raise PictureError(
            name, f"It shows the same card as the picture of {_called(twin)}. Take the wrong one again."
        )
    centre = shown.quad.mean(axis=0)
    found = [one for one in reader.read(Pyramid(shown.image)) if quads.contains(one.fit.quad, centre)]
    faces = [(one.fit.name, one.sure) for one in found if one.fit.name != BACK]
    if faces != ([] if name == BACK else [(name, True)]):
        raise PictureError(name, "The card cannot be read. Lay it flat and evenly lit, and take it again.")


def _overlay(cards: CardSet, first: _Shown) -> Image:
    """The first card outlined, over a strip of everything that was learned."""
    overlay = Pyramid(first.image).level(0).copy()
    drawing.outline(overlay, first.quad, drawing.GOOD)
    strip = np.hstack(list(cards.art.values()))
    width = overlay.shape[1]
    height = min(len(overlay), round(len(strip) * width / strip.shape[1]))
    overlay[-height:] = cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)
    for index, name in enumerate(cards.art):
        drawing.label(overlay, name, ((index + 0.5) * width / len(cards.art), len(overlay) - height - 16))
    return overlay
