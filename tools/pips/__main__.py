"""Rebuild the pip reader's networks from nothing: `python -m tools.pips FOLDER`."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch

from companion.vision.pips import faces, spots
from tools.pips import library, networks, samples
from tools.pips.luck import Array, Luck
from tools.pips.scene import Scene

SCENES = 5000
SPOT_STEPS, SPOT_BATCH = 2000, 16
FACE_STEPS, FACE_BATCH = 2500, 96
_PROPOSALS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the generated scenes")
    folder = parser.parse_args().folder
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # more would change the order of sums, and so the weights
    scenes, luck = library.scenes(folder, SCENES), Luck(1, 1)
    package = Path(spots.__file__).parent

    network = networks.spot_network()
    networks.train(network, lambda: samples.spot_batch(luck, scenes, SPOT_BATCH), networks.spot_loss, SPOT_STEPS)
    networks.export(network, package / spots.NETWORK.file_name)

    mistakes = [_mistakes(scene) for scene in scenes]
    network = networks.face_network()
    networks.train(
        network, lambda: samples.face_batch(luck, scenes, mistakes, FACE_BATCH), networks.face_loss, FACE_STEPS
    )
    networks.export(network, package / faces.NETWORK.file_name)


def _mistakes(scene: Scene) -> Array:
    proposed = [(*spot.at, spot.size) for spot in spots.propose(scene.image, _PROPOSALS)]
    return np.array([row for row in proposed if not samples.shows_a_top(scene, *row)]).reshape(-1, 3)


if __name__ == "__main__":
    main()
