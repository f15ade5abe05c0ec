"""Outlines of cards, and how the camera moves them. Points are complex, so a product turns and scales them."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from companion.vision.ditto import stream_thresholds as thresholds
from companion.vision.ditto.sighting import CameraPose


@dataclass(frozen=True)
class CardOutline:
    corners: tuple[complex, ...]
    """Four, in order round the edge."""

    @cached_property
    def middle(self) -> complex:
        return sum(self.corners) / 4

    @cached_property
    def long_side(self) -> complex:
        a, b, c, d = self.corners
        return max((b - a + c - d) / 2, (c - b + d - a) / 2, key=abs)

    @property
    def length(self) -> float:
        return abs(self.long_side)

    def misfit(self, other: "CardOutline") -> float:
        """How far apart their corners are, in card lengths, whichever way up each was read."""
        return max(min(abs(ours - theirs) for theirs in other.corners) for ours in self.corners) / self.length

    def covers(self, other: "CardOutline") -> bool:
        """Whether they are too close to lie side by side."""
        return abs(self.middle - other.middle) < thresholds.ONE_PILE * self.length

    def moved(self, move: CameraPose) -> "CardOutline":
        return CardOutline(tuple(map(move.to_picture, self.corners)))


def fitted_move(before: Sequence[complex], after: Sequence[complex]) -> CameraPose | None:
    """The turn, scale and shift that best take these points to those, if a nudged camera could give it."""
    here, there = sum(before) / len(before), sum(after) / len(after)
    spread = sum(abs(point - here) ** 2 for point in before)
    if not spread:
        return None
    turn = sum((b - there) * (a - here).conjugate() for a, b in zip(before, after, strict=True)) / spread
    zoom, angle = cmath.polar(turn)
    likely = abs(angle) < thresholds.MOST_TURN and 1 / thresholds.MOST_ZOOM < zoom < thresholds.MOST_ZOOM
    return CameraPose(turn=turn, shift=there - turn * here) if likely else None


NamedOutlines: TypeAlias = Sequence[tuple[str | None, CardOutline]]


def camera_move(before: NamedOutlines, after: NamedOutlines) -> CameraPose | None:
    """If no card lies as it did and most have moved alike, it was the camera that moved."""
    pairs = [(old, new) for name, old in before for other, new in after if name and name == other]
    if any(old.misfit(new) < thresholds.UNMOVED for old, new in pairs):
        return None
    best, most = None, max(2, len(after) // 2) - 1
    for index, (a, new_a) in enumerate(pairs):
        for b, new_b in pairs[:index]:
            if move := fitted_move([a.middle, b.middle], [new_a.middle, new_b.middle]):
                agreeing = sum(old.moved(move).misfit(new) < thresholds.UNMOVED for old, new in pairs)
                if agreeing > most:
                    best, most = move, agreeing
    return best
