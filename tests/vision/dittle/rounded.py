"""Rendered starting positions with well rounded dice, under a leaning camera that sees their sides."""

import math
from dataclasses import replace

import cv2
import numpy as np

from tools.pips.chance import Chance, soften
from tools.pips.die import GAMMA, RenderedDie, any_make, paint
from tools.pips.viewpoint import Pinhole, any_lamps, turn_about_z

WIDTH, HEIGHT = 960, 720
TEXELS = 40  # to a die's edge
REACH = 12  # die edges from the middle of the table to its side


def starting_position(seed, lean=15):
    chance = Chance(97, seed)
    pitch, make = chance.between(1.08, 1.45), any_make(chance)
    make = replace(make, bevel=chance.between(0.25, 0.5), ball=chance.between(1.33, 1.45), clearness=0, dish=0)
    dice = []
    for y, body, ink in ((-3, chance.white(), chance.black()), (3, chance.black(), chance.white())):
        side = replace(make, body=body, swirl=body, inks=np.tile(ink, (7, 1)))
        for x in range(-3, 4):
            at = np.multiply((x, y), pitch) + chance.rng.uniform(-0.4, 0.4, 2) * (pitch - 1)
            dice.append(RenderedDie(side, *at, 1, chance.count(0, 1) * math.pi / 2 + chance.around(0.08), 6))
    camera, (ambient, lamps) = _camera(chance, lean, pitch), any_lamps(chance)
    to_table = np.array([[1, 0, -REACH * TEXELS], [0, 1, -REACH * TEXELS], [0, 0, TEXELS]])
    light = cv2.warpPerspective(
        _table(chance, pitch, dice),
        camera.table_to_pixels() @ to_table,
        (WIDTH, HEIGHT),
        borderMode=cv2.BORDER_REPLICATE,
    )
    for die in sorted(dice, key=lambda die: -math.dist(camera.eye[:2], (die.x, die.y))):
        paint(Chance(97, seed, 1), light, die, camera, ambient, lamps)
    return cv2.convertScaleAbs(
        cv2.pow(soften(light * chance.between(1, 1.6), 0.7).clip(0, 1), 1 / GAMMA), alpha=255
    )


def _camera(chance, lean, pitch):
    cos, sin, distance = math.cos(math.radians(lean)), math.sin(math.radians(lean)), pitch * chance.between(9, 14)
    bearing = chance.count(0, 3) * math.pi / 2 + chance.around(0.3)
    axes = np.array([[1, 0, 0], [0, -cos, -sin], [0, sin, -cos]]) @ turn_about_z(bearing)
    focal = distance * HEIGHT / pitch / chance.between(10.5, 12)
    return Pinhole(
        -axes[2] * distance, np.array([[focal, 0, WIDTH / 2], [0, focal, HEIGHT / 2], [0, 0, 1]]) @ axes, False
    )


def _table(chance, pitch, dice):
    y, x = np.indices((2 * REACH * TEXELS,) * 2, np.float32) / TEXELS - REACH
    out = np.maximum(abs(x), abs(y)) / pitch
    wood = (
        chance.pick((chance.timber, chance.white), (3, 1))() * (1 + 0.03 * chance.noise(x.shape, 3, 12))[..., None]
    )
    wood[(np.maximum(*(abs((at / pitch + 0.5) % 1 - 0.5) for at in (x, y))) > 0.47) & (out < 3.53)] *= 0.6
    wood[out > 3.9] = chance.colour()
    feet = np.zeros_like(x)
    for die in dice:
        cv2.circle(
            feet, np.rint((np.array([die.x, die.y]) + REACH) * TEXELS).astype(int).tolist(), TEXELS // 2, 1, -1
        )
    return cv2.pow(wood, GAMMA) * (1 - 0.7 * soften(feet, TEXELS / 7))[..., None]
