"""Flat dice drawn without the training generator, so that a fault the two share cannot hide."""

import cv2
import numpy as np

IVORY, BLACK, RED, FELT = (215, 235, 240), (25, 25, 25), (30, 30, 200), (70, 110, 40)
_GRIDS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}


def table(width=480, height=360, colour=FELT):
    return np.full((height, width, 3), colour, np.uint8)


def draw_die(image, value, at, size, turn=0, body=IVORY, ink=BLACK):
    rotation = cv2.getRotationMatrix2D((0, 0), turn, size)[:, :2]

    def place(*points):
        return np.rint((np.array(points) @ rotation.T + at) * 16).astype(np.int32)

    square = place((-0.4, -0.4), (0.4, -0.4), (0.4, 0.4), (-0.4, 0.4))
    for colour, offset in (((30, 40, 30), round(size)), (body, 0)):
        cv2.fillPoly(image, [square + offset], colour, cv2.LINE_AA, 4)
        cv2.polylines(image, [square + offset], True, colour, max(1, round(size * 0.19)), cv2.LINE_AA, 4)
    for cell in map(int, _GRIDS[value]):
        centre = place(((cell % 3 - 1) * 0.25, (cell // 3 - 1) * 0.25))[0]
        cv2.circle(image, centre.tolist(), round(size * 0.09 * 16), ink, -1, cv2.LINE_AA, 4)
    return image
