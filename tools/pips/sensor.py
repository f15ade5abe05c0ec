"""What happens to light on its way into a file: shadows, glare, exposure, blur, noise and compression."""

import cv2
import numpy as np

from calibration.arrays import Array
from tools.pips.chance import Chance, soften
from tools.pips.die import GAMMA
from tools.pips.surfaces import SHAPE, SIDE

_SMALLEST_EDGE = 15  # pixels; a smaller die has no legible pips


def develop(chance: Chance, light: Array, edge: float) -> Array:
    """An 8-bit picture from linear light. `edge` is the smallest die's, and bounds the damage done."""
    gain = np.exp(chance.noise(SHAPE, 200) * chance.between(0, 0.4)) * chance.scale(0.7, 1.8)
    if chance.odds(0.3):  # the shadow of a phone, an arm or a window frame
        shadow = (chance.noise(SHAPE, chance.scale(70, 250)) * chance.scale(2, 25)).clip(0, 1)
        gain *= 1 - chance.between(0.3, 0.88) * shadow
    if chance.odds(0.2):
        gain *= chance.scale(0.15, 0.6)
    warmth, green = chance.rng.normal(0.08, 0.2), chance.rng.normal(0, 0.06)
    light = light * cv2.merge([gain * float(np.exp(cast)) for cast in (-1.3 * warmth, green, 0.7 * warmth)])
    if chance.odds(0.2):
        light += (chance.noise(SHAPE, chance.scale(50, 200)).clip(0, 2) * gain * chance.between(0.02, 0.1))[
            ..., None
        ]
    if chance.odds(0.25):  # poor focus spreads light before it is clipped, so bright parts swell
        light = soften(light, min(edge, 50) * chance.between(0.01, 0.035))
    picture = cv2.pow(light.clip(1e-5, 1), chance.between(0.85, 1.25) / GAMMA) * 255
    return _record(chance, picture, edge)


def _record(chance: Chance, picture: Array, edge: float) -> Array:
    kept_edge = min(edge, chance.scale(_SMALLEST_EDGE, 2.2 * edge))
    side = round(SIDE * kept_edge / edge)
    picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    picture = soften(picture, max(0.3, min(kept_edge, 50) * chance.scale(0.008, 0.045)))
    if chance.odds(0.12):
        streak, (right, down) = np.zeros((9, 9), np.float32), np.rint(chance.heading() * min(4, kept_edge * 0.05))
        cv2.line(streak, (4 - int(right), 4 - int(down)), (4 + int(right), 4 + int(down)), (1,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    grain = min(chance.scale(0.5, 8), float(picture.mean()) / 12)
    picture += grain * chance.rng.standard_normal((side, side, chance.pick((1, 3), (3, 1))), np.float32)
    if chance.odds(0.4):
        picture += (picture - soften(picture, chance.between(0.8, 2))) * chance.between(0.3, 1.2)
    quality = chance.count(25 if kept_edge > 26 else 60, 96)
    _, jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), SHAPE, interpolation=cv2.INTER_LINEAR)
