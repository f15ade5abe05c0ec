"""Scores Dotto's colour matching on photographs of puzzle cubes, whose faces are real 3x3 colour grids.

    python tools/cube_colours.py PHOTOS

PHOTOS holds folders named cube-*, each with a truth.json that gives every sticker's colour and centre. Photos
whose names begin alike, up to the first underscore, are one sitting. As in Dotto, the white in a photo stands for
its light, so only the other five colours are scored. A face with no white borrows the white of the photos that
the colours were learned from, which Dotto never has to do, and is counted apart.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.colour import Palette, tint
from companion.vision.dotto.outlines import sample

_STICKER_MIDDLE = 0.15


@dataclass(frozen=True, eq=False)
class CubeFace:
    sitting: str
    names: Array
    pixels: Array
    white: Array | None


def load_faces(folder: Path) -> list[CubeFace]:
    faces = []
    for name, truth in json.loads((folder / "truth.json").read_text())["images"].items():
        image = cv2.imread(str(folder / name))
        if image is None:
            raise SystemExit(f"Cannot read {folder / name}.")
        centres, names = np.array([complex(*at) for at in truth["centres"]]), np.array(truth["cells"])
        pixels, white = sample(image, centres, _STICKER_MIDDLE * abs(centres[1] - centres[0])), names == "white"
        reference = np.median(pixels[white], axis=0) if white.any() else None
        faces.append(CubeFace(name.partition("_")[0], names[~white], pixels[~white], reference))
    return faces


def score(face: CubeFace, examples: list[CubeFace]) -> Counter[str]:
    usual_white = np.median([example.white for example in examples if example.white is not None], axis=0)

    def tints(of: CubeFace) -> Array:
        return tint(of.pixels, usual_white if of.white is None else of.white)

    names, seen = (
        np.concatenate([example.names for example in examples]),
        np.vstack(list(map(tints, examples))),
    )
    colours = tuple(sorted(set(names.tolist())))
    palette = Palette(colours, np.array([np.median(seen[names == colour], axis=0) for colour in colours]))
    return Counter(
        "unsure" if said is None else "right" if said == name else "wrong"
        for said, name in zip(palette.match(tints(face)), face.names, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    folders = sorted(truth.parent for truth in parser.parse_args().photos.glob("cube-*/truth.json"))
    if not folders:
        parser.error("there is no cube-*/truth.json in that folder")
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for folder in folders:
        faces = load_faces(folder)
        for face in faces:
            sources = {
                "the sitting's other photos": [f for f in faces if f is not face and f.sitting == face.sitting],
                "the other sittings": [f for f in faces if f.sitting != face.sitting],
            }
            for source, examples in sources.items():
                if examples:
                    white = "no white" if face.white is None else "white"
                    totals[f"Learned from {source}, {white} in view"] += score(face, examples)
    for label, counts in sorted(totals.items()):
        print(f"{label}: {counts['right']} right, {counts['unsure']} unsure, {counts['wrong']} wrong")


if __name__ == "__main__":
    main()
