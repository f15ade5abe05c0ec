"""Learning a Ditto! set from the empty table, one picture of each card, and any of further decks."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from calibration.arrays import Array, Point
from calibration.ditto import ART_WIDTH, BACK, MAX_ASPECT, NAMES, RULES, CardSet, card_of
from calibration.errors import CalibrationError, PictureError
from calibration.profile import Profile
from companion.phrases import listed, phrase, plural, sentences
from companion.vision import drawing
from companion.vision.base import Check, Hints, LearnedSet, Learner, Progress, Step, Truth
from companion.vision.ditto import lessons, quads, steps, thresholds
from companion.vision.ditto.framing import CUT_OFF, TOO_FAR, framing_advice
from companion.vision.ditto.outlines import has_print
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad
from companion.vision.ditto.reader import CardReader, Found
from companion.vision.ditto.shown_cards import BLANK, find_shown_cards
from companion.vision.ditto.steps import EMPTY, card_in, title_of
from companion.vision.photos.photo import ARM_IN_EMPTY, Photo
from hardware.camera import Image

_SEVERAL = phrase("More than one card or thing has been put down. Leave only this card.")
_NO_OUTLINE = phrase("Those corners do not outline a card. Drag one onto each of its four corners.")
_OTHER_SIZE = phrase("That is not the size or shape of the other cards. Lay it flat, at the same distance.")
_UNREADABLE = phrase("The card cannot be read. Lay it flat and evenly lit, and take it again.")
_FACES_IN_A_ROW = 10


@dataclass(frozen=True, eq=False)
class _ShownCard:
    quad: Quad
    art: Image
    length: float


@dataclass(frozen=True, eq=False)
class _Shown:
    """What was found in one picture."""

    image: Image
    dragged: tuple[Point, ...] | None
    cards: Sequence[_ShownCard]


class DittoLearner(Learner):
    def __init__(self) -> None:
        self._shown: dict[str, _Shown] = {}

    def step_for(self, picture: str) -> Step | None:
        return steps.step_for(picture)

    def extra_steps(self, pictures: Mapping[str, Image]) -> Sequence[Step]:
        return [step for picture in steps.extra_pictures(pictures) if (step := steps.step_for(picture))]

    def next_step(self, pictures: Mapping[str, Image], hints: Hints) -> Step | None:
        if EMPTY in pictures and (taken := [name for name in pictures if card_in(name)]):
            deck = self._deck(pictures, hints)
            newest, cards = taken[-1], _card_set(deck)
            if newest in deck:
                _check_first_face(newest, deck[newest], cards, CardReader(cards))
            else:
                _with_further_faces(newest, self._find(newest, pictures, hints), cards)
        wanted = steps.next_picture(pictures, hints.enough)
        return steps.step_for(wanted) if wanted else None

    def learn(self, pictures: Mapping[str, Image], hints: Hints, progress: Progress) -> LearnedSet:
        if missing := [name for name in (EMPTY, *NAMES) if name not in pictures]:
            raise CalibrationError(
                phrase(
                    "Ditto! has no picture of: {pictures}. Take the empty table, each of the nine cards alone, "
                    "and a card's back.",
                    pictures=listed(missing),
                )
            )
        progress(phrase("Finding the cards"))
        deck = self._deck(pictures, hints)
        progress(phrase("Checking the cards"))
        cards = _card_set(deck)
        reader = CardReader(cards)
        for name, shown in deck.items():
            _check_first_face(name, shown, cards, reader)
        further, left_out = sorted(name for name in pictures if card_in(name) and name not in deck), {}
        for name in further:
            try:
                cards = _with_further_faces(name, self._find(name, pictures, hints), cards)
            except PictureError as error:
                left_out[name] = error.reason
        return LearnedSet(cards.to_profile({}), _summary(cards), _overlay(cards, deck[NAMES[0]]), left_out)

    def aim(self, image: Image, hints: Hints) -> list[str]:
        return framing_advice(Pyramid(image))

    def checker(self, profile: Profile) -> Check:
        return partial(lessons.mistakes, CardReader(CardSet.from_profile(profile)))

    def study(self, profile: Profile, image: Image, truth: Truth) -> Mapping[str, Array]:
        return lessons.faces_to_learn(CardSet.from_profile(profile), image, truth)

    def truth_of(self, picture: str) -> Truth:
        return {lessons.ONLY: card} if (card := card_in(picture)) else {}

    def _deck(self, pictures: Mapping[str, Image], hints: Hints) -> dict[str, _Shown]:
        deck = {name: self._find(name, pictures, hints) for name in NAMES if name in pictures}
        cards = _card_set(deck)
        for name, shown in deck.items():
            if shown.dragged is None and not _is_sized(shown.cards[0], cards):
                # It may be only the card's print, or a shadow round it. The others say what size to look for.
                with suppress(CalibrationError):
                    found = _cards_in(Photo.beside(shown.image, pictures[EMPTY]), None, cards.length)
                    deck[name] = self._shown[name] = replace(shown, cards=found[:1])
        return deck

    def _find(self, name: str, pictures: Mapping[str, Image], hints: Hints) -> _Shown:
        known, dragged = self._shown.get(name), hints.corners.get(name)
        if known is None or known.image is not pictures[name] or known.dragged != dragged:
            photo = Photo.beside(pictures[name], pictures[EMPTY])
            try:
                cards = _cards_in(photo, dragged)
            except CalibrationError as error:
                if dragged is None and name in NAMES and photo.arms()[1].any():
                    raise PictureError(EMPTY, ARM_IN_EMPTY) from error
                raise PictureError(name, str(error)) from error
            if name in NAMES and len(cards) > 1:
                raise PictureError(name, _SEVERAL)
            self._shown[name] = _Shown(photo.image, dragged, cards)
        return self._shown[name]


def _cards_in(photo: Photo, dragged: tuple[Point, ...] | None, length: float | None = None) -> list[_ShownCard]:
    picture = Pyramid(photo.image)
    if dragged is None:
        outlines = find_shown_cards(picture, Pyramid(photo.empty()), length)
    else:
        outlines = [np.array(dragged, np.float32) * picture.scale]
        if outlines[0].shape != (4, 2) or not quads.could_be_rectangle(outlines[0]):
            raise CalibrationError(_NO_OUTLINE)
    return [_cut_out(picture, quads.upright(quad)) for quad in outlines]


def _cut_out(picture: Pyramid, quad: Quad) -> _ShownCard:
    if not all(quads.contains(picture.frame, corner) for corner in quad):
        raise CalibrationError(CUT_OFF)
    width, length = quads.extent(quad)
    if width < thresholds.LEAST_WIDTH:
        raise CalibrationError(TOO_FAR)
    if not has_print(picture, quad):
        raise CalibrationError(BLANK)
    art = picture.cut(quad, (ART_WIDTH, round(ART_WIDTH * min(length / width, MAX_ASPECT - 0.01))), rim=0)
    return _ShownCard(quad, art, min(1.0, length / max(picture.level(0).shape)))


def _card_set(deck: Mapping[str, _Shown]) -> CardSet:
    """A tilted camera foreshortens each card differently, so all are given the middling shape."""
    cards = {name: shown.cards[0] for name, shown in deck.items()}
    size = ART_WIDTH, round(float(np.median([len(card.art) for card in cards.values()])))
    art = {name: cv2.resize(card.art, size) for name, card in cards.items()}
    return CardSet(art, float(np.median([card.length for card in cards.values()])))


def _is_sized(card: _ShownCard, cards: CardSet) -> bool:
    size, stretch = card.length / cards.length, len(card.art) / len(next(iter(cards.art.values())))
    return max(size, 1 / size) < thresholds.SIZE_SPREAD and max(stretch, 1 / stretch) < thresholds.MOST_STRETCH


def _repeated(name: str, other: str) -> PictureError:
    reason = phrase(
        "That is the same card as in “{picture}”. Take the wrong picture again.", picture=title_of(other)
    )
    return PictureError(name, reason)


def _read_at(card: _ShownCard, found: Sequence[Found]) -> Found | None:
    return next((one for one in found if one.sure and quads.contains(one.fit.quad, card.quad.mean(axis=0))), None)


def _check_first_face(name: str, shown: _Shown, cards: CardSet, reader: CardReader) -> None:
    if not _is_sized(shown.cards[0], cards):
        raise PictureError(name, _OTHER_SIZE)
    if twin := reader.artwork.twin_of(name):
        raise _repeated(name, twin)
    read = _read_at(shown.cards[0], reader.find(Pyramid(shown.image)))
    # A back's fine pattern may not be found on a busy cloth. That does no harm unless it is taken for a face.
    if (read.fit.name if read else BACK) != name:
        raise PictureError(name, _UNREADABLE)


def _with_further_faces(name: str, shown: _Shown, cards: CardSet) -> CardSet:
    """A face that is already read well is not kept, since each one slows the reading."""
    wanted, picture, new = card_in(name) or name, Pyramid(shown.image), []
    found = CardReader(cards).find(picture)
    for card in shown.cards:
        if not _is_sized(card, cards):
            raise PictureError(name, _OTHER_SIZE)
        read = _read_at(card, found)
        if read is None or (read.fit.middle < thresholds.PLAIN_MIDDLE and read.fit.name in (wanted, BACK, RULES)):
            new.append(card)
        # A rules card may have an ordinary back.
        elif read.fit.name != wanted and {read.fit.name, wanted} != {BACK, RULES}:
            raise _repeated(name, read.fit.name)
    if not new:
        return cards
    cards = cards.with_faces((wanted, card.art) for card in new)
    found = CardReader(cards).find(picture)
    if not all((read := _read_at(card, found)) and read.fit.name == wanted for card in new):
        raise PictureError(name, _UNREADABLE)
    return cards


def _summary(cards: CardSet) -> str:
    further = [card_of(face) for face in cards.art if face not in NAMES]
    faces = len(further) - further.count(RULES)
    return sentences(
        phrase("Learned the nine cards and their back."),
        plural("Learned {count} more face or back.", "Learned {count} more faces and backs.", faces)
        if faces
        else "",
        phrase("The rules cards will be ignored.") if RULES in further else "",
    )


def _overlay(cards: CardSet, first: _Shown) -> Image:
    """The first card outlined, over rows of everything that was learned."""
    overlay = Pyramid(first.image).level(0).copy()
    drawing.outline(overlay, first.cards[0].quad, drawing.GOOD)
    width = overlay.shape[1] // _FACES_IN_A_ROW
    rows = -(-len(cards.art) // _FACES_IN_A_ROW)
    height = min(len(overlay) // rows, len(cards.art[BACK]) * width // ART_WIDTH)
    for index, (face, art) in enumerate(cards.art.items()):
        row, column = divmod(index, _FACES_IN_A_ROW)
        top, left = len(overlay) - (rows - row) * height, column * width
        overlay[top : top + height, left : left + width] = cv2.resize(
            art, (width, height), interpolation=cv2.INTER_AREA
        )
        drawing.label(overlay, card_of(face), (left + width / 2, top + (16 if row else -16)))
    return overlay
