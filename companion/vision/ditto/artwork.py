"""Which of the owner's cards lies at an outline, and exactly where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Flags
from calibration.ditto import NAMES, card_of
from companion.vision.ditto import thresholds
from companion.vision.ditto.patches import Aligner, Pyramid, outline_in, signature
from companion.vision.ditto.quads import Quad, mapped, mapping
from companion.vision.ditto.verification import Differences, differences, least_agreement, weakest_verification
from hardware.camera import Image

_COARSE_WIDTH, _FINE_WIDTH = 32, 72
_BORDER = 0.16
_RUNNERS_UP = 3


@dataclass(frozen=True, eq=False)
class Fit:
    face: str
    quad: Quad
    likeness: float = 0.0
    """From -1 to 1."""
    middle: float = 0.0
    """The likeness of its middle alone, since any straight edge looks somewhat like a card's border."""

    @property
    def name(self) -> str:
        return card_of(self.face)


class _ArtworkAtSize:
    """Every artwork at one size."""

    def __init__(self, art: Mapping[str, Pyramid], width: int, aspect: float) -> None:
        self.size = (width, round(width * aspect))
        self.patches = {name: picture.cut(picture.frame, self.size) for name, picture in art.items()}
        self.aligners = {name: Aligner(patch) for name, patch in self.patches.items()}
        self._faces = list(art)
        self._signatures = np.stack([signature(p[::way, ::way]) for p in self.patches.values() for way in (1, -1)])
        self._inside = inside = slice(round(_BORDER * width), -round(_BORDER * width))
        self._middle = np.arange(self._signatures.shape[1]).reshape(-1, width, 3)[inside, inside].ravel()

    def likeliest(self, picture: Pyramid, quad: Quad, only: str | None = None) -> Fit:
        """The face, either way up, that best fits exactly this outline."""
        seen = signature(picture.cut(quad, self.size))
        scores = self._signatures @ seen
        first, count = (0, len(scores)) if only is None else (2 * self._faces.index(only), 2)
        best = first + int(scores[first : first + count].argmax())
        ours, theirs = self._signatures[best][self._middle], seen[self._middle]
        middle = float(ours @ theirs / (np.sqrt((ours @ ours) * (theirs @ theirs)) + 1e-6))
        return Fit(self._faces[best // 2], np.roll(quad, 2 * (best % 2), axis=0), float(scores[best]), middle)

    def by_middle(self, picture: Pyramid, quad: Quad) -> list[Fit]:
        """The few cards whose middles fit best somewhere near this outline, whatever their borders say.

        Each set-up outline takes in a little more or less border, which can favour the wrong card.
        """
        seen = signature(picture.cut(quad, self.size)).reshape(-1, self.size[0], 3)
        edge, fits = outline_in(self.size), []
        for index, ours in enumerate(self._signatures):
            middle = ours.reshape(seen.shape)[self._inside, self._inside]
            _, score, _, place = cv2.minMaxLoc(cv2.matchTemplate(seen, middle, cv2.TM_CCORR_NORMED))
            moved = mapped(edge + place - self._inside.start, mapping(edge, quad))
            fits.append(Fit(self._faces[index // 2], np.roll(moved, 2 * (index % 2), axis=0), middle=score))
        return sorted(fits, key=lambda fit: -fit.middle)[:_RUNNERS_UP]

    def ranked(self, face: str) -> list[tuple[str, int]]:
        """Every face, turned by so many corners, from the most like this one to the least."""
        scores = self._signatures @ self._signatures[2 * self._faces.index(face)]
        return [(self._faces[index // 2], 2 * (index % 2)) for index in np.argsort(-scores).tolist()]

    def aligned(self, picture: Pyramid, fit: Fit) -> Fit:
        return self.likeliest(picture, self.aligners[fit.face].align(picture, fit.quad))


class Artwork:
    def __init__(self, art: Mapping[str, Image]) -> None:
        self._art = {name: Pyramid(image) for name, image in art.items()}
        self._frame = next(iter(self._art.values())).frame
        self.aspect = float(self._frame[2, 1] / self._frame[2, 0])
        self._coarse, self._fine = (
            _ArtworkAtSize(self._art, width, self.aspect) for width in (_COARSE_WIDTH, _FINE_WIDTH)
        )
        self._rivals: dict[str, list[Differences]] = {}

    def glance(self, picture: Pyramid, quad: Quad) -> Fit:
        return self._coarse.likeliest(picture, quad)

    def settle(self, picture: Pyramid, guess: Fit) -> Fit:
        """Improve a rough guess, which may turn out to be another card."""
        rough = self._coarse.aligned(picture, guess)
        if rough.likeness < thresholds.WORTH_A_CLOSER_LOOK and not guess.likeness:
            return Fit(rough.face, rough.quad)
        if rough.face != guess.face:
            rough = self._coarse.aligned(picture, rough)
        # A fine pattern, as on many backs, is lost at the coarse size and misleads the alignment there.
        start = likest([self._fine.likeliest(picture, fit.quad) for fit in (rough, guess)])
        if start.likeness < thresholds.WORTH_A_CLOSER_LOOK:
            return start
        best = self._fine.aligned(picture, start)
        if best.face != start.face:
            best = self._fine.aligned(picture, best)
        if best.likeness < thresholds.WORTH_COMPARING or best.middle > thresholds.BEYOND_IMPROVING:
            return best
        others = self._fine.by_middle(picture, best.quad)
        return likest([best, *(self._fine.aligned(picture, fit) for fit in others)])

    def fitted_as(self, face: str, picture: Pyramid, quad: Quad) -> Fit:
        """The best fit when this face, either way up, is laid on the outline."""
        starts = (self._coarse.aligners[face].align(picture, np.roll(quad, turn, axis=0)) for turn in (0, 2))
        aligned = (self._fine.aligners[face].align(picture, start) for start in starts)
        return likest([self._fine.likeliest(picture, one, only=face) for one in aligned])

    def verification(self, picture: Pyramid, fit: Fit, covers: Sequence[Quad] = ()) -> float:
        """From 0 to 1. `covers` are the outlines of other cards, which may lie on this one."""
        size, rivals = self._fine.size, self._rivals_of(fit.face)
        in_view = _in_view(picture, fit.quad, covers, size)
        return weakest_verification(picture.cut(fit.quad, size), self._fine.patches[fit.face], rivals, in_view)

    def twin_of(self, face: str) -> str | None:
        """Another card that this face cannot be told from."""
        art = self._fine.patches[face]
        twins = (
            other
            for other, turn in self._likest_others(face)
            if least_agreement(art, self._laid_over(face, other, turn)) > thresholds.TWINS
        )
        return next(map(card_of, twins), None)

    def prepare_one(self) -> None:
        """Use an idle moment for comparisons that the first sight of some card would otherwise wait on."""
        if face := next((face for face in self._art if face in NAMES and face not in self._rivals), None):
            self._rivals_of(face)

    def _likest_others(self, face: str) -> list[tuple[str, int]]:
        """The faces of other cards, each turned by so many corners, that could be taken for this one."""
        others = [way for way in self._coarse.ranked(face) if card_of(way[0]) != card_of(face)]
        return others[: thresholds.MOST_RIVALS]

    def _rivals_of(self, face: str) -> list[Differences]:
        if face not in self._rivals:
            art = self._fine.patches[face]
            self._rivals[face] = differences(
                art, [self._laid_over(face, *way) for way in self._likest_others(face)]
            )
        return self._rivals[face]

    def _laid_over(self, face: str, other: str, turn: int) -> Image:
        """Another artwork, turned by so many corners, and slid until what it shares with this one coincides."""
        picture, quad = self._art[other], np.roll(self._frame, turn, axis=0)
        aligned = self._coarse.aligners[face].align(picture, quad)
        likeness = signature(picture.cut(aligned, self._coarse.size)) @ signature(self._coarse.patches[face])
        if likeness > thresholds.WORTH_COMPARING:
            aligned = self._fine.aligners[face].align(picture, aligned)
            if np.abs(aligned - quad).max() < thresholds.MOST_MISFIT * self._frame[2, 0]:
                quad = aligned
        return picture.cut(quad, self._fine.size)


def likest(fits: Sequence[Fit]) -> Fit:
    return max(fits, key=lambda fit: fit.likeness)


def _in_view(picture: Pyramid, quad: Quad, covers: Sequence[Quad], size: tuple[int, int]) -> Flags:
    """Which pixels of a card's patch are inside the picture and under no other card."""
    to_picture = mapping(outline_in(size), quad)
    rows, columns = np.indices(size[::-1]).reshape(2, -1)
    points = mapped(np.column_stack([columns, rows]), to_picture)
    inside = (points > picture.frame[0]) & (points < picture.frame[2])
    mask = (inside[:, 0] & inside[:, 1]).reshape(size[::-1]).astype(np.uint8)
    for cover in covers:
        cv2.fillConvexPoly(mask, np.rint(mapped(cover, np.linalg.inv(to_picture))).astype(np.int32), (0,))
    in_view: Array = mask > 0
    return in_view
