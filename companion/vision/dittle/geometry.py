"""From the tops of the fourteen starting dice to the whole geometry of the board."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Matrix, Points, project
from calibration.dittle import CENTRE, CENTRES, FLOOR_PIXELS, FLOOR_SCALE, SIZE, Lens, Placement, similarity
from companion.vision.dittle import thresholds
from companion.vision.dittle.lines import PIECES, PIECES_A_SQUARE, Lines, edge_profiles, snap
from companion.vision.dittle.picture import BoardPicture
from companion.vision.dittle.silhouettes import BASE_ROWS, sample, starting_silhouettes
from hardware.camera import Image

_RISES = np.arange(*thresholds.RISES, 0.005)
_STARTS = CENTRES[BASE_ROWS]


def fit_plane(points: Points, pixels: Points) -> Matrix:
    plane: Array = cv2.findHomography(points, pixels)[0]
    return plane


def guess_from_floor(floor: Matrix, die: float, lens: Lens) -> Placement:
    below, height = _camera_over(floor, lens)
    return Placement(floor, project(floor, below), height / (height - die), die, lens)


def guess_from_tops(tops: Matrix, die: float, lens: Lens) -> Placement:
    below, height = _camera_over(tops, lens)
    return _under(tops, below, (height + die) / height, die, lens)


def fit_geometry(image: Image, centres: Points, guess: Placement) -> Placement:
    """`centres` are the pixels of the starting dice, a7 to g7 and a1 to g1. Without lines, the guess stands."""
    best, lines, in_view = _through(guess.lens, image, centres, guess.die)
    if lines.misfit(in_view) > thresholds.ON_THE_LINE / 4:
        for bend in thresholds.BENDS:
            other, other_lines, among = _through(replace(guess.lens, bend=bend), image, centres, guess.die)
            if other_lines.misfit(among) < thresholds.STRAIGHTER * lines.misfit(in_view):
                best, lines, in_view = other, other_lines, among
    return best if lines.share_in_place(in_view) >= thresholds.LINED else guess


def seen_anew(last: Placement, moved: Placement) -> Placement:
    """Carry the parallax over to a new view. The guessed focal length errs alike in both, so its error cancels."""
    before, after = (guess_from_floor(view.floor, view.die, view.lens) for view in (last, moved))
    rise = np.clip(1 + (last.rise - 1) * (after.rise - 1) / (before.rise - 1), _RISES[0], _RISES[-1])
    return replace(moved, nadir=last.nadir + after.nadir - before.nadir, rise=float(rise))


def _through(lens: Lens, image: Image, centres: Points, die: float) -> tuple[Placement, Lines, Flags]:
    """The best placement with this lens, its lines, and which of their pieces the dice leave in view."""
    straight = lens.straightened(centres)
    guess = guess_from_tops(fit_plane(_STARTS, straight), die, lens)
    picture = BoardPicture(image, guess)
    placement = _fit_lines(picture, guess)
    for _ in range(2):
        in_view = ~sample(starting_silhouettes(placement), PIECES)
        placement = _raised(snap(picture, placement, in_view), straight)
    return placement, Lines(picture.board(placement.floor)), in_view


def _camera_over(plane: Matrix, lens: Lens) -> tuple[Points, float]:
    """The point of a plane that is below the camera, and the camera's height in squares."""
    pinhole = lens.from_unit @ similarity(2 * thresholds.FOCAL_LENGTH)
    points = np.column_stack([CENTRES, np.zeros(len(CENTRES))])
    _, turn, shift = cv2.solvePnP(points, project(plane, CENTRES), pinhole, np.zeros(4))
    camera = (-cv2.Rodrigues(turn)[0].T @ shift).ravel()
    return camera[:2], max(abs(float(camera[2])), SIZE / 2)


def _under(tops: Matrix, below: Points, rise: float, die: float, lens: Lens) -> Placement:
    return Placement(tops @ similarity(1 / rise, about=below), project(tops, below), rise, die, lens)


def _fit_lines(picture: BoardPicture, guess: Placement) -> Placement:
    """Seen in the plane of the tops, the lines are a shrunken, shifted grid. Find the comb that fits them."""
    profiles = edge_profiles(picture.board(guess.tops))
    clear_ranks = slice(2 * PIECES_A_SQUARE, -2 * PIECES_A_SQUARE)
    edges = np.median(profiles[0, clear_ranks], axis=0), np.median(profiles[1], axis=0)
    lines = np.arange(1, SIZE) - SIZE / 2, np.arange(2, SIZE - 1) - SIZE / 2
    expected = project(np.linalg.inv(guess.lift), CENTRE)
    errors = np.linspace(-0.6, 0.6, 73)
    fits = []
    for axis in range(2):
        places = expected[axis] + errors[:, None] + lines[axis] / _RISES[:, None, None]
        strength = np.interp((places + 1) * FLOOR_SCALE, np.arange(FLOOR_PIXELS), edges[axis]).mean(axis=-1)
        fits.append(strength * np.exp(-0.5 * (errors / thresholds.PARALLAX_DOUBT) ** 2))
    best = int(np.argmax(fits[0].max(axis=1) * fits[1].max(axis=1)))
    rise, middle = float(_RISES[best]), expected + np.array([errors[fit[best].argmax()] for fit in fits])
    return _under(guess.tops, (middle * rise - CENTRE) / (rise - 1), rise, guess.die, guess.lens)


def _raised(placement: Placement, centres: Points) -> Placement:
    """With the board's surface known, fourteen dice fix the three numbers of parallax."""
    seen = project(np.linalg.inv(placement.floor), centres)
    spread = _STARTS - CENTRE
    rise = float(np.clip((seen * spread).sum() / np.square(spread).sum(), _RISES[0], _RISES[-1]))
    below = (rise * CENTRE - seen.mean(axis=0)) / (rise - 1)
    return replace(placement, nadir=project(placement.floor, below), rise=rise)
