"""The lines between the squares, whether they are painted, carved or the edges of a chequer.

They are measured in short pieces. The pieces that show say where the board lies, and those that do not say
where something is over it.
"""

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Matrix, project
from calibration.dittle import CENTRE, CORNERS, FLOOR_PIXELS, FLOOR_SCALE, SIZE, Placement, similarity
from companion.vision.dittle import thresholds
from companion.vision.dittle.picture import BoardPicture, log_grey
from hardware.camera import Image

PIECES_A_SQUARE = 3
_ALONG = (np.arange(SIZE * PIECES_A_SQUARE) + 0.5) / PIECES_A_SQUARE
_UPRIGHT = np.stack(np.meshgrid(np.arange(SIZE + 1.0), _ALONG), axis=-1)
PIECES = np.stack([_UPRIGHT, _UPRIGHT[..., ::-1]])
"""Each piece's middle, by direction (between files, between ranks), place along the line, and line."""
EVERY_PIECE = np.ones(PIECES.shape[:-1], bool)

_REACH = FLOOR_SCALE // 4  # pixels within which a line is sought
_SLACK = _REACH // 2  # pixels by which a bent lens may move a line
_WINDOWS = FLOOR_SCALE * np.arange(1, SIZE + 2)[:, None] + np.arange(-_REACH, _REACH + 1)
_SHIFTED = (np.arange(2 * _REACH + 1)[:, None] + np.arange(-2, 3)) % (2 * _REACH + 1)
_TOLERANCES = np.geomspace(_REACH / FLOOR_SCALE, thresholds.ON_THE_LINE, 5)


def _motion_terms() -> Array:
    """How far each of a small homography's eight numbers carries each piece across its line."""
    x, y = np.moveaxis((PIECES - CENTRE) / CENTRE, -1, 0)
    zero, one = np.zeros_like(x[0]), np.ones_like(x[0])
    across = np.stack([x[0], y[0], one, zero, zero, zero, -x[0] * x[0], -x[0] * y[0]], axis=-1)
    down = np.stack([zero, zero, zero, x[1], y[1], one, -x[1] * y[1], -y[1] * y[1]], axis=-1)
    return np.stack([across, down])


_MOTION_TERMS = _motion_terms()


def _steps(view: Image) -> Array:
    """Changes of brightness across the view, a row for each direction and place. Entry i lies before pixel i."""
    grey = log_grey(view)
    strips = [
        cv2.resize(side[FLOOR_SCALE:-FLOOR_SCALE], (FLOOR_PIXELS, len(_ALONG)), interpolation=cv2.INTER_AREA)
        for side in (grey, np.ascontiguousarray(grey.T))
    ]
    stacked = np.vstack(strips)
    return np.diff(stacked, axis=1, prepend=stacked[:, :1])


def _smoothed(steps: Array) -> Array:
    """Merges the two edges of a thin line."""
    return cv2.GaussianBlur(steps, (7, 1), 1.3).reshape(2, len(_ALONG), FLOOR_PIXELS)


def edge_profiles(view: Image) -> Array:
    """Edge strength across the view, by direction and place along the lines."""
    return _smoothed(np.abs(_steps(view)))


class Lines:
    """Every piece of line in one straightened view."""

    def __init__(self, view: Image) -> None:
        self._steps = _steps(view)
        self._edges = _smoothed(np.abs(self._steps))
        self._around = self._edges[..., _WINDOWS]
        self.strength: Array = self._around[..., _REACH - _SLACK : _REACH + _SLACK + 1].max(axis=-1)
        peak = self._around.argmax(axis=-1)
        self.found: Array = (peak > 0) & (peak < 2 * _REACH)
        crest = np.maximum(self._around - 0.6 * self._around.max(axis=-1, keepdims=True), 1e-9)
        self.offsets: Array = crest @ np.arange(-_REACH, _REACH + 1.0) / crest.sum(axis=-1) / FLOOR_SCALE
        """In squares, from where the line should be."""

    def share_in_place(self, among: Flags) -> float:
        in_place = self.found & (np.abs(self.offsets) < thresholds.ON_THE_LINE)
        return float(in_place[among].sum() / max(1, among.sum()))

    def misfit(self, among: Flags) -> float:
        """How far the pieces lie from their lines, in squares, with the worst counted as lost."""
        lost = 2 * thresholds.ON_THE_LINE
        errors = np.where(self.found, np.minimum(np.abs(self.offsets), lost), lost)
        return float(errors[among].mean())

    def relative_strength(self, among: Flags) -> Array:
        """Against the usual strength in the weaker direction, since a lamp flatters carved lines of the other."""
        ranked = [np.sort(strength[chosen]) for strength, chosen in zip(self.strength, among, strict=True)]
        usual = min(pieces[int(thresholds.USUAL_RANK * len(pieces))] if len(pieces) else 0 for pieces in ranked)
        relative: Array = self.strength / max(usual, 1e-3)
        return relative

    def lacking(self, among: Flags) -> Array:
        """How far each piece is fainter than the other lines, or unlike them. Either sign suits a chequer."""
        shapes = _smoothed(self._steps)[..., _WINDOWS]
        shapes /= np.linalg.norm(shapes, axis=-1, keepdims=True) + 1e-6
        likeness = np.zeros(among.shape)
        for direction, chosen in enumerate(among):
            examples = shapes[direction][chosen]
            usual = np.linalg.eigh(examples.T @ examples)[1][:, -1]
            likeness[direction] = np.abs(shapes[direction] @ usual[_SHIFTED]).max(axis=-1)
        faded = np.interp(self.relative_strength(among), (0, thresholds.FAINT_LINE), (1, 0))
        misshapen = np.interp(likeness, thresholds.SHAPE, (1, 0))
        lacking: Array = faded / thresholds.FADED + misshapen / thresholds.MISSHAPEN
        return lacking

    def correction(self, among: Flags) -> Matrix:
        """The small homography that best lays the grid on the lines. Dice and hands are outvoted."""
        usable = among & self.found
        terms, offsets = _MOTION_TERMS[usable], self.offsets[usable]
        change = np.zeros(8)
        for tolerance in _TOLERANCES:
            weights = np.maximum(0, 1 - ((offsets - terms @ change) / tolerance) ** 2) ** 2
            weighted = terms.T * weights
            change = np.linalg.solve(weighted @ terms + thresholds.STIFFNESS * np.eye(8), weighted @ offsets)
        to_board = similarity(SIZE / 2, shift=CENTRE)
        motion: Array = (
            to_board @ (np.eye(3) + np.append(change / (SIZE / 2), 0).reshape(3, 3)) @ np.linalg.inv(to_board)
        )
        return motion


def displacement(motion: Matrix) -> float:
    """How far a motion carries the corner that it carries furthest, in squares."""
    return float(np.abs(project(motion, CORNERS) - CORNERS).max())


def snap(picture: BoardPicture, placement: Placement, among: Flags) -> Placement:
    """Pull a placement that is within a fifth of a square onto the lines."""
    for _ in range(3):
        motion = Lines(picture.board(placement.floor)).correction(among)
        placement = placement.moved(motion)
        if displacement(motion) < thresholds.ON_THE_LINE / 2:
            break
    return placement
