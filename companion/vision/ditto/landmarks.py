"""Guessing where cards lie from their print alone, for those whose outline is broken or does not show."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import cv2
import numpy as np

from calibration.arrays import Array, ComplexPoints, Mask
from companion.vision.ditto import thresholds
from companion.vision.ditto.artwork import Fit
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad
from companion.vision.pictures import shrink
from hardware.camera import Image

# Pictures are shrunk until a card is about this many pixels long, but searched at no more than MAX_SIZE.
_CARD_LENGTH = 96
_MAX_SIZE = 900
# SIFT needs some 240 bytes a pixel, so it works on tiles.
_TILE, _TILE_MARGIN = 225, 24
_NEIGHBOURS = 4
_MAX_VOTES, _MAX_GUESSES = 400, 8
_SLANTS, _FORESHORTENING, _GUESSES_A_SLANT = (90, 0, 45, 135), 0.65, 5


class Landmarks:
    """Each SIFT keypoint that resembles one on a card votes for where that card lies."""

    def __init__(self, art: Mapping[str, Image]) -> None:
        self._sift = cv2.SIFT.create(contrastThreshold=thresholds.KEYPOINT_CONTRAST, edgeThreshold=15)
        self._names = list(art)
        height, width = art[self._names[0]].shape[:2]
        # Points are complex numbers, in card lengths from the centre, so that a product turns and scales them.
        self._corners = np.array([-1, 1, 1, -1]) * width / height / 2 + np.array([-1, -1, 1, 1]) * 0.5j
        found = [
            (index, *self._on_card(image, length))
            for index, image in enumerate(art.values())
            for length in (_CARD_LENGTH, _CARD_LENGTH * 0.7)
        ]
        self._cards = np.concatenate([np.full(len(places), index) for index, places, _, _ in found])
        self._places, self._arrows, self._descriptors = (
            np.concatenate([row[i] for row in found]) for i in (1, 2, 3)
        )

    def _on_card(self, art: Image, length: float) -> tuple[ComplexPoints, ComplexPoints, Array]:
        grey = cv2.cvtColor(shrink(art, length), cv2.COLOR_BGR2GRAY)
        places, arrows, descriptors = self._detect(cv2.normalize(grey, grey, 30, 230, cv2.NORM_MINMAX), None)
        centre = complex(grey.shape[1] - 1, grey.shape[0] - 1) / 2
        return (places - centre) / length, arrows / length, descriptors

    def _detect(self, grey: Image, mask: Mask | None) -> tuple[ComplexPoints, ComplexPoints, Array]:
        """Each keypoint's place, an arrow of its size and direction, and its descriptor."""
        points, descriptors = self._sift.detectAndCompute(grey, mask)
        places = np.array([complex(*point.pt) for point in points], complex)
        arrows = np.array([point.size * np.exp(1j * np.radians(point.angle)) for point in points], complex)
        return places, arrows, descriptors if points else np.empty((0, 128), np.float32)

    def guesses(self, picture: Pyramid, length: float, wanted: Mask) -> Iterator[Fit]:
        """Best supported first. `wanted` masks where to look, at any size, and cards are about `length` long."""
        scale = min(1.0, _CARD_LENGTH / length, _MAX_SIZE / max(picture.level(0).shape))
        grey = shrink(cv2.cvtColor(picture.level(0), cv2.COLOR_BGR2GRAY), scale * max(picture.level(0).shape))
        grey = cv2.convertScaleAbs(grey, alpha=220 / max(20.0, float(np.percentile(grey[::4, ::4], 99.5))))
        mask = cv2.resize(wanted, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
        places, arrows, descriptors = self._in_tiles(grey, mask)
        if not len(descriptors) or not len(self._descriptors):
            return
        matches = cv2.BFMatcher().knnMatch(descriptors, self._descriptors, k=_NEIGHBOURS)
        pairs = sorted((m.distance, m.queryIdx, m.trainIdx) for row in matches for m in row)
        distances, here, there = (np.array(column) for column in zip(*pairs, strict=True))
        turns = arrows[here] / self._arrows[there] / scale
        centres = places[here] / scale - turns * self._places[there]
        sizes = np.abs(turns) / length
        kept = np.flatnonzero(
            (distances < thresholds.FURTHEST_KEYPOINT)
            & (sizes > thresholds.KEYPOINT_SIZES[0])
            & (sizes < thresholds.KEYPOINT_SIZES[1])
        )
        weights, groups = 1 - distances / thresholds.FURTHEST_KEYPOINT, []
        # Each card has its own count, or the repeating pattern of a back would drown a plain digit.
        for card in range(len(self._names)):
            own = kept[self._cards[there[kept]] == card][:_MAX_VOTES]
            agreeing = islice(_agreeing(centres[own], turns[own], weights[own]), _MAX_GUESSES)
            marks = math.sqrt(np.count_nonzero(self._cards == card))
            groups += [(weights[own[group]].sum() / marks, own[group]) for group in agreeing]
        for _, votes in sorted(groups, key=lambda group: -group[0]):
            quad = self._outline(self._places[there[votes]], places[here[votes]] / scale, turns[votes].mean())
            yield Fit(self._names[self._cards[there[votes[0]]]], quad)

    def slanted_guesses(self, picture: Pyramid, length: float) -> Iterator[Fit]:
        """For cards seen from the side: the picture is narrowed each way in turn, until they look square on."""
        image, centre = picture.level(0), picture.frame.mean(axis=0)
        for angle in np.radians(_SLANTS):
            across = np.array([np.cos(angle), np.sin(angle)])
            narrowing = np.eye(2) - (1 - _FORESHORTENING) * np.outer(across, across)
            matrix = np.column_stack([narrowing, centre - narrowing @ centre])
            narrowed = Pyramid(cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE))
            found = self.guesses(narrowed, length * _FORESHORTENING, np.ones((1, 1), np.uint8))
            for guess in islice(found, _GUESSES_A_SLANT):
                yield Fit(guess.face, cv2.transform(guess.quad[None], cv2.invertAffineTransform(matrix))[0])

    def _in_tiles(self, grey: Image, mask: Mask) -> Sequence[Array]:
        found = [(np.empty(0, complex), np.empty(0, complex), np.empty((0, 128), np.float32))]
        for top, left in product(range(0, grey.shape[0], _TILE), range(0, grey.shape[1], _TILE)):
            own = np.zeros_like(mask)
            tile = np.s_[top : top + _TILE, left : left + _TILE]
            own[tile] = mask[tile]
            x, y, width, height = cv2.boundingRect(own)
            if width:
                x0, y0 = max(0, x - _TILE_MARGIN), max(0, y - _TILE_MARGIN)
                padded = np.s_[y0 : y + height + _TILE_MARGIN, x0 : x + width + _TILE_MARGIN]
                places, arrows, descriptors = self._detect(grey[padded], own[padded])
                found.append((places + complex(x0, y0), arrows, descriptors))
        return [np.concatenate(column) for column in zip(*found, strict=True)]

    def _outline(self, on_card: Array, in_picture: Array, turn: complex) -> Quad:
        """Keypoints far apart fix the card's size and direction better than their own arrows do."""
        spread, trust_in_arrows = on_card - on_card.mean(), 0.02
        turn = (np.vdot(spread, in_picture) + trust_in_arrows * turn) / (np.vdot(spread, spread) + trust_in_arrows)
        corners = in_picture.mean() + turn * (self._corners - on_card.mean())
        return np.column_stack([corners.real, corners.imag]).astype(np.float32)


def _agreeing(centres: ComplexPoints, turns: ComplexPoints, weights: Array) -> Iterator[Array]:
    """Groups of at least two votes for the same pose, heaviest first."""
    centres, turns = centres.astype(np.complex64), turns.astype(np.complex64)
    apart = np.abs(centres[:, None] - centres) + np.abs(turns[:, None] - turns) / 2
    agree = apart < thresholds.AGREEMENT * np.abs(turns)[:, None]
    free = np.ones(len(turns), bool)
    for vote in np.argsort(-np.dot(agree, weights)):
        group = np.flatnonzero(agree[vote] & free)
        if free[vote] and len(group) >= 2:
            free[group] = False
            yield group
