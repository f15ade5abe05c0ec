"""Drawn Dittle tables, and a camera over one."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from calibration.arrays import project
from calibration.dittle import CENTRES, DittleSet
from companion.simulator.scene import scene_for
from companion.vision.dittle.observer import DittleObserver
from companion.vision.dittle.sighting import SQUARES, BoardSighting
from companion.vision.dittle.start import learn_set
from hardware.camera import Frame


@cache
def profile(seed=0):
    return learn_set(scene_for("dittle", seed).picture()).to_profile({})


class Watched:
    def __init__(self, seed=0):
        self.scene = scene_for("dittle", seed)
        self.observer = DittleObserver(profile(seed))
        self.placement = DittleSet.from_profile(profile(seed)).placement
        self.t = 0.0

    def scattered(self):
        """The cells of a random position, now on the board."""
        self.scene.scatter()
        return BoardSighting.from_rows(self.scene.truth()["board"]).cells

    def watch(self, image=None, frames=10):
        image = self.scene.picture() if image is None else image
        for _ in range(frames):
            self.t += 1 / 15
            seen = self.observer.watch(Frame(image, self.t))
        return seen

    def push(self, shift=(0, 0), degrees=0):
        """Move the board with its dice, by millimetres."""
        turn = cv2.getRotationMatrix2D((0, 0), -degrees, 1)[:, :2]
        self.scene.pieces = {
            key: replace(piece, at=tuple(turn @ piece.at + shift), angle=piece.angle + degrees)
            for key, piece in self.scene.pieces.items()
        }

    def put(self, key, place, value, degrees=0):
        """Set a die down elsewhere, counting squares right and up from a1."""
        die = self.scene.pieces[key]
        die = die.showing(self.scene._pips[key].index(value))
        at = tuple((np.array(place) - 3) * self.scene.set.pitch)
        self.scene.pieces[key] = replace(die, at=at, angle=die.angle + degrees)

    def pixel(self, square):
        return project(self.placement.tops, CENTRES[SQUARES.index(square)]).astype(int).tolist()

    def with_arm(self, image, square, cloth):
        """An arm from the picture's left edge to a square, in one colour or a picture of cloth."""
        mask, (x, y) = np.zeros(image.shape[:2], np.uint8), self.pixel(square)
        cv2.line(mask, (0, y), (x, y), 1, int(1.6 * self.placement.square_pixels))
        return np.where(mask[..., None], cloth, image).astype(np.uint8)
