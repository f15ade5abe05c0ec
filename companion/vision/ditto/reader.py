"""Every card in one picture: guess where each lies, settle the guess, and name it only once verified."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from calibration.arrays import Mask
from calibration.ditto import BACK, RULES, CardSet
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.artwork import Artwork, Fit, likest
from companion.vision.ditto.landmarks import Landmarks
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

_MAX_TRIES = 24
_REACH = 1.2  # card lengths


@dataclass(frozen=True, eq=False)
class Found:
    fit: Fit
    sure: bool


class CardReader:
    def __init__(self, cards: CardSet) -> None:
        self.artwork = Artwork(cards.art)
        self._art = cards.art
        self._length = cards.length

    @cached_property
    def _landmarks(self) -> Landmarks:
        return Landmarks(self._art)

    def read(self, picture: Pyramid, before: Sequence[Found] = (), changed: Mask | None = None) -> list[Found]:
        """Given what was found `before` and a mask, of any size, of what has `changed`, look only there."""
        return [one for one in self.find(picture, before, changed) if not (one.sure and one.fit.name == RULES)]

    def find(self, picture: Pyramid, before: Sequence[Found] = (), changed: Mask | None = None) -> list[Found]:
        """As `read`, with the rules cards too."""
        length = self._length * max(picture.level(0).shape)
        wanted: Image = np.ones(picture.level(2).shape[:2], np.uint8)
        if changed is not None:
            wanted = cv2.resize(changed, wanted.shape[::-1], interpolation=cv2.INTER_NEAREST)
        kept = {one.fit: one for one in before if not quads.touches(wanted, one.fit.quad, picture.frame)}
        fits = list(kept)
        fits += self._settle(picture, self._outlined(picture, length, wanted), fits)
        fits += self._settle(picture, [one.fit for one in before if one.fit not in kept], fits)
        if plain := [fit for fit in fits if _is_plain(fit)]:
            length = float(np.median([quads.extent(fit.quad)[1] for fit in plain]))
        if (left := _unexplained(wanted, plain)).any():
            fits += self._settle(picture, self._landmarks.guesses(picture, length, left), fits)
        # Too slow for a stream, whose camera looks down in any case.
        if changed is None and fits and not any(fit.middle > thresholds.NAMED_LIKENESS for fit in fits):
            slanted = self._settle(picture, self._landmarks.slanted_guesses(picture, length), fits)
            # These begin far out, so the best of them has further to slide.
            fits += self._settle(picture, sorted(slanted, key=lambda fit: -fit.likeness)[:1], [])
        fits = _distinct([fit for fit in fits if self._is_card(picture, fit, length)])
        found = [kept.get(fit) or Found(fit, self._is_sure(picture, fit, fits)) for fit in fits]
        return [one for one in found if one.sure or _stands_alone(one.fit, fits)]

    def read_at(self, picture: Pyramid, outline: Quad) -> Found | None:
        """The card that lies by itself at about this upright outline, if it is beyond doubt."""
        fit = self.artwork.settle(picture, self.artwork.glance(picture, outline))
        return (
            Found(fit, True) if _is_plain(fit) and fit.name != RULES and self._is_sure(picture, fit, ()) else None
        )

    def could_be_card(self, picture: Pyramid, quad: Quad, length: float | None = None) -> bool:
        """By its size and shape. Cards are about `length` long, or else as at set-up."""
        size = quads.extent(quad)[1] / (length or self._length * max(picture.level(0).shape))
        return (
            thresholds.SIZES[0] < size < thresholds.SIZES[1]
            and self._is_shaped(quad)
            and quads.could_be_rectangle(quad)
        )

    def _outlined(self, picture: Pyramid, length: float, wanted: Mask) -> list[Fit]:
        smallest, largest = ((size * length / 2) ** 2 / self.artwork.aspect for size in thresholds.SIZES)
        # A card that the change only touches lies within its own length of it.
        x, y, width, height = (2 * side for side in cv2.boundingRect(wanted))
        reach = round(_REACH * length / 2)
        left, top = max(0, x - reach), max(0, y - reach)
        part = picture.level(1)[top : y + height + reach, left : x + width + reach]
        guesses = []
        for outline in (
            2 * (quad + np.array([left, top], np.float32)) for quad in quads.find_quads(part, smallest, largest)
        ):
            ways = [quad for quad in (outline, np.roll(outline, 1, axis=0)) if self._is_shaped(quad)]
            if ways and quads.touches(wanted, outline, picture.frame):
                cards = [self._grown(way, inset) for way in ways for inset in thresholds.FRAME_INSETS]
                guesses.append(likest([self.artwork.glance(picture, quad) for quad in cards]))
        return sorted(
            (fit for fit in guesses if fit.likeness > thresholds.PROMISING), key=lambda fit: -fit.likeness
        )

    def _grown(self, quad: Quad, inset: float) -> Quad:
        card = quads.box(1, self.artwork.aspect)
        frame = quads.box(1 - 2 * inset, self.artwork.aspect - 2 * inset) + inset
        return quads.mapped(card, quads.mapping(frame, quad))

    def _settle(self, picture: Pyramid, guesses: Iterable[Fit], known: Sequence[Fit]) -> list[Fit]:
        fits: list[Fit] = []

        def is_open(guess: Fit) -> bool:
            centre = guess.quad.mean(axis=0)
            plain = (fit for fit in (*known, *fits) if _is_plain(fit))
            return not any(quads.contains(fit.quad, centre) for fit in plain)

        for guess in islice(filter(is_open, guesses), _MAX_TRIES):
            fits.append(self.artwork.settle(picture, guess))
        return fits

    def _is_shaped(self, quad: Quad) -> bool:
        width, height = quads.extent(quad)
        return 1 / thresholds.MOST_STRETCH < height / width / self.artwork.aspect < thresholds.MOST_STRETCH

    def _is_card(self, picture: Pyramid, fit: Fit, length: float) -> bool:
        slanted = _is_plain(fit) and thresholds.SIZES[0] < quads.extent(fit.quad)[1] / length < thresholds.SIZES[1]
        if not (slanted or self.could_be_card(picture, fit.quad, length)):
            return False
        if min(fit.likeness, fit.middle) > thresholds.CARD_LIKENESS:
            return fit.name == BACK or quads.contains(picture.frame, fit.quad.mean(axis=0))
        # A border all round a strange or hidden middle is still a card, to be asked about.
        return fit.likeness > thresholds.BORDER_LIKENESS and all(
            quads.contains(picture.frame, corner) for corner in fit.quad
        )

    def _is_sure(self, picture: Pyramid, fit: Fit, fits: Sequence[Fit]) -> bool:
        if min(fit.likeness, fit.middle) < thresholds.NAMED_LIKENESS:
            return False
        if fit.name in (BACK, RULES):
            return True
        covers = [
            other.quad
            for other in fits
            if other.likeness > fit.likeness and quads.shared_area(other.quad, fit.quad) > 0
        ]
        least = max(thresholds.LEAST_VERIFICATION, thresholds.CONVINCING - fit.middle)
        return self.artwork.verification(picture, fit, covers) > least


def _is_plain(fit: Fit) -> bool:
    """So good a fit that nothing better need be sought there."""
    return fit.likeness > thresholds.PLAIN_LIKENESS and fit.middle > thresholds.PLAIN_MIDDLE


def _unexplained(wanted: Mask, cards: Sequence[Fit]) -> Image:
    """The quarter-size mask without these cards, nor the slivers that they would leave of it."""
    taken = np.zeros_like(wanted)
    for card in cards:
        cv2.fillConvexPoly(taken, np.rint(card.quad / 4).astype(np.int32), (1,))
    left: Image = wanted * (cv2.dilate(taken, np.ones((5, 5), np.uint8)) == 0)
    return cv2.morphologyEx(left, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))


def _distinct(fits: list[Fit]) -> list[Fit]:
    kept: list[Fit] = []
    for fit in sorted(fits, key=lambda fit: -fit.likeness):
        if all(quads.overlap(fit.quad, other.quad) < thresholds.SAME_CARD for other in kept):
            kept.append(fit)
    return kept


def _stands_alone(fit: Fit, fits: Sequence[Fit]) -> bool:
    """A doubtful fit across a better one is only a second look at the same card."""
    return all(
        quads.overlap(fit.quad, other.quad) < thresholds.SAME_PLACE
        for other in fits
        if other.likeness > fit.likeness
    )
