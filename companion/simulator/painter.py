"""Paints pieces on a tabletop, and repaints only what has moved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from math import dist, inf
from random import Random

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.hands import hand_sprites
from companion.simulator.lens import HEIGHT, WIDTH, Lamp, Viewpoint, toward
from companion.simulator.pieces import Cube, Hand, Piece, Slab
from companion.simulator.sprites import Sprite, cube_sprites, slab_sprites
from companion.simulator.surfaces import TABLETOPS, Cloth, Wood
from hardware.camera import Image

_BAND_ROWS = 120
_UNIT_GAIN = 200
_GRAIN = 1.8
_GRAIN_OFFSET = 6
_GRAIN_SLACK = 64
_TABLE_PIXELS = 1400
_TABLE_PIXELS_PER_MM = 2.0


@dataclass(frozen=True)
class Room:
    """All that may differ from one day to the next."""

    lens: Viewpoint
    lamp: Lamp
    tabletop: Wood | Cloth
    grain: int = 0
    """Seeds the tabletop's markings, and is the angle that they run at."""

    @classmethod
    def drawn(cls, chance: Random, span: float) -> "Room":
        """Any room, with a camera that sees at least `span` across."""
        lean, turn = chance.uniform(0, 20), chance.choice((0, 180)) + chance.uniform(-9, 9)
        lens = Viewpoint(span * chance.uniform(1.04, 1.14) * (1 + lean / 250), lean, chance.uniform(0, 360), turn)
        lamp = Lamp(
            chance.uniform(0, 360), chance.uniform(15, 42), chance.uniform(0.6, 1), chance.uniform(-0.6, 1)
        )
        return cls(lens, lamp, chance.choice(TABLETOPS), chance.randrange(360))


@dataclass(frozen=True, eq=False)
class _Layer:
    order: tuple[float, ...]
    sprite: Sprite


class Painter:
    def __init__(self) -> None:
        self.changes = 0
        """Counts the times that the picture has changed."""
        self._room: Room | None = None
        self._layers: dict[Piece, list[_Layer]] = {}
        self._table = self._gain = self._canvas = np.zeros(0, np.uint8)
        self._grain_chance = Random(0)

    def paint(self, room: Room, pieces: Iterable[Piece]) -> Image:
        """The picture without sensor noise. The next call paints over it."""
        relit = room != self._room
        if relit:
            self._enter(room)
        before, self._layers = self._layers, {}
        for piece in pieces:
            self._layers[piece] = before.get(piece) or _layers_of(piece, room)
        moved = [
            layer.sprite
            for one, other in ((before, self._layers), (self._layers, before))
            for piece, layers in one.items()
            if piece not in other
            for layer in layers
        ]
        if relit or moved:
            self.changes += 1
            layers = sorted((layer for own in self._layers.values() for layer in own), key=lambda it: it.order)
            for box in [(0, 0, WIDTH, HEIGHT)] if relit else _bands_under(moved):
                self._repaint(box, [layer.sprite for layer in layers])
        return self._canvas

    def photograph(self, room: Room, pieces: Iterable[Piece], shadow: Array | None = None) -> Image:
        """A new picture, with its own sensor noise. `shadow` is stretched over it, and is 255 where it is lit."""
        picture = self.paint(room, pieces)
        if shadow is not None:
            self.changes += 1
            light = cv2.resize(cv2.cvtColor(shadow, cv2.COLOR_GRAY2BGR), (WIDTH, HEIGHT))
            picture = cv2.multiply(picture, light, light, 1 / 255)
        x, y = (self._grain_chance.randrange(_GRAIN_SLACK) for _ in range(2))
        return cv2.add(picture, _grain()[y : y + HEIGHT, x : x + WIDTH])

    def _enter(self, room: Room) -> None:
        old, self._room = self._room, room
        if old is None or (old.lens, old.tabletop, old.grain) != (room.lens, room.tabletop, room.grain):
            self._table, self._canvas = _tabletop(room), np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        if old is None or (old.lens, old.lamp.side, old.lamp.lean) != (room.lens, room.lamp.side, room.lamp.lean):
            self._layers = {}
        self._gain = _gain(room)

    def _repaint(self, box: tuple[int, int, int, int], sprites: list[Sprite]) -> None:
        left, top, right, bottom = box
        patch = self._table[top:bottom, left:right].copy()
        for sprite in sprites:
            height, width = sprite.keep.shape[:2]
            x0, x1 = max(left, sprite.left), min(right, sprite.left + width)
            y0, y1 = max(top, sprite.top), min(bottom, sprite.top + height)
            if x0 < x1 and y0 < y1:
                under = patch[y0 - top : y1 - top, x0 - left : x1 - left]
                part = np.s_[y0 - sprite.top : y1 - sprite.top, x0 - sprite.left : x1 - sprite.left]
                cv2.multiply(under, sprite.keep[part], under, 1 / 255)
                if sprite.colour is not None:
                    cv2.add(under, sprite.colour[part], under)
        cv2.multiply(
            patch, self._gain[top:bottom, left:right], self._canvas[top:bottom, left:right], 1 / _UNIT_GAIN
        )


def _layers_of(piece: Piece, room: Room) -> list[_Layer]:
    """Lower things first. At one height, all the shadows and then the bodies, from far to near."""
    if isinstance(piece, Hand):
        return [_Layer((inf, piece.angle), sprite) for sprite in hand_sprites(piece, room.lens, room.lamp)]
    if isinstance(piece, Cube):
        sprites = cube_sprites(piece, room.lens, room.lamp)
    else:
        assert isinstance(piece, Slab)
        sprites = slab_sprites(piece, room.lens, room.lamp)
    nearness = -dist(piece.at, room.lens.position[:2])
    return [_Layer((piece.top, step, nearness), sprite) for step, sprite in enumerate(sprites)]


def _bands_under(sprites: list[Sprite]) -> Iterator[tuple[int, int, int, int]]:
    for top in range(0, HEIGHT, _BAND_ROWS):
        crossing = [sprite for sprite in sprites if top - len(sprite.keep) < sprite.top < top + _BAND_ROWS]
        left = max(min((sprite.left for sprite in crossing), default=WIDTH), 0)
        right = min(max((sprite.left + sprite.keep.shape[1] for sprite in crossing), default=0), WIDTH)
        if left < right:
            yield left, top, right, top + _BAND_ROWS


def _tabletop(room: Room) -> Array:
    texture = room.tabletop.texture((_TABLE_PIXELS, _TABLE_PIXELS), _TABLE_PIXELS_PER_MM, room.grain)
    laid = cv2.getRotationMatrix2D((0, 0), room.grain, 1 / _TABLE_PIXELS_PER_MM)
    laid[:, 2] = laid[:, :2] @ (-_TABLE_PIXELS / 2, -_TABLE_PIXELS / 2)
    matrix = room.lens.plane() @ np.vstack([laid, (0, 0, 1)])
    return cv2.warpPerspective(texture, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)


def _gain(room: Room) -> Array:
    """The lamp's colour and fall-off, and the lens's dark corners."""
    lamp = room.lamp
    x, y = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(0.75, -0.75, 48))
    across, up = toward(lamp.side - room.lens.turn)
    level = lamp.level * (1 + 0.06 * (x * across + y * up)) * (1 - 0.13 * (x**2 + y**2))
    tint = np.array([1 - 0.26 * lamp.warmth, 1 - 0.09 * lamp.warmth, 1])
    gain = level[..., np.newaxis] * tint / tint.max() * _UNIT_GAIN
    return cv2.resize(cv2.convertScaleAbs(np.asarray(gain)), (WIDTH, HEIGHT))


@cache
def _grain() -> Array:
    """Never negative, so that one saturating addition applies it. The offset stands for the lens's flare."""
    tile = np.random.default_rng(0).normal(
        _GRAIN_OFFSET, _GRAIN, (HEIGHT // 4 + _GRAIN_SLACK, WIDTH // 4 + _GRAIN_SLACK, 3)
    )
    return np.tile(cv2.convertScaleAbs(tile), (4, 4, 1))[: HEIGHT + _GRAIN_SLACK, : WIDTH + _GRAIN_SLACK].copy()
