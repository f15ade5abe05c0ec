"""Drawn decks on drawn tables, seen through a flawed camera. Lengths are millimetres."""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

FACES = ("1", "2", "3", "4", "5", "ditto", "flip-flop", "gotcha", "boom")
STYLES = ("bordered", "framed", "borderless", "dark", "plain", "pictured", "pips")
CLOTHS = ("wood", "pale", "black", "checked", "flowered", "striped")
HUES = [(190, 90, 50), (70, 140, 50), (50, 170, 215), (50, 110, 225), (55, 50, 190)]
HUES += [(150, 60, 110), (150, 140, 50), (140, 70, 205), (45, 45, 45)]
PIPS = {1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8]}
WHITE, BLACK, RED, SKIN = (235, 238, 238), (35, 35, 35), (60, 55, 190), (125, 155, 205)
CARD, DOTS, TABLE = (63, 88), 4, 900


def write(image, text, centre, box, colour, font):
    """Stretch the lettering to a box, so that it has the same size in every version of OpenCV."""
    ink = np.zeros((160, 900), np.uint8)
    cv2.putText(ink, text, (20, 115), font, 3, 255, 8, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(ink)
    scale = DOTS * min(box[0] / width, box[1] / height)
    ink = cv2.resize(ink[y : y + height, x : x + width], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    top, left = round(centre[1] * DOTS - ink.shape[0] / 2), round(centre[0] * DOTS - ink.shape[1] / 2)
    area, alpha = image[top : top + ink.shape[0], left : left + ink.shape[1]], ink[..., None] / 255
    area[:] = area * (1 - alpha) + np.array(colour) * alpha


@cache
def artwork(style, name):
    if name == "back":
        return back(style)
    hue = HUES[FACES.index(name)] if name in FACES else (120, 120, 120)
    paper, ink = {
        "bordered": (hue, WHITE),
        "borderless": (hue, WHITE),
        "framed": (WHITE, BLACK if name.isdigit() else RED),
        "dark": ((30, 26, 24), (90, 190, 220)),
        "pips": (WHITE, hue),
    }.get(style, (WHITE, BLACK))
    image = np.full((CARD[1] * DOTS, CARD[0] * DOTS, 3), paper, np.uint8)
    far, font = np.array(CARD) * DOTS, (cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)[len(style) % 2]
    if style == "bordered":
        cv2.rectangle(image, (0, 0), far, WHITE, 22)
    if style in ("framed", "pips"):
        cv2.rectangle(image, (12, 12), far - 13, ink, 3)
    if style == "pictured":
        chance = np.random.default_rng(1)
        for _ in range(40):
            cv2.circle(image, chance.integers(0, far), 25, chance.integers(60, 230, 3).tolist(), -1, cv2.LINE_AA)
        cv2.circle(image, far // 2, 95, WHITE, -1, cv2.LINE_AA)
    if style == "pips" and name.isdigit():
        for pip in PIPS[int(name)]:
            cv2.circle(image, (66 + pip % 3 * 60, 86 + pip // 3 * 90), 24, ink, -1, cv2.LINE_AA)
        return image
    lines = name.upper().split("-")
    for row, line in enumerate(lines):
        box = (40, 24) if style == "pictured" else (48, 36)
        write(
            image,
            line,
            (31.5, 44 + 16 * row - 8 * (len(lines) - 1)),
            box if len(lines) < 2 else (36, 12),
            ink,
            font,
        )
    for _ in range(2 * (style not in ("plain", "pictured"))):
        write(image, name[0].upper(), (10, 11), (7, 8), ink, font)
        image = np.ascontiguousarray(image[::-1, ::-1])
    return image


def back(style):
    image = np.full((CARD[1] * DOTS, CARD[0] * DOTS, 3), HUES[len(style) % 2 * 4], np.uint8) // 3 * 2
    if style in ("dark", "plain"):
        for x in range(-360, 260, 36):
            cv2.line(image, (x, 0), (x + 352, 352), WHITE, 3, cv2.LINE_AA)
            cv2.line(image, (x + 352, 0), (x, 352), WHITE, 3, cv2.LINE_AA)
    else:
        for radius in (20, 45, 70):
            cv2.circle(image, (126, 176), radius, WHITE, 7, cv2.LINE_AA)
    if style != "borderless":
        cv2.rectangle(image, (0, 0), np.array(CARD) * DOTS, WHITE, 22)
    return image


@cache
def cloth(kind):
    chance = np.random.default_rng(2)
    y, x = np.mgrid[:TABLE, :TABLE]
    grain = cv2.resize(chance.normal(size=(12, 250)), (TABLE, TABLE), interpolation=cv2.INTER_CUBIC)
    if kind == "checked":
        bands = (x // 19 % 2 + y // 19 % 2)[..., None] / 2
        return (np.array(WHITE) * (1 - bands) + np.array(RED) * bands).astype(np.uint8)
    if kind == "striped":
        return np.where(((x + y // 3) // 14 % 2)[..., None], WHITE, (150, 90, 50)).astype(np.uint8)
    base, depth = {"wood": ((75, 110, 150), 9), "black": ((32, 30, 30), 1)}.get(kind, ((222, 224, 222), 1))
    image = np.clip(np.array(base) + depth * grain[..., None], 0, 255).astype(np.uint8)
    for _ in range(900 * (kind == "flowered")):
        centre, axes = chance.integers(0, TABLE, 2), chance.integers(4, 22, 2)
        cv2.ellipse(image, centre, axes, chance.uniform(0, 180), 0, 360, HUES[chance.integers(9)], -1, cv2.LINE_AA)
    return image


@dataclass(frozen=True)
class Laid:
    name: str
    x: float = 0
    y: float = 0
    degrees: float = 0
    style: str = ""
    """For a card from another deck than the scene's."""

    @property
    def pose(self):
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        centred = np.array([[1 / DOTS, 0, -CARD[0] / 2], [0, 1 / DOTS, -CARD[1] / 2], [0, 0, 1]])
        return np.array([[cos, -sin, self.x], [sin, cos, self.y], [0, 0, 1]]) @ centred


@dataclass(frozen=True)
class Scene:
    style: str = "bordered"
    cloth: str = "wood"
    size: tuple[int, int] = (1280, 960)
    across: float = 560
    tilt: float = 10
    roll: float = 0
    light: tuple[float, float, float] = (0.85, 0.85, 0.85)
    glare: float = 0
    blur: float = 0.8
    noise: float = 2

    def but(self, **changes):
        return replace(self, **changes)

    @property
    def view(self):
        tilt, roll, scale = math.radians(self.tilt), math.radians(self.roll), self.size[0] / self.across
        turn = np.array([[math.cos(roll), -math.sin(roll), 0], [math.sin(roll), math.cos(roll), 0], [0, 0, 1]])
        lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / self.across, 1]])
        return np.array([[scale, 0, self.size[0] / 2], [0, scale, self.size[1] / 2], [0, 0, 1]]) @ turn @ lean

    def pixel(self, x, y):
        point = self.view @ (x, y, 1)
        return point[:2] / point[2]

    def corners(self, card):
        points = [
            card.pose @ (x * DOTS * CARD[0], y * DOTS * CARD[1], 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
        ]
        return tuple(tuple(self.pixel(x, y)) for x, y, _ in points)

    def picture(self, cards=(), hand=None, seed=0):
        """`hand` is a fingertip's place, the arm's direction in degrees, and its width."""
        origin = np.array([[1, 0, -TABLE / 2], [0, 1, -TABLE / 2], [0, 0, 1]])
        image = cv2.warpPerspective(
            cloth(self.cloth), self.view @ origin, self.size, borderMode=cv2.BORDER_REFLECT
        )
        for card in cards:
            self._lay(image, card)
        if hand:
            x, y, degrees, width = hand
            elbow = self.pixel(
                x + 300 * math.cos(math.radians(degrees)), y + 300 * math.sin(math.radians(degrees))
            )
            thickness = round(width * self.size[0] / self.across)
            cv2.line(image, self.pixel(x, y).astype(int), elbow.astype(int), SKIN, thickness, cv2.LINE_AA)
        return self._expose(image, seed)

    def _lay(self, image, card):
        art = cv2.GaussianBlur(
            artwork(card.style or self.style, card.name), (0, 0), 0.35 * DOTS * self.across / self.size[0]
        )
        shape = np.zeros(art.shape[:2], np.uint8)
        shape[12:-12, 12:-12] = 255
        shape = cv2.dilate(shape, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (25, 25)))
        x, y, width, height = cv2.boundingRect(np.array(self.corners(card), np.float32))
        left, top = max(0, x - 8), max(0, y - 8)
        area = image[top : max(0, y + height + 8), left : max(0, x + width + 8)]
        if area.size:
            pose, size = (
                np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ self.view @ card.pose,
                area.shape[1::-1],
            )
            alpha = cv2.warpPerspective(shape, pose, size) / 255
            shadow = 1 - 0.25 * np.roll(cv2.GaussianBlur(alpha, (0, 0), 1.2), (1, 1), (0, 1))
            face = cv2.warpPerspective(art, pose, size, borderMode=cv2.BORDER_REPLICATE)
            area[:] = area * (shadow * (1 - alpha))[..., None] + face * alpha[..., None]

    def _expose(self, image, seed):
        y, x = np.mgrid[-1:1:24j, -1:1:32j]
        gain = (1 - 0.15 * (x * x + y * y) + 0.08 * x)[..., None] * self.light
        veil = self.glare * np.exp(-((x - 0.3) ** 2 + (y + 0.2) ** 2) / 0.12)[..., None] * np.ones(3)
        gain, veil = (cv2.resize(field.astype(np.float32), self.size) for field in (gain * (1 - veil / 255), veil))
        noise = np.empty_like(gain)
        cv2.setRNGSeed(seed)
        cv2.randn(noise, (0,) * 3, (self.noise,) * 3)
        lit = cv2.GaussianBlur(image, (0, 0), self.blur) * gain + veil + noise
        jpeg = cv2.imencode(".jpg", np.clip(lit, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
        return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)

    def set_up_pictures(self):
        pictures = {"empty": self.picture()}
        for index, name in enumerate((*FACES, "back"), 1):
            card = Laid(name, 13 * index % 70 - 35, 29 * index % 60 - 30, 47 * index)
            pictures[name] = self.picture([card], seed=index)
        return pictures


def shaded(picture, corners, softness=1.0, light=0.55):
    """With a shadow inside these pixels."""
    shadow = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.float32), np.array(corners, np.int32), 1 - light)
    return (picture * (1 - cv2.GaussianBlur(shadow, (0, 0), softness)[..., None])).astype(np.uint8)


def with_reflection(picture, centre, radius, strength):
    """A lamp's, on a glossy card. At a strength of 1 its middle is pure white."""
    y, x = np.indices(picture.shape[:2])
    veil = np.minimum(1, strength * np.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / radius**2))
    return (picture + veil[..., None] * (255 - picture)).astype(np.uint8)


def ring(names, chance, radius=112):
    """One card for each player round the middle of the table, and a deck behind each."""
    start, cards, decks = chance.uniform(0, math.tau), [], []
    for seat, name in enumerate(names):
        angle = start + math.tau * seat / len(names)
        cards.append(Laid(name, radius * math.cos(angle), radius * math.sin(angle), chance.uniform(0, 360)))
        far = radius + 105
        decks.append(
            Laid("back", far * math.cos(angle + 0.2), far * math.sin(angle + 0.2), chance.uniform(0, 360))
        )
    return cards, decks
