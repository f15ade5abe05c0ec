import cv2
import numpy as np
import pytest

from companion.vision import light


@pytest.fixture(scope="module")
def tables(shared):
    return [cv2.imread(str(path)) for path in sorted(shared.glob("tables/*/stills/*[05].jpg"))]


def test_ordinary_and_dim_tables_draw_no_advice(tables):
    assert [light.advise(image) for image in tables] == [[]] * len(tables)


def test_faults_are_told_apart(tables):
    for image in tables[::6]:
        darkened = (image * (50 / np.percentile(image[..., 1], 99))).astype(np.uint8)
        assert light.advise(darkened) == [light.TOO_DARK]
        assert light.advise(cv2.convertScaleAbs(image, alpha=12)) in ([light.TOO_BRIGHT], [light.COVERED])
        assert light.advise(cv2.GaussianBlur(image, (0, 0), 5)) == [light.BLURRED]


@pytest.mark.parametrize("level", [5, 120])
def test_a_dark_or_featureless_picture_is_a_covered_lens(level):
    noise = np.random.default_rng(1).integers(0, 6, (960, 1280, 3), np.uint8)
    assert light.is_covered(noise + np.uint8(level))
