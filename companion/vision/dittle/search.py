"""Finds the board again after it, or the camera, has been moved."""

from collections.abc import Iterable
from itertools import product

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.dittle import CENTRE, FLOOR_PIXELS, FLOOR_SCALE, SIZE, DittleSet, Placement, similarity
from companion.vision.dittle import thresholds
from companion.vision.dittle.geometry import seen_anew
from companion.vision.dittle.lines import EVERY_PIECE, displacement, snap
from companion.vision.dittle.picture import BoardPicture, from_view, log_grey
from companion.vision.dittle.silhouettes import starting_silhouettes
from hardware.camera import Image

_COARSE_SCALE = 10  # pixels to a square
_RIM = 0.2  # squares of the learned margin that are left out, since they show only the table
_NUDGE = ((1.0,), np.arange(-9, 10, 3), 1.5)  # scales, degrees, and squares of travel
_SHOVE = ((0.86, 0.93, 1.0, 1.07, 1.15), np.arange(-45, 45, 3), 4.0)
_CANDIDATES = 4
_PLAIN_HALF = 0.3  # squares from a square's middle. Lines are alike everywhere, so grain is compared between them.


class BoardSearch:
    """Compares pictures with the learned one by their edges and grain, which outlast a change of light."""

    def __init__(self, learned: DittleSet, *, lined: bool) -> None:
        self._lined = lined
        hidden = starting_silhouettes(learned.placement).astype(np.uint8)
        known = cv2.resize(hidden, (FLOOR_PIXELS,) * 2, interpolation=cv2.INTER_NEAREST) == 0
        rim = round(_RIM * FLOOR_SCALE)
        known[:rim] = known[-rim:] = known[:, :rim] = known[:, -rim:] = False
        self._known = known.astype(np.float32)
        self._template = _coarse(_edges(learned.board) * self._known[..., None])
        off_line = (
            np.abs(np.arange(FLOOR_PIXELS) % FLOOR_SCALE - (FLOOR_SCALE - 1) / 2) < _PLAIN_HALF * FLOOR_SCALE
        )
        self._plain = self._known * np.outer(off_line, off_line)
        self._grain = _grain(learned.board) * self._plain

    def find(self, picture: BoardPicture, last: Placement) -> Placement | None:
        """Of the four ways round that the board could lie, this gives the one nearest to the last."""
        best, likeness = self._best(picture, last, [last, *self._candidates(picture, last, *_NUDGE)])
        stayed = _distance(last, best) < thresholds.STAYED
        if likeness < (thresholds.LIKENESS_IN_PLACE if stayed else thresholds.GOOD_LIKENESS):
            best, likeness = self._best(picture, last, [best, *self._candidates(picture, last, *_SHOVE)])
        return seen_anew(last, best) if likeness >= thresholds.LEAST_LIKENESS else None

    def _candidates(
        self,
        picture: BoardPicture,
        last: Placement,
        scales: Iterable[float],
        turns: Iterable[float],
        travel: float,
    ) -> list[Placement]:
        margin = 1 + travel
        side = round((SIZE + 2 * margin) * FLOOR_SCALE)
        edges = _coarse(_edges(picture.cut(last.floor @ from_view(FLOOR_SCALE, margin), side)))
        poses = list(product(scales, turns))
        fits = np.array([self._fits(edges, scale, degrees) for scale, degrees in poses])
        best_fit, best_pose = fits.max(axis=0), fits.argmax(axis=0)
        candidates = []
        for _ in range(_CANDIDATES):
            x, y = cv2.minMaxLoc(best_fit)[3]
            cv2.circle(best_fit, (x, y), round(0.6 * _COARSE_SCALE), (float(best_fit.min()),), cv2.FILLED)
            shift = similarity(shift=np.array((x, y)) / _COARSE_SCALE - travel)
            scale, degrees = poses[best_pose[y, x]]
            candidates.append(last.moved(similarity(scale, degrees, CENTRE) @ shift))
        return candidates

    def _fits(self, edges: Array, scale: float, degrees: float) -> Array:
        warp = similarity(scale, degrees, [(len(edges) - 1) / 2] * 2)[:2]
        turned = cv2.warpAffine(edges, warp, edges.shape[:2], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        # An edge's direction is held as twice its angle, so it turns twice as fast as the picture.
        turned = cv2.transform(turned, similarity(1, -2 * degrees)[:2, :2])
        return cv2.matchTemplate(turned, self._template, cv2.TM_CCORR)

    def _best(
        self, picture: BoardPicture, last: Placement, candidates: list[Placement]
    ) -> tuple[Placement, float]:
        """A grid moved by a whole square looks much the same, so a near tie goes to the smaller move."""
        if self._lined:
            candidates = [snap(picture, candidate, EVERY_PIECE) for candidate in candidates]
        scores = [self._likeness(picture.board(candidate.floor)) for candidate in candidates]
        moves = np.array([_distance(last, candidate) for candidate in candidates])
        best = int(np.argmax(scores - thresholds.RELUCTANCE * np.minimum(moves, 1)))
        return candidates[best], scores[best]

    def _likeness(self, view: Image) -> float:
        edges = _coarse(_edges(view) * self._known[..., None])
        grain = _correlation(_grain(view) * self._plain, self._grain)
        return _correlation(edges, self._template) + thresholds.GRAIN_WEIGHT * grain


def _distance(one: Placement, other: Placement) -> float:
    return displacement(np.linalg.inv(one.floor) @ other.floor)


def _edges(view: Image) -> Array:
    """Each edge's direction as twice its angle, so that its sign does not matter, and nor does much contrast."""
    grey = cv2.GaussianBlur(log_grey(view), (3, 3), 0)
    across, down = (cv2.Sobel(grey, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1)))
    power = across * across + down * down + np.float32((2 * thresholds.EDGE_SOFTNESS) ** 2)
    return cv2.merge([(across * across - down * down) / power, 2 * across * down / power])


def _coarse(edges: Array) -> Array:
    side = len(edges) * _COARSE_SCALE // FLOOR_SCALE
    small = cv2.resize(edges, (side, side), interpolation=cv2.INTER_AREA)
    detail: Array = cv2.GaussianBlur(small, (0, 0), 0.7) - cv2.blur(small, (_COARSE_SCALE + 1,) * 2)
    return detail


def _grain(view: Image) -> Array:
    """Fine detail of any contrast: what tells one square of wood from the next."""
    grey = log_grey(view)
    detail = cv2.GaussianBlur(grey, (3, 3), 0) - cv2.blur(grey, (7, 7))
    levelled: Array = detail / (cv2.blur(np.abs(detail), (7, 7)) + np.float32(0.005))
    return levelled


def _correlation(one: Array, other: Array) -> float:
    return float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
