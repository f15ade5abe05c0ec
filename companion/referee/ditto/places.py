"""Where on the table each player lays their card, as their habits and the camera change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from calibration.arrays import Point
from companion.referee.ditto import thresholds
from companion.referee.ditto.seating import Seats
from companion.vision.ditto.geometry import fitted_move
from companion.vision.ditto.sighting import CameraPose


@dataclass(eq=False)
class SeatSpot:
    at: complex
    """On the table."""
    confirmed: bool = False
    """Whether a card has been played there since the camera last began to see."""


class Places:
    """The record has each seat as a point of the picture at the time. Each such point stands for one spot.

    So seats that are swapped, or brought back by an undo, are still found after the camera has moved.
    """

    def __init__(self) -> None:
        self._spots: dict[Point, SeatSpot] = {}
        self._size, self._pose = (1, 1), CameraPose()

    def look_through(self, size: tuple[int, int], pose: CameraPose) -> None:
        self._size, self._pose = size, pose

    def spots(self, seats: Seats) -> dict[int, SeatSpot]:
        for x, y in seats.values():
            if (x, y) not in self._spots:
                self._spots[x, y] = SeatSpot(self._pose.to_table(complex(x * self._size[0], y * self._size[1])))
        return {player: self._spots[seat] for player, seat in seats.items()}

    def to_store(self, seats: Seats, length: float) -> Seats | None:
        """The seats as they now lie in the picture, if that is far from where the record has them."""
        spots, (width, height) = self.spots(seats), self._size
        pixels = {player: self._pose.to_picture(spot.at) for player, spot in spots.items()}
        limit = thresholds.WORTH_STORING * length
        if all(abs(pixels[player] - complex(x * width, y * height)) < limit for player, (x, y) in seats.items()):
            return None
        return self.stored({player: (at.real / width, at.imag / height) for player, at in pixels.items()}, spots)

    def stored(self, seats: Seats, spots: Mapping[int, SeatSpot] | None = None) -> Seats:
        """As the record will give them back. Without `spots` they are new."""
        seats = {player: (round(x, 4), round(y, 4)) for player, (x, y) in seats.items()}
        for player, seat in seats.items():
            self._spots.pop(seat, None)
            if spots:
                self._spots[seat] = spots[player]
        for spot in () if spots else self.spots(seats).values():
            spot.confirmed = True
        return seats

    def doubt(self) -> None:
        for spot in self._spots.values():
            spot.confirmed = False


def owner(at: complex, length: float, spots: Mapping[int, SeatSpot]) -> int | None:
    ranked = sorted((abs(at - spot.at), player) for player, spot in spots.items())
    if not ranked or ranked[0][0] > thresholds.REACH * length:
        return None
    (nearest, player), *others = ranked
    return player if all(nearest < thresholds.CLEARLY_NEARER * distance for distance, _ in others) else None


def refit(spots: Sequence[SeatSpot], cards: Sequence[complex], length: float) -> None:
    """If the camera was moved while it could not see, a card from everyone lies as the seats do, but shifted."""
    if len(spots) != len(cards) or any(spot.confirmed for spot in spots):
        return
    shift = (sum(cards) - sum(spot.at for spot in spots)) / len(spots)
    nearest = [min(cards, key=lambda card: abs(card - shift - spot.at)) for spot in spots]
    move = fitted_move([spot.at for spot in spots], nearest)
    if not move or len(set(nearest)) < len(cards) or abs(shift) < thresholds.WORTH_STORING * length:
        return
    moved = [move.to_picture(spot.at) for spot in spots]
    if all(abs(at - card) < thresholds.ON_THE_SPOT * length for at, card in zip(moved, nearest, strict=True)):
        for spot, at in zip(spots, moved, strict=True):
            spot.at = at
