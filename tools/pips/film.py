"""What happens to light on its way into a file: shadows, glare, exposure, blur, noise and compression."""

import cv2
import numpy as np

from tools.pips.die import GAMMA
from tools.pips.luck import Array, Luck, soften
from tools.pips.surfaces import SHAPE, SIDE

_SMALLEST_EDGE = 15  # pixels; a smaller die has no legible pips


def develop(luck: Luck, light: Array, edge: float) -> Array:
    """An 8-bit picture from linear light. `edge` is the smallest die's, and bounds the damage done."""
    gain = np.exp(luck.noise(SHAPE, 200) * luck.between(0, 0.4)) * luck.scale(0.7, 1.8)
    if luck.odds(0.3):  # the shadow of a phone, an arm or a window frame
        shadow = (luck.noise(SHAPE, luck.scale(70, 250)) * luck.scale(2, 25)).clip(0, 1)
        gain *= 1 - luck.between(0.3, 0.88) * shadow
    if luck.odds(0.2):
        gain *= luck.scale(0.15, 0.6)
    warmth, green = luck.rng.normal(0.08, 0.2), luck.rng.normal(0, 0.06)
    light = light * cv2.merge([gain * float(np.exp(cast)) for cast in (-1.3 * warmth, green, 0.7 * warmth)])
    if luck.odds(0.2):
        light += (luck.noise(SHAPE, luck.scale(50, 200)).clip(0, 2) * gain * luck.between(0.02, 0.1))[..., None]
    if luck.odds(0.25):  # poor focus spreads light before it is clipped, so bright parts swell
        light = soften(light, min(edge, 50) * luck.between(0.01, 0.035))
    picture = cv2.pow(light.clip(1e-5, 1), luck.between(0.85, 1.25) / GAMMA) * 255
    return _record(luck, picture, edge)


def _record(luck: Luck, picture: Array, edge: float) -> Array:
    kept_edge = min(edge, luck.scale(_SMALLEST_EDGE, 2.2 * edge))
    side = round(SIDE * kept_edge / edge)
    picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    picture = soften(picture, max(0.3, min(kept_edge, 50) * luck.scale(0.008, 0.045)))
    if luck.odds(0.12):
        streak, (right, down) = np.zeros((9, 9), np.float32), np.rint(luck.heading() * min(4, kept_edge * 0.05))
        cv2.line(streak, (4 - int(right), 4 - int(down)), (4 + int(right), 4 + int(down)), (1,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    grain = min(luck.scale(0.5, 8), float(picture.mean()) / 12)
    picture += grain * luck.rng.standard_normal((side, side, luck.pick((1, 3), (3, 1))), np.float32)
    if luck.odds(0.4):
        picture += (picture - soften(picture, luck.between(0.8, 2))) * luck.between(0.3, 1.2)
    quality = luck.count(25 if kept_edge > 26 else 60, 96)
    _, jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), SHAPE, interpolation=cv2.INTER_LINEAR)
