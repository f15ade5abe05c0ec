import cv2
import numpy as np
import pytest

from companion.vision.pips.faces import FACE_SIZE, cut_face, examine, read_faces
from tests.vision.pips.drawn import BLACK, IVORY, RED, draw_die, table

MIDDLE = (240, 180)


@pytest.mark.parametrize(("body", "ink"), [(IVORY, BLACK), (BLACK, IVORY), (RED, IVORY), (IVORY, RED)])
@pytest.mark.parametrize("value", range(1, 7))
def test_reads_each_face_at_any_turn(value, body, ink):
    image = draw_die(table(), value, MIDDLE, 60, body=body, ink=ink)
    chances = read_faces([cut_face(image, MIDDLE, 60, turn) for turn in range(0, 360, 20)])
    assert chances[:, value].min() > 0.8
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_bare_table_and_the_gap_between_dice_are_no_face():
    image = draw_die(draw_die(table(), 6, (208, 180), 60), 6, (272, 180), 60)
    assert read_faces([cut_face(image, at, 60) for at in (MIDDLE, (60, 60))])[:, 0].min() > 0.9


def test_a_five_under_a_finger_is_not_a_three():
    image = draw_die(table(), 5, MIDDLE, 60)
    cv2.line(image, (262, 180), (420, 200), (140, 170, 225), 46, cv2.LINE_AA)
    assert read_faces([cut_face(image, MIDDLE, 60)])[0, 0] > 0.8


def test_says_how_to_centre_a_crop():
    image = draw_die(table(), 4, MIDDLE, 60)
    starts = MIDDLE + 8 * (np.array(list(np.ndindex(3, 3))) - 1)
    seen = examine([cut_face(image, start, 52) for start in starts])
    errors = abs(starts + seen.shifts * 52 - MIDDLE).max(axis=1)
    assert errors.mean() < 2.5
    assert errors.max() < 8 / 2
    assert seen.scales * 52 == pytest.approx(np.full(9, 60), rel=0.12)


def test_no_crops_give_no_rows():
    assert read_faces([]).shape == (0, 7)


def test_a_crop_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match=f"{FACE_SIZE}x{FACE_SIZE}"):
        read_faces(np.zeros((1, 64, 64, 3), np.uint8))
