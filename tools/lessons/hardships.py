"""What can happen to a simulated table after its set-up, to make the camera misread it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import cast

import cv2
import numpy as np

from companion.rules.dittle import Side
from companion.rules.ditto import Card
from companion.simulator.artwork import PIXELS_PER_MM, Art, Sheet, mixed, rgb
from companion.simulator.lens import toward
from companion.simulator.pieces import Cube, Slab
from companion.simulator.scene import Scene
from companion.simulator.sets.dittle import DittleScene
from companion.simulator.sets.ditto import DittoScene
from companion.simulator.sets.ditto_art import DrawnDittoSet
from companion.simulator.sets.dotto import DottoScene
from companion.simulator.sets.dotto_art import DICE
from hardware.camera import Image

Repaint = Callable[[str, int, Art], Art]
"""Given a die's key, the index of one of its faces, and that face."""


@dataclass(frozen=True)
class Hardship:
    game: str
    name: str
    photograph: Callable[[Scene], Image]


def _repainted(scene: Scene, repaint: Repaint) -> Image:
    pieces = scene.pieces
    scene.pieces = {
        key: replace(piece, faces=tuple(repaint(key, *face) for face in enumerate(piece.faces)))
        if isinstance(piece, Cube)
        else piece
        for key, piece in pieces.items()
    }
    picture, scene.pieces = scene.picture(), pieces
    return picture


def _through(mix: list[list[float]]) -> Callable[[Scene], Image]:
    """A light with gaps in its spectrum mixes the channels, which no white balance undoes."""
    return lambda scene: cv2.transform(scene.picture(), np.array(mix))


def _drifted_inks(drifts: dict[str, tuple[str, float]]) -> Callable[[Scene], Image]:
    """On the dice only, each of these colours has gone some way toward another."""

    def photograph(scene: Scene) -> Image:
        made = cast(DottoScene, scene).set
        inks = {name: mixed(made.inks[name], made.inks[to], share) for name, (to, share) in drifts.items()}
        worn = replace(made, inks=made.inks | inks)
        return _repainted(scene, lambda key, face, _: worn.face(DICE[int(key.split()[1])][face]))

    return photograph


def _changed_faces(value: int, change: Callable[[DittleScene, Side, Art], Art]) -> Callable[[Scene], Image]:
    def photograph(scene: Scene) -> Image:
        dittle = cast(DittleScene, scene)

        def repaint(key: str, _: int, face: Art) -> Art:
            side = Side(key[0])
            return change(dittle, side, face) if np.array_equal(face.pixels, plain[side][value].pixels) else face

        plain = {side: dittle.set.faces(side) for side in Side}
        return _repainted(scene, repaint)

    return photograph


def _star(scene: DittleScene, side: Side, _: Art) -> Art:
    made = scene.set
    body, ink = (made.light, made.dark) if side is Side.WHITE else (made.dark, made.light)
    sheet = Sheet((made.die, made.die), body)
    sheet.fill([toward(36 * point, made.die * (0.16 if point % 2 else 0.38)) for point in range(10)], ink)
    return sheet.finish()


def _worn_middle(scene: DittleScene, side: Side, face: Art) -> Art:
    pixels, middle = face.pixels.copy(), len(face.pixels) // 2
    reach = round(0.13 * scene.set.die * PIXELS_PER_MM)
    pip = pixels[middle - reach : middle + reach, middle - reach : middle + reach]
    pip[:] = 0.35 * pip + 0.65 * pixels[0, 0]
    return replace(face, pixels=pixels)


def _pen_mark(scene: DittleScene, side: Side, face: Art) -> Art:
    width, ink = len(face.pixels), (*(scene.set.dark if side is Side.WHITE else scene.set.light), 255)
    ends = (round(0.25 * width), round(0.3 * width)), (round(0.55 * width), round(0.5 * width))
    return replace(face, pixels=cv2.line(face.pixels.copy(), *ends, ink, width // 12, cv2.LINE_AA))


def _sticker(scene: Scene) -> Image:
    board, sheet = scene.pieces["board"], Sheet((25, 25), rgb("30a0e0"), corner=9)
    sheet.disc((2, 1), 6, rgb("c02030"))
    sticker = Slab(sheet.finish(), thickness=0.1, at=board.at, z=board.top, angle=board.angle)
    return scene.painter.photograph(scene.room, [*scene.pieces.values(), sticker])


def _dim_and_soft(scene: Scene) -> Image:
    dim = cv2.GaussianBlur(scene.picture(), (0, 0), 5.5) * 0.4
    noise = np.random.default_rng(scene.chance.randrange(2**32)).standard_normal(dim.shape, np.float32)
    return cv2.convertScaleAbs(dim + 4 * noise)


def _changed_cards(change: Callable[[DrawnDittoSet, Card], Art]) -> Callable[[Scene], Image]:
    def photograph(scene: Scene) -> Image:
        made, pieces = cast(DittoScene, scene).set, scene.pieces
        played = zip(scene.loose(), scene.truth()["cards"], strict=True)
        scene.pieces = pieces | {
            key: replace(cast(Slab, pieces[key]), face=change(made, Card(seen["card"]))) for key, seen in played
        }
        picture, scene.pieces = scene.picture(), pieces
        return picture

    return photograph


def _other_deck(made: DrawnDittoSet, card: Card) -> Art:
    return replace(DrawnDittoSet.drawn(Random(7)), size=made.size, flooded=not made.flooded).face(card)


def _doodled(made: DrawnDittoSet, card: Card) -> Art:
    face = made.face(card)
    height, width = face.pixels.shape[:2]
    pen = (40, 30, 30, 255)
    return replace(
        face, pixels=cv2.circle(face.pixels, (width * 3 // 5, height // 4), width // 9, pen, width // 24)
    )


def _reflections(scene: Scene) -> Image:
    """A lamp shows in every card, beside its middle."""
    picture = scene.picture()
    veil = np.zeros(picture.shape[:2], np.float32)
    for card in scene.truth()["cards"]:
        cv2.circle(veil, (round(card["at"][0]) + 14, round(card["at"][1]) - 10), 20, (1.1,), cv2.FILLED)
    veil = np.minimum(cv2.GaussianBlur(veil, (0, 0), 8), 1)[..., None]
    lit: Image = cv2.convertScaleAbs(picture + veil * (255 - picture))
    return lit


HARDSHIPS = (
    Hardship("dotto", "cheap bulb", _through([[0.82, 0.06, 0], [0.03, 0.7, 0.24], [0, 0.18, 0.82]])),
    Hardship("dotto", "blue lamp", _through([[0.82, 0.18, 0], [0.24, 0.7, 0], [0.06, 0.06, 0.76]])),
    Hardship("dotto", "party lamp", _through([[0.7, 0.3, 0], [0.4, 0.5, 0], [0.1, 0.1, 0.6]])),
    Hardship("dotto", "faded reds", _drifted_inks({"red": ("orange", 0.55)})),
    Hardship("dotto", "faded blues", _drifted_inks({"dark blue": ("purple", 0.5), "pink": ("yellow", 0.35)})),
    Hardship("dittle", "star for one", _changed_faces(1, _star)),
    Hardship("dittle", "worn fives", _changed_faces(5, _worn_middle)),
    Hardship("dittle", "pen on twos", _changed_faces(2, _pen_mark)),
    Hardship("dittle", "sticker", _sticker),
    Hardship("dittle", "dim and soft", _dim_and_soft),
    Hardship("ditto", "another deck", _changed_cards(_other_deck)),
    Hardship("ditto", "doodled cards", _changed_cards(_doodled)),
    Hardship("ditto", "reflections", _reflections),
    Hardship("ditto", "dim and soft", _dim_and_soft),
)
