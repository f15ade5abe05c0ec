"""Rebuild the pip reader's networks from nothing: `python -m tools.pips FOLDER`."""

import argparse
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from companion.vision.pips import faces, spots
from tools.pips import library, networks, samples
from tools.pips.luck import Array, Luck
from tools.pips.scene import Scene

SCENES = 7500
SPOT_STEPS, SPOT_BATCH = 3000, 16
FIRST_FACE_STEPS, SECOND_FACE_STEPS, FACE_BATCH = 1200, 7000, 96
_PROPOSALS = 40
_DWELL = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the generated scenes")
    folder = parser.parse_args().folder
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # more would change the order of sums, and so the weights
    torch.set_flush_denormal(True)
    scenes, luck = library.scenes(folder, SCENES), Luck(1, 1)
    package = Path(spots.__file__).parent

    network = networks.spot_network()
    networks.train(network, lambda: samples.spot_batch(luck, scenes, SPOT_BATCH), networks.spot_loss, SPOT_STEPS)
    networks.export(network, package / spots.NETWORK.file_name)

    def face_batch(mistakes: Array) -> samples.Sample:
        return samples.face_batch(luck, scenes, mistakes, FACE_BATCH)

    # The first pass finds out which of the search's mistakes are hard, and the second dwells on those.
    mistakes = np.array([row for number, scene in enumerate(scenes) for row in _mistakes(number, scene)])
    network = networks.face_network()
    networks.train(network, partial(face_batch, mistakes), networks.face_loss, FIRST_FACE_STEPS)
    networks.export(network, package / faces.NETWORK.file_name)
    mistakes = np.repeat(mistakes, _weights(scenes, mistakes), axis=0)
    networks.train(network, partial(face_batch, mistakes), networks.face_loss, SECOND_FACE_STEPS)
    networks.export(network, package / faces.NETWORK.file_name)


def _mistakes(number: int, scene: Scene) -> list[tuple[float, ...]]:
    proposed = [(*spot.at, spot.size) for spot in spots.propose(scene.image, _PROPOSALS)]
    return [(number, *place) for place in proposed if not samples.shows_a_top(scene, *place)]


def _weights(scenes: list[Scene], mistakes: Array) -> Array:
    crops = [faces.cut_face(scenes[int(number)].image, (x, y), size) for number, x, y, size in mistakes.tolist()]
    fooled = 1 - faces.read_faces(crops)[:, 0]
    copies: Array = np.rint(1 + _DWELL * np.sqrt(fooled.clip(0, 1))).astype(int)
    return copies


if __name__ == "__main__":
    main()
