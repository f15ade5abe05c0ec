"""Which cards were laid, slid, uncovered or taken, on a table with any number of piles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Points
from companion.vision.core.thresholds import LONGEST_CARRY, LONGEST_SLIDE

MOST_PILES, MOST_BENEATH = 24, 12
Face = TypeVar("Face")


class Likeness(Enum):
    """How a card in view compares with one that is remembered."""

    OTHER = auto()
    SAME_KIND = auto()
    """It looks the same, but so do others in the deck."""
    SAME_FACE = auto()
    """It looks the same, and no other does."""
    IN_PLACE = auto()
    """It looks the same, and lies just as that one lay."""


class Arrival(Enum):
    LAID = auto()
    SLID = auto()
    UNCOVERED = auto()
    UNMOVED = auto()


@dataclass(eq=False)
class TrackedCard(Generic[Face]):
    face: Face
    outline: Points
    """Its four corners on the table."""
    beneath: tuple["TrackedCard[Face]", ...] = ()
    """From the top down."""
    in_view: bool = True
    taken_at: float = inf
    """When its place was seen without it."""
    earlier: Face | None = None
    """Its face until it was last found, unless it was laid then."""


class CardTracker(Generic[Face]):
    def __init__(self) -> None:
        self.tops: list[TrackedCard[Face]] = []
        """The top card of each pile, as last seen. The latest to arrive is last."""
        self._lifted: list[TrackedCard[Face]] = []

    def find(
        self, face: Face, corners: ArrayLike, t: float, likeness: Callable[[Face], Likeness]
    ) -> tuple[TrackedCard[Face], Arrival]:
        """Take in a card that is in full view, and say which it is and how it came there."""
        outline = np.asarray(corners)
        top = self._pile_at(outline)
        card, arrival = self._known(top, t, likeness) or (TrackedCard(face, outline), Arrival.LAID)
        card.earlier = None if arrival is Arrival.LAID else card.face
        card.face, card.outline, card.in_view, card.taken_at = face, outline, True, inf
        if arrival is Arrival.UNMOVED:
            return card, arrival
        if arrival is Arrival.SLID and card.beneath:
            # It may have left the others behind, or brought them along, so both places remember them.
            left, *rest = card.beneath
            self.tops.append(TrackedCard(left.face, left.outline, tuple(rest), in_view=False))
        if top and top is not card:
            if arrival is Arrival.UNCOVERED:
                card.beneath = top.beneath[top.beneath.index(card) + 1 :]
                self.take(top, t)
                self._lifted.append(top)
            else:
                card.beneath = (top, *top.beneath)[:MOST_BENEATH]
            top.beneath, top.in_view = (), False
        self.tops = [*(other for other in self.tops if other not in (top, card)), card][-MOST_PILES:]
        self._lifted = [other for other in self._lifted if other is not card][-MOST_PILES:]
        return card, arrival

    def take(self, card: TrackedCard[Face], t: float) -> None:
        """Its place is in plain view, and it is not there."""
        card.in_view, card.taken_at = False, min(card.taken_at, t)

    def _pile_at(self, outline: Points) -> TrackedCard[Face] | None:
        def apart(top: TrackedCard[Face]) -> float:
            return float(np.linalg.norm(top.outline.mean(axis=0) - outline.mean(axis=0)))

        width = np.linalg.norm(outline[1] - outline[0])
        return min((top for top in self.tops if apart(top) < width), key=apart, default=None)

    def _known(
        self, top: TrackedCard[Face] | None, t: float, likeness: Callable[[Face], Likeness]
    ) -> tuple[TrackedCard[Face], Arrival] | None:
        for card, arrival, enough in self._suspects(top, t):
            if likeness(card.face) in enough:
                return card, arrival
        return None

    def _suspects(
        self, top: TrackedCard[Face] | None, t: float
    ) -> Iterator[tuple[TrackedCard[Face], Arrival, tuple[Likeness, ...]]]:
        """The cards that this could be, the likeliest first, each with the likeness that would prove it."""
        in_place = (Likeness.IN_PLACE,)
        same = (*in_place, Likeness.SAME_FACE)
        if top:
            yield top, Arrival.UNMOVED, in_place
            for depth, card in enumerate(top.beneath):
                yield card, Arrival.UNCOVERED, in_place if depth else same
        for card in (*self.tops[::-1], *self._lifted[::-1]):
            away = t - card.taken_at
            if 0 <= away < LONGEST_SLIDE and card is not top:
                yield card, Arrival.SLID, (*same, Likeness.SAME_KIND)
            elif away < LONGEST_CARRY:
                yield card, Arrival.SLID, same
