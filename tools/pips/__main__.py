"""Rebuild the pip reader's networks from nothing: `python -m tools.pips FOLDER`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from calibration.arrays import Array
from companion.vision.pips import faces, spots
from companion.vision.pips.network import Network
from tools.pips import cache, networks, samples
from tools.pips.chance import Chance
from tools.pips.scene import DicePicture, any_scene, glinting_scene

SCENES = 7500
SPOT_STEPS, SPOT_BATCH = 3000, 16
FIRST_FACE_STEPS, SECOND_FACE_STEPS, FACE_BATCH = 1200, 7000, 96
TUNING_SCENES, GLINTING_SCENES, TUNING_STEPS = 3000, 2500, 2500
_SPOTS, _FACES = (Path(spots.__file__).with_name(part.NETWORK.file_name) for part in (spots, faces))
_PROPOSALS = 40
_DWELL = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the generated scenes")
    parser.add_argument("--tune", type=Path, metavar="ONNX", help="run only the last pass, on this face network")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # more would change the order of sums, and so the weights
    torch.set_flush_denormal(True)
    if not arguments.tune:
        _train(arguments.folder)
    _tune(arguments.folder, arguments.tune or _FACES)


def _train(folder: Path) -> None:
    scenes, chance = cache.scenes(folder, any_scene, SCENES), Chance(1, 1)
    network = networks.spot_network()
    networks.train(network, lambda: samples.spot_batch(chance, scenes, SPOT_BATCH), networks.spot_loss, SPOT_STEPS)
    networks.export(network, _SPOTS)

    # The first pass finds out which of the search's mistakes are hard, and the second dwells on those.
    mistakes = _mistakes(scenes)
    network = networks.face_network()
    networks.train(network, _face_batches(chance, scenes, mistakes), networks.face_loss, FIRST_FACE_STEPS)
    networks.export(network, _FACES)
    mistakes = np.repeat(mistakes, _weights(scenes, mistakes), axis=0)
    networks.train(network, _face_batches(chance, scenes, mistakes), networks.face_loss, SECOND_FACE_STEPS)
    networks.export(network, _FACES)


def _tune(folder: Path, start: Path) -> None:
    """The last pass adds glinting clutter, and dwells on what in it passes for a die."""
    network = networks.exported_face_network(start)
    networks.export(network, _FACES)
    faces.NETWORK = Network(_FACES.name)  # the one in memory is from an earlier pass
    scenes = cache.scenes(folder, any_scene, TUNING_SCENES) + cache.scenes(folder, glinting_scene, GLINTING_SCENES)
    mistakes = _mistakes(scenes)
    mistakes = np.repeat(mistakes, _weights(scenes, mistakes) ** 2, axis=0)
    networks.tune(network, _face_batches(Chance(1, 2), scenes, mistakes), networks.face_loss, TUNING_STEPS)
    networks.export(network, _FACES)


def _face_batches(chance: Chance, scenes: list[DicePicture], mistakes: Array) -> Callable[[], samples.Sample]:
    return partial(samples.face_batch, chance, scenes, mistakes, FACE_BATCH)


def _mistakes(scenes: list[DicePicture]) -> Array:
    """Rows of (scene number, x, y, size) that the search proposes wrongly."""
    return np.array(
        [
            (number, *spot.at, spot.size)
            for number, scene in enumerate(scenes)
            for spot in spots.propose(scene.image, _PROPOSALS)
            if not samples.shows_a_top(scene, *spot.at, spot.size)
        ]
    )


def _weights(scenes: list[DicePicture], mistakes: Array) -> Array:
    crops = [faces.cut_face(scenes[int(number)].image, (x, y), size) for number, x, y, size in mistakes.tolist()]
    fooled = 1 - faces.read_faces(crops)[:, 0]
    copies: Array = np.rint(1 + _DWELL * np.sqrt(fooled.clip(0, 1))).astype(int)
    return copies


if __name__ == "__main__":
    main()
